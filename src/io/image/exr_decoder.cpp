#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>

#include <cstring>
#include <optional>

#include "core/error.h"
#include "io/image/decoders.h"
#include "io/limits.h"

namespace raykiln {
namespace {

class ExrBytes : public Imf::IStream {
 public:
  explicit ExrBytes(std::string_view bytes) : Imf::IStream(""), bytes_(bytes) {}

  bool read(char* destination, int count) override {
    if (position_ > bytes_.size() || size_t(count) > bytes_.size() - position_) {
      overrun_ = true;
      throw Iex::InputExc("early end of file");
    }
    std::memcpy(destination, bytes_.data() + position_, count);
    position_ += count;
    return position_ < bytes_.size();
  }
  uint64_t tellg() override { return position_; }
  void seekg(uint64_t position) override { position_ = position; }
  bool overrun() const { return overrun_; }

 private:
  std::string_view bytes_;
  uint64_t position_ = 0;
  bool overrun_ = false;
};

/// "" for plain R, G and B; else the prefix of the first layer that has them, the beauty pass first.
std::optional<std::string> colour_layer(const Imf::ChannelList& channels) {
  if (channels.findChannel("R")) return "";
  std::optional<std::string> layer;
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
    const std::string_view name = channel.name();
    if (name.ends_with("Combined.R") || (!layer && name.ends_with(".R")))
      layer = name.substr(0, name.size() - 1);
  }
  return layer;
}

FloatImage read_exr_pixels(Imf::InputFile& file, std::string_view name) {
  const Imath::Box2i window = file.header().dataWindow();
  const int64_t width = int64_t(window.max.x) - window.min.x + 1;
  const int64_t height = int64_t(window.max.y) - window.min.y + 1;
  check_image_size(width, height, name);

  const Imf::ChannelList& channels = file.header().channels();
  if (channels.findChannel("RY"))
    throw Error("{}: luminance-chroma EXR is not supported; save it as RGB", name);
  if (channels.begin() == channels.end()) throw Error("{}: the picture has no channels", name);
  const auto layer = colour_layer(channels);
  const std::string grey = channels.findChannel("Y") ? "Y" : channels.begin().name();

  FloatImage image(ivec2(width, height), vec4(0, 0, 0, 1));
  Imf::FrameBuffer buffer;
  for (int i = 0; i < (layer ? 4 : 1); ++i)
    buffer.insert(layer ? *layer + "RGBA"[i] : grey,
                  Imf::Slice::Make(Imf::FLOAT, &image.pixels[0][i], window, sizeof(vec4),
                                   sizeof(vec4) * width, 1, 1, i == 3 ? 1 : 0));
  file.setFrameBuffer(buffer);
  file.readPixels(window.min.y, window.max.y);
  if (!layer)
    for (vec4& pixel : image.pixels) pixel = vec4(vec3(pixel.x), 1);
  return image;
}

}  // namespace

FloatImage decode_exr(std::string_view bytes, std::string_view name) {
  Imf::Header::setMaxImageSize(limits::image_side, limits::image_side);
  ExrBytes stream(bytes);
  try {
    Imf::InputFile file(stream);
    return read_exr_pixels(file, name);
  } catch (const Iex::BaseExc& failure) {
    if (stream.overrun()) throw CutOffError(name);
    throw Error("{}: not a readable EXR picture: {}", name, failure.what());
  }
}

}  // namespace raykiln
