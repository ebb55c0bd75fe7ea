# data_folder() looks for share/raykiln beside the program's folder, so an installed tree can be moved.
# The files keep the checkout's layout there, because scenes and docs name each other by relative paths.
install(TARGETS raykiln DESTINATION bin)
install(DIRECTORY ../assets ../docs ../examples ../kernels ../scenes DESTINATION share/raykiln
        REGEX "/assets/source$" EXCLUDE)
install(FILES ../README.md ../CHANGELOG.md DESTINATION share/raykiln OPTIONAL)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(raykiln-config-version.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS raykiln-compute raykiln-gl raykiln-render raykiln-pocl-workaround EXPORT raykiln
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
install(DIRECTORY ../include/raykiln DESTINATION include)
install(EXPORT raykiln NAMESPACE raykiln:: FILE raykiln-targets.cmake DESTINATION lib/cmake/raykiln)
install(FILES raykiln-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/raykiln-config-version.cmake
        DESTINATION lib/cmake/raykiln)

if(WIN32)
  include(windows/install.cmake)
else()
  include(linux.cmake)
endif()
