# Makes the folder NAME the shared library raykiln::NAME, with the header include/raykiln/NAME.h.
function(raykiln_library name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  set(target raykiln-${name})
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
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
  # NODELETE, because drivers and worker threads may call back into it for as long as the process lives.
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports},--as-needed,-z,nodelete)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} LINK_DEPENDS ${exports} INSTALL_RPATH $ORIGIN
                        BUILD_WITH_INSTALL_RPATH ON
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

# It holds all of core/ and compute/, so that a process has one log and one list of devices. The other two come
# after it on their link lines, and so take nothing from those archives.
target_link_libraries(raykiln-compute PRIVATE -Wl,--whole-archive raykiln_compute raykiln_core -Wl,--no-whole-archive)

raykiln_library(gl)
target_link_libraries(raykiln-gl PUBLIC raykiln-compute PRIVATE raykiln_interop)

target_link_libraries(raykiln-render PUBLIC raykiln-compute PRIVATE raykiln_session)
