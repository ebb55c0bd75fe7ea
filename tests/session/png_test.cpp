#include <gtest/gtest.h>

#include <random>

#include "io/image_reader.h"
#include "io/png_encoder.h"

namespace raykiln {
namespace {

TEST(PngEncoder, KeepsEveryPixelAcrossBands) {
  std::mt19937 random(1);
  for (const bool has_alpha : {false, true}) {
    ByteImage image({701, 400});
    for (u8vec4& pixel : image.pixels) pixel = {random(), random(), random() % 3, has_alpha ? random() : 255};
    EXPECT_TRUE(decode_image(encode_png_file(image, has_alpha, {{"a", "b"}}), "PNG").pixels == image.pixels);
  }
}

}  // namespace
}  // namespace raykiln
