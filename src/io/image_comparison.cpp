#include "io/image_comparison.h"

#include <cmath>

#include "io/image_reader.h"
#include "io/image_writer.h"

namespace raykiln {

ComparedImage read_compared_image(const Path& file) {
  ComparedImage image{read_float_image(file),
                      !holds_linear_values(file) && lowercase_extension(file) != ".pfm"};
  if (image.is_tone_mapped)
    for (vec4& pixel : image.colors.pixels) pixel = vec4(vec3(pixel) * pixel.a, pixel.a);
  return image;
}

ImageErrors compare_images(const FloatImage& image, const FloatImage& reference) {
  dvec3 squares(0), relative(0);
  for (size_t i = 0; i < image.pixels.size(); ++i) {
    const dvec3 right = reference.pixels[i], difference = dvec3(image.pixels[i]) - right;
    squares += difference * difference;
    relative += difference * difference / (right * right + 0.01);
  }
  const dvec3 weights(1 / (3 * double(image.pixels.size())));
  const double mse = dot(squares, weights);
  return {dot(relative, weights), std::sqrt(mse), -10 * std::log10(mse)};
}

}  // namespace raykiln
