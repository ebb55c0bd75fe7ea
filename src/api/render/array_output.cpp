#include "api/render/array_output.h"
#include "io/display_encoding.h"

namespace raykiln_v1::detail {

std::map<std::string, JoinedLayer> joined_layers(const engine::RenderResult& result) {
  constexpr std::string_view channel_order = "RGBAXYZ";
  std::map<std::string, std::map<size_t, std::string>> grouped;
  for (const auto& [name, values] : result.aovs)
    grouped[name.substr(0, name.rfind('.'))][channel_order.find(name.back())] = name;
  std::map<std::string, JoinedLayer> layers;
  for (const auto& [name, channels] : grouped) {
    JoinedLayer& layer = layers[name];
    layer.values.resize(channels.size() * result.colors.pixels.size());
    for (const auto& [order, channel] : channels) {
      const std::vector<float>& plane = result.aovs.at(channel);
      for (size_t i = 0; i < plane.size(); ++i)
        layer.values[i * channels.size() + layer.channels.size()] = plane[i];
      layer.channels.push_back(channel);
    }
  }
  const engine::FloatImage whole =
      result.backdrop ? engine::over_backdrop(result.colors, film_of(result)) : engine::FloatImage();
  const auto* colors =
      reinterpret_cast<const float*>((result.backdrop ? whole : result.colors).pixels.data());
  layers["color"] = {{"R", "G", "B", "A"}, {colors, colors + 4 * result.colors.pixels.size()}};
  return layers;
}

void ArrayOutput::write(size_t job, engine::RenderResult result) {
  for (auto& [name, layer] : joined_layers(result))
    image_.layers[name] = {int(layer.channels.size()), std::move(layer.values)};
  image_.samples = result.samples.least;
  image_.is_complete = result.is_complete;
  if (next_) next_->write(job, std::move(result));
}

}  // namespace raykiln_v1::detail
