#include "scene/procedural_maps.h"

#include "core/parallel.h"

namespace raykiln {
namespace {

/// Value noise from 0 to 1, with so many cells across a unit square.
float periodic_noise(vec2 place, ivec2 cells) {
  const vec2 point = fract(place) * vec2(cells), weight = smoothstep(vec2(0), vec2(1), fract(point));
  const auto value = [&](int x, int y) {
    const uvec2 cell((ivec2(point) + ivec2(x, y)) % cells);
    uint32_t bits = cell.x * 0x9e3779b9u + cell.y * 0x85ebca6bu + uint32_t(cells.y);
    for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    return float(bits >> 8) * 0x1p-24f;
  };
  return glm::mix(glm::mix(value(0, 0), value(1, 0), weight.x), glm::mix(value(0, 1), value(1, 1), weight.x),
                  weight.y);
}

template <class Paint>
std::shared_ptr<const TextureImage> painted(int side, const Paint& paint) {
  ByteImage image({side, side});
  parallel_for(side, 32, [&](int y) {
    for (int x = 0; x < side; ++x)
      image.at(x, y) = quantized<u8vec4>(vec4(paint((vec2(x, y) + 0.5f) / float(side)), 1));
  });
  return std::make_shared<const TextureImage>(std::move(image));
}

vec3 wood_at(vec2 place) {
  const float drift = 4.5f * periodic_noise(place, {2, 4}) + 0.9f * periodic_noise(place, {5, 17}) +
                      0.2f * periodic_noise(place, {24, 90});
  const float ring = glm::fract(26 * place.y + drift);
  const float latewood = glm::smoothstep(0.35f, 0.9f, ring) * (1 - glm::smoothstep(0.9f, 1.0f, ring));
  const float pores = glm::smoothstep(0.62f, 0.9f, periodic_noise(place + vec2(0, drift / 26), {36, 480}));
  const float dark = 0.4f * latewood + 0.3f * pores + 0.25f * periodic_noise(place, {1, 9}) +
                     0.2f * periodic_noise(place, {7, 210});
  return 1.0f - dark * vec3(0.36f, 0.45f, 0.54f);
}

vec3 weave_at(vec2 place) {
  const vec2 thread = fract(place * 8.0f) * 2.0f - 1.0f;
  const bool is_weft = (int(place.x * 8) + int(place.y * 8)) % 2 == 0;
  return normalize(vec3(thread * (is_weft ? vec2(0.3f, -0.8f) : vec2(0.8f, -0.3f)), 1)) * 0.5f + 0.5f;
}

}  // namespace

std::shared_ptr<const TextureImage> wood_grain_map() {
  static const auto map = painted(1024, wood_at);
  return map;
}

std::shared_ptr<const TextureImage> brushed_map() {
  static const auto map = painted(512, [](vec2 place) {
    return vec3(0.7f + 0.2f * periodic_noise(place, {3, 400}) + 0.1f * periodic_noise(place, {5, 130}));
  });
  return map;
}

std::shared_ptr<const TextureImage> weave_map() {
  static const auto map = painted(128, weave_at);
  return map;
}

}  // namespace raykiln
