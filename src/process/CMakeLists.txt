# See pocl_fixpoint.cpp. It is a library of its own, which other programs may choose to link.
set(parse_pass_pipeline
    _ZN4llvm11PassBuilder17parsePassPipelineERNS_11PassManagerINS_6ModuleENS_15AnalysisManagerIS2_JEEEJEEENS_9StringRefE)
add_library(raykiln-pocl-workaround STATIC pocl_fixpoint.cpp)
add_library(raykiln::pocl_workaround ALIAS raykiln-pocl-workaround)
set_target_properties(raykiln-pocl-workaround PROPERTIES EXPORT_NAME pocl_workaround POSITION_INDEPENDENT_CODE ON)
target_compile_definitions(raykiln-pocl-workaround PRIVATE RAYKILN_PARSE_PASS_PIPELINE="${parse_pass_pipeline}")
target_link_libraries(raykiln-pocl-workaround PRIVATE ${CMAKE_DL_LIBS})
target_link_options(raykiln-pocl-workaround INTERFACE
                    LINKER:--undefined=${parse_pass_pipeline},--export-dynamic-symbol=${parse_pass_pipeline})

raykiln_folder(process USES core EXCLUDE "^pocl_fixpoint")
target_link_libraries(raykiln_process PUBLIC raykiln-pocl-workaround)
