// Rayleigh and Mie scattering with ozone, after Bruneton and Neyret, "Precomputed Atmospheric Scattering"
// (2008). Higher orders are summed as in Hillaire, "A Scalable and Production Ready Sky and Atmosphere
// Rendering Technique" (2020). Lengths are kilometres, and the sun's irradiance in space is 1.
#include "scene/sky.h"

#include <cmath>
#include <glm/exponential.hpp>
#include <numbers>

#include "core/parallel.h"
#include "scene/transforms.h"

namespace raykiln {
namespace {

constexpr float sky_pi = std::numbers::pi_v<float>;
constexpr float earth_radius = 6360, air_depth = 80, eye_height = 0.1f;

/// A short piece of a ray through the air.
struct AirStep {
  float height;
  vec2 zenith;         ///< Straight up from there: X is level along the ray, and Y is up at its start.
  vec3 rayleigh, mie;  ///< The share of light that is scattered there, and reaches the ray's start.
};

struct AirPath {
  std::vector<AirStep> steps;
  vec3 transmittance{1};
  bool meets_ground = false;
};

AirPath march_air(float height, float cosine, float haze, int step_count) {
  const double start = earth_radius + height, along = start * cosine;
  const auto half_chord_squared = [&](double radius) {
    return along * along + radius * radius - start * start;
  };
  AirPath path;
  path.meets_ground = cosine < 0 && half_chord_squared(earth_radius) >= 0;
  const auto end =
      float(path.meets_ground ? -along - std::sqrt(half_chord_squared(earth_radius))
                              : -along + std::sqrt(half_chord_squared(earth_radius + air_depth)));
  const vec2 direction(std::sqrt(std::max(0.0f, 1 - cosine * cosine)), cosine);
  path.steps.reserve(step_count);
  for (int i = 0; i < step_count; ++i) {
    // Steps grow, since the air is densest near the eye.
    const float unit = end / float(step_count * step_count), step_length = unit * float(2 * i + 1);
    const vec2 point = vec2(0, start) + direction * (unit * float(i * i) + step_length / 2);
    const float altitude = std::max(0.0f, length(point) - earth_radius);
    const vec3 rayleigh = vec3(5.8e-3f, 13.5e-3f, 33.1e-3f) * std::exp(-altitude / 8);
    const vec3 mie = vec3(0.9f, 1, 1.15f) * (0.03f * haze * std::exp(-altitude / 1.2f));
    const vec3 ozone = vec3(1.5e-3f, 1.9e-3f, 0.085e-3f) * std::max(0.0f, 1 - std::abs(altitude - 25) / 15);
    const vec3 extinction = rayleigh + mie * 1.11f + ozone;
    const vec3 weight = path.transmittance * glm::exp(-extinction * (step_length / 2)) * step_length;
    path.steps.push_back({altitude, normalize(point), rayleigh * weight, mie * weight});
    path.transmittance *= glm::exp(-extinction * step_length);
  }
  return path;
}

/// A function of height and of the cosine of the sun's zenith angle, finest near the ground and horizon.
class AirTable {
 public:
  template <class Function>
  AirTable(ivec2 size, const Function& function) : cells_(size) {
    parallel_for(size.y, 1, [&](size_t y) {
      const float v = float(y) / float(size.y - 1);
      for (int x = 0; x < size.x; ++x) {
        const float u = 2 * float(x) / float(size.x - 1) - 1;
        cells_.at(x, int(y)) = function(0.01f + v * v * (air_depth - 0.02f), u * std::abs(u));
      }
    });
  }

  vec3 at(float height, float cosine) const {
    const vec2 place(0.5f + std::copysign(0.5f * std::sqrt(std::abs(cosine)), cosine),
                     std::sqrt(height / air_depth));
    const vec2 cell = glm::clamp(place, 0.0f, 0.9999f) * vec2(cells_.size - 1);
    const ivec2 low(cell);
    const vec2 share = cell - vec2(low);
    const auto row = [&](int y) { return glm::mix(cells_.at(low.x, y), cells_.at(low.x + 1, y), share.x); };
    return glm::mix(row(low.y), row(low.y + 1), share.y);
  }

 private:
  Image<vec3> cells_;
};

vec3 direct_sunlight(float height, float cosine, float haze) {
  const AirPath path = march_air(height, cosine, haze, 32);
  return path.meets_ground ? vec3(0) : path.transmittance;
}

/// The mean radiance at a point from light that was scattered before, any number of times.
vec3 scattered_light(float height, float sun_cosine, const SkySettings& sky, const AirTable& sunlight) {
  constexpr int rings = 12;
  const float sun_sine = std::sqrt(1 - sun_cosine * sun_cosine);
  vec3 second_order(0), returned(0);
  for (int ring = 0; ring < rings; ++ring) {
    const AirPath path = march_air(height, 2 * (float(ring) + 0.5f) / rings - 1, sky.haze, 16);
    for (const AirStep& step : path.steps) {
      const vec3 scattered = step.rayleigh + step.mie;
      returned += scattered;
      for (const float towards_sun : {-0.7f, 0.7f})
        second_order += scattered *
                        sunlight.at(step.height, dot(step.zenith, vec2(sun_sine * towards_sun, sun_cosine))) /
                        (8 * sky_pi);
    }
    if (path.meets_ground)
      second_order += path.transmittance * sky.ground_color * sunlight.at(0, sun_cosine) *
                      std::max(sun_cosine, 0.0f) / sky_pi;
  }
  return second_order / (float(rings) - glm::min(returned, 0.9f * rings));
}

float rayleigh_phase(float cosine) { return 3 / (16 * sky_pi) * (1 + cosine * cosine); }

/// Cornette and Shanks's.
float mie_phase(float cosine) {
  constexpr float g = 0.76f;
  const float spread = 1 + g * g - 2 * g * cosine;
  return 2 * rayleigh_phase(cosine) * (1 - g * g) / ((2 + g * g) * spread * std::sqrt(spread));
}

float row_sine(int y, int height) { return std::cos(sky_pi * (float(y) + 0.5f) / float(height)); }

/// Fills the map's upper half.
void paint_air(FloatImage& map, const SkySettings& sky, vec3 sun) {
  const AirTable sunlight(
      {96, 24}, [&](float height, float cosine) { return direct_sunlight(height, cosine, sky.haze); });
  const AirTable ambient(
      {40, 10}, [&](float height, float cosine) { return scattered_light(height, cosine, sky, sunlight); });
  parallel_for(map.size.y / 2, 4, [&](size_t y) {
    const float sine = row_sine(int(y), map.size.y);
    const AirPath path = march_air(eye_height, sine, sky.haze, 24);
    for (int x = 0; x < map.size.x / 2; ++x) {
      const vec2 sun_in_plane(-sun.x * std::cos(2 * sky_pi * (float(x) + 0.5f) / float(map.size.x)), sun.y);
      const float cosine = dot(sun_in_plane, vec2(std::sqrt(1 - sine * sine), sine));
      const float rayleigh = rayleigh_phase(cosine), mie = mie_phase(cosine);
      vec3 radiance(0);
      for (const AirStep& step : path.steps) {
        const float sun_cosine = dot(step.zenith, sun_in_plane);
        radiance += (step.rayleigh * rayleigh + step.mie * mie) * sunlight.at(step.height, sun_cosine) +
                    (step.rayleigh + step.mie) * ambient.at(step.height, sun_cosine);
      }
      map.at(x, int(y)) = map.at(map.size.x - 1 - x, int(y)) = vec4(radiance, 1);
    }
  });
}

vec3 irradiance_from_above(const FloatImage& map) {
  vec3 sum(0);
  for (int y = 0; y < map.size.y / 2; ++y) {
    const float sine = row_sine(y, map.size.y);
    for (int x = 0; x < map.size.x; ++x) sum += vec3(map.at(x, y)) * (sine * std::sqrt(1 - sine * sine));
  }
  return sum * (2 * sky_pi * sky_pi / float(map.pixels.size()));
}

/// Fills the lower half with level land that fades into the horizon.
void paint_land(FloatImage& map, vec3 radiance) {
  const int horizon = map.size.y / 2 - 1;
  for (int y = horizon + 1; y < map.size.y; ++y) {
    const float fade = 1 - std::exp(14 * row_sine(y, map.size.y));
    for (int x = 0; x < map.size.x; ++x) map.at(x, y) = glm::mix(map.at(x, horizon), vec4(radiance, 1), fade);
  }
}

}  // namespace

BakedSky bake_sky(const SkySettings& sky) {
  const vec3 sun = direction_at(baked_sun_azimuth, sky.elevation);
  FloatImage map({512, 256});
  paint_air(map, sky, sun);
  const vec3 sunlight = sun.y > 0 ? direct_sunlight(eye_height, sun.y, sky.haze) : vec3(0);
  const vec3 skylight = irradiance_from_above(map);
  paint_land(map, sky.ground_color * (skylight + sunlight * sun.y) / sky_pi);

  // Like a camera's meter, but it stops short of making dusk as bright as day. White is that of midday.
  const vec3 metered = skylight + sunlight * (0.45f + 0.45f * sun.y);
  const vec3 gain = vec3(0.96f, 1.01f, 1.04f) * (3.6f / (luminance(metered) + 0.035f));
  for (vec4& pixel : map.pixels) pixel *= vec4(gain, 1);
  return {std::make_shared<const FloatImage>(std::move(map)), sunlight * gain};
}

}  // namespace raykiln
