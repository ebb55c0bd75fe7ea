#include "io/image_comparison.h"

#include <algorithm>
#include <cmath>

#include "io/image_reader.h"
#include "io/image_writer.h"

namespace raykiln {

namespace {

/// The reader of textures replaces NaN and infinity, which would hide them here.
void restore_non_finite(const Path& file, FloatImage& image) {
  ExrReader reader(file);
  if (reader.size() != image.size) return;
  std::vector<float> plane(image.pixels.size());
  for (int channel = 0; channel < 3; ++channel) {
    const std::string name(1, "RGB"[channel]);
    if (std::ranges::count(reader.channel_names(), name) == 0) continue;
    reader.read({{name, plane.data()}});
    for (size_t i = 0; i < plane.size(); ++i)
      if (!std::isfinite(plane[i])) image.pixels[i][channel] = plane[i];
  }
}

}  // namespace

ComparedImage read_compared_image(const Path& file) {
  ComparedImage image{read_float_image(file),
                      !holds_linear_values(file) && lowercase_extension(file) != ".pfm"};
  if (lowercase_extension(file) == ".exr") restore_non_finite(file, image.colors);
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
