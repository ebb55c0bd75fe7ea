#pragma once

#include <atomic>

#include "api/render/array_pool.h"
#include "api/render/scene_state.h"
#include "compute/devices.h"
#include "core/stopwatch.h"
#include "session/session.h"

namespace raykiln_v1::detail {

/// What render::Session refers to. Calls hold its mutex.
struct SessionState {
  SessionState(std::shared_ptr<SceneState> followed, std::string_view device)
      : scene(std::move(followed)), session({.device = std::string(device)}) {
    open_devices(scene->kernel());
  }
  SessionState(const SessionState&) = delete;
  SessionState& operator=(const SessionState&) = delete;
  ~SessionState() {
    const engine::compute::ThreadContextGuard guard(backend);
    session.close_devices({});
  }

  void open_devices(const engine::KernelSettings& kernel) {
    const engine::compute::ThreadContextGuard guard(backend);
    session.open_devices(kernel);
    backend = session.first_device().backend;
  }

  /// Null unless arrays are to stay on the device, and the first device is CUDA's.
  ArrayPool* pool_for(bool stays_on_device) {
    const engine::compute::DeviceInfo& first = session.first_device();
    if (!stays_on_device || first.backend != engine::compute::Backend::cuda) return nullptr;
    if (!pool || pool->device_id() != first.id()) pool = std::make_shared<ArrayPool>(first.id());
    return pool.get();
  }

  std::mutex mutex;
  std::shared_ptr<SceneState> scene;
  engine::Session session;
  engine::compute::Backend backend = engine::compute::Backend::opencl;
  std::shared_ptr<ArrayPool> pool;
};

/// Passes the engine's progress on to the host. What the host throws is kept out of the engine, which then
/// ends as for any stop.
class HostCallbacks : public engine::Callbacks {
 public:
  HostCallbacks(const std::function<void(const render::Progress&)>& report, const std::stop_token& stop,
                size_t jobs = 1);
  HostCallbacks(const HostCallbacks&) = delete;
  HostCallbacks& operator=(const HostCallbacks&) = delete;

  void rethrow() const {
    if (thrown_) std::rethrow_exception(thrown_);
  }

 private:
  std::exception_ptr thrown_;
  std::atomic<bool> has_thrown_ = false;
  std::optional<engine::Stopwatch> since_report_;
};

/// As keys, they are checked by the table of settings, and the camera is framed for the size.
render::Keys keys_of(const render::Options& options);
engine::RenderJob job_for(const Snapshot& snapshot, const render::Options& options);
/// The scene one frame later.
engine::Scene next_frame(engine::Scene scene, double fps);

}  // namespace raykiln_v1::detail
