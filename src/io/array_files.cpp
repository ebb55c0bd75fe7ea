#include "io/array_files.h"

#include <algorithm>

#include "core/error.h"
#include "io/image/srgb.h"
#include "io/image_reader.h"
#include "io/image_writer.h"
#include "io/npy_file.h"

namespace raykiln {
namespace {

NumberArray read_raw_array(const Path& file, const Numbers& size, int channels) {
  NumberArray array{.shape = {size.rbegin(), size.rend()}, .bytes = read_file(file)};
  array.shape.push_back(channels);
  double expected = sizeof(float);
  for (const size_t side : array.shape) expected *= double(side);
  if (double(array.bytes.size()) != expected)
    throw Error("{} has {} bytes, but float32 texels of size {}{} take {}", file.string(), array.bytes.size(),
                format_value(size), channels > 1 ? fmt::format(" with {} channels", channels) : "", expected);
  return array;
}

/// The last axis of `array` is its channels.
Texels texels_of(const NumberArray& array, size_t used_channels) {
  const size_t given = array.shape.back();
  Texels texels{.dimensions = int(array.shape.size()) - 1, .channels = used_channels == 1 ? 1 : 4};
  for (int axis = 0; axis < texels.dimensions; ++axis)
    texels.size[axis] = int(std::min<size_t>(array.shape.rbegin()[axis + 1], INT32_MAX));
  texels.values.reserve(array.count() / given * texels.channels);
  for (size_t first = 0; first < array.count(); first += given)
    for (size_t c = 0; c < size_t(texels.channels); ++c)
      texels.values.push_back(c < used_channels ? float(array.at(first + c)) : float(c == 3));
  return texels;
}

FloatImage picture_of(const SavedMemory& memory) {
  FloatImage image(memory.picture_size, vec4(0, 0, 0, 1));
  for (size_t i = 0; i < std::min(image.pixels.size(), memory.array.count() / memory.channels); ++i) {
    vec4& pixel = image.pixels[i];
    for (int c = 0; c < std::min(memory.channels, 4); ++c)
      pixel[c] = float(memory.array.at(i * memory.channels + c));
    if (memory.channels == 1) pixel.y = pixel.z = pixel.x;
  }
  return image;
}

bool is_raw_file(const Path& file) {
  return lowercase_extension(file) == ".bin" || lowercase_extension(file) == ".raw";
}

}  // namespace

NumberArray read_array(const Path& file, bool srgb) {
  if (!is_array_file(file)) {
    const FloatImage image = read_float_image(file, srgb);
    return {
        .shape = {size_t(image.size.y), size_t(image.size.x), 4},
        .bytes = {reinterpret_cast<const char*>(image.pixels.data()), image.pixels.size() * sizeof(vec4)}};
  }
  const std::string bytes = read_file(file);
  try {
    return parse_npy(bytes);
  } catch (const Error& error) {
    throw Error("{}: {}", file.string(), error.what());
  }
}

Texels read_texels(const Path& file, const Numbers& raw_size, int channels, bool srgb) {
  const bool is_raw = !raw_size.empty() && !is_array_file(file);
  if (!is_raw && is_raw_file(file)) throw Error("{} has no header, so give its size", file.string());
  NumberArray array = is_raw ? read_raw_array(file, raw_size, std::max(channels, 1)) : read_array(file, srgb);
  if (!is_array_file(file)) return texels_of(array, channels > 0 ? channels : array.shape.back());
  if (!raw_size.empty())
    throw Error("{} has its own shape, {}, so leave out `size`", file.string(), array.shape_text());
  return texels_of_array(std::move(array), file.string(), channels);
}

Texels texels_of_array(NumberArray array, std::string_view name, int channels) {
  const std::string shape = array.shape_text();
  const bool ends_in_channels =
      array.shape.size() > 1 && (channels > 0 ? array.shape.back() == size_t(channels)
                                              : array.shape.size() > 2 && array.shape.back() <= 4);
  if (!ends_in_channels) array.shape.push_back(1);
  if (array.scalar.kind == Scalar::Kind::record || array.shape.size() < 2 || array.shape.size() > 4 ||
      array.bytes.empty() || (channels > 1 && !ends_in_channels))
    throw Error(
        "{} holds {} of shape {}. A texture has one to three axes, and may end in one for its {} channels",
        name, array.scalar.name(), shape, channels > 0 ? std::to_string(channels) : "1 to 4");
  return texels_of(array, channels > 0 ? channels : array.shape.back());
}

void check_save_target(const SaveTarget& target) {
  const Path& file = target.file;
  if (!is_array_file(file) && !is_raw_file(file) && !is_writable_image(file))
    throw Error("cannot save {}: the name must end in .npy, .bin, .raw, .exr, .hdr, .png, .jpg or .ppm",
                file.string());
  if (std::error_code missing; !target.may_replace && exists(symlink_status(file, missing)))
    throw Error("the scene would replace {}. If you trust it, add --trust", file.string());
  check_writable(file);
}

void write_memory(const SavedMemory& memory) {
  check_save_target(memory.target);
  const Path& file = memory.target.file;
  if (is_array_file(file)) return write_file_atomically(file, encode_npy(memory.array));
  if (is_raw_file(file)) return write_file_atomically(file, memory.array.bytes);
  FloatImage image = picture_of(memory);
  // The writer encodes them again.
  if (!memory.target.srgb && !holds_linear_values(file))
    for (vec4& pixel : image.pixels) pixel = decode_srgb(pixel);
  write_image(file, image, {.tonemap = ToneMap::none});
}

}  // namespace raykiln
