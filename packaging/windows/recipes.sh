# shellcheck shell=bash disable=SC2034,SC2154
# How build-libraries builds each of Debian's source packages. A recipe runs in its package's folder.

# In the order of building.
sources=(
  {fmtlib,glm,nlohmann-json3,cli11}/bookworm {tomlplusplus,khronos-opencl-headers}/trixie
  {xxhash,icu,onetbb,zlib,bzip2,xz-utils,libzstd,expat,libarchive,pugixml,libstb,tinyobjloader}/bookworm
  {libjpeg-turbo,libwebp,tiff,lcms2,dav1d}/bookworm libavif/trixie
  {libsquish,imath,openexr,meshoptimizer,draco,opensubdiv,glfw3,glew,imgui,googletest}/bookworm
)

build_fmtlib() { with_cmake -DFMT_{DOC,TEST}=OFF; }
build_glm() { with_cmake -DGLM_TEST_ENABLE=OFF; }
build_nlohmann-json3() { with_cmake -DJSON_BuildTests=OFF; }
build_cli11() { with_cmake -DCLI11_BUILD_{DOCS,EXAMPLES,TESTS}=OFF; }
build_tomlplusplus() { with_cmake; }

# OpenCL.dll comes with a GPU's driver. It is loaded at the first call, so that raykiln starts without one.
build_khronos-opencl-headers() {
  headers CL CL/*.h
  { echo 'LIBRARY OpenCL.dll' && echo EXPORTS && grep -hoP '^cl[A-Z]\w+(?=\()' CL/cl.h CL/cl_gl.h | sort -u; } >OpenCL.def
  "$host-dlltool" --input-def OpenCL.def --output-delaylib "$prefix/lib/libOpenCL.a"
}

build_xxhash() {
  compile xxhash "" xxhash.c
  headers . xxhash.h
  describe libxxhash -lxxhash
}

# Of ICU's 30 MB of data, only what io/input_file.cpp and the archive reader ask for.
build_icu() {
  local data=(source/data/in/icudt*l.dat) name
  name=$(basename "${data[0]}" l.dat)
  /usr/sbin/icupkg --list "${data[0]}" | grep -vxE 'cnvalias.icu|nfkc_cf.nrm|ibm-(437|5348)_.*' >unused.txt
  /usr/sbin/icupkg --remove unused.txt "${data[0]}" "${name}l.dat"
  printf '.section .rdata,"dr"\n.balign 16\n.globl %s_dat\n%s_dat: .incbin "%sl.dat"\n' "$name"{,,} >data.s
  compile icuuc "-Isource/common -DU_COMMON_IMPLEMENTATION -DU_STATIC_IMPLEMENTATION -DUCONFIG_NO_FILE_IO=1" \
    data.s source/common/*.cpp
  headers unicode source/common/unicode/*.h
  describe icu-uc -licuuc -DU_STATIC_IMPLEMENTATION
}

build_onetbb() {
  with_cmake -DTBB_{TEST,STRICT}=OFF -DTBBMALLOC_BUILD=OFF -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON -DTBB_ENABLE_IPO=OFF
}

build_zlib() {
  compile z -D_LARGEFILE64_SOURCE ./*.c
  headers . zlib.h zconf.h
  describe zlib -lz
}

build_bzip2() {
  compile bz2 "" {blocksort,bzlib,compress,crctable,decompress,huffman,randtable}.c
  headers . bzlib.h
}

build_xz-utils() {
  with_cmake
  cp "$prefix"/lib/lib{liblzma,lzma}.a || test -f "$prefix/lib/liblzma.a"
}

build_libzstd() {
  compile zstd -DZSTD_DISABLE_ASM lib/{common,compress,decompress}/*.c
  headers . lib/zstd{,_errors}.h
  describe libzstd -lzstd
}

build_expat() {
  # Debian's patches compare it with 1.
  sed -i 's/cmakedefine XML_DTD$/& 1/' expat/expat_config.h.cmake
  with_cmake -S expat -DEXPAT_BUILD_{DOCS,EXAMPLES,TESTS,TOOLS}=OFF
  describe expat -lexpat -DXML_STATIC
}

build_libarchive() {
  # It converts names to the C locale's code page, and Windows' own C library has no locale for UTF-8.
  sed -i 's/locale = setlocale(LC_CTYPE, NULL);/return CP_UTF8;/' libarchive/archive_string.c
  # One check would run a program.
  sed -i 's/^ *RUNS$/COMPILES/' CMakeLists.txt
  with_cmake -DENABLE_{ACL,CAT,CPIO,EXPAT,ICONV,LIBB2,LIBXML2,LZ4,OPENSSL,PCREPOSIX,TAR,TEST,WERROR,XATTR}=OFF \
    -DCMAKE_C_FLAGS=-DLZMA_API_STATIC
  rm -f "$prefix"/{lib/libarchive.dll.a,bin/libarchive.dll}
  [[ ! -f $prefix/lib/libarchive_static.a ]] || mv "$prefix"/lib/libarchive{_static,}.a
  describe libarchive "-larchive -lbz2 -llzma -lzstd -lz -lbcrypt" -DLIBARCHIVE_STATIC
}

build_pugixml() { with_cmake; }

build_libstb() {
  printf '#include "%s"\n' stb_image.h stb_image_write.h >stb.c
  compile stb "-DSTB_IMAGE_IMPLEMENTATION -DSTB_IMAGE_WRITE_IMPLEMENTATION" stb.c
  headers stb stb_image.h stb_image_write.h
  describe stb -lstb "-I$prefix/include/stb"
}

build_tinyobjloader() {
  compile tinyobjloader_double -DTINYOBJLOADER_USE_DOUBLE tiny_obj_loader.cc
  headers . tiny_obj_loader.h
  describe tinyobjloader_double -ltinyobjloader_double
}

build_libjpeg-turbo() { with_cmake -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF; }

build_libwebp() {
  compile webp -I. src/{dec,dsp,enc,utils}/*.c sharpyuv/*.c
  headers webp src/webp/*.h
  describe libwebp -lwebp
}

build_tiff() {
  with_cmake -Dtiff-{contrib,docs,tests,tools}=OFF -D{cxx,jbig,lerc,libdeflate}=OFF -DCMAKE_C_FLAGS=-DLZMA_API_STATIC
  describe libtiff-4 "-ltiff -ljpeg -lwebp -llzma -lzstd -lz"
}

build_lcms2() {
  compile lcms2 -Iinclude src/*.c
  headers . include/lcms2.h
  describe lcms2 -llcms2
}

build_dav1d() {
  meson setup build --cross-file "$here/meson-cross.ini" --prefix "$prefix" --libdir lib --default-library static \
    -Denable_{tests,tools}=false
  ninja -C build -j "$(nproc)" install
}

build_libavif() {
  with_cmake -DAVIF_CODEC_DAV1D=SYSTEM -DAVIF_LIBYUV=OFF
  describe libavif "-lavif -ldav1d"
}

build_libsquish() {
  compile squish -I. ./*.cpp
  headers . squish.h
}

build_imath() { with_cmake; }

build_openexr() { with_cmake -DOPENEXR_{BUILD_TOOLS,INSTALL_EXAMPLES,INSTALL_TOOLS}=OFF; }

build_meshoptimizer() { with_cmake; }

build_draco() { with_cmake -DCMAKE_UNITY_BUILD=OFF; }

build_opensubdiv() {
  compile osdCPU "-D_USE_MATH_DEFINES -Iopensubdiv" opensubdiv/{far,sdc,vtr}/*.cpp \
    opensubdiv/osd/cpu{Evaluator,Kernel}.cpp
  headers opensubdiv opensubdiv/version.h
  for part in far osd sdc vtr; do headers "opensubdiv/$part" "opensubdiv/$part"/*.h; done
}

build_glfw3() { with_cmake -DGLFW_BUILD_{DOCS,EXAMPLES,TESTS}=OFF; }

build_glew() {
  compile glew32 "-DGLEW_STATIC -DGLEW_NO_GLU -Iinclude" src/glew.c
  headers GL include/GL/{,w}glew.h
  # CMake's own search knows no static GLEW under MinGW.
  install -D /dev/stdin "$prefix/lib/cmake/glew/glew-config.cmake" <<<"
    add_library(GLEW::GLEW INTERFACE IMPORTED)
    target_link_libraries(GLEW::GLEW INTERFACE \"$prefix/lib/libglew32.a\" opengl32)
    target_compile_definitions(GLEW::GLEW INTERFACE GLEW_STATIC)"
}

build_imgui() {
  compile imgui "-I. -I$prefix/include" imgui{,_draw,_tables,_widgets}.cpp backends/imgui_impl_{glfw,opengl3}.cpp
  headers imgui ./*.h
  headers imgui/backends backends/imgui_impl_{glfw,opengl3}.h
  describe imgui "-limgui -limm32" "-I$prefix/include/imgui"
}

build_googletest() { with_cmake; }
