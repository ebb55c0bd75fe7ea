#pragma once

#include "render/integrator_types.h"
#include "render/scene_buffers.h"

namespace raykiln {

/// The values of the kernel parameters that RK_PHOTONS stands for.
struct PhotonBuffers {
  explicit PhotonBuffers(compute::Device& device)
      : sources(device.create_buffer(0)),
        targets(device.create_buffer(0)),
        cells(device.create_buffer(0)),
        list(device.create_buffer(0)) {}

  RkPhotonMap map{};
  BufferPointer sources, targets, cells, list;

  void bind(compute::Kernel& kernel) const {
    kernel.set("photon_map", map);
    kernel.set("photon_sources", *sources);
    kernel.set("photon_targets", *targets);
    kernel.set("photon_cells", *cells);
    kernel.set("photon_list", *list);
  }
};

}  // namespace raykiln
