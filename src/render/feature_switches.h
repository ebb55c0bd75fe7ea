#pragma once

#include "render/program_cache.h"
#include "render/upload/geometry_plan.h"
#include "scene/scene_diff.h"

namespace raykiln {

inline constexpr const char* instance_switch = "RK_HAS_INSTANCES";

/// Whether its settings allow photons, and any material can cast caustics.
bool may_use_photons(const Scene& scene);
/// Whether these switches are those of a scene with glass, where a path can have free bounces.
bool has_glass(const Defines& switches);
bool has_shaders(const Scene& scene);
bool has_shaders(const Defines& switches);

/// The sums that each pixel has beyond its RkFilmPixel.
int film_layers(const Scene& scene);
int film_layers(const Defines& switches);

/// Whether the switches may differ, though no object does.
bool may_change_switches(const SceneDiff& diff);

/// The compile-time switches of the built-in kernels, each on only if this scene needs it.
Defines feature_switches(const Scene& scene, const GeometryPlan& plan);
/// For a program that writes no film, so that one build serves renders with layers and without.
Defines without_layers(Defines switches);
/// For a program that can do without them, so that editing a shader does not build it again.
Defines without_shaders(Defines switches);
/// All of them on, or all off.
Defines feature_switches(bool on);

}  // namespace raykiln
