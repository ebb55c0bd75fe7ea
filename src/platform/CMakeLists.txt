# Each header has a source of the same name in linux/ and in windows/. They use the standard library alone.
if(WIN32)
  set(system windows)
else()
  set(system linux)
endif()

function(raykiln_platform_part name)
  list(TRANSFORM ARGN PREPEND ${system}/)
  list(TRANSFORM ARGN APPEND .cpp)
  add_library(${name} STATIC ${ARGN})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
endfunction()

# What a library may do in another program's process.
raykiln_platform_part(raykiln_platform drivers files libraries system)
target_link_libraries(raykiln_platform PRIVATE ${CMAKE_DL_LIBS})

# What only the owner of a process may do.
raykiln_platform_part(raykiln_platform_program child_process output_tap program signals terminal)
target_link_libraries(raykiln_platform_program PUBLIC raykiln_platform)

if(NOT SKBUILD)
  raykiln_platform_part(raykiln_platform_display display_loss)
endif()

include(${system}/options.cmake)
add_library(raykiln::pocl_workaround ALIAS raykiln-pocl-workaround)
