#include "io/image_writer.h"

#include <stb/stb_image_write.h>

#include <cstring>

#include "core/error.h"
#include "io/display_encoding.h"
#include "io/jpeg_encoder.h"
#include "io/png_encoder.h"

namespace raykiln {
namespace {

/// stb counts bytes in an int, and doubles its buffers as they grow.
constexpr size_t max_stb_pixels = size_t(1) << 28;

void append_encoded(void* text, void* bytes, int count) {
  static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
}

std::string display_rgb(const FloatImage& image, FilmSettings film) {
  // Premultiplied colour that is taken as opaque is the image over black.
  film.transparent = false;
  const ByteImage shown = encode_for_display(image, film);
  std::string bytes(3 * shown.pixels.size(), '\0');
  for (size_t i = 0; i < shown.pixels.size(); ++i) std::memcpy(&bytes[3 * i], &shown.pixels[i], 3);
  return bytes;
}

std::string comment_lines(const ImageMetadata& metadata) {
  std::string lines;
  for (const auto& [name, value] : metadata) lines += fmt::format("# {}={}\n", name, value);
  return lines;
}

// Each encoder returns nothing if it fails.

std::string encode_png(const FloatImage& image, const FilmSettings& film, const ImageMetadata& metadata) {
  return encode_png_file(encode_for_display(image, film), film.transparent, metadata);
}

std::string encode_jpeg(const FloatImage& image, const FilmSettings& film, const ImageMetadata& metadata) {
  return encode_jpeg_file(display_rgb(image, film), image.size, comment_lines(metadata));
}

std::string encode_ppm(const FloatImage& image, const FilmSettings& film, const ImageMetadata& metadata) {
  return fmt::format("P6\n{}{} {}\n255\n", comment_lines(metadata), image.size.x, image.size.y) +
         display_rgb(image, film);
}

std::string encode_hdr(const FloatImage& image, const FilmSettings& film, const ImageMetadata& metadata) {
  std::vector<float> values;
  values.reserve(3 * image.pixels.size());
  // The format has no sign, NaN or infinity.
  for (const vec4& pixel : over_backdrop(image, film).pixels)
    for (int channel = 0; channel < 3; ++channel)
      values.push_back(pixel[channel] > 0 ? std::min(pixel[channel], 1e38f) : 0);
  std::string file;
  stbi_write_hdr_to_func(append_encoded, &file, image.size.x, image.size.y, 3, values.data());
  return file.insert(file.find('\n') + 1, comment_lines(metadata));
}

struct WritableFormat {
  std::string_view extension;
  std::string (*encode)(const FloatImage&, const FilmSettings&, const ImageMetadata&);  ///< Null for EXR.
  bool has_alpha = false;
  size_t max_pixels = max_stb_pixels;
};

const WritableFormat* find_writable_format(const Path& path) {
  static const WritableFormat formats[] = {{".png", encode_png, true, SIZE_MAX},
                                           {".jpg", encode_jpeg},
                                           {".jpeg", encode_jpeg},
                                           {".hdr", encode_hdr},
                                           {".exr", nullptr, true, SIZE_MAX},
                                           {".ppm", encode_ppm, false, SIZE_MAX}};
  for (const WritableFormat& format : formats)
    if (format.extension == lowercase_extension(path)) return &format;
  return nullptr;
}

const WritableFormat& writable_format(const Path& path, ivec2 size) {
  const WritableFormat* format = find_writable_format(path);
  if (!format)
    throw Error("cannot write {}: the name must end in .png, .jpg, .exr, .hdr or .ppm", path.string());
  if (size_t(size.x) * size.y > format->max_pixels)
    throw Error("cannot write {}: {} is limited to {} pixels; use .exr", path.string(), format->extension,
                format->max_pixels);
  return *format;
}

}  // namespace

bool is_writable_image(const Path& path) { return find_writable_format(path) != nullptr; }

bool image_keeps_alpha(const Path& path) {
  return is_writable_image(path) && find_writable_format(path)->has_alpha;
}

void check_image_writable(const Path& path, ivec2 size) {
  writable_format(path, size);
  check_writable(path);
}

void write_image(const Path& path, const FloatImage& image, const FilmSettings& film,
                 const ImageMetadata& metadata, std::vector<ImageChannel> layers) {
  const auto encode = writable_format(path, image.size).encode;
  if (!encode) {
    const FloatImage whole = film.backdrop ? over_backdrop(image, film) : FloatImage();
    auto* values = const_cast<float*>(&(film.backdrop ? whole : image).pixels[0].x);
    for (const char* name : {"R", "G", "B", "A"}) layers.push_back({name, values++, sizeof(vec4)});
    return write_exr(path, image.size, layers, metadata);
  }
  const std::string bytes = encode(image, film, metadata);
  if (bytes.empty()) throw Error("cannot write {}: there is not enough memory to encode it", path.string());
  write_file_atomically(path, bytes);
}

bool image_has_metadata(const Path& path, std::string_view name) {
  // A Cryptomatte manifest can make an EXR's header of any length.
  try {
    if (lowercase_extension(path) == ".exr") return ExrReader(path).metadata().contains(std::string(name));
  } catch (const Error&) {
    return false;
  }
  // The other formats have it as plain text, ahead of the pixels.
  return read_start_of_file(path, 16384).find(name) != std::string::npos;
}

}  // namespace raykiln
