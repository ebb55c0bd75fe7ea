pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

raykiln_folder(session USES render io PRIVATE PkgConfig::xxhash)
