#include "api/render/host_files.h"

#include <climits>

#include "core/parallel.h"
#include "io/array_files.h"
#include "io/image/pixels.h"
#include "io/image/srgb.h"
#include "io/texture_file.h"

namespace raykiln_v1::detail {
namespace {

constexpr size_t longest_array_side = 32768;

template <class Pixel>
engine::Image<Pixel> pixels_of(const engine::NumberArray& array, size_t channels) {
  engine::Image<Pixel> image(engine::ivec2(array.shape[1], array.shape[0]));
  engine::parallel_for(image.pixels.size(), 16384, [&](size_t i) {
    const auto channel = [&](size_t which) { return float(array.at(i * channels + which)); };
    const engine::vec4 pixel(
        channels < 3 ? engine::vec3(channel(0)) : engine::vec3(channel(0), channel(1), channel(2)),
        channels % 2 == 0 ? channel(channels - 1) : engine::full_scale<Pixel>);
    if (any(isnan(pixel)) || any(isinf(pixel)))
      throw engine::Error("the pixel in row {} and column {} is not finite", i / image.size.x,
                          i % image.size.x);
    image.pixels[i] = pixel;
  });
  return image;
}

engine::AnyImage image_of(const engine::NumberArray& array) {
  const size_t axes = array.shape.size(), channels = axes == 3 ? array.shape[2] : 1;
  if (axes < 2 || axes > 3 || channels > 4 || array.bytes.empty() ||
      std::max(array.shape[0], array.shape[1]) > longest_array_side)
    throw engine::Error(
        "a picture is (height, width) or (height, width, 1 to 4 channels), with sides from 1 to {}, and not "
        "{}",
        longest_array_side, array.shape_text());
  using Kind = engine::Scalar::Kind;
  if (array.scalar.kind == Kind::floating) return pixels_of<engine::vec4>(array, channels);
  if (array.scalar == engine::Scalar{Kind::unsigned_integer, 1})
    return pixels_of<engine::u8vec4>(array, channels);
  if (array.scalar == engine::Scalar{Kind::unsigned_integer, 2})
    return pixels_of<glm::vec<4, uint16_t>>(array, channels);
  throw engine::Error("a picture holds uint8, uint16 or floats, and not {}", array.scalar.name());
}

engine::FloatImage linear_image_of(const engine::NumberArray& array) {
  return std::visit(
      [&](const auto& image) {
        return engine::convert_pixels(image, [&](auto pixel) {
          const engine::vec4 value = engine::normalized(pixel);
          return array.scalar.kind == engine::Scalar::Kind::floating ? value : engine::decode_srgb(value);
        });
      },
      image_of(array));
}

}  // namespace

template <class Make>
auto HostFiles::made_of(const engine::Path& file, const std::string& manner, const Make& make) {
  using Made = decltype(make(arrays.at(file)->numbers));
  std::shared_ptr<const void>& made = made_[{file, manner}];
  if (!made) made = std::make_shared<const Made>(make(arrays.at(file)->numbers));
  return std::static_pointer_cast<const Made>(made);
}

std::shared_ptr<const engine::Model> HostFiles::model(const engine::ModelSettings& settings,
                                                      bool is_trusted) {
  const auto mesh = meshes.find(settings.file);
  return mesh != meshes.end() ? mesh->second : disk.model(settings, is_trusted);
}

std::shared_ptr<const engine::FloatImage> HostFiles::environment_map(const engine::Path& file) {
  return arrays.contains(file) ? made_of(file, "map", linear_image_of) : disk.environment_map(file);
}

std::shared_ptr<const engine::TextureImage> HostFiles::texture(const engine::Path& file,
                                                               engine::TextureUse use, bool is_inverted) {
  if (!arrays.contains(file)) return disk.texture(file, use, is_inverted);
  return made_of(file, fmt::format("texture {} {}", int(use), is_inverted),
                 [&](const engine::NumberArray& array) {
                   return engine::make_texture(image_of(array), use, is_inverted, INT_MAX);
                 });
}

std::shared_ptr<const engine::NumberArray> HostFiles::array(const engine::Path& file, bool srgb) {
  const auto found = arrays.find(file);
  if (found == arrays.end()) return disk.array(file, srgb);
  return {found->second, &found->second->numbers};
}

std::shared_ptr<const engine::Texels> HostFiles::texels(const engine::Path& file,
                                                        const engine::Numbers& raw_size, int channels,
                                                        bool srgb) {
  if (!arrays.contains(file)) return disk.texels(file, raw_size, channels, srgb);
  if (!raw_size.empty()) throw engine::Error("an array has its own shape, so leave out `size`");
  return made_of(file, fmt::format("texels {}", channels), [&](const engine::NumberArray& array) {
    return engine::texels_of_array(array, "the array", channels);
  });
}

void HostFiles::keep_arrays(const std::vector<engine::Path>& named) {
  const std::set kept(named.begin(), named.end());
  std::erase_if(arrays, [&](const auto& item) { return !kept.contains(item.first); });
  std::erase_if(made_, [&](const auto& item) { return !kept.contains(item.first.first); });
}

}  // namespace raykiln_v1::detail
