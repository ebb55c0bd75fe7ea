#include "viewer/frame_log.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace raykiln::viewer {

void Series::add(double value) {
  constexpr size_t max_values = 4096;
  if (values_.size() == max_values) values_.pop_front();
  values_.push_back(float(value));
}

double Series::quantile(double share) const {
  std::vector<float> sorted(values_.begin(), values_.end());
  std::sort(sorted.begin(), sorted.end());
  return sorted[size_t(std::ceil(share * double(sorted.size() - 1)))];
}

double Series::recent_mean() const {
  const auto count = std::ptrdiff_t(std::min<size_t>(values_.size(), 16));
  return count > 0 ? std::accumulate(values_.end() - count, values_.end(), 0.0) / double(count) : 0;
}

std::vector<std::pair<std::string, double>> FrameLog::figures() const {
  std::vector<std::pair<std::string, double>> list;
  const auto add = [&](const char* name, const Series& series, double share) {
    if (!series.values().empty()) list.emplace_back(name, series.quantile(share));
  };
  list.emplace_back("drag_frames", drag_seconds.values().size());
  add("drag_seconds_median", drag_seconds, 0.5);
  add("drag_seconds_p95", drag_seconds, 0.95);
  add("drag_rows_least", drag_rows, 0);
  add("drag_always_denoised", drag_denoised, 0);
  add("play_seconds_median", play_seconds, 0.5);
  add("play_seconds_p95", play_seconds, 0.95);
  add("play_rows_median", play_rows, 0.5);
  add("input_seconds_median", input_seconds, 0.5);
  add("input_seconds_p95", input_seconds, 0.95);
  add("input_seconds_most", input_seconds, 1);
  list.emplace_back("material_edits", edit_frames.values().size());
  add("material_edit_frames_most", edit_frames, 1);
  list.emplace_back("object_edits", object_edit_seconds.values().size());
  add("object_edit_seconds_median", object_edit_seconds, 0.5);
  add("object_edit_seconds_most", object_edit_seconds, 1);
  return list;
}

}  // namespace raykiln::viewer
