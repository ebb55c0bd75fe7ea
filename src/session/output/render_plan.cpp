#include "session/output/render_plan.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/log.h"
#include "document/assembly_steps.h"
#include "document/names.h"
#include "document/settings.h"
#include "io/trust_file.h"
#include "render/custom/custom_renderer.h"
#include "scene/downsample.h"
#include "scene/framing.h"
#include "session/film/fingerprint.h"

namespace raykiln {
namespace {

/// The guides of so many samples have 64 of their own, which is the most that a part's file may hold.
constexpr int max_part_guide_samples = 160;

Region chosen_region(const std::optional<Region>& region, ivec2 size) {
  if (!region) return {ivec2(0), size};
  if (region->size.x > size.x - region->corner.x || region->size.y > size.y - region->corner.y)
    throw UsageError("--region {},{},{},{}: it reaches outside the picture, which is {}x{}", region->corner.x,
                     region->corner.y, region->size.x, region->size.y, size.x, size.y);
  return *region;
}

SceneDescription sized_for(const std::optional<Views>& views, SceneDescription description) {
  if (views && views->size() && !has_own_size(description))
    description.edit({SectionKind::render}).set("size", *views->size());
  return description;
}

}  // namespace

RenderPlan::RenderPlan(RenderRequest request, SceneDescription description, SceneFiles& files, Trust trust)
    : request_(std::move(request)),
      sequence_(request_.sequence),
      views_(sequence_.views.empty() ? std::nullopt : std::optional(Views(sequence_.views))),
      description_(sized_for(views_, std::move(description))),
      files_(files),
      trust_(std::move(trust)),
      kernel_(assemble_kernel_source(description_, files_, trust_)),
      settings_(resolve<RenderSettings>(description_.get({SectionKind::render}))),
      region_(chosen_region(request_.region, settings_.size)) {
  if (settings_.denoise && !request_.denoiser && !kernel_.plain && !shares_samples())
    request_.denoiser = DenoiserChoice::best;
  if ((request_.time_limit || request_.noise) && !description_.get({SectionKind::render}).has("spp"))
    settings_.spp = int(find_setting(SectionKind::render, "spp")->form.range.high);
  if (shares_samples() && request_.part->count > settings_.spp)
    throw UsageError("--part {}/{}: there are only {} samples to share", request_.part->index,
                     request_.part->count, settings_.spp);
  if (request_.part && request_.part->count > 1 && std::ranges::any_of(request_.outputs, is_video_file))
    throw UsageError("--part {}/{}: a video needs all frames, so write the parts' frames as pictures",
                     request_.part->index, request_.part->count);
  check_kernel_supports(common_job());
  inputs_.add(request_.inputs);
  inputs_.add(files_of(description_));
  if (views_ && !views_->file().empty()) inputs_.add({views_->file()});
  if (sequence_.cameras.empty() && !views_) check_files();
}

void RenderPlan::trust_scene() {
  trust_folder_of(kernel_.scene_without_consent, trust_);
  kernel_ = assemble_kernel_source(description_, files_, trust_);
}

void RenderPlan::check_files() const {
  for (const Path& pattern : request_.outputs) check_name_pattern(pattern, sequence_, "-o");
  if (request_.checkpoint) check_name_pattern(*request_.checkpoint, sequence_, "--checkpoint");
  std::vector<FrameFiles> frames;
  for (const Frame& frame : plan_frames(sequence_)) frames.push_back(files_for(frame));
  Reports reports;
  if (request_.report) reports["--stats"] = *request_.report;
  if (request_.poses) reports["--poses"] = *request_.poses;
  check_outputs(frames, inputs_, region_.size, reports);
  if (!request_.poses) return;
  check_is_no_input(*request_.poses, inputs_);
  check_writable(*request_.poses);
}

void RenderPlan::load() {
  assembly_ = assembler_.emplace(files_, trust_).assemble(description_);
  if (!sequence_.cameras.empty()) resolve_cameras();
  if (views_) {
    view_cameras_ = views_->cameras(assembly_.scene);
    sequence_.cameras = camera_file_names(names_of(view_cameras_));
  }
  // Only now is it known what the models refer to.
  inputs_.add(files_of(description_, assembly_.models));
  inputs_.add(kernel_files(kernel_));
  inputs_.add(shader_files(assembly_.scene));
  check_files();
  warn_of_lost_alpha(request_.outputs, assembly_.scene.film);
  if (sequence_.turn != Turn::none && !views_) frame_turntable();
  // A sky is computed, and not read.
  if (auto& map = assembly_.scene.environment.map;
      map && request_.max_texture_size && std::max(map->size.x, map->size.y) > *request_.max_texture_size)
    map = std::make_shared<const FloatImage>(downsampled(*map, *request_.max_texture_size));
  if (request_.denoiser && shares_samples())
    log::warning("--denoise: a part stays as it is, since `raykiln merge --denoise` denoises the whole");
  frames_ = plan_frames(sequence_, request_.part && !shares_samples() ? *request_.part : Part());
  if (!request_.skips_existing) return;
  const auto is_complete = [&](const Frame& frame) {
    return std::ranges::all_of(files_for(frame).outputs, [&](const Path& file) {
      return is_complete_image(file, region_.size, shares_samples());
    });
  };
  // A video that is written again needs all of its frames.
  const auto video_of = [&](const Frame& frame) {
    return sequence_.steps_through_views() ? std::nullopt : frame.camera;
  };
  std::set<std::optional<size_t>> refilmed;
  if (std::ranges::any_of(request_.outputs, is_video_file))
    for (const Frame& frame : frames_)
      if (!is_complete(frame)) refilmed.insert(video_of(frame));
  const size_t skipped = std::erase_if(
      frames_, [&](const Frame& frame) { return !refilmed.contains(video_of(frame)) && is_complete(frame); });
  if (skipped > 0) log::info("skipping {} of {}: already complete", skipped, skipped + frames_.size());
}

void RenderPlan::frame_turntable() {
  Scene& scene = assembly_.scene;
  const Section& camera = description_.get({SectionKind::camera});
  const bool is_placed = camera.has("position") || camera.has("target") || camera.has("name") ||
                         scene.cameras.size() > description_.all(SectionKind::view).size();
  if (is_placed) return;
  std::vector<Object> objects = posed_objects(framed_objects(scene.objects));
  scene.camera = fit_turntable(scene.camera, objects, double(settings_.size.x) / settings_.size.y);
}

void RenderPlan::resolve_cameras() {
  const Words names = names_of(assembly_.scene.cameras);
  std::vector<size_t> chosen;
  if (sequence_.cameras == Words{"all"} && !names.empty()) {
    chosen.resize(names.size());
    std::iota(chosen.begin(), chosen.end(), 0);
  } else {
    for (const std::string& choice : sequence_.cameras) {
      const auto index = find_name_or_index(choice, names);
      if (!index) throw Error("--cameras {}: {}", choice, no_such("camera", choice, names));
      chosen.push_back(*index);
    }
  }
  const Words file_names = camera_file_names(names);
  sequence_.cameras.clear();
  for (const size_t index : chosen) {
    sequence_.cameras.push_back(file_names[index]);
    // Two models may each have a camera of one name.
    const bool is_first_of_name = find_name_or_index(names[index], names) == index;
    camera_choices_.push_back(is_first_of_name ? names[index] : std::to_string(index));
  }
}

void RenderPlan::turn_to_camera(size_t index) {
  if (camera_ == index) return;
  description_.clear_camera_placement().set("name", camera_choices_[index]);
  Assembly turned = assembler_->assemble(description_);
  // These may have been shrunk, and stay on the device if they are the same.
  turned.scene.materials = assembly_.scene.materials;
  turned.scene.environment = assembly_.scene.environment;
  assembly_ = std::move(turned);
  camera_ = index;
  scene_fingerprint_.reset();
}

FrameFiles RenderPlan::files_for(const Frame& frame) const {
  FrameFiles files;
  for (const Path& pattern : request_.outputs)
    files.outputs.push_back(frame_file_name(pattern, sequence_, frame));
  if (request_.checkpoint) files.checkpoint = frame_file_name(*request_.checkpoint, sequence_, frame);
  // A name with no number is for the state after the last frame.
  const Frame last{sequence_.frames ? std::optional(sequence_.frames->last) : std::nullopt,
                   sequence_.cameras.empty() ? std::nullopt : std::optional(sequence_.cameras.size() - 1)};
  for (auto [key, target] : save_targets(assembly_.scene.kernel)) {
    const Path file = frame_file_name(target.file, sequence_, frame),
               pattern = std::exchange(target.file, file);
    const auto is_replaced_by = [&](const Frame& later) {
      return (later.number != frame.number || later.camera != frame.camera) &&
             frame_file_name(pattern, sequence_, later) == file;
    };
    if (!is_replaced_by({last.number, frame.camera}) && !is_replaced_by({frame.number, last.camera}))
      files.saves[key] = target;
  }
  return files;
}

std::unique_ptr<SequenceOutput> RenderPlan::output() const {
  std::vector<std::vector<Path>> files;
  files.reserve(frames_.size());
  for (const Frame& frame : frames_) files.push_back(files_for(frame).outputs);
  return std::make_unique<SequenceOutput>(std::move(files), inputs_, sequence_.fps);
}

RenderJob RenderPlan::common_job() const {
  const Part part = shares_samples() ? *request_.part : Part();
  RenderJob job{.scene = {.kernel = kernel_},
                .range = {region_, part.first_sample(settings_.spp)},
                .goal = {part.samples(settings_.spp), request_.time_limit, request_.noise},
                .aovs = request_.aovs,
                .denoiser = shares_samples() ? std::nullopt : request_.denoiser,
                .checkpoint_interval = request_.checkpoint_interval};
  // The parts' errors are independent, so their mean has the level that was asked for.
  if (job.goal.noise) *job.goal.noise *= std::sqrt(part.count);
  if (shares_samples()) job.part_guide_samples = max_part_guide_samples;
  return job;
}

Fingerprint RenderPlan::fingerprint_of(const Frame& frame) {
  if (!scene_fingerprint_) scene_fingerprint_ = scene_fingerprint(description_, assembly_);
  std::string text =
      fmt::format("region {} {} {} {}", region_.corner.x, region_.corner.y, region_.size.x, region_.size.y);
  if (request_.max_texture_size) text += fmt::format(" textures {}", *request_.max_texture_size);
  if (views_) {
    const Camera& view = view_cameras_[*frame.camera];
    text += fmt::format(" view {} {} {} {} {} {} {}", format_value(to_value(view.position)),
                        format_value(to_value(view.target)), format_value(to_value(view.up)),
                        format_value(to_value(view.shift)), view.fov, view.pixel_aspect,
                        view.orthographic_height);
  }
  if (frame.number) text += fmt::format(" frame {} at {}", *frame.number, sequence_.fps);
  if (sequence_.turn != Turn::none)
    text += fmt::format(" {} {} {}", sequence_.turn == Turn::camera ? "turn" : "spin",
                        sequence_.frames->first, sequence_.frames->last);
  return scene_fingerprint_->with(text);
}

Scene RenderPlan::scene_of(const Frame& frame) {
  if (frame.camera && !views_) turn_to_camera(*frame.camera);
  Scene scene = assembly_.scene;
  if (views_) scene.camera = view_cameras_[*frame.camera];
  pose_frame(scene, sequence_, frame);
  return scene;
}

Scene RenderPlan::scene_after(const Frame& frame) {
  if (frame.number) return scene_of({*frame.number + 1, frame.camera});
  if (views_) return scene_of({std::nullopt, (*frame.camera + 1) % view_cameras_.size()});
  Scene scene = scene_of(frame);
  set_time(scene, scene.time + 1 / sequence_.fps);
  return scene;
}

void RenderPlan::write_poses() {
  if (!request_.poses) return;
  std::vector<PosedImage> images;
  for (const Frame& frame : plan_frames(sequence_))
    images.push_back({scene_of(frame).camera, files_for(frame).outputs, frame.number});
  raykiln::write_poses(*request_.poses, images, id_tables(assembly_.scene), settings_.size, region_.corner,
                       region_.size);
  log::info("wrote {}: {} poses", request_.poses->string(), images.size());
}

RenderJob RenderPlan::job(size_t index) {
  const Frame& frame = frames_.at(index);
  RenderJob job = common_job();
  job.scene = scene_of(frame);
  if (job.aovs.contains("flow")) job.next = std::make_shared<const Scene>(scene_after(frame));
  if (frame.number) job.metadata["raykiln.frame"] = std::to_string(*frame.number);
  job.checkpoint = files_for(frame).checkpoint;
  job.saves = files_for(frame).saves;
  job.range.frame = frame.number.value_or(0);
  job.range.forgets = index == 0 || frames_[index - 1].camera != frame.camera;
  job.follows_gap =
      frame.number && *frame.number != (job.range.forgets ? sequence_.frames->first
                                                          : frames_[index - 1].number.value_or(0) + 1);
  if (job.checkpoint || shares_samples()) job.fingerprint = fingerprint_of(frame);
  if (shares_samples()) {
    const Part part = *request_.part;
    describe_part(part, settings_.spp, job.fingerprint, job.metadata);
    job.fingerprint = job.fingerprint.with(fmt::format("part {}/{}", part.index, part.count));
  }
  return job;
}

}  // namespace raykiln
