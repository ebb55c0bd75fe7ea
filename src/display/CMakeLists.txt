set(OpenGL_GL_PREFERENCE LEGACY)
find_package(OpenGL REQUIRED)
find_package(GLEW REQUIRED)
find_package(glfw3 3.3 REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)

raykiln_folder(display USES interop platform_display)
target_link_libraries(raykiln_display PUBLIC PkgConfig::imgui glfw GLEW::GLEW OpenGL::GL ${CMAKE_DL_LIBS})
target_compile_definitions(raykiln_display PUBLIC GLEW_NO_GLU GLFW_INCLUDE_NONE)
