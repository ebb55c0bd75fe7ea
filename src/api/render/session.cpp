#include "api/render/array_output.h"
#include "api/render/cameras.h"
#include "api/render/images.h"
#include "api/render/session_state.h"
#include "document/names.h"
#include "render/custom/custom_renderer.h"
#include "session/output/file_output.h"

namespace raykiln_v1::render {
namespace {

std::unique_ptr<engine::FileOutput> file_output(const detail::Snapshot& snapshot, const Options& options) {
  if (options.outputs.empty()) return nullptr;
  const engine::Scene& scene = snapshot.assembly.scene;
  engine::FileSet inputs;
  inputs.add(snapshot.record->files);
  inputs.add(engine::kernel_files(scene.kernel));
  const std::vector<engine::Path> outputs(options.outputs.begin(), options.outputs.end());
  engine::check_outputs({{outputs}}, inputs, scene.render.size);
  engine::warn_of_lost_alpha(outputs, scene.film);
  return std::make_unique<engine::FileOutput>(std::vector<std::vector<engine::Path>>{outputs}, inputs);
}

/// Makes the job of each view.
class ViewJobs {
 public:
  ViewJobs(detail::SceneState& scene, const Views& views, const Options& options) {
    if (!options.outputs.empty())
      throw engine::Error("render_views takes no outputs; Images::save writes files");
    Keys keys = views.keys;
    if (!views.cameras.empty() && views.cameras[0].size != std::array{0, 0})
      keys.emplace_back("render.size", views.cameras[0].size);
    std::ranges::copy(detail::keys_of(options), back_inserter(keys));
    snapshot = scene.snapshot(keys);
    common_ = job_for(*snapshot, options);
    const engine::ivec2 size = common_.scene.render.size;
    for (const Camera& camera : views.cameras) cameras.push_back(detail::engine_camera(camera, size));
    if (cameras.empty()) cameras = {common_.scene.camera};
    if (!common_.aovs.contains("flow")) return;

    next_ = views.next_scene             ? state_of(*views.next_scene)->snapshot(keys)->assembly.scene
            : views.next_cameras.empty() ? detail::next_frame(common_.scene, views.fps)
                                         : common_.scene;
    for (const Camera& camera : views.next_cameras.empty() ? views.cameras : views.next_cameras)
      next_cameras_.push_back(detail::engine_camera(camera, size));
    if (next_cameras_.empty()) next_cameras_ = {next_->camera};
    if (next_cameras_.size() != cameras.size())
      throw engine::Error("there are {} next cameras for {} views", next_cameras_.size(), cameras.size());
  }

  engine::RenderJob operator()(size_t view) const {
    engine::RenderJob job = common_;
    job.scene.camera = cameras[view];
    if (!next_) return job;
    auto next = std::make_shared<engine::Scene>(*next_);
    next->camera = next_cameras_[view];
    job.next = std::move(next);
    return job;
  }

  std::shared_ptr<const detail::Snapshot> snapshot;
  std::vector<engine::Camera> cameras;

 private:
  engine::RenderJob common_;
  std::optional<engine::Scene> next_;
  std::vector<engine::Camera> next_cameras_;
};

engine::RayBatch ray_batch(const Rays& rays) {
  const size_t origins = rays.origins.values.size(), directions = rays.directions.values.size();
  if (origins % 3 != 0 || directions % 3 != 0 || (origins != directions && origins != 3 && directions != 3))
    throw engine::Error(
        "origins has {} numbers and directions {}, but each needs three for every ray, or three for all",
        origins, directions);
  if (!(rays.min_distance >= 0 && rays.min_distance <= rays.max_distance && std::isfinite(rays.min_distance)))
    throw engine::Error("min_distance = {}: expected a number from 0 to max_distance, which is {}",
                        rays.min_distance, rays.max_distance);
  const auto memory = [](const Vectors& vectors) {
    // They are only read.
    return engine::CallerMemory{
        std::as_writable_bytes(std::span(const_cast<float*>(vectors.values.data()), vectors.values.size())),
        vectors.is_on_device};
  };
  return {(origins == 3 ? directions : origins) / 3,
          memory(rays.origins),
          memory(rays.directions),
          {rays.min_distance, rays.max_distance}};
}

std::vector<engine::LayerFormat> chosen_fields(const std::vector<std::string>& names) {
  if (names.empty()) return {engine::hit_fields.begin(), engine::hit_fields.end()};
  engine::Words known;
  for (const engine::LayerFormat& field : engine::hit_fields) known.emplace_back(field.name);
  std::vector<engine::LayerFormat> fields;
  for (const std::string& name : std::set(names.begin(), names.end())) {
    const auto found = std::ranges::find(known, name);
    if (found == known.end())
      throw engine::Error("field {}: {}", name, engine::no_such("field", name, known));
    fields.push_back(engine::hit_fields[found - known.begin()]);
  }
  return fields;
}

}  // namespace

Session::Session(const Scene& scene, std::string_view device)
    : Handle(
          detail::for_host([&] { return std::make_shared<detail::SessionState>(state_of(scene), device); })) {
}

void Session::set_scene(const Scene& scene) {
  const std::lock_guard lock(state_->mutex);
  state_->scene = state_of(scene);
}

std::string Session::device() const {
  const std::lock_guard lock(state_->mutex);
  return detail::for_host([&] { return state_->session.first_device().id(); });
}

Image Session::render(const Options& options) {
  detail::HostCallbacks callbacks(options.on_progress, options.stop);
  Image image;
  detail::for_host([&] {
    const std::lock_guard lock(state_->mutex);
    const auto snapshot = state_->scene->snapshot(detail::keys_of(options));
    engine::RenderJob job = job_for(*snapshot, options);
    if (job.aovs.contains("flow"))
      job.next = std::make_shared<engine::Scene>(detail::next_frame(job.scene, Views().fps));
    const auto files = file_output(*snapshot, options);
    image.width = job.range.region.size.x;
    image.height = job.range.region.size.y;
    detail::ArrayOutput output(image, files.get());
    state_->open_devices(job.scene.kernel);
    const engine::compute::ThreadContextGuard guard(state_->backend);
    state_->session.render(job, output, callbacks);
  });
  callbacks.rethrow();
  return image;
}

std::optional<Images> Session::render_views(const Views& views, const Options& options) {
  const size_t count = std::max<size_t>(views.cameras.size(), 1);
  detail::HostCallbacks callbacks(options.on_progress, options.stop, count);
  const auto images = detail::for_host([&] {
    const std::lock_guard lock(state_->mutex);
    const ViewJobs jobs(*state_->scene, views, options);
    const engine::RenderJob first = jobs(0);
    state_->open_devices(first.scene.kernel);
    const engine::compute::ThreadContextGuard guard(state_->backend);
    engine::Session& session = state_->session;
    const bool is_direct = session.fits_arrays(first);
    auto made =
        std::make_shared<detail::ImagesState>(jobs.cameras, first.scene.render.size, jobs.snapshot->record,
                                              state_->pool_for(views.stays_on_device));
    if (!is_direct) session.render(count, std::cref(jobs), *made, callbacks);
    for (size_t& view = made->complete_views; is_direct && view < count && !callbacks.is_stopped(); ++view) {
      engine::Callbacks within = callbacks;
      within.on_progress = [&](const engine::Progress& progress) {
        callbacks.on_progress({progress.share_done, progress.samples, view});
      };
      const engine::RenderJob job = jobs(view);
      if (!session.render_to_arrays(job, made->memory_for(view, job), within)) break;
    }
    return made;
  });
  callbacks.rethrow();
  return images->complete_views == count ? std::optional(Images(images)) : std::nullopt;
}

std::optional<Arrays> Session::cast(const Rays& rays) {
  detail::HostCallbacks callbacks(rays.on_progress, rays.stop);
  Arrays hits;
  const bool is_done = detail::for_host([&] {
    const engine::RayBatch batch = ray_batch(rays);
    const std::lock_guard lock(state_->mutex);
    const auto snapshot = state_->scene->snapshot();
    state_->open_devices(snapshot->assembly.scene.kernel);
    if ((rays.origins.is_on_device || rays.directions.is_on_device) &&
        state_->backend != engine::compute::Backend::cuda)
      throw engine::Error("the rays are in CUDA memory, and the session's device is {}",
                          state_->session.first_device().id());
    const engine::compute::ThreadContextGuard guard(state_->backend);
    detail::ArrayPool* pool = state_->pool_for(rays.stays_on_device);
    engine::LayerMemory targets;
    for (const engine::LayerFormat& field : chosen_fields(rays.fields)) {
      const auto array = std::make_shared<detail::ArrayState>(std::vector{batch.count}, field.channels(),
                                                              field.is_integer, pool);
      targets[field.name] = array->memory;
      hits.emplace(field.name, array);
    }
    if (pool) pool->finish();
    return state_->session.cast_rays({snapshot, &snapshot->assembly.scene}, batch, targets, callbacks);
  });
  callbacks.rethrow();
  return is_done ? std::optional(std::move(hits)) : std::nullopt;
}

}  // namespace raykiln_v1::render
