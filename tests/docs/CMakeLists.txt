pkg_check_modules(ARCHIVE_WRITER REQUIRED IMPORTED_TARGET libarchive)
raykiln_tests(docs raykiln_app PkgConfig::ARCHIVE_WRITER)
add_dependencies(test-docs raykiln raykiln-bench raykiln-bench-deform)
