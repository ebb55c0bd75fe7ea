#pragma once

#include "scene/material.h"

namespace raykiln {

/// White materials that between them use every rough lobe, and absorb nothing.
inline std::vector<Material> lossless_materials() {
  const vec3 white(1);
  return {
      {.name = "lambertian", .base_color = white, .specular = 0},
      {.name = "plastic", .base_color = white, .roughness = 0.35f},
      {.name = "matte plastic", .base_color = white, .roughness = 1, .ior = 2.5f},
      {.name = "metal", .base_color = white, .metallic = 1, .roughness = 0.4f},
      {.name = "matte metal", .base_color = white, .metallic = 1, .roughness = 1},
      {.name = "half metal", .base_color = white, .metallic = 0.5f, .roughness = 0.7f},
      {.name = "brushed",
       .base_color = white,
       .metallic = 1,
       .roughness = 0.35f,
       .anisotropy = 0.8f,
       .anisotropy_rotation = 30},
      {.name = "glass", .base_color = white, .roughness = 0.5f, .transmission = 1},
      {.name = "matte glass", .base_color = white, .roughness = 1, .ior = 1.8f, .transmission = 1},
      {.name = "half glass", .base_color = white, .roughness = 0.6f, .transmission = 0.5f},
      {.name = "sheet", .base_color = white, .roughness = 0.6f, .transmission = 1, .thin_walled = true},
      {.name = "coat", .base_color = white, .roughness = 0.8f, .clearcoat = 1, .clearcoat_roughness = 0.35f},
      {.name = "sheen", .base_color = white, .specular = 0, .sheen_color = white, .sheen_roughness = 0.4f},
      {.name = "paper", .base_color = white, .specular = 0, .diffuse_transmission = 1},
      {.name = "leaf", .base_color = white, .roughness = 0.4f, .ior = 1.8f, .diffuse_transmission = 0.4f},
  };
}

}  // namespace raykiln
