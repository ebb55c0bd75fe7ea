#include <gtest/gtest.h>

#include "core/files.h"
#include "fuzz/harness/mutation.h"
#include "fuzz/harness/targets.h"

namespace raykiln::fuzz {
namespace {

class Parsers : public testing::TestWithParam<Target> {};

TEST_P(Parsers, KeepTheirPromisesWhenTheirSeedsAreDamaged) {
  const Target& target = GetParam();
  int taken = 0, refused = 0;
  for (const auto& entry : fs::directory_iterator(Path(FUZZ_SEEDS) / target.name)) {
    const std::string seed = read_file(entry);
    ASSERT_NO_THROW(target.parse(seed)) << entry.path();
    for (uint32_t trial = 0; trial < 150; ++trial) {
      const std::string bytes = mutated(mutated(seed, 2 * trial), 2 * trial + 1);
      ASSERT_NO_THROW(++(target.accepts(bytes) ? taken : refused)) << bytes;
    }
  }
  // Damage that is always refused would test only the first check.
  EXPECT_GT(taken, (taken + refused) / 20);
}

INSTANTIATE_TEST_SUITE_P(, Parsers, testing::ValuesIn(targets().begin(), targets().end()),
                         [](const auto& test) { return std::string(test.param.name); });

}  // namespace
}  // namespace raykiln::fuzz
