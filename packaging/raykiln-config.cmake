# find_package(raykiln) gives raykiln::compute, raykiln::gl, raykiln::render and raykiln::pocl_workaround, and on
# Windows raykiln::d3d11. They need no other package. share/raykiln/docs/library.md describes them.
include("${CMAKE_CURRENT_LIST_DIR}/raykiln-targets.cmake")

foreach(raykiln_component IN LISTS raykiln_FIND_COMPONENTS)
  if(raykiln_FIND_REQUIRED_${raykiln_component} AND NOT TARGET raykiln::${raykiln_component})
    set(raykiln_FOUND FALSE)
    set(raykiln_NOT_FOUND_MESSAGE "raykiln has no component ${raykiln_component}")
  endif()
endforeach()
unset(raykiln_component)
