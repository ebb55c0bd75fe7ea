#include "session/devices/memory_budget.h"

#include <glm/gtc/color_space.hpp>

#include "core/error.h"
#include "core/parallel.h"
#include "render/upload/geometry_cache.h"
#include "render/upload/packed_materials.h"

namespace raykiln {
namespace {

/// Each new texel is the mean of those that it covers, taken between `decode` and `encode`.
template <class Pixel, class Decode, class Encode>
std::shared_ptr<const Image<Pixel>> shrunk(const Image<Pixel>& image, int most, Decode decode,
                                           Encode encode) {
  ivec2 size = image.size;
  while (std::max(size.x, size.y) > most) size = (size + 1) / 2;
  Image<Pixel> small(size);
  const auto source = [&](size_t place, int axis) { return int(place * image.size[axis] / size[axis]); };
  parallel_for(small.pixels.size(), 4096, [&](size_t i) {
    const ivec2 first(source(i % size.x, 0), source(i / size.x, 1));
    const ivec2 end(source(i % size.x + 1, 0), source(i / size.x + 1, 1));
    glm::dvec4 sum(0);
    for (int y = first.y; y < end.y; ++y)
      for (int x = first.x; x < end.x; ++x) sum += glm::dvec4(decode(image.at(x, y)));
    small.pixels[i] = encode(vec4(sum / (double(end.x - first.x) * (end.y - first.y))));
  });
  return std::make_shared<const Image<Pixel>>(std::move(small));
}

std::shared_ptr<const ByteImage> shrunk_texture(const ByteImage& image, int most, bool is_srgb) {
  std::array<float, 256> linear{};
  for (int i = 0; i < 256; ++i)
    linear[i] = is_srgb ? convertSRGBToLinear(vec3(float(i) / 255)).x : float(i) / 255;
  return shrunk(
      image, most,
      [&](u8vec4 texel) {
        return vec4(linear[texel.x], linear[texel.y], linear[texel.z], float(texel.w) / 255);
      },
      [&](vec4 mean) { return u8vec4((is_srgb ? convertLinearToSRGB(mean) : mean) * 255.0f + 0.5f); });
}

template <class Items>
double megabytes_of(const Items& items) {
  return double(std::span(items).size_bytes()) / 1e6;
}

}  // namespace

void limit_texture_size(Scene& scene, int most) {
  const auto is_large = [most](const auto& image) {
    return image && std::max(image->size.x, image->size.y) > most;
  };
  // An image that serves several maps stays one image. Its first use says whether it holds colours.
  std::map<std::shared_ptr<const ByteImage>, std::shared_ptr<const ByteImage>> small;
  for (Material& material : scene.materials)
    for (size_t i = 0; i < material.maps.size(); ++i) {
      auto& image = material.maps[i].image;
      if (!is_large(image)) continue;
      const auto slot = MapSlot(i);
      const bool is_srgb = slot == MapSlot::base_color || slot == MapSlot::emission ||
                           slot == MapSlot::specular_color || slot == MapSlot::sheen_color;
      if (!small.contains(image)) small[image] = shrunk_texture(*image, most, is_srgb);
      image = small[image];
    }
  if (auto& map = scene.environment.map; is_large(map))
    map = shrunk(*map, most, std::identity(), std::identity());
}

std::string memory_advice(const Scene& scene, GeometryCache& cache) {
  const BuiltGeometry built = cache.build(plan_geometry(scene));
  double geometry = double(built.merged->bytes()) / 1e6;
  for (const PackedPointer& packed : built.shared) geometry += double(packed->bytes()) / 1e6;
  double textures = 0;
  int longest_side = 0;
  const auto count = [&](const auto& image) {
    textures += megabytes_of(image.pixels);
    longest_side = std::max({longest_side, image.size.x, image.size.y});
  };
  for (const auto& image : pack_materials(scene.materials).images) count(*image);
  if (scene.environment.map) count(*scene.environment.map);
  const std::string remedy = textures > geometry / 4
                                 ? fmt::format("--max-texture-size {}", std::max(longest_side / 2, 1))
                                 : "fewer triangles or levels of subdivision";
  return fmt::format(
      "The scene needs about {:.0f} MB: {:.0f} for geometry and {:.0f} for textures. Try {}, or a --device "
      "with "
      "more memory",
      geometry + textures, geometry, textures, remedy);
}

}  // namespace raykiln
