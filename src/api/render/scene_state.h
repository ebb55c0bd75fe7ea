#pragma once

#include <mutex>

#include "api/render/host_files.h"
#include "document/assembler.h"
#include "io/poses_file.h"
#include "raykiln/render.h"

namespace raykiln_v1::detail {

/// What a scene's images need of it, once it may be gone.
struct SceneRecord {
  std::vector<engine::Path> files;  ///< That it was read from.
  engine::IdTables ids;
};

/// A scene at one moment, which later changes leave alone.
struct Snapshot {
  engine::Assembly assembly;
  std::shared_ptr<const SceneRecord> record;
  bool has_spp = false;  ///< Whether `render.spp` was given.
};

/// What render::Scene refers to. Any thread may call it.
class SceneState {
 public:
  SceneState(const std::vector<engine::Path>& files, render::Trust trust);
  std::shared_ptr<SceneState> copy();

  void set(const render::Keys& keys);
  void add_model(const std::string& name, const engine::Path& file, const render::Keys& keys);
  void add_mesh(const std::string& name, engine::Model model, const render::Keys& keys);
  void update_vertices(const std::string& name, std::span<const float> positions,
                       std::span<const float> normals);
  void add_instances(const std::string& name, const std::string& source,
                     std::vector<engine::dmat4> transforms, const render::Keys& keys);
  void add_section(const engine::SectionId& id, const render::Keys& keys);
  void remove(const engine::SectionId& id);

  /// With these keys set for this once. It is the same one for as long as nothing changes.
  std::shared_ptr<const Snapshot> snapshot(const render::Keys& keys = {});
  /// It has no arguments or passes, and needs no models.
  engine::KernelSettings kernel();
  /// Whether the host has set it, and not a scene file.
  bool has_own_size();

 private:
  struct Instances {
    std::string source;
    std::shared_ptr<const std::vector<engine::dmat4>> transforms;
  };

  SceneState(const SceneState& other);

  /// Locks it for a change.
  [[nodiscard]] std::unique_lock<std::mutex> edit();
  void set_key(engine::SceneDescription& description, std::string_view key, const render::Value& value);
  engine::SceneDescription with_keys(engine::Section section, const render::Keys& keys);
  void merge(const engine::SceneDescription& part);
  const engine::Section& existing(const engine::SectionId& id) const;
  void forget_model(const std::string& name);
  void store_mesh(const std::string& name, engine::Model model);
  void forget_unnamed_arrays();

  std::mutex mutex_;
  HostFiles files_;
  engine::Trust trust_;
  engine::SceneAssembler assembler_{files_, trust_};
  engine::SceneDescription description_;
  std::map<std::string, Instances> instances_;
  /// Those that the host has added may go unused. Any other unused one is a misspelling.
  std::set<std::string> added_materials_;
  std::set<std::string> logged_warnings_;
  std::shared_ptr<const Snapshot> snapshot_;
  std::string snapshot_keys_;
};

}  // namespace raykiln_v1::detail
