#pragma once

#include <set>

#include "io/dcc/deformers.h"
#include "io/dcc/lamp.h"
#include "io/dcc/motion.h"
#include "io/model/model_builder.h"

namespace raykiln::dcc {

/// A mesh on a node. What it points to must outlast the graph's `finish`.
struct Instance {
  std::string name;
  uint32_t node = 0;  ///< It has a weight for each morph target.
  dmat4 within{1};    ///< From the mesh's space to the node's, or to that which the skin was bound in.
  bool visible = true;
  const CornerMesh* mesh = nullptr;
  std::vector<uint32_t> materials;  ///< For each slot, like the next.
  std::vector<UvChoice> uv_choices;
  const Deformers* deformers = nullptr;
  Skin skin;  ///< Its joints are nodes. With none, there is no skin.
};

/// Collects a file's nodes, what they carry and how they move, and makes a Model of those.
class SceneGraph {
 public:
  SceneGraph(const Path& path, const ModelOptions& options, size_t file_bytes)
      : builder(path, options), budget(file_bytes), keeps_polygons(options.keeps_polygons) {}

  ModelBuilder builder;
  Budget budget;
  const bool keeps_polygons;

  /// `parent` may be `no_node`. A node that a clip moves must have no matrix.
  uint32_t add_node(uint32_t parent, NodeState state);
  const dmat4& world(uint32_t node) const { return worlds_[node]; }
  uint32_t node_count() const { return uint32_t(worlds_.size()); }

  void add_instance(Instance instance);
  /// Cameras and lamps look along their node's -Z, with +Y up.
  void add_camera(Camera camera, uint32_t node);
  void add_lamp(Lamp lamp, uint32_t node);
  void add_clip(std::string name, TimeRange range, std::vector<Motion> motions);

  /// Adds `name` to the one warning that begins with `what`. Safe from any thread.
  void warn_of(std::string_view what, std::string_view name);

  Model finish();

 private:
  struct MeshJob;

  void find_moving_nodes();
  void add_objects();
  MeshJob plan_mesh(const Instance& instance) const;
  Object place_object(const Instance& instance, const MeshJob& job) const;
  void add_cameras_and_lights();

  Animation animation_;  ///< Each node has one place, with the same index.
  std::vector<dmat4> worlds_;
  std::vector<bool> moves_, morphs_;
  std::vector<Instance> instances_;
  std::vector<Lamp> lamps_;
  std::mutex warnings_mutex_;
  std::map<std::string, std::set<std::string>, std::less<>> warnings_;
};

}  // namespace raykiln::dcc
