#include "document/exposure.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "document/assembler.h"
#include "scene/transforms.h"

namespace raykiln {
namespace {

// In stops. Within these of the best exposure, a picture is taken to be as bright or as dark as it was meant.
constexpr double meant_brighter = 1.5, meant_darker = 2.5, meant_brighter_by_glow = 3;

bool suits(double exposure, double best, const Model& model) {
  return exposure - best < (model.lights.empty() ? meant_brighter_by_glow : meant_brighter) &&
         best - exposure < meant_darker;
}

double ratio_or_1(double changed, double original) { return original > 0 ? changed / original : 1; }

/// By how much the description has multiplied the model's light. `lights` are the model's, as they now are.
double light_factor(const SceneDescription& description, const PlacedModel& placed,
                    std::span<const PlacedLight> lights, const MeterReading& reading) {
  const Model& model = *placed.model;
  const auto power = [](const Light& light) { return double(luminance(light.color)) * light.intensity; };
  double factor = 0;
  for (size_t i = 0; i < lights.size(); ++i)
    if (lights[i].visible)
      factor += reading.shares[i] *
                ratio_or_1(power(lights[i].light), power(transformed(model.lights[i], placed.transform)));
  if (description.get({SectionKind::model, placed.name}).has("material")) return factor;
  for (size_t i = 0; i < model.materials.size(); ++i) {
    const Material& material = model.materials[i];
    const vec3 emission =
        description.get({SectionKind::material, material.name}).get("emission", material.emission);
    factor +=
        reading.shares[lights.size() + i] * ratio_or_1(luminance(emission), luminance(material.emission));
  }
  return factor;
}

/// A small change of the lights shows in the picture. A large one, as from a scene file that dims them to
/// suit an exposure of 0, is metered.
double exposure_of_model(const Model& model, const MeterReading& reading, double light_factor) {
  const auto rounded = [&](double best) {
    return suits(0, best, model) ? 0 : std::round(2 * std::clamp(best, -60.0, 60.0)) / 2;
  };
  if (!(light_factor > 0)) return 0;
  const double as_it_came = rounded(reading.exposure), change = std::log2(light_factor);
  return std::abs(change) <= 2 ? as_it_came : rounded(reading.exposure - change);
}

bool shows_lights(const KernelSettings& kernel) {
  return kernel.file.empty() && (kernel.name == "path" || kernel.name == "whitted");
}

}  // namespace

void ExposureChooser::apply(const SceneDescription& description, Assembly& assembly) {
  Scene& scene = assembly.scene;
  auto earlier = std::exchange(readings_, {});
  for (const PlacedModel& placed : assembly.models) readings_.insert(earlier.extract(placed.model));
  if (description.get({SectionKind::film}).has("exposure") || !shows_lights(scene.kernel)) return;

  double lowest = INFINITY;
  const PlacedModel* brightest = nullptr;
  std::span<const PlacedLight> lights = assembly.lights;
  for (const PlacedModel& placed : assembly.models) {
    if (!description.get({SectionKind::model, placed.name}).get("visible", true)) continue;
    const Model& model = *placed.model;
    const std::span own_lights = lights.first(model.lights.size());
    lights = lights.subspan(own_lights.size());
    if (!readings_.contains(placed.model)) readings_[placed.model] = meter_model(model);
    const std::optional<MeterReading>& reading = readings_[placed.model];
    if (!reading) continue;
    const double exposure =
        exposure_of_model(model, *reading, light_factor(description, placed, own_lights, *reading));
    if (exposure >= lowest) continue;
    lowest = exposure;
    brightest = &placed;
  }
  // The lights that are left, and the environment, are in the scene file's units, and suit an exposure of 0.
  const bool has_other_light =
      !lights.empty() || max_component(scene.environment.color) * scene.environment.intensity > 0;
  if (!brightest || lowest == 0 || (lowest > 0 && (has_other_light || brightest->model->lights.empty())))
    return;
  scene.film.exposure = float(lowest);
  scene.warnings.push_back(fmt::format(
      "the exposure is set to {:+} to suit the {} lights of the model \"{}\"; film.exposure chooses another",
      lowest, lowest < 0 ? "bright" : "dim", brightest->name));
}

}  // namespace raykiln
