# It needs GL's header but links no GL library: the functions come from the context that is current.
raykiln_folder(interop USES compute PRIVATE ${CMAKE_DL_LIBS})
