target_sources(raykiln_platform PRIVATE windows/filesystem.cpp windows/path.cpp windows/win32.cpp)
target_link_libraries(raykiln_platform_program PRIVATE winmm)
# The stack is as large as Linux's, which the limits on nesting are made for.
target_link_options(raykiln_platform_program INTERFACE -static LINKER:--stack,8388608)
target_compile_definitions(raykiln_platform PUBLIC _USE_MATH_DEFINES WIN32_LEAN_AND_MEAN)

# Windows needs no workaround, but programs that link it build on both systems.
add_library(raykiln-pocl-workaround INTERFACE)
set_target_properties(raykiln-pocl-workaround PROPERTIES EXPORT_NAME pocl_workaround)

function(raykiln_add_resources target)
  set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  target_sources(${target} PRIVATE ${folder}/fast_gpu.cpp ${folder}/program.rc)
  set_source_files_properties(${folder}/program.rc PROPERTIES OBJECT_DEPENDS ${folder}/program.manifest)
endfunction()

function(raykiln_make_shared_library target)
  file(GLOB others RELATIVE ${CMAKE_PREFIX_PATH}/lib ${CMAKE_PREFIX_PATH}/lib/*.a)
  list(JOIN others : others)
  target_link_options(${target} PRIVATE LINKER:--export-all-symbols,--exclude-libs,${others})
  set_target_properties(${target} PROPERTIES PREFIX "")
endfunction()
