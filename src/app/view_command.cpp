#include "app/commands.h"
#include "app/reports.h"
#include "app/scene_counts.h"
#include "app/stats_file.h"
#include "core/stopwatch.h"
#include "viewer/viewer.h"

namespace raykiln {

int view_command(const Options& options) {
  const Stopwatch since_start;
  FileSet named;
  named.add(options.inputs);
  if (options.stats) check_stats_file(*options.stats, named);
  const auto finish = [&](const viewer::ViewerReport& report) {
    const RunStats stats{.device = report.device,
                         .device_bytes = report.device_bytes,
                         .triangles = count_parts(report.assembly).triangles,
                         .size = report.size,
                         .spp = report.samples,
                         .render = report.render,
                         .load_seconds = report.load_seconds,
                         .render_seconds = report.render_seconds,
                         .total_seconds = since_start.seconds(),
                         .passes = report.passes,
                         .non_finite_pixels = report.non_finite_pixels,
                         .window = RunStats::Window{report.frames, report.is_shared, report.figures}};
    if (options.stats) write_stats(*options.stats, stats_json(stats), report.inputs);
    return report.has_failed ? 1 : 0;
  };
  return viewer::run_viewer(
      {options.inputs, options.overrides, options.session.device, options.quit_after, options.trusts},
      finish);
}

}  // namespace raykiln
