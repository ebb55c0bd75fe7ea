pkg_check_modules(ARCHIVE_WRITER REQUIRED IMPORTED_TARGET libarchive)

raykiln_tests(scene raykiln_io PkgConfig::ARCHIVE_WRITER)
