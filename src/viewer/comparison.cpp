#include "viewer/comparison.h"

#include "io/display_encoding.h"
#include "io/image/pixels.h"
#include "io/image/srgb.h"
#include "viewer/draw/display_transform.h"

namespace raykiln::viewer {
namespace {

constexpr int gpu_reference_samples = 2048, cpu_reference_samples = 64;
/// Reading the image back takes time, and the plot's axes are logarithmic.
constexpr double growth_between_points = 1.2;

/// As a file for screens would hold it.
FloatImage as_saved(const FloatImage& image, const FilmSettings& film) {
  return convert_pixels(encode_for_display(image, film), [](u8vec4 pixel) {
    const vec4 color = decode_srgb(normalized(pixel));
    return vec4(vec3(color) * color.a, color.a);
  });
}

}  // namespace

void Comparison::start_with_picture(const Path& file) {
  ComparedImage picture = read_compared_image(file);
  const FloatImage& colors = picture.colors;
  GLint longest = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &longest);
  if (std::max(colors.size.x, colors.size.y) > longest)
    throw Error("{} is too large for this window's driver", file.string());
  stop();
  glBindTexture(GL_TEXTURE_2D, picture_texture_.name());
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, colors.size.x, colors.size.y, 0, GL_RGBA, GL_FLOAT,
               colors.pixels.data());
  display::set_plain_sampling(GL_TEXTURE_2D);
  shown_picture_ = {{.size = colors.size}, picture_texture_.name()};
  picture_ = std::move(picture);
  ++references_;
  name_ = file.filename().string();
}

void Comparison::start_with_tracer(const compute::DeviceInfo& device) {
  stop();
  if (!session_) session_.emplace(SessionSettings{device.id()}, &display_);
  if (samples == 0) samples = device.is_gpu ? gpu_reference_samples : cpu_reference_samples;
  is_traced_ = true;
  scene_.render.spp = 0;
  name_ = "Path tracer";
}

void Comparison::stop() {
  is_traced_ = false;
  picture_.reset();
  traced_.reset();
  curve_.clear();
  earlier_curve_.clear();
  measured_samples_ = 0;
  ++images_;
}

std::optional<ivec2> Comparison::picture_size() const {
  return picture_ ? std::optional(picture_->colors.size) : std::nullopt;
}

bool Comparison::is_rendering() const {
  return is_traced_ && !traced_ && session_->interactive().problem().empty();
}

std::string Comparison::state() const {
  if (is_traced_ && !session_->interactive().problem().empty()) return session_->interactive().problem();
  if (is_rendering()) {
    const InteractiveRender* render = session_->interactive().render();
    return fmt::format("The reference has {} of {} samples", render ? render->stats().samples : 0, samples);
  }
  return has_other_size_ && picture_ ? fmt::format("Set the render's size to {} × {}",
                                                   picture_->colors.size.x, picture_->colors.size.y)
                                     : "";
}

std::optional<double> Comparison::seconds_to_next_work() const {
  return is_traced_ ? session_->interactive().seconds_to_next_work() : std::nullopt;
}

bool Comparison::update(const Workspace& workspace, const InteractiveRender& live, ViewRequest request) {
  if (!is_traced_) {
    // Its destructor would wait for a compiler.
    if (!is_busy()) session_.reset();
    return false;
  }
  if (std::exchange(scene_revision_, workspace.revision()) != workspace.revision() ||
      scene_.render.spp != samples) {
    references_ += scene_.render.spp != samples;
    scene_ = workspace.scene();
    scene_.kernel = {.scene_without_consent = scene_.kernel.scene_without_consent};
    scene_.render.spp = samples;
    // Noise that the two had in common would not count as error.
    scene_.render.seed = ~scene_.render.seed;
    ++revision_;
  }
  InteractiveView& view = session_->interactive();
  request = {.size = live.fixed_size().value_or(request.size),
             .denoises = false,
             .mask = &no_selection_,
             .is_paused = request.is_paused,
             .is_in_use = request.is_in_use};
  const bool is_new = view.update(scene_, revision_, request);
  images_ += is_new;
  const ShownImage* shown = display_.image();
  const bool is_done = shown && shown->size == request.size && shown->samples >= samples &&
                       view.render()->is_finished() && view.render()->is_current();
  if (!is_done || is_new) traced_.reset();
  if (!is_done || traced_) return is_new;
  traced_ = read_image(*shown, {ivec2(0), shown->size});
  return true;
}

void Comparison::measure(const ShownImage& shown, const InteractiveRender& live, const FilmSettings& film) {
  const ViewStats& stats = live.stats();
  if (std::exchange(restarts_, stats.restarts) != stats.restarts) {
    if (curve_.size() > 1) earlier_curve_ = curve_;
    curve_.clear();
    measured_samples_ = 0;
  }
  const FloatImage* reference = picture_ ? &picture_->colors : traced_ ? &*traced_ : nullptr;
  if (!reference || shown.mode != ViewMode::color || stats.samples == 0 || shown.restarts != stats.restarts)
    return;
  has_other_size_ = shown.size != reference->size;
  const bool is_due = shown.samples >= growth_between_points * measured_samples_ ||
                      (live.is_finished() && shown.samples > measured_samples_);
  if (has_other_size_ || !is_due) return;
  measured_samples_ = shown.samples;
  FloatImage image = read_image(shown, {ivec2(0), shown.size});
  if (picture_) image = is_tone_mapped() ? as_saved(image, film) : over_backdrop(std::move(image), film);
  // A shared texture is shown before its batch has been timed.
  curve_.push_back(
      {stats.device_seconds * shown.samples / stats.samples, compare_images(image, *reference).relative_mse});
}

}  // namespace raykiln::viewer
