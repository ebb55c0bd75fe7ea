pkg_check_modules(ARCHIVE_WRITER REQUIRED IMPORTED_TARGET libarchive)

raykiln_tests(windows raykiln_viewer PkgConfig::ARCHIVE_WRITER)
# windows.h must come after the project's headers.
set_target_properties(test-windows PROPERTIES UNITY_BUILD OFF)
add_dependencies(test-windows raykiln)
