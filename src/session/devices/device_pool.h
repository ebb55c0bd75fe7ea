#pragma once

#include <functional>
#include <future>

#include "session/devices/device_worker.h"

namespace raykiln {

/// A device that may still be opening.
struct PendingDevice {
  compute::DeviceInfo info;
  std::future<std::unique_ptr<compute::Device>> opened;
};

/// Starts to open the devices. A card that is listed under both APIs counts once.
std::vector<PendingDevice> open_devices(const std::vector<compute::DeviceInfo>& devices);

/// Divides `rows` in proportion to `weights`, in order. A light weight may get none.
std::vector<std::vector<Rows>> share_rows(const std::vector<Rows>& rows, const std::vector<double>& weights);

/// The devices of one render. A device that fails is dropped with a warning; the last one's failure is
/// thrown.
class DevicePool {
 public:
  /// Returns when they are ready. Beside a GPU, a CPU device joins later: it may compile for longer than the
  /// GPU renders. `tile_rows` of 0 leaves the tiles' height to each device.
  DevicePool(std::vector<PendingDevice> devices, const Scene& scene, GeometryCache& cache, int tile_rows = 0);

  /// The scene for all work from now on.
  void set_scene(const Scene& scene) { scene_ = std::make_shared<const Scene>(scene); }
  /// Devices that have this very one do nothing.
  void set_scene(std::shared_ptr<const Scene> scene) { scene_ = std::move(scene); }

  /// Shares the rows by speed, and works until one device has done its share or `signals` halt them all. It
  /// calls `watch` now and then, and returns the rows that are not done.
  std::vector<Rows> work(Film& film, const std::vector<Rows>& rows, const Round& round, Signals& signals,
                         const std::function<void()>& watch);

  /// Runs `task` on the best device that has not failed.
  void on_best(const std::function<void(DeviceWorker&)>& task);
  int tile_rows(const DeviceWorker& worker, int width) const {
    return tile_rows_ > 0 && scene_->kernel.is_path_tracer() ? tile_rows_ : worker.tile_rows(width);
  }
  /// As DeviceScene::start_merging, on each device.
  void start_merging();
  /// Whether one device holds all of such a film at once, and no other could help.
  bool is_one_piece(ivec2 size) const;
  bool is_starting() const;
  bool has_failed() const;
  const compute::DeviceInfo& best_device() { return ready_members()[0]->info; }
  /// The longest that a device has waited for compilers since it started.
  double late_compile_seconds() const;
  std::vector<DeviceReport> reports() const;

 private:
  struct Member {
    compute::DeviceInfo info;
    std::future<std::unique_ptr<DeviceWorker>> starting;
    std::unique_ptr<DeviceWorker> worker;
    bool has_failed = false;
  };

  void await_start(Member& member);
  /// Call it while handling the member's exception.
  void drop_failed(Member& member, const Error& failure);
  /// Never none.
  std::vector<Member*> ready_members();

  std::shared_ptr<const Scene> scene_;
  int tile_rows_;
  std::vector<Member> members_;
};

}  // namespace raykiln
