find_package(glfw3 REQUIRED)
if(WIN32)
  find_package(GLEW REQUIRED)
  set(gl GLEW::GLEW opengl32)
  # It looks at signals and forks.
  set_source_files_properties(process_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
else()
  find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
  set(gl OpenGL::OpenGL OpenGL::EGL ${CMAKE_DL_LIBS})
endif()

# It is a host like any other: it links the shared libraries, and is not set up as the program is. The helpers in
# support/ find what they need of core/ and platform/ in those libraries.
raykiln_tests(library AS_HOST raykiln::gl raykiln::render raykiln::pocl_workaround fmt::fmt glfw ${gl})
target_compile_definitions(test-library PRIVATE GLEW_NO_GLU)
set_target_properties(test-library PROPERTIES BUILD_RPATH_USE_ORIGIN ON)
