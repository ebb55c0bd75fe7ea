install(FILES ../LICENSE DESTINATION share/doc/raykiln RENAME copyright)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME raykiln)
install(FILES raykiln.desktop DESTINATION share/applications)
install(FILES raykiln.svg DESTINATION share/icons/hicolor/scalable/apps)

# The page is made while installing, so that building the program alone is enough.
install(CODE "set(print_manual \"${CMAKE_CURRENT_SOURCE_DIR}/print-manual\" \"$<TARGET_FILE:raykiln>\")")
install(CODE [[
  set(folder "${CMAKE_INSTALL_PREFIX}/share/man/man1")
  file(INSTALL DESTINATION "${folder}" TYPE DIRECTORY FILES "")
  execute_process(COMMAND ${print_manual} COMMAND gzip -9n OUTPUT_FILE "$ENV{DESTDIR}${folder}/raykiln.1.gz"
                  COMMAND_ERROR_IS_FATAL ANY)
  file(CHMOD "$ENV{DESTDIR}${folder}/raykiln.1.gz" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${folder}/raykiln.1.gz")
]])

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The raykiln authors")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "raykiln renders glTF, OBJ and other models in a window or to a file, on a GPU\nor a CPU, and runs OpenCL and CUDA kernels of your own. Its C++ libraries and\ntheir headers are included.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Other packages may depend on the libraries. This also has ldconfig run.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# dpkg-shlibdeps cannot see what is opened at run time.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd, fonts-inter, libegl1")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion")
include(CPack)
