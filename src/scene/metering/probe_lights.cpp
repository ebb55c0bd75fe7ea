#include "scene/metering/probe_lights.h"

#include <algorithm>
#include <glm/trigonometric.hpp>
#include <numbers>

namespace raykiln {
namespace {

using std::numbers::pi;

ProbeLight simplified_light(const Light& light, uint32_t index) {
  ProbeLight probe{.position = light.position,
                   .axis = normalize(light.direction),
                   .intensity = double(luminance(light.color)) * light.intensity,
                   .radius2 = double(light.radius) * light.radius,
                   .source = index};
  if (light.type == LightType::sun) {
    probe.spread = ProbeLight::Spread::distant;
  } else if (light.type == LightType::rect) {
    const double area = double(light.size.x) * light.size.y;
    probe.spread = ProbeLight::Spread::front;
    probe.intensity *= area;
    probe.radius2 = area / pi;
  } else if (light.range > 0) {
    probe.range = light.range;
  }
  if (light.type == LightType::spot) {
    const double half_angle = glm::radians(light.angle) / 2, outer = std::cos(half_angle);
    probe.cone_scale = 1 / std::max(std::cos(half_angle * (1 - light.blend)) - outer, 1e-5);
    probe.cone_offset = -outer * probe.cone_scale;
  }
  return probe;
}

/// Calls `visit` with each emissive triangle, its area, and its radiance without the map.
template <class Visit>
void for_emissive_triangles(const Scene& scene, const Visit& visit) {
  size_t budget = 1 << 22;
  for (uint32_t index = 0; index < scene.objects.size(); ++index) {
    const Object& object = scene.objects[index];
    const size_t count = object.mesh->triangles.size();
    const auto emits = [&](uint32_t material) { return scene.materials[material].is_emissive(); };
    if (!object.visible || count > budget || std::ranges::none_of(object.materials, emits)) continue;
    budget -= count;
    for (ProbeHit place{index}; place.triangle < count; ++place.triangle)
      if (const uint32_t material = material_at(scene, place); emits(material))
        visit(place, length(triangle_area_vector(object, place.triangle)),
              luminance(scene.materials[material].emission));
  }
}

/// At even steps of power.
void add_emissive_points(const Scene& scene, std::vector<ProbeLight>& lights) {
  constexpr int points = 256;
  double power = 0;
  for_emissive_triangles(scene,
                         [&](const ProbeHit&, double area, double radiance) { power += area * radiance; });
  const double step = power / points;
  if (!std::isnormal(step)) return;
  ProbeRandom random(0);
  double owed = step / 2;
  for_emissive_triangles(scene, [&](ProbeHit place, double area, double radiance) {
    owed += area * radiance;
    while (owed >= step) {
      owed -= step;
      const double root = std::sqrt(random.next()), along = random.next();
      place.weights = {root * along, root * (1 - along)};
      const ProbeSurface surface = probe_surface(scene, place);
      const bool is_double_sided = scene.materials[surface.material].double_sided;
      lights.push_back(
          {.spread = is_double_sided ? ProbeLight::Spread::both_sides : ProbeLight::Spread::front,
           .position = surface.position,
           .axis = surface.normal,
           .intensity = surface.emission * step / radiance,
           .radius2 = step / radiance / pi,
           .source = uint32_t(scene.lights.size()) + surface.material});
    }
  });
}

}  // namespace

double ProbeLight::irradiance(const ProbeSurface& surface, ProbeRay& to_light) const {
  to_light = {surface.position, -axis};
  double arriving = intensity;
  if (spread != Spread::distant) {
    const double distance = length(position - surface.position),
                 share2 = distance * distance / (range * range);
    // It stops short of the emissive surface.
    to_light = {surface.position, (position - surface.position) / distance, 0.999 * distance};
    const double cosine = -dot(axis, to_light.direction),
                 cone = std::clamp(cosine * cone_scale + cone_offset, 0.0, 1.0);
    arriving *= spread == Spread::cone    ? cone * cone
                : spread == Spread::front ? std::max(cosine, 0.0)
                                          : std::abs(cosine);
    arriving *= std::max(1 - share2 * share2, 0.0) / (distance * distance + radius2);
  }
  arriving *= dot(surface.normal, to_light.direction);
  return std::isfinite(arriving) && arriving > 0 ? arriving : 0;
}

std::vector<ProbeLight> probe_lights(const Scene& scene) {
  std::vector<ProbeLight> lights;
  for (uint32_t i = 0; i < scene.lights.size(); ++i) lights.push_back(simplified_light(scene.lights[i], i));
  add_emissive_points(scene, lights);
  std::erase_if(lights, [](const ProbeLight& light) { return !(light.intensity > 0); });
  return lights;
}

}  // namespace raykiln
