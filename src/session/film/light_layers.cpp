#include "session/film/light_layers.h"

#include "core/parallel.h"
#include "io/display_encoding.h"

namespace raykiln {
namespace {

/// In the order of RK_LAYER_*.
constexpr std::array<std::string_view, RK_COMPONENT_LAYERS> component_names{"diffuse", "glossy",
                                                                            "transmission", "emission"};
constexpr std::string_view group_prefix = "light_";

std::string channel_name(std::string_view layer, int color) {
  return fmt::format("{}.{}", layer, "RGB"[color]);
}

/// The fixed groups are left out where nothing could be in them.
bool has_layer(const Scene& scene, const std::string& group) {
  const auto is_in_it = [&](const Light& light) {
    return group == (light.group.empty() ? other_group : light.group);
  };
  const auto glows = [](const Material& material) {
    return material.is_emissive() || material.unlit || !material.animated.empty();
  };
  if (group == environment_group) return true;
  return std::ranges::any_of(scene.lights, is_in_it) ||
         (group == background_group && scene.film.has_alpha()) ||
         (group == other_group && std::ranges::any_of(scene.materials, glows));
}

}  // namespace

void resolve_light_layers(const Film& film, const Scene& scene, const std::set<std::string>& aovs,
                          ImagePlanes& planes) {
  const std::vector<std::string> groups = light_groups(scene);
  for (int layer = 0; layer < film.layers; ++layer) {
    const int group = layer - RK_COMPONENT_LAYERS;
    if (group < 0 ? !aovs.contains("components")
                  : !aovs.contains("lights") || !has_layer(scene, groups[group]))
      continue;
    const std::string name =
        group < 0 ? std::string(component_names[layer]) : std::string(group_prefix) + groups[group];
    for (int color = 0; color < 3; ++color) {
      std::vector<float>& plane = planes[channel_name(name, color)];
      plane.resize(film.pixels.size());
      parallel_for(plane.size(), 1 << 16, [&](size_t i) {
        plane[i] = film.layer_sums[i * film.layers + layer][color] / std::max(film.pixels[i].samples, 1.0f);
      });
    }
  }
}

bool is_light_channel(std::string_view name) {
  return name.starts_with(group_prefix) ||
         std::ranges::count(component_names, name.substr(0, name.find('.'))) > 0;
}

void fit_light_layers(const FloatImage& colors, ImagePlanes& planes) {
  for (const bool of_groups : {false, true})
    for (int color = 0; color < 3; ++color) {
      std::vector<float*> layers;
      for (auto& [name, plane] : planes)
        if (is_light_channel(name) && name.starts_with(group_prefix) == of_groups &&
            name.back() == "RGB"[color])
          layers.push_back(plane.data());
      if (layers.empty()) continue;
      parallel_for(colors.pixels.size(), 1 << 16, [&](size_t i) {
        float sum = 0;
        for (const float* layer : layers) sum += std::abs(layer[i]);
        for (float* layer : layers)
          layer[i] =
              colors.pixels[i][color] * (sum > 0 ? std::abs(layer[i]) / sum : 1 / float(layers.size()));
      });
    }
}

void add_backdrop_to_layers(const FloatImage& colors, const FilmSettings& film, ImagePlanes& planes) {
  if (!film.backdrop ||
      std::ranges::none_of(planes, [](const auto& plane) { return is_light_channel(plane.first); }))
    return;
  const FloatImage whole = over_backdrop(colors, film);
  for (const std::string& layer :
       {std::string(component_names[RK_LAYER_EMISSION]), std::string(group_prefix) + background_group})
    for (int color = 0; color < 3; ++color)
      if (const auto plane = planes.find(channel_name(layer, color)); plane != planes.end())
        for (size_t i = 0; i < colors.pixels.size(); ++i)
          plane->second[i] += whole.pixels[i][color] - colors.pixels[i][color];
}

}  // namespace raykiln
