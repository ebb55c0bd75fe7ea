#pragma once

#include "session/callbacks.h"
#include "session/devices/device_pool.h"
#include "session/render_job.h"

// Work whose results go from one device straight into a caller's arrays, with no film on the host. Each
// function gives false if it is stopped.
namespace raykiln {

/// By their formats' names.
using LayerMemory = std::map<std::string_view, CallerMemory>;

inline constexpr LayerFormat color_layer{"color", false, "R G B A"};
/// What a backdrop fills in, since the colours before it are opaque.
inline constexpr LayerFormat coverage_layer{"alpha", false, "A"};
inline constexpr std::array hit_fields{RK_HIT_FIELDS(RAYKILN_LAYER_FORMAT)};

/// Whether the job needs nothing that only the host's film gives.
bool fits_arrays(const RenderJob& job, const DevicePool& pool);
/// The layers that such a job has.
std::vector<LayerFormat> array_layers(const RenderJob& job);
/// The pool must have the job's scene.
bool render_to_arrays(const RenderJob& job, DevicePool& pool, const LayerMemory& targets,
                      const Callbacks& callbacks);

struct RayBatch {
  size_t count = 0;
  CallerMemory origins, directions;  ///< Three floats for each ray, or three for all.
  vec2 range{0, INFINITY};           ///< Of the distances that count.
};

/// `targets` are among `hit_fields`.
bool cast_rays(const RayBatch& rays, DevicePool& pool, const LayerMemory& targets,
               const Callbacks& callbacks);

}  // namespace raykiln
