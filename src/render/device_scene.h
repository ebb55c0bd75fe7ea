#pragma once

#include <stop_token>

#include "render/deform/moving_emitters.h"
#include "render/upload/device_backdrop.h"
#include "render/upload/device_textures.h"
#include "render/upload/packed_lights.h"
#include "render/upload/solid_ranking.h"
#include "scene/scene_diff.h"

namespace raykiln {

/// A scene in a device's memory: the values of the kernel parameters that RK_SCENE stands for.
///
/// An update does only what the diff calls for. An object that is new or has moved becomes an instance with a
/// BVH of its own, and `start_merging` later builds the BVH that traces faster.
class DeviceScene {
 public:
  /// What updates have cost so far.
  struct Work {
    double build_seconds = 0;
    size_t uploaded_texels = 0;
    int light_packings = 0;
  };

  DeviceScene(compute::Device& device, const Scene& scene, GeometryCache* cache = nullptr);
  ~DeviceScene() { cancel_merging(); }

  /// Whether `update` would build no BVH, and `programs` has all kernels for the `defines` after it.
  bool is_quick_change(const Scene& scene) const;
  /// Work that makes the change quick. Another thread may do it while this renders on, and must end before
  /// this does. There is none after a failed update.
  std::function<void()> preparation_for(const Scene& scene) const;
  /// Uploads what differs from the last scene. Kernels must be bound again afterwards. After a failure, only
  /// another update may follow.
  void update(const Scene& scene);

  /// If edits have left geometry that a new merged BVH would trace faster, builds and uploads that on another
  /// thread. An edit that has a BVH to build cancels it.
  void start_merging();
  /// Does not wait. A later `start_merging` begins again.
  void cancel_merging() const { std::stop_source(stop_merging_).request_stop(); }
  bool is_merging() const;
  /// As `update`, but it first takes that BVH if it is ready, or `waits` for it.
  void update_and_merge(const Scene& scene, bool waits = false);

  /// The switches that a program for this scene is compiled with.
  const Defines& defines() const { return defines_; }
  /// The same, once an object has moved.
  Defines defines_with_instances() const;
  /// Build the programs that take this scene through it.
  const std::shared_ptr<ProgramCache>& programs() const { return programs_; }
  void bind(compute::Kernel& kernel) const;

  /// The point of the world that kernels see as (0, 0, 0).
  dvec3 origin() const { return geometry_.plan().origin; }
  const DeviceGeometry& geometry() const { return geometry_; }
  bool has_triangles_of(size_t object) const { return placed_.objects[object].first_triangle != RK_NONE; }
  /// Null if no mesh deforms. An update may make a new one.
  Deformer* deformer() const { return deformer_.get(); }
  /// Whether a medium scatters, so that a path can take more steps than it has bounces.
  bool scatters() const { return scatters_; }
  std::span<const LightSource> light_sources() const { return light_sources_; }
  size_t light_count() const { return world_.light_count; }
  const RkWorld& world() const { return world_; }
  /// As PackedSky::bins.
  const compute::Buffer& sky_bins() const { return *sky_bins_; }
  Work work() const { return {build_seconds_, textures_.uploaded_texels(), light_packings_}; }

  void reset_rays();
  /// Those traced since the reset. Waits for the device.
  uint64_t rays() const;

 private:
  /// How the geometry is to follow a scene.
  struct GeometryChange {
    IdSet moved;
    GeometryPlan plan;
    PackedPointer kept;  ///< The merged BVH, if it stays.
  };
  /// Geometry in buffers of its own.
  struct Merged {
    DeviceGeometry geometry;
    SceneBuffers buffers;
  };

  GeometryChange plan_change(const Scene& scene, const SceneDiff& diff, const DeviceGeometry& from) const;
  bool is_ready(const Scene& scene, const GeometryChange& change) const;
  /// Leaves the cores to this change, if it has a BVH to build.
  void yield_to(const GeometryChange& change) const;
  void apply(const Scene& scene, bool has_new_geometry);
  /// Returns whether any object's triangles lie elsewhere now.
  bool update_geometry(const Scene& scene, GeometryChange change);
  /// Returns whether the triangles of an emitter lie elsewhere now.
  bool update_objects(const Scene& scene, const ListDiff& objects);
  void update_materials(const Scene& scene);
  void update_sky(const Scene& scene);
  void update_lights(const Scene& scene, bool must_pack);
  void store_lights(const Scene& scene);
  void update_view(const Scene& scene);
  template <class Range>
  void store(BufferPointer& buffer, const Range& items);

  compute::Device& device_;
  GeometryCache own_cache_;
  GeometryCache& cache_;
  std::shared_ptr<ProgramCache> programs_;
  BufferEditor editor_;
  Scene scene_;
  Defines defines_;
  double build_seconds_ = 0;
  int light_packings_ = 0;
  bool is_whole_ = false;  ///< Whether the device has all of `scene_`.
  bool may_gain_by_merging_ = false;
  bool scatters_ = false;

  DeviceGeometry geometry_;
  IdSet moved_;
  PackedObjects placed_;
  std::vector<RkObject> stored_objects_;  ///< As the device has them.
  SolidRanking solids_;
  DeviceTextures textures_;
  DeviceBackdrop backdrop_;
  std::vector<vec2> sky_bin_values_;
  std::vector<LightSource> light_sources_;
  RkWorld world_{};

  SceneBuffers buffers_;
  BufferPointer sky_bins_;

  DeformKernels deform_kernels_;
  std::unique_ptr<Deformer> deformer_;
  Scene lit_scene_;  ///< What the probabilities of the lights were set by.
  dvec3 lit_origin_{0};
  std::stop_source stop_merging_;
  std::future<Merged> merging_;
  /// What a merge has replaced. Freeing it takes long, so that waits for the next image.
  Merged retired_;
  std::future<void> freeing_;
};

/// A built-in kernel that works beside the renderer, compiled for the scene's present `defines`.
std::unique_ptr<compute::Kernel> scene_kernel(const DeviceScene& scene, const char* resource,
                                              const char* name);

}  // namespace raykiln
