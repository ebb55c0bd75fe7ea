#include <gtest/gtest.h>

#include "platform/program.h"
#include "process/setup.h"

/// The engine is tested as the program runs it.
int main(int argc, char** argv) {
  raykiln::platform::start_program(argc, argv);
  raykiln::process::set_up_program();
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
