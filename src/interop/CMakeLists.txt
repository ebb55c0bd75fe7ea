# It needs GL's header but links no GL library: the functions come from the context that is current.
raykiln_folder(interop USES compute EXCLUDE "^d3d11/")

if(WIN32)
  add_subdirectory(d3d11)
endif()
