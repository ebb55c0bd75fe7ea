#include "viewer/render_window.h"

#include <algorithm>
#include <bit>

#include "core/duration_text.h"
#include "io/display_encoding.h"
#include "session/film/light_layers.h"

namespace raykiln::viewer {
namespace {

/// The same for the same id, and far apart for different ones.
vec3 false_color(float id) {
  const uint32_t bits = (std::bit_cast<uint32_t>(id) ^ std::bit_cast<uint32_t>(id) >> 15) * 0x9e3779b9u;
  return id == 0 ? vec3(0) : 0.05f + 0.8f * vec3(bits >> 24, bits >> 16 & 255, bits >> 8 & 255) / 255.0f;
}

}  // namespace

void RenderWindow::start(std::unique_ptr<FinalRender> render, std::string device) {
  stop();
  next_ = std::move(render);
  device_ = std::move(device);
  is_open = true;
}

void RenderWindow::stop() {
  next_.reset();
  if (render_) render_->cancel();
}

void RenderWindow::finish() {
  const auto render = std::move(render_);
  try {
    const bool is_whole = render->finish();
    outcome_ =
        fmt::format("{} {}", is_whole ? "Finished in" : "Stopped after", format_duration(render->seconds()));
    if (is_whole)
      notices_.info(fmt::format("{} in {:.1f} s",
                                render->file().empty() ? "Rendered" : "Wrote " + render->file().string(),
                                render->seconds()));
  } catch (const std::exception& error) {
    outcome_ = "The render failed";
    notices_.error(error);
  }
}

bool RenderWindow::update() {
  const bool is_done = render_ && render_->is_done();
  const auto image = render_ ? render_->take_image() : nullptr;
  if (image) image_ = image;
  if (is_done) finish();
  if (next_ && !render_) {
    render_ = std::move(next_);
    render_->start(session_, device_);
  }
  return is_done || image;
}

Words viewable_layers(const RenderResult& result) {
  Words names;
  for (const auto& [channel, plane] : result.aovs) {
    const std::string name = channel.substr(0, channel.find('.'));
    const bool is_lower_rank = name.starts_with("Crypto") && !name.ends_with("00");
    if (!is_lower_rank && (names.empty() || names.back() != name)) names.push_back(name);
  }
  return names;
}

ByteImage view_layer(const RenderedImage& image, const std::string& layer) {
  const auto plane = [&](const char* channel) {
    const auto found = image.result.aovs.find(layer + "." + channel);
    return found == image.result.aovs.end() ? nullptr : found->second.data();
  };
  const float *red = plane("R"), *green = plane("G"), *blue = plane("B"), *x = plane("X"), *y = plane("Y"),
              *z = plane("Z");
  const float *id = plane("id"), *second_share = plane("A");
  FloatImage colors(image.result.colors.size);
  const float middle_depth = z && !x ? std::max(z[colors.pixels.size() / 2 + colors.size.x / 2],
                                                std::ranges::max(std::span(z, colors.pixels.size())) / 100)
                                     : 0;
  // Positions are shown as normals are, once they are scaled down as far.
  float reach = 1e-30f;
  for (size_t i = 0; x && z && i < colors.pixels.size(); ++i)
    reach = std::max(reach, length(vec3(x[i], y[i], z[i])));
  for (size_t i = 0; i < colors.pixels.size(); ++i)
    colors.pixels[i] =
        vec4(id             ? false_color(id[i])
             : second_share ? false_color(red[i]) * green[i] + false_color(blue[i]) * second_share[i]
             : red          ? vec3(red[i], green[i], blue[i])
             : x && !z ? pow(0.5f + 0.5f * vec3(std::tanh(x[i] / 16), std::tanh(y[i] / 16), 0), vec3(2.2f))
             : x       ? pow(0.5f + 0.5f * vec3(x[i], y[i], z[i]) / reach, vec3(2.2f))
                       : vec3(z[i] > 0 ? std::exp2(-2.2f * z[i] / middle_depth) : 0),
             1);
  const FilmSettings& film = image.film;
  return encode_for_display(colors, is_light_channel(layer)
                                        ? FilmSettings{film.exposure, film.tonemap, false, film.white_balance}
                                        : FilmSettings{.tonemap = ToneMap::none});
}

}  // namespace raykiln::viewer
