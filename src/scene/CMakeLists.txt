# The package's own CMake file names static libraries that Debian leaves out.
find_library(OPENSUBDIV osdCPU REQUIRED)

raykiln_folder(scene USES core PRIVATE ${OPENSUBDIV})
