#pragma once

#include "scene/material.h"
#include "scene/studio.h"
#include "scene/value.h"

// The sections of a scene file that have no struct of their own in `Scene`, with their defaults.
namespace raykiln {

struct AnimationSettings {
  double time = 0;
  double shutter = 0;
  bool play = false;
};

struct EnvironmentSettings {
  vec3 color{1};
  Path map;
  float intensity = 1;
  float rotation = 0;
  Studio studio = Studio::classic;
};

struct SkySettings {
  float elevation = 30;
  float azimuth = 120;
  float haze = 1;
  vec3 ground_color{0.25f};

  bool operator==(const SkySettings&) const = default;
};

struct GroundSettings {
  vec3 color{0.35f};
  double height = 0;
  bool visible = true;
};

enum class UpAxis { y, z };
enum class SubdivisionScheme { catmull_clark, loop, bilinear };

/// Bilinear faces stay flat, so smooth shading across a sharp bend would be wrong.
inline constexpr float bilinear_crease_angle = 30;

enum class BasicShape { plane, box, sphere, backdrop };

struct ModelSettings {
  Path file;
  dvec3 position{0};
  dvec3 rotation{0};
  dvec3 scale{1};
  UpAxis up = UpAxis::y;
  bool visible = true;
  std::string material;
  std::string member;
  std::string scene;
  std::string variant;
  std::string clip;
  bool loop = false;
  int subdivide = 0;
  SubdivisionScheme scheme = SubdivisionScheme::catmull_clark;
  float crease_angle = 180;
  Path displacement;
  float displacement_scale = 0.1f;
  float displacement_middle = 0.5f;
  BasicShape shape = BasicShape::box;
  float smooth_angle = 0;
  bool split = false;
  std::string part;
  bool spins = true;
};

/// Changes to one object of a model, in the model's space and about the centre of the object's box.
struct ObjectSettings {
  dvec3 offset{0};
  dvec3 rotation{0};
  dvec3 scale{1};
  bool visible = true;
  std::string material;
};

enum class MapProjection { uv, box };

struct MapSettings {
  Path file;
  MapProjection projection = MapProjection::uv;
  float size = 1;
  vec2 scale{1};
  vec2 offset{0};
  float rotation = 0;
  Wrap wrap = Wrap::repeat;
  bool invert = false;
};

struct DecalSettings {
  Path image;
  dvec3 position{0};
  vec3 direction{0, 0, -1};
  float size = 1;
  float rotation = 0;
  float depth = 0;
  float opacity = 1, roughness = 0.4f, metallic = 0;
  std::string model, object;
  bool visible = true;
};

}  // namespace raykiln
