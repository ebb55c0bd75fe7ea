# Makes the current folder of src/ the library raykiln_NAME. Linking only the folders named in USES
# is what keeps the layers in order.
function(raykiln_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PRIVATE;EXCLUDE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  foreach(pattern ${arg_EXCLUDE})
    list(FILTER sources EXCLUDE REGEX ${pattern})
  endforeach()
  add_library(raykiln_${name} STATIC ${sources})
  # The program and the shared libraries are linked from the same objects.
  set_target_properties(raykiln_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(raykiln_${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
  list(TRANSFORM arg_USES PREPEND raykiln_)
  target_link_libraries(raykiln_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
endfunction()

# Makes the current folder of tests/ the program test-NAME, which links the other arguments. Unless AS_HOST is among
# them, it sets up its process as the program does.
function(raykiln_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg AS_HOST "" "")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test-${name} ${sources})
  target_link_libraries(test-${name} PRIVATE test_support ${arg_UNPARSED_ARGUMENTS} GTest::gmock
                        $<IF:$<BOOL:${arg_AS_HOST}>,GTest::gtest_main,test_main>)
  # Optimising GoogleTest's macros costs more time than it saves.
  target_compile_options(test-${name} PRIVATE -O0 $<$<BOOL:${WIN32}>:-Wa,-mbig-obj>)
  add_test(NAME ${name} COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:test-${name}> --gtest_brief=1)
endfunction()
