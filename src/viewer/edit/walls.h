#pragma once

#include <future>

#include "scene/metering/probe_tracer.h"
#include "scene/scene.h"

namespace raykiln::viewer {

/// Keeps what moves inside a room from leaving it.
class Walls {
 public:
  /// Begins to build a tracer in the background, if the camera is among the objects and they have changed.
  void prepare(const Scene& scene);
  /// Where a move ends that slides along the surfaces in its way, a little short of them. Outside the scene's
  /// bounds, nothing is in the way.
  dvec3 move(const Scene& scene, dvec3 from, dvec3 to);

 private:
  struct Built {
    std::vector<Object> objects;
    ProbeTracer tracer;
  };

  std::vector<Object> objects_;  ///< As they were when the tracer was asked for.
  std::shared_future<std::shared_ptr<const Built>> built_;
};

/// The scene's camera after `orbit`. It goes back out to `reach` from its target, where the walls let it.
Camera orbit_within(Walls& walls, const Scene& scene, dvec2 turn, double reach);

}  // namespace raykiln::viewer
