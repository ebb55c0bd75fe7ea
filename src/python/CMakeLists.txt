if(NOT SKBUILD)
  set(Python_EXECUTABLE ${RAYKILN_PYTHON})
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_DIR
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# It holds the whole engine, and exports none of it, so that it cannot clash with another module's libraries.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(_native STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN raykiln ${sources})
target_link_libraries(_native PRIVATE raykiln_api_compute raykiln_api_render raykiln_session)
target_link_options(_native PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--as-needed,-z,nodelete)

# Python has no executable of ours to link the workaround into, so the package loads it.
add_library(_pocl_workaround MODULE $<TARGET_OBJECTS:raykiln-pocl-workaround>)
target_link_libraries(_pocl_workaround PRIVATE ${CMAKE_DL_LIBS})

set(package ${PROJECT_BINARY_DIR}/python/raykiln)
set_target_properties(_native _pocl_workaround PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${package})
if(SKBUILD)
  install(TARGETS _native _pocl_workaround DESTINATION raykiln)
  return()
endif()

# With PYTHONPATH=build/python, this is the package, and edits of its Python files need no build.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/raykiln raykiln/*.py raykiln/*.pyi raykiln/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(file ${files})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/raykiln/${file} ${package}/${file} SYMBOLIC)
endforeach()
