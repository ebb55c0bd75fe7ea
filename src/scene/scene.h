#pragma once

#include <optional>

#include "scene/kernel_settings.h"
#include "scene/playback.h"

namespace raykiln {

enum class Caustics { automatic, paths, off };

struct RenderSettings {
  ivec2 size{1280, 720};
  int spp = 256;
  int bounces = 8;
  int glass_bounces = 32;
  Caustics caustics = Caustics::automatic;
  float caustic_blur = 1;
  uint32_t seed = 0;
  float clamp = 0;

  bool operator==(const RenderSettings&) const = default;
};

enum class ToneMap { neutral, agx, aces, none };

struct FilmSettings {
  float exposure = 0;
  ToneMap tonemap = ToneMap::neutral;
  bool transparent = false;

  bool operator==(const FilmSettings&) const = default;
};

/// Everything that makes an image, in world space, with every default resolved. Bulk data is shared and
/// never changed, so a copy is cheap and a SceneDiff tells what an edit touched.
struct Scene {
  RenderSettings render;
  FilmSettings film;
  Camera camera;
  Environment environment;
  std::vector<Object> objects;
  std::vector<Material> materials;
  std::vector<Light> lights;
  KernelSettings kernel;
  double time = 0;     ///< In seconds. `set_time` changes it.
  double shutter = 0;  ///< Motion blur spans so many seconds around that time.
  std::vector<AnimationPlayer> players;

  WorldBox bounds;              ///< Of the models, without the ground plane. Empty if there are none.
  std::vector<Camera> cameras;  ///< The models' own, then the scene file's views.
  std::vector<std::string> warnings;
};

/// Puts the scene's animated objects, lights and cameras where they are at `time`. To a renderer, that is a
/// quick change.
void set_time(Scene& scene, double time);

}  // namespace raykiln
