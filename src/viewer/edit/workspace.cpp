#include "viewer/edit/workspace.h"

#include <algorithm>
#include <utility>

#include "document/settings.h"
#include "io/trust_file.h"
#include "scene/scene_diff.h"

namespace raykiln::viewer {
namespace {

StoredScene read_stored(const Path& file) {
  std::string text = read_file(file);
  SceneDescription description = parse_scene_file(text, file);
  return {file, std::move(text), std::move(description)};
}

}  // namespace

/// A load works on a new one, so that the old scene can still be edited if it fails.
struct Workspace::Loader {
  Loader(const Loader* earlier, const Trust& trust) : assembler(files, trust) {
    if (earlier) files.copy_unchanged(earlier->files);
  }

  FileCache files;
  SceneAssembler assembler;
};

Workspace::Workspace(Notices& notices, const Wake& wake, Trust trust)
    : notices_(notices), trust_(std::move(trust)), loading_(wake), assembling_(wake) {}

Workspace::~Workspace() = default;

void Workspace::open(std::vector<Path> inputs, std::vector<Override> overrides, bool is_required) {
  next_opening_ = {std::move(inputs), std::move(overrides), is_required};
  if (!loading_.is_pending()) start_opening();
}

void Workspace::update(double timeout_seconds) {
  if (assembling_.is_done()) take_assembled();
  if (loading_.is_done() && !assembling_.is_pending()) take_loaded();
  if (next_opening_ && !loading_.is_pending()) start_opening();
  if (!has_scene() || assembling_.is_pending()) return;
  if (description() != assembled_) {
    assembling_.start([loader = loader_, description = description()] {
      return Loaded{loader, {}, description, loader->assembler.assemble(description)};
    });
    if (assembling_.is_done(timeout_seconds)) take_assembled();
  } else if (!loading_.is_pending()) {
    if (std::exchange(has_new_trust_, false))
      start_reloading({});
    else if (const auto change = watch_.poll())
      start_reloading(*change);
  }
}

std::string Workspace::activity() const {
  if (loading_.is_pending())
    return fmt::format("Loading {}, {:.0f} s", loading_name_.filename().string(), loading_.seconds());
  if (assembling_.is_pending() && assembling_.seconds() > 0.2)
    return fmt::format("Loading, {:.0f} s", assembling_.seconds());
  return {};
}

double Workspace::scene_radius() const {
  const double radius = scene().bounds.empty() ? 0 : length(scene().bounds.size()) / 2;
  return radius > 0 ? radius : 1;
}

void Workspace::start_opening() {
  opening_ = std::exchange(next_opening_, std::nullopt);
  loading_name_ = opening_->inputs.empty() ? "the scene" : opening_->inputs[0];
  loading_.start([request = *opening_, earlier = loader_, trust = trust_] {
    Loaded loaded{std::make_shared<Loader>(earlier.get(), trust)};
    loaded.description = describe_scene(request.inputs, request.overrides);
    for (const Path& input : request.inputs)
      if (is_scene_file(input)) loaded.stored = read_stored(input);
    loaded.assembly = loaded.loader->assembler.assemble(loaded.description);
    return loaded;
  });
}

void Workspace::start_reloading(const FileWatch::Change& change) {
  const StoredScene& stored = document_.stored();
  if (change.files == std::vector{stored.file}) {
    try {
      if (read_file(stored.file) == stored.text) return;  // Saving it here did that.
    } catch (const Error& error) {
      return notices_.error(error);
    }
  }
  const bool has_new_text = std::count(change.files.begin(), change.files.end(), stored.file) > 0;
  loading_name_ = change.files.empty() ? "the scene" : change.files[0];
  loading_.start(
      [document = Document(description(), stored), earlier = loader_, trust = trust_, has_new_text] {
        Loaded loaded{std::make_shared<Loader>(earlier.get(), trust), document.stored()};
        if (has_new_text) loaded.stored = read_stored(loaded.stored.file);
        loaded.description = document.merged_with(loaded.stored);
        loaded.assembly = loaded.loader->assembler.assemble(loaded.description);
        return loaded;
      });
}

void Workspace::take_loaded() {
  const std::optional<Request> request = std::exchange(opening_, std::nullopt);
  Loaded loaded;
  try {
    loaded = loading_.take();
  } catch (const std::exception& error) {
    if (request && request->is_required) throw;
    return notices_.error(error);
  }
  if (request) {
    document_ = Document(loaded.description, loaded.stored);
    assembly_ = {};
    shown_time_.reset();
    opened_inputs_ = request->inputs;
    load_seconds_ = loading_.seconds();
    ++openings_;
  } else {
    if (loaded.stored.file == document_.stored().file) document_.take_changed_file(loaded.stored);
    // A kernel's reloading is reported when its image shows.
    if (!is_kernel_file(loading_name_)) notices_.info("Reloaded " + loading_name_.filename().string());
  }
  take(std::move(loaded), loading_.watch());
  if (request) object_edit_.reset();
  loader_->files.forget_unused();
}

void Workspace::take_assembled() {
  try {
    take(assembling_.take(), assembling_.watch());
  } catch (const std::exception& error) {
    document_.reject(assembled_);
    notices_.error(error);
  }
}

void Workspace::take(Loaded loaded, const Stopwatch& since_edit) {
  Scene& fresh = loaded.assembly.scene;
  if (!SceneDiff(scene(), fresh).only_animates_objects) object_edit_ = since_edit;
  for (const std::string& warning : fresh.warnings)
    if (std::count(scene().warnings.begin(), scene().warnings.end(), warning) == 0) notices_.warning(warning);
  // The camera may have moved on meanwhile.
  const Section& camera = description().get({SectionKind::camera});
  if (camera != loaded.description.get({SectionKind::camera}))
    fresh.camera = resolve_camera(camera, fresh.camera, fresh.render.size);
  if (fresh.camera.position == fresh.camera.target) fresh.camera = scene().camera;

  const auto time_in = [](const SceneDescription& one) {
    return one.get({SectionKind::animation}).get<double>("time");
  };
  if (time_in(loaded.description) != time_in(assembled_)) shown_time_.reset();

  loader_ = std::move(loaded.loader);
  assembled_ = std::move(loaded.description);
  assembly_ = std::move(loaded.assembly);
  show_time(shown_time_.value_or(scene().time));
  ++assemblies_;
  watch_files();
}

std::vector<Path> Workspace::files() const {
  std::vector<Path> files = files_of(assembled_, assembly_.models);
  std::ranges::copy(shader_files(scene()), std::back_inserter(files));
  if (!document_.stored().file.empty()) files.push_back(document_.stored().file);
  return files;
}

std::unique_ptr<FileCache> Workspace::copy_files() const {
  auto files = std::make_unique<FileCache>();
  files->copy_unchanged(loader_->files);
  return files;
}

void Workspace::watch_files() {
  watches_shaders_ = !shader_files(scene()).empty();
  watch_.set_interval(watches_shaders_ ? 0.04 : 0.2);
  watch_.watch(files());
}

void Workspace::trust_folder_of(const Path& file) {
  raykiln::trust_folder_of(file, trust_);
  has_new_trust_ = true;
}

void Workspace::permit_copy(const Path& file) {
  remember_permits(trust_.permits_for(description(), file), trust_);
}

void Workspace::show_time(double time, bool blurs) {
  shown_time_ = time;
  assembly_.scene.shutter = blurs ? assembled_.get({SectionKind::animation}).get<double>("shutter") : 0;
  set_time(assembly_.scene, time);
  auto light = scene().lights.begin();
  for (PlacedLight& placed : assembly_.lights)
    if (placed.visible) placed.light = *light++;
  ++revision_;
}

SceneDescription Workspace::shown_description() const {
  SceneDescription shown = description();
  if (scene().time != shown.get({SectionKind::animation}).get<double>("time"))
    shown.edit({SectionKind::animation}).set("time", scene().time);
  return shown;
}

void Workspace::describe_time() {
  if (SceneDescription shown = shown_description(); shown != description())
    document_.change() = std::move(shown);
}

void Workspace::save(const Path& file) {
  FileSet inputs;
  inputs.add(files_of(assembled_, assembly_.models));
  check_is_no_input(file, inputs);
  describe_time();
  document_.save(file);
  permit_copy(file);
  watch_files();
}

}  // namespace raykiln::viewer
