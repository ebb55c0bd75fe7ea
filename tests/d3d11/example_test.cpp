#include <cmath>

#include "d3d11/fixture.h"
#include "support/scratch_folder.h"

namespace host {
namespace {

// A pixel's colour tells which vertex it is of, and the kernel's formula where that must be.
TEST(TheExample, DrawsEachVertexWhereTheKernelPutIt) {
  constexpr int side = 512, frames = 31;
  const raykiln::ScratchFolder folder;
  const raykiln::Path log = folder.write("log", "");
  raykiln::Process example(
      {raykiln::program_beside_this("d3d11-mesh"), "cpu", std::to_string(frames), "a.ppm"},
      {folder.path(), {}, log, log});
  ASSERT_EQ(example.wait(), 0) << raykiln::read_file(log);
  const std::string file = raykiln::read_file(folder / "a.ppm"),
                    pixels = file.substr(file.size() - 3 * side * side);
  int moving = 0, pinned = 0;
  for (int row = 0; row < side; ++row)
    for (int column = 0; column < side; ++column) {
      const auto channel = [&](int i) { return uint8_t(pixels[3 * (row * side + column) + i]) / 255.0; };
      const double x = 2 * (column + 0.5) / side - 1, y = 1 - 2 * (row + 0.5) / side;
      if (channel(0) + channel(1) + channel(2) == 0) {
        ASSERT_GT(std::hypot(x, y), 0.39) << "a hole";
        continue;
      }
      const double normal_x = 2 * channel(0) - 1, normal_y = 2 * channel(1) - 1, freedom = channel(2);
      const double radius = 0.6 + 0.2 * freedom * std::sin(3.0 * (frames - 1) / 60) * std::cos(6 * normal_y);
      // Eight bits of colour place a point to two pixels, and the triangles are flat.
      ASSERT_LT(std::hypot(radius * normal_x - x, radius * normal_y - y), 3 * 2.0 / side)
          << column << ' ' << row;
      ASSERT_TRUE(freedom == 1 || (freedom == 0 && x > 0 && y > 0));
      ++(freedom == 1 ? moving : pinned);
    }
  EXPECT_GT(moving, 40'000);
  EXPECT_GT(pinned, 15'000);
}

}  // namespace
}  // namespace host
