#pragma once

#include <optional>

#include "scene/backdrop.h"
#include "scene/decal.h"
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
  bool denoise = false;
  bool has_light_layers = false;  ///< The film also sums each component and each light group.

  bool operator==(const RenderSettings&) const = default;
};

enum class ToneMap { natural, neutral, agx, aces, none };

struct FilmSettings {
  float exposure = 0;
  ToneMap tonemap = ToneMap::natural;
  bool transparent = false;
  float white_balance = white_temperature;
  std::optional<Backdrop> backdrop;  ///< None on a transparent film.

  /// Whether the camera misses the environment and the shadow catcher, and alpha says where.
  bool has_alpha() const { return transparent || backdrop; }
  /// What exposure and white balance multiply the scene's light by.
  vec3 gain() const { return std::exp2(exposure) / temperature_tint(white_balance); }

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
  std::vector<Decal> decals;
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

/// Turns the objects that spin, and their decals, about the vertical through their middle.
void spin_objects(Scene& scene, double degrees);

/// The film for a view of `aspect` that shows all of a frame of `frame_aspect`, as for a camera.
FilmSettings covering(FilmSettings film, double frame_aspect, double aspect);

/// Whether glass may tint the backdrop. Then the samples depend on it, and on the film's gain.
bool tints_backdrop(const Scene& scene);

/// The names of the layers of light: three fixed ones, and then the lights' own groups.
std::vector<std::string> light_groups(const Scene& scene);
inline constexpr const char *environment_group = "environment", *other_group = "other",
                            *background_group = "background";

}  // namespace raykiln
