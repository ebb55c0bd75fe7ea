# The program needs none of these. The DLLs share them with their host, so that exceptions pass between the two.
foreach(name libgcc_s_seh-1 libstdc++-6 libwinpthread-1)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name}.dll OUTPUT_VARIABLE file
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${CMAKE_STRIP} -o ${PROJECT_BINARY_DIR}/${name}.dll ${file} COMMAND_ERROR_IS_FATAL ANY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.dll DESTINATION bin)
endforeach()

install(TARGETS raykiln-d3d11 EXPORT raykiln RUNTIME DESTINATION bin ARCHIVE DESTINATION lib)
set(fonts /usr/share/fonts/opentype/inter)
install(FILES ${fonts}/Inter-Regular.otf ${fonts}/Inter-SemiBold.otf DESTINATION share/fonts)

install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION licences RENAME raykiln.txt)
install(DIRECTORY ${CMAKE_PREFIX_PATH}/licences DESTINATION . PATTERN googletest.txt EXCLUDE)
foreach(package fonts-inter gcc-mingw-w64-base mingw-w64-common)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION licences RENAME ${package}.txt)
endforeach()
# Debian's files refer to these texts.
set(common /usr/share/common-licenses)
install(FILES ${common}/Apache-2.0 ${common}/CC0-1.0 ${common}/GPL-2 ${common}/GPL-3 ${common}/LGPL-2.1
        DESTINATION licences/common-licenses)

# It is built here too, for the tests.
add_executable(d3d11-mesh ${PROJECT_SOURCE_DIR}/examples/d3d11-mesh.cpp)
target_link_libraries(d3d11-mesh PRIVATE raykiln::d3d11 d3d11 d3dcompiler)

set(CPACK_GENERATOR ZIP)
set(CPACK_SYSTEM_NAME windows-x64)
set(CPACK_STRIP_FILES ON)
include(CPack)
