#include "api/render/array_output.h"
#include "io/display_encoding.h"

namespace raykiln_v1::detail {
namespace {

/// Joins planes such as "normal.X" into layers such as "normal".
void add_aovs(const engine::ImagePlanes& planes, std::map<std::string, render::Layer>& layers) {
  constexpr std::string_view channel_order = "RGBAXYZ";
  std::map<std::string, std::map<size_t, const std::vector<float>*>> grouped;
  for (const auto& [name, values] : planes)
    grouped[name.substr(0, name.rfind('.'))][channel_order.find(name.back())] = &values;
  for (const auto& [name, channels] : grouped) {
    render::Layer& layer = layers[name];
    layer.channels = int(channels.size());
    layer.values.resize(channels.size() * channels.begin()->second->size());
    size_t offset = 0;
    for (const auto& [order, values] : channels) {
      for (size_t i = 0; i < values->size(); ++i) layer.values[i * channels.size() + offset] = (*values)[i];
      ++offset;
    }
  }
}

}  // namespace

void ArrayOutput::write(size_t job, engine::RenderResult result) {
  const engine::FloatImage whole =
      result.backdrop ? engine::over_backdrop(result.colors, film_of(result)) : engine::FloatImage();
  const auto* colors =
      reinterpret_cast<const float*>((result.backdrop ? whole : result.colors).pixels.data());
  image_.layers["color"] = {4, {colors, colors + 4 * result.colors.pixels.size()}};
  add_aovs(result.aovs, image_.layers);
  image_.samples = result.samples.least;
  image_.is_complete = result.is_complete;
  if (next_) next_->write(job, std::move(result));
}

}  // namespace raykiln_v1::detail
