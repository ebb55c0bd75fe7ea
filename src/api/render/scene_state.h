#pragma once

#include <mutex>

#include "api/errors.h"
#include "document/assembler.h"
#include "io/file_cache.h"
#include "raykiln/render.h"

namespace raykiln_v1::detail {

/// Files on disk, and the meshes that the host gave as arrays, which go by made-up file names.
class HostFiles final : public engine::SceneFiles {
 public:
  std::shared_ptr<const engine::Model> model(const engine::ModelSettings& settings,
                                             bool is_trusted) override {
    const auto mesh = meshes.find(settings.file);
    return mesh != meshes.end() ? mesh->second : disk.model(settings, is_trusted);
  }
  std::shared_ptr<const engine::FloatImage> environment_map(const engine::Path& file) override {
    return disk.environment_map(file);
  }
  std::shared_ptr<const engine::TextureImage> texture(const engine::Path& file, engine::TextureUse use,
                                                      bool is_inverted) override {
    return disk.texture(file, use, is_inverted);
  }
  std::shared_ptr<const engine::MapSet> map_set(const engine::Path& place) override {
    return disk.map_set(place);
  }
  std::shared_ptr<const engine::LightProfile> light_profile(const engine::Path& file) override {
    return disk.light_profile(file);
  }
  std::shared_ptr<const std::string> bytes(const engine::Path& file) override { return disk.bytes(file); }
  std::shared_ptr<const engine::NumberArray> array(const engine::Path& file, bool srgb) override {
    return disk.array(file, srgb);
  }
  std::shared_ptr<const engine::Shader> shader(const engine::Path& file, bool confines_includes) override {
    return disk.shader(file, confines_includes);
  }
  std::shared_ptr<const engine::Texels> texels(const engine::Path& file, const engine::Numbers& raw_size,
                                               int channels, bool srgb) override {
    return disk.texels(file, raw_size, channels, srgb);
  }

  engine::FileCache disk;
  std::map<engine::Path, std::shared_ptr<const engine::Model>> meshes;
};

/// A scene at one moment, which later changes leave alone.
struct Snapshot {
  engine::Scene scene;
  std::vector<engine::Path> files;  ///< That it was read from.
  bool has_spp = false;             ///< Whether `render.spp` was given.
};

/// What render::Scene refers to. Any thread may call it.
class SceneState {
 public:
  SceneState(const std::vector<engine::Path>& files, render::Trust trust);

  void set(std::string_view key, const render::Value& value);
  void add_model(const std::string& name, const engine::Path& file, const render::Keys& keys);
  void add_mesh(const std::string& name, engine::Model model, const render::Keys& keys);
  void add_section(const engine::SectionId& id, const render::Keys& keys);
  void remove(const engine::SectionId& id);

  /// With these keys set for this once.
  Snapshot snapshot(const render::Keys& keys = {});
  /// It has no arguments or passes, and needs no models.
  engine::KernelSettings kernel();

 private:
  std::mutex mutex_;
  HostFiles files_;
  engine::Trust trust_;
  engine::SceneAssembler assembler_{files_, trust_};
  engine::SceneDescription description_;
  /// Those that the host has added may go unused. Any other unused one is a misspelling.
  std::set<std::string> added_materials_;
  std::set<std::string> logged_warnings_;
};

}  // namespace raykiln_v1::detail
