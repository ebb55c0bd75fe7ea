#include "app/render_plan.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/log.h"
#include "io/trust_file.h"
#include "jobs/fingerprint.h"
#include "jobs/memory_budget.h"
#include "render/custom/custom_renderer.h"
#include "scene/assembly_steps.h"
#include "scene/framing.h"
#include "scene/names.h"
#include "scene/settings.h"

namespace raykiln {
namespace {

/// Over all parts of a render, and the least for one of them.
constexpr int wanted_guide_samples = 32, fewest_guide_samples = 4;

Region chosen_region(const Options& options, ivec2 size) {
  if (!options.region) return {ivec2(0), size};
  const ivec4 numbers = options.region->value;
  if (numbers.z > size.x - numbers.x || numbers.w > size.y - numbers.y)
    throw UsageError("{}: it reaches outside the picture, which is {}x{}", options.region->words, size.x,
                     size.y);
  return {{numbers.x, numbers.y}, {numbers.z, numbers.w}};
}

}  // namespace

RenderPlan::RenderPlan(const Options& options)
    : options_(options),
      sequence_(options.sequence),
      description_(describe_scene(options.inputs, options.overrides)),
      trust_(read_trust(options.trusts)),
      kernel_(assemble_kernel_source(description_, files_, trust_)),
      settings_(resolve<RenderSettings>(description_.get({SectionKind::render}))),
      region_(chosen_region(options, settings_.size)) {
  if ((options.time_limit || options.noise) && !description_.get({SectionKind::render}).has("spp"))
    settings_.spp = int(find_setting(SectionKind::render, "spp")->form.range.high);
  if (shares_samples() && options.part->value.count > settings_.spp)
    throw UsageError("{}: there are only {} samples to share", options.part->words, settings_.spp);
  if (!kernel_.is_path_tracer()) refuse_what_kernels_cannot_do();
  inputs_.add(options.inputs);
  inputs_.add(files_of(description_));
  if (sequence_.cameras.empty()) check_files();
}

void RenderPlan::trust_scene() {
  trust_folder_of(kernel_.scene_without_consent, trust_);
  kernel_ = assemble_kernel_source(description_, files_, trust_);
}

void RenderPlan::refuse_what_kernels_cannot_do() const {
  for (const auto& [option, is_given] : {std::pair{"--aov", !options_.layers.empty()},
                                         {"--denoise", options_.denoiser.has_value()},
                                         {"--noise", options_.noise.has_value()},
                                         {"--checkpoint", options_.checkpoint.has_value()}})
    if (is_given)
      throw UsageError("{}: this needs the path tracer, and the kernel is {}", option,
                       kernel_.file.empty() ? kernel_.name : kernel_.file.string());
}

void RenderPlan::check_files() const {
  for (const Path& pattern : options_.outputs) check_name_pattern(pattern, sequence_, "-o");
  if (options_.checkpoint) check_name_pattern(*options_.checkpoint, sequence_, "--checkpoint");
  std::vector<PictureFiles> pictures;
  for (const Take& take : plan_takes(sequence_)) pictures.push_back(outputs_of(take));
  check_outputs(options_, pictures, inputs_, region_.size);
}

std::vector<Take> RenderPlan::load() {
  assembly_ = assembler_.emplace(files_, trust_).assemble(description_);
  if (!sequence_.cameras.empty()) resolve_cameras();
  // Only now is it known what the models refer to.
  inputs_.add(files_of(description_, assembly_.models));
  inputs_.add(kernel_files(kernel_));
  check_files();
  warn_of_lost_alpha(options_.outputs, assembly_.scene.film);
  if (sequence_.is_turntable) frame_turntable();
  if (options_.max_texture_size) limit_texture_size(assembly_.scene, *options_.max_texture_size);
  std::vector<Take> takes =
      plan_takes(sequence_, options_.part && !shares_samples() ? options_.part->value : Part());
  if (!options_.skip_existing) return takes;
  const size_t skipped = std::erase_if(takes, [&](const Take& take) {
    return std::ranges::all_of(outputs_of(take).outputs, [&](const Path& file) {
      return is_complete_picture(file, region_.size, shares_samples());
    });
  });
  if (skipped > 0) log::info("skipping {} of {}: already complete", skipped, skipped + takes.size());
  return takes;
}

void RenderPlan::frame_turntable() {
  Scene& scene = assembly_.scene;
  const Section& camera = description_.get({SectionKind::camera});
  const bool is_placed = camera.has("position") || camera.has("target") || camera.has("name") ||
                         scene.cameras.size() > description_.all(SectionKind::view).size();
  if (is_placed) return;
  std::vector<Object> objects = posed_objects(scene.objects);
  if (assembly_.ground) objects[*assembly_.ground].visible = false;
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
  const std::string& name = camera_choices_[index];
  apply_override({"camera.name", format_value(name), "--cameras " + name}, description_);
  Assembly turned = assembler_->assemble(description_);
  // These may have been shrunk, and stay on the device if they are the same.
  turned.scene.materials = assembly_.scene.materials;
  turned.scene.environment = assembly_.scene.environment;
  assembly_ = std::move(turned);
  camera_ = index;
  scene_fingerprint_.reset();
}

PictureFiles RenderPlan::outputs_of(const Take& take) const {
  PictureFiles files;
  for (const Path& pattern : options_.outputs)
    files.outputs.push_back(name_of_take(pattern, sequence_, take));
  if (options_.checkpoint) files.checkpoint = name_of_take(*options_.checkpoint, sequence_, take);
  return files;
}

SamplingGoal RenderPlan::goal() const {
  const Part part = shares_samples() ? options_.part->value : Part();
  SamplingGoal goal{part.samples(settings_.spp), options_.time_limit, options_.noise};
  // The parts' errors are independent, so their mean has the level that was asked for.
  if (goal.noise) *goal.noise *= std::sqrt(part.count);
  return goal;
}

Fingerprint RenderPlan::fingerprint_of(const Take& take) {
  if (!scene_fingerprint_) scene_fingerprint_ = scene_fingerprint(description_, assembly_);
  std::string text =
      fmt::format("region {} {} {} {}", region_.corner.x, region_.corner.y, region_.size.x, region_.size.y);
  if (options_.max_texture_size) text += fmt::format(" textures {}", *options_.max_texture_size);
  if (take.frame) text += fmt::format(" frame {} at {}", *take.frame, sequence_.fps);
  if (sequence_.is_turntable)
    text += fmt::format(" turn {} {}", sequence_.frames->first, sequence_.frames->last);
  return scene_fingerprint_->with(text);
}

std::pair<Assignment, ImageMetadata> RenderPlan::assign(const Take& take) {
  if (take.camera) turn_to_camera(*take.camera);
  Assignment assignment{.scene = assembly_.scene,
                        .shot = {region_},
                        .goal = goal(),
                        .layers = options_.layers,
                        .guide_samples = options_.denoiser ? wanted_guide_samples : 0,
                        .needs_film = options_.denoiser || shares_samples()};
  pose_take(assignment.scene, sequence_, take);
  ImageMetadata metadata = describe_view(assignment.scene, region_);
  if (take.frame) metadata["raykiln.frame"] = std::to_string(*take.frame);
  assignment.checkpoint = outputs_of(take).checkpoint;
  if (options_.checkpoint || shares_samples()) assignment.fingerprint = fingerprint_of(take);
  if (shares_samples()) {
    const Part part = options_.part->value;
    describe_part(part, settings_.spp, assignment.fingerprint, metadata);
    assignment.shot.first_sample = part.first_sample(settings_.spp);
    assignment.guide_samples = std::max(wanted_guide_samples / part.count, fewest_guide_samples);
    assignment.fingerprint = assignment.fingerprint.with(fmt::format("part {}/{}", part.index, part.count));
  }
  return {std::move(assignment), std::move(metadata)};
}

}  // namespace raykiln
