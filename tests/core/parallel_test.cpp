#include "core/parallel.h"

#include <gtest/gtest.h>

#include <atomic>

#include "core/error.h"

namespace raykiln {
namespace {

TEST(BackgroundWork, EndsInAnErrorOnceItIsStoppedAndNeverSeemsDone) {
  constexpr size_t side = 100;
  std::stop_source stop;
  std::atomic<size_t> steps = 0;
  size_t stopping_step = 0;
  const auto work = [&] {
    parallel_for(side, 1, [&](size_t) {
      std::atomic<size_t> row = 0;
      parallel_for(side, 1, [&](size_t) {
        ++row;
        if (++steps == stopping_step) stop.request_stop();
      });
      EXPECT_EQ(row, side);
    });
  };
  run_in_background(stop.get_token(), work);
  EXPECT_EQ(steps.exchange(0), side * side);

  stopping_step = 250;
  EXPECT_THROW(run_in_background(stop.get_token(), work), Error);
  EXPECT_LT(steps.exchange(0), side * side);
  work();
  EXPECT_EQ(steps, side * side) << "other work is not stopped";
}

}  // namespace
}  // namespace raykiln
