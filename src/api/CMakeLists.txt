# Makes the folder NAME the shared library raykiln::NAME, with the header include/raykiln/NAME.h.
function(raykiln_library name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  set(target raykiln-${name})
  # The Python module is linked from the same objects.
  add_library(raykiln_api_${name} OBJECT ${sources})
  set_target_properties(raykiln_api_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(raykiln_api_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(raykiln_api_${name} PRIVATE raykiln_core)
  if(SKBUILD)
    return()
  endif()
  add_library(${target} SHARED $<TARGET_OBJECTS:raykiln_api_${name}>)
  add_library(raykiln::${name} ALIAS ${target})
  raykiln_make_shared_library(${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name}
                        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                             $<INSTALL_INTERFACE:include>)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Installing needs no more than a build of the program.
  add_dependencies(raykiln ${target})
endfunction()

raykiln_library(compute)
raykiln_library(render)
if(SKBUILD)
  return()
endif()

# It holds all of platform/, core/ and compute/, so that a process has one log and one list of devices. On the others'
# link lines it comes after their own folders and before those three, from which they therefore take nothing.
target_link_libraries(raykiln-compute PRIVATE -Wl,--whole-archive raykiln_compute raykiln_core raykiln_platform
                      -Wl,--no-whole-archive)

function(raykiln_link_library name)
  list(TRANSFORM ARGN PREPEND raykiln_)
  target_link_libraries(raykiln-${name} PRIVATE ${ARGN} PUBLIC raykiln-compute)
endfunction()

raykiln_link_library(render session render bvh io document scene)

raykiln_library(gl)
raykiln_link_library(gl interop)

if(WIN32)
  raykiln_library(d3d11)
  raykiln_link_library(d3d11 d3d11)
endif()
