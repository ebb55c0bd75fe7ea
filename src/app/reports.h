#pragma once

#include "compute/devices.h"
#include "document/assembler.h"
#include "io/image_comparison.h"
#include "session/devices/device_worker.h"

// The JSON that the program prints or writes. Scripts rely on its keys.
namespace raykiln {

/// What `--stats` records.
struct RunStats {
  compute::DeviceInfo device;
  size_t device_bytes = 0;
  size_t triangles = 0;
  ivec2 size{0};
  int spp = 0;
  RenderStats render;
  double load_seconds = 0, render_seconds = 0, total_seconds = 0;
  std::vector<PassTime> passes;  ///< Of a kernel other than the path tracer, as are the next two.
  uint64_t non_finite_samples = 0, non_finite_pixels = 0;

  int images = 0;  ///< From here on, only from `render`.
  std::vector<DeviceReport> devices;
  std::optional<double> busy_share;  ///< Of the first device, from a sequence's first image to its end.

  struct Window {
    int frames = 0;
    bool is_shared = false;
    std::vector<std::pair<std::string, double>> figures;
  };
  std::optional<Window> window;  ///< Only from the viewer.
};

std::string stats_json(const RunStats& stats);
std::string errors_json(const ImageErrors& errors);
std::string info_json(const Assembly& assembly);
std::string devices_json(const compute::DeviceList& list);

/// Throws if what was printed cannot be written.
void flush_output();

}  // namespace raykiln
