#include <tiffio.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <glm/packing.hpp>
#include <memory>

#include "io/image/decoders.h"
#include "io/image/pixels.h"
#include "io/image/tags.h"
#include "io/limits.h"

namespace raykiln {
namespace {

/// An open file in memory, whose messages are kept and not printed.
class TiffFile {
 public:
  TiffFile(std::string_view bytes, std::string_view name) : bytes_(bytes), name_(name) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), limits::decompressed_bytes);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_message, this);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    tiff_.reset(TIFFClientOpenExt(
        "TIFF", "rm", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t(0); }, seek,
        [](thandle_t) { return 0; }, [](thandle_t file) { return toff_t(of(file).bytes_.size()); }, nullptr,
        nullptr, options.get()));
    check(tiff_ != nullptr);
    for (uint32_t i = 0; i < (TIFFIsTiled(*this) ? TIFFNumberOfTiles(*this) : TIFFNumberOfStrips(*this));
         ++i) {
      const uint64_t offset = TIFFGetStrileOffset(*this, i), length = TIFFGetStrileByteCount(*this, i);
      if (offset > bytes_.size() || length > bytes_.size() - offset) throw CutOffError(name_);
    }
  }
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  operator TIFF*() const { return tiff_.get(); }

  template <class Value>
  Value field(uint32_t tag, Value fallback = 0) const {
    TIFFGetField(*this, tag, &fallback);
    return fallback;
  }

  void check(bool succeeded) const {
    if (overrun_) throw CutOffError(name_);
    if (!succeeded)
      throw Error("{}: not a readable TIFF picture: {}", name_,
                  message_.empty() ? "it is damaged" : message_);
  }

 private:
  static TiffFile& of(void* handle) { return *static_cast<TiffFile*>(handle); }

  static tmsize_t read(thandle_t handle, void* target, tmsize_t count) {
    TiffFile& file = of(handle);
    const size_t copied =
        file.bytes_.copy(static_cast<char*>(target), count, std::min(file.position_, file.bytes_.size()));
    file.overrun_ |= copied < size_t(count);
    file.position_ += copied;
    return tmsize_t(copied);
  }

  static toff_t seek(thandle_t handle, toff_t offset, int origin) {
    TiffFile& file = of(handle);
    return file.position_ = offset + (origin == SEEK_CUR   ? file.position_
                                      : origin == SEEK_END ? file.bytes_.size()
                                                           : 0);
  }

  static int keep_message(TIFF*, void* handle, const char*, const char* format, va_list arguments) {
    char text[256];
    std::vsnprintf(text, sizeof text, format, arguments);
    if (of(handle).message_.empty()) of(handle).message_ = text;
    return 1;
  }

  std::string_view bytes_, name_;
  size_t position_ = 0;
  bool overrun_ = false;
  std::string message_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

/// Reads grey and RGB at their own depth. libtiff converts all other kinds, to bytes.
class TiffReader {
 public:
  TiffReader(std::string_view bytes, std::string_view name) : file_(bytes, name), name_(name) {
    const auto width = file_.field<uint32_t>(TIFFTAG_IMAGEWIDTH),
               height = file_.field<uint32_t>(TIFFTAG_IMAGELENGTH);
    check_image_size(width, height, name_);
    size_ = {width, height};
  }

  Picture read(PictureUse use) const {
    Picture picture{read_pixels()};
    reorient(picture.image, numbered_orientation(orientation_));
    uint32_t length = 0;
    const char* profile = nullptr;
    if (use == PictureUse::color && format_ != SAMPLEFORMAT_IEEEFP &&
        TIFFGetField(file_, TIFFTAG_ICCPROFILE, &length, &profile) && differs_from_srgb({profile, length}))
      picture.warnings.emplace_back(color_space_warning);
    // Further directories are often only smaller levels or a thumbnail.
    if (TIFFReadDirectory(file_) && !(file_.field<uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) &&
        file_.field<uint32_t>(TIFFTAG_IMAGEWIDTH) >= uint32_t(size_.x))
      picture.warnings.emplace_back(first_image_warning);
    file_.check(true);
    return picture;
  }

 private:
  AnyImage read_pixels() const {
    if (photometric_ > PHOTOMETRIC_RGB || bits_ < 8 || samples_ < colors_) return read_converted();
    AnyImage image = read_samples();
    if (photometric_ == PHOTOMETRIC_MINISWHITE)
      change_pixels(image, [](vec4 pixel) { return vec4(1.0f - vec3(pixel), pixel.w); });
    uint16_t extras = 0;
    const uint16_t* kinds = nullptr;
    if (TIFFGetField(file_, TIFFTAG_EXTRASAMPLES, &extras, &kinds) && extras > 0 &&
        kinds[0] == EXTRASAMPLE_ASSOCALPHA)
      change_pixels(image, unpremultiplied);
    return image;
  }

  AnyImage read_samples() const {
    if (format_ == SAMPLEFORMAT_IEEEFP) {
      if (bits_ == 16)
        return read_chunks<vec4, uint16_t>([](uint16_t half) { return glm::unpackHalf2x16(half).x; });
      if (bits_ == 32) return read_chunks<vec4, float>([](float value) { return value; });
      if (bits_ == 64) return read_chunks<vec4, double>([](double value) { return float(value); });
    } else {
      // Signed numbers are shifted, so that the lowest is black.
      const uint32_t sign = format_ == SAMPLEFORMAT_INT;
      if (bits_ == 8) return read_chunks<u8vec4, uint8_t>([=](uint8_t value) { return value ^ sign << 7; });
      if (bits_ == 16)
        return read_chunks<WordPixel, uint16_t>([=](uint16_t value) { return value ^ sign << 15; });
      if (bits_ == 32)
        return read_chunks<WordPixel, uint32_t>([=](uint32_t value) { return value >> 16 ^ sign << 15; });
    }
    throw Error("{}: a TIFF of {} bits a channel is not supported; save it with 8, 16 or 32", name_, bits_);
  }

  /// A chunk is a strip or a tile, of all channels or of one.
  template <class Pixel, class Sample, class Convert>
  Image<Pixel> read_chunks(const Convert& convert) const {
    const bool is_tiled = TIFFIsTiled(file_);
    const bool is_planar = file_.field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const uint32_t width = is_tiled ? file_.field<uint32_t>(TIFFTAG_TILEWIDTH) : size_.x;
    const uint32_t height =
        is_tiled ? file_.field<uint32_t>(TIFFTAG_TILELENGTH)
                 : std::min<uint32_t>(file_.field<uint32_t>(TIFFTAG_ROWSPERSTRIP, UINT32_MAX), size_.y);
    check_image_size(width, height, name_);
    const int channels = std::min(samples_, colors_ + 1), stride = is_planar ? 1 : samples_;
    const size_t chunk_samples = size_t(width) * height * stride;
    if (chunk_samples * sizeof(Sample) > limits::decompressed_bytes)
      throw Error("{}: a strip or tile is too large; the limit is {} bytes", name_,
                  limits::decompressed_bytes);
    const auto chunk = std::make_unique_for_overwrite<Sample[]>(chunk_samples);

    Image<Pixel> image;
    for (int plane = 0; plane < (is_planar ? channels : 1); ++plane)
      for (int top = 0; top < size_.y; top += int(height))
        for (int left = 0; left < size_.x; left += int(width)) {
          const ivec2 inside = min(ivec2(width, height), size_ - ivec2(left, top));
          const auto bytes =
              tmsize_t(size_t(width) * (is_tiled ? height : inside.y) * stride * sizeof(Sample));
          const uint32_t index =
              is_tiled ? TIFFComputeTile(file_, left, top, 0, plane) : TIFFComputeStrip(file_, top, plane);
          file_.check((is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(file_, index, chunk.get(),
                                                                              bytes) == bytes);
          // Not before, so that a damaged size is refused before it takes the memory.
          if (image.pixels.empty()) image = Image<Pixel>(size_, quantized<Pixel>({0, 0, 0, 1}));
          for (int channel = plane; channel < (is_planar ? plane + 1 : channels); ++channel)
            for (int y = 0; y < inside.y; ++y)
              for (int x = 0; x < inside.x; ++x)
                image.at(left + x, top + y)[channel < colors_ ? channel : 3] =
                    convert(chunk[(size_t(y) * width + x) * stride + channel - plane]);
        }
    if (colors_ == 1)
      for (Pixel& pixel : image.pixels) pixel.y = pixel.z = pixel.x;
    return image;
  }

  ByteImage read_converted() const {
    const size_t count = size_t(size_.x) * size_.y;
    const auto packed = std::make_unique_for_overwrite<uint32_t[]>(count);
    // Asking for the file's own orientation leaves the rows as they are stored.
    file_.check(TIFFReadRGBAImageOriented(file_, size_.x, size_.y, packed.get(), orientation_, 1));
    ByteImage image(size_);
    std::memcpy(&image.pixels[0].x, packed.get(), count * sizeof(uint32_t));
    return image;
  }

  TiffFile file_;
  std::string_view name_;
  ivec2 size_{0};
  int bits_ = file_.field<uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
  int samples_ = file_.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
  int format_ = file_.field<uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
  int photometric_ =
      file_.field<uint16_t>(TIFFTAG_PHOTOMETRIC, samples_ < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  int colors_ = photometric_ == PHOTOMETRIC_RGB ? 3 : 1;
  int orientation_ = file_.field<uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
};

}  // namespace

Picture decode_tiff(std::string_view bytes, std::string_view name, PictureUse use) {
  return TiffReader(bytes, name).read(use);
}

}  // namespace raykiln
