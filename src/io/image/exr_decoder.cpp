#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfStandardAttributes.h>

#include <algorithm>
#include <cstring>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <optional>

#include "core/error.h"
#include "io/image/decoders.h"
#include "io/image/pixels.h"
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

ivec2 exr_window_size(const Imath::Box2i& window, std::string_view name) {
  const int64_t width = int64_t(window.max.x) - window.min.x + 1;
  const int64_t height = int64_t(window.max.y) - window.min.y + 1;
  check_image_size(width, height, name);
  return {width, height};
}

FloatImage read_data_window(Imf::InputFile& file, std::string_view name) {
  const Imath::Box2i window = file.header().dataWindow();
  const ivec2 size = exr_window_size(window, name);
  const Imf::ChannelList& channels = file.header().channels();
  if (channels.findChannel("RY"))
    throw Error("{}: luminance-chroma EXR is not supported; save it as RGB", name);
  if (channels.begin() == channels.end()) throw Error("{}: the picture has no channels", name);
  const auto layer = colour_layer(channels);
  const std::string grey = channels.findChannel("Y") ? "Y" : channels.begin().name();

  FloatImage image(size, vec4(0, 0, 0, 1));
  Imf::FrameBuffer buffer;
  for (int i = 0; i < (layer ? 4 : 1); ++i)
    buffer.insert(layer ? *layer + "RGBA"[i] : grey,
                  Imf::Slice::Make(Imf::FLOAT, &image.pixels[0][i], window, sizeof(vec4),
                                   sizeof(vec4) * size.x, 1, 1, i == 3 ? 1 : 0));
  file.setFrameBuffer(buffer);
  file.readPixels(window.min.y, window.max.y);
  if (!layer)
    for (vec4& pixel : image.pixels) pixel = vec4(vec3(pixel.x), 1);
  return image;
}

/// The picture is the display window. It is empty where there is no data, and data beyond it is cut away.
FloatImage read_display_window(Imf::InputFile& file, std::string_view name) {
  const Imath::Box2i stored = file.header().dataWindow(), shown = file.header().displayWindow();
  FloatImage data = read_data_window(file, name);
  if (stored == shown) return data;
  const bool has_alpha =
      file.header().channels().findChannel(colour_layer(file.header().channels()).value_or("") + "A");
  FloatImage image(exr_window_size(shown, name), vec4(0, 0, 0, has_alpha ? 0 : 1));
  for (int y = std::max(stored.min.y, shown.min.y); y <= std::min(stored.max.y, shown.max.y); ++y)
    for (int x = std::max(stored.min.x, shown.min.x); x <= std::min(stored.max.x, shown.max.x); ++x)
      image.at(x - shown.min.x, y - shown.min.y) = data.at(x - stored.min.x, y - stored.min.y);
  return image;
}

/// Newer programs name the colour space, in the Color Interop Forum's terms, and may leave out its numbers.
Imf::Chromaticities exr_chromaticities(const Imf::Header& header) {
  if (Imf::hasChromaticities(header)) return Imf::chromaticities(header);
  const auto* attribute = header.findTypedAttribute<Imf::StringAttribute>("colorInteropID");
  const std::string id = attribute ? attribute->value() : "";
  const Imath::V2f aces(0.32168f, 0.33767f), d65(0.3127f, 0.329f);
  if (id == "lin_ap0_scene") return {{0.7347f, 0.2653f}, {0, 1}, {0.0001f, -0.077f}, aces};
  if (id == "lin_ap1_scene") return {{0.713f, 0.293f}, {0.165f, 0.83f}, {0.128f, 0.044f}, aces};
  if (id == "lin_p3d65_scene") return {{0.68f, 0.32f}, {0.265f, 0.69f}, {0.15f, 0.06f}, d65};
  if (id == "lin_rec2020_scene") return {{0.708f, 0.292f}, {0.17f, 0.797f}, {0.131f, 0.046f}, d65};
  return {};
}

glm::dmat3 rgb_to_xyz(const Imf::Chromaticities& space) {
  const auto xyz = [](const Imath::V2f& point) { return dvec3(point.x, point.y, 1.0 - point.x - point.y); };
  const glm::dmat3 primaries(xyz(space.red), xyz(space.green), xyz(space.blue));
  const dvec3 scale = inverse(primaries) * (xyz(space.white) / double(space.white.y));
  return {primaries[0] * scale.x, primaries[1] * scale.y, primaries[2] * scale.z};
}

/// White stays white, by Bradford's adaptation. Channels that are X, Y and Z have no white of their own.
glm::dmat3 to_rec709(const Imf::Chromaticities& space) {
  const glm::dmat3 from = rgb_to_xyz(space), to = rgb_to_xyz({});
  if (space.red == Imath::V2f(1, 0) && space.green == Imath::V2f(0, 1)) return inverse(to) * from;
  const glm::dmat3 cones(0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296);
  const dvec3 gain = (cones * to * dvec3(1)) / (cones * from * dvec3(1));
  return inverse(cones * to) * glm::dmat3(gain.x, 0, 0, 0, gain.y, 0, 0, 0, gain.z) * cones * from;
}

void apply_chromaticities(const Imf::Header& header, Picture& picture) {
  const glm::dmat3 matrix = to_rec709(exr_chromaticities(header));
  double change = 0;
  for (int i = 0; i < 3; ++i) change += length(matrix[i] - glm::dmat3(1)[i]);
  if (!(change < 100)) return picture.warnings.push_back("its chromaticities are invalid, and are ignored");
  // Rec. 709 itself is often stored with rounded numbers.
  if (change < 0.005) return;
  change_pixels(picture.image,
                [&](vec4 pixel) { return vec4(max(matrix * dvec3(finite_pixel(pixel)), 0.0), pixel.w); });
}

}  // namespace

Picture decode_exr(std::string_view bytes, std::string_view name, PictureUse use) {
  Imf::Header::setMaxImageSize(limits::image_side, limits::image_side);
  ExrBytes stream(bytes);
  try {
    Imf::InputFile file(stream);
    Picture picture{read_display_window(file, name)};
    if (use == PictureUse::color) apply_chromaticities(file.header(), picture);
    if (Imf::hasEnvmap(file.header()) && Imf::envmap(file.header()) == Imf::ENVMAP_CUBE)
      picture.warnings.emplace_back("it is a cube map, whose faces are read as one flat picture");
    return picture;
  } catch (const Iex::BaseExc& failure) {
    if (stream.overrun()) throw CutOffError(name);
    throw Error("{}: not a readable EXR picture: {}", name, failure.what());
  }
}

}  // namespace raykiln
