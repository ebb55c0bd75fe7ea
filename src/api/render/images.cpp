#include "api/render/images.h"

#include <bit>

#include "api/render/array_output.h"
#include "api/render/cameras.h"
#include "core/parallel.h"
#include "document/names.h"
#include "io/display_encoding.h"
#include "io/png_encoder.h"
#include "session/denoise/image_denoiser.h"
#include "session/output/file_output.h"
#include "session/output/sequence.h"

namespace raykiln_v1::detail {
namespace {

const std::string color_name(engine::color_layer.name), coverage_name(engine::coverage_layer.name);

/// The inverse of over_backdrop.
void remove_backdrop(const std::vector<float>& coverage, const engine::FilmSettings& film,
                     engine::FloatImage& image) {
  const engine::FloatImage behind = over_backdrop(engine::FloatImage(image.size), film);
  for (size_t i = 0; i < coverage.size(); ++i)
    image.pixels[i] = {
        engine::vec3(image.pixels[i] - behind.pixels[i] * (1 - std::clamp(coverage[i], 0.0f, 1.0f))),
        coverage[i]};
}

}  // namespace

ImagesState::ImagesState(std::vector<engine::Camera> cameras, engine::ivec2 size,
                         std::shared_ptr<const SceneRecord> record, ArrayPool* pool)
    : cameras(std::move(cameras)),
      size(size),
      record(std::move(record)),
      pool_(pool),
      descriptions_(this->cameras.size()) {
  for (const engine::Camera& camera : this->cameras) public_cameras.push_back(public_camera(camera, size));
}

ArrayState& ImagesState::layer(const std::string& name, const std::vector<std::string>& channels) {
  if (!layers.contains(name)) {
    layers.emplace(name, std::make_shared<ArrayState>(
                             std::vector<size_t>{cameras.size(), size_t(size.y), size_t(size.x)},
                             channels.size(), channels[0].ends_with(".id"), pool_));
    channels_[name] = channels;
  }
  return *state_of(layers.at(name));
}

void ImagesState::describe(size_t view, const engine::RenderResult& result) {
  engine::RenderResult& kept = descriptions_[view] = {.backdrop = result.backdrop, .samples = result.samples};
  for (const auto& item : result.metadata)
    (engine::describes_layers(item.first) ? layer_metadata_ : kept.metadata).insert(item);
  samples = std::min(samples, result.samples.least);
}

engine::LayerMemory ImagesState::memory_for(size_t view, const engine::RenderJob& job) {
  engine::LayerMemory memory;
  for (const engine::LayerFormat& format : array_layers(job)) {
    std::vector<std::string> channels(format.channels());
    for (size_t i = 0; i < channels.size(); ++i) channels[i] = format.channel_name(i);
    memory[format.name] = layer(std::string(format.name), channels).slice(view);
  }
  engine::RenderResult result{.backdrop = job.scene.film.backdrop,
                              .samples = {job.goal.samples, job.goal.samples},
                              .metadata = describe_view(job.scene, job.range.region)};
  describe_samples(result.samples, result.metadata);
  if (job.denoiser) result.metadata["raykiln.denoiser"] = engine::builtin_denoiser_name;
  if (view == 0) describe_ids(job.scene, job.aovs, result.metadata);
  describe(view, result);
  if (pool_ && view == 0) pool_->finish();
  return memory;
}

void ImagesState::write(size_t view, engine::RenderResult result) {
  if (!result.is_complete) return;
  std::map<std::string, JoinedLayer> joined = joined_layers(result);
  if (result.backdrop) {
    JoinedLayer& coverage = joined[coverage_name] = {{engine::coverage_layer.channel_name(0)}};
    for (const engine::vec4& pixel : result.colors.pixels) coverage.values.push_back(pixel.a);
  }
  const std::lock_guard lock(mutex_);
  for (auto& [name, one] : joined) {
    ArrayState& array = layer(name, one.channels);
    if (array.is_integer)
      for (float& id : one.values) id = std::bit_cast<float>(int32_t(id));
    array.write(std::as_bytes(std::span(one.values)), view * array.slice_bytes());
  }
  if (pool_) pool_->finish();
  describe(view, result);
  ++complete_views;
}

std::vector<float> ImagesState::read_floats(const std::string& name, size_t view) const {
  const ArrayState& array = *state_of(layers.at(name));
  std::vector<float> values(array.slice_bytes() / sizeof(float));
  array.read(std::as_writable_bytes(std::span(values)), view * array.slice_bytes());
  if (array.is_integer)
    for (float& id : values) id = float(std::bit_cast<int32_t>(id));
  return values;
}

engine::RenderResult ImagesState::result(size_t view, bool has_aovs) const {
  if (view >= cameras.size())
    throw engine::Error("there is no view {}: there are {}, counted from 0", view, cameras.size());
  engine::RenderResult result = descriptions_[view];
  result.metadata.insert(layer_metadata_.begin(), layer_metadata_.end());
  result.colors = engine::FloatImage(size);
  std::ranges::copy(read_floats(color_name, view), &result.colors.pixels[0].x);
  if (result.backdrop) remove_backdrop(read_floats(coverage_name, view), film_of(result), result.colors);
  for (const auto& [name, channels] : channels_) {
    if (!has_aovs || name == color_name || (name == coverage_name && result.backdrop)) continue;
    const std::vector<float> values = read_floats(name, view);
    for (size_t channel = 0; channel < channels.size(); ++channel) {
      std::vector<float>& plane = result.aovs[channels[channel]] =
          std::vector<float>(result.colors.pixels.size());
      for (size_t i = 0; i < plane.size(); ++i) plane[i] = values[i * channels.size() + channel];
    }
  }
  return result;
}

}  // namespace raykiln_v1::detail

namespace raykiln_v1::render {
namespace {

std::vector<engine::FrameFiles> files_of_views(const std::vector<engine::Camera>& cameras,
                                               const std::vector<engine::Path>& patterns) {
  const engine::SequenceSettings sequence{
      .cameras = engine::camera_file_names(engine::made_unique(engine::names_of(cameras), "view")),
      .views = "given"};
  std::vector<engine::FrameFiles> frames(cameras.size());
  for (const engine::Path& pattern : patterns) {
    check_name_pattern(pattern, sequence, "save");
    for (size_t view = 0; view < frames.size(); ++view)
      frames[view].outputs.push_back(frame_file_name(pattern, sequence, {std::nullopt, view}));
    // That refuses a video.
    engine::check_image_writable(frames[0].outputs.back(), engine::ivec2(1));
  }
  return frames;
}

}  // namespace

const Arrays& Images::layers() const { return state_->layers; }
const std::vector<Camera>& Images::cameras() const { return state_->public_cameras; }
int Images::samples() const { return state_->samples; }
const std::vector<std::string>& Images::objects() const { return state_->record->ids.objects; }
const std::vector<std::string>& Images::materials() const { return state_->record->ids.materials; }

std::vector<uint8_t> Images::to_srgb(size_t view) const {
  return detail::for_host([&] {
    const engine::RenderResult result = state_->result(view, false);
    const engine::ByteImage shown = encode_for_display(result.colors, film_of(result));
    return std::vector(&shown.pixels[0].x, &shown.pixels[0].x + 4 * shown.pixels.size());
  });
}

std::string Images::to_png(size_t view) const {
  return detail::for_host([&] {
    const engine::RenderResult result = state_->result(view, false);
    const engine::FilmSettings film = film_of(result);
    return encode_png_file(encode_for_display(result.colors, film), film.transparent, {});
  });
}

void Images::save(const std::vector<std::filesystem::path>& files,
                  const std::optional<std::filesystem::path>& poses, const std::stop_token& stop) const {
  detail::for_host([&] {
    const std::vector<engine::FrameFiles> frames =
        files_of_views(state_->cameras, {files.begin(), files.end()});
    engine::FileSet inputs;
    inputs.add(state_->record->files);
    check_outputs(frames, inputs, state_->size,
                  poses ? engine::Reports{{"--poses", *poses}} : engine::Reports());
    if (poses) check_is_no_input(*poses, inputs);
    warn_of_lost_alpha(frames[0].outputs, film_of(state_->result(0, false)));

    const bool has_exr = std::ranges::count(files, ".exr", engine::lowercase_extension) > 0;
    engine::parallel_for(files.empty() ? 0 : frames.size(), 1, [&](size_t view) {
      if (!stop.stop_requested())
        engine::FileOutput({frames[view].outputs}).write(0, state_->result(view, has_exr));
    });
    if (!poses || stop.stop_requested()) return;
    std::vector<engine::PosedImage> posed(frames.size());
    for (size_t view = 0; view < frames.size(); ++view)
      posed[view] = {state_->cameras[view], frames[view].outputs};
    write_poses(*poses, posed, state_->record->ids, state_->size, engine::ivec2(0), state_->size);
  });
}

}  // namespace raykiln_v1::render
