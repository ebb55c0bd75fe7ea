if(NOT SKBUILD)
  find_package(glfw3 3.3 REQUIRED)
  pkg_check_modules(DESKTOP_LIBRARIES REQUIRED IMPORTED_TARGET x11 wayland-client)
  target_link_libraries(raykiln_platform_display PRIVATE glfw PkgConfig::DESKTOP_LIBRARIES)
  target_compile_definitions(raykiln_platform_display PRIVATE GLFW_INCLUDE_NONE)
endif()

# See pocl_fixpoint.cpp. It is a library of its own, which other programs may choose to link.
set(parse_pass_pipeline
    _ZN4llvm11PassBuilder17parsePassPipelineERNS_11PassManagerINS_6ModuleENS_15AnalysisManagerIS2_JEEEJEEENS_9StringRefE)
add_library(raykiln-pocl-workaround STATIC linux/pocl_fixpoint.cpp)
set_target_properties(raykiln-pocl-workaround PROPERTIES EXPORT_NAME pocl_workaround POSITION_INDEPENDENT_CODE ON)
target_compile_definitions(raykiln-pocl-workaround PRIVATE RAYKILN_PARSE_PASS_PIPELINE="${parse_pass_pipeline}")
target_link_libraries(raykiln-pocl-workaround PRIVATE ${CMAKE_DL_LIBS})
target_link_options(raykiln-pocl-workaround INTERFACE
                    LINKER:--undefined=${parse_pass_pipeline},--export-dynamic-symbol=${parse_pass_pipeline})
target_link_libraries(raykiln_platform_program PUBLIC raykiln-pocl-workaround)

function(raykiln_add_resources target)
endfunction()

function(raykiln_make_shared_library target)
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  # NODELETE, because drivers and worker threads may call back into it for as long as the process lives.
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports},--as-needed,-z,nodelete)
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports} INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
endfunction()
