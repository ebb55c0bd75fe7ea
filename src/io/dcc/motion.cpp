#include "io/dcc/motion.h"

#include <algorithm>
#include <cmath>

#include "io/model/mesh_tools.h"
#include "scene/camera.h"

namespace raykiln::dcc {
namespace {

/// Translation, rotation and scale in a row, or morph weights.
using Numbers = std::vector<double>;
constexpr size_t rotation_at = 3, scale_at = 7;

Numbers numbers_of(const NodeState& state) {
  if (!state.weights.empty()) return {state.weights.begin(), state.weights.end()};
  const dvec3 &t = state.translation, &s = state.scale;
  const dvec4& r = state.rotation;
  return {t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z};
}

glm::dquat rotation_in(const Numbers& n) {
  return {n[rotation_at + 3], n[rotation_at], n[rotation_at + 1], n[rotation_at + 2]};
}

class MotionBaker {
 public:
  MotionBaker(Motion motion, Budget& budget) : motion_(std::move(motion)), budget_(budget) {}

  void sample(TimeRange range) {
    std::vector<double>& times = motion_.times;
    std::erase_if(times, [&](double time) { return time < range.start || time > range.stop; });
    times.insert(times.end(), {range.start, range.stop});
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());

    std::vector<Sample> keys;
    keys.reserve(times.size());
    for (const double time : times) keys.push_back(sample_at(time));
    set_tolerances(keys);
    // Keys on every frame are samples already, and their Euler angles may flip from one to the next.
    constexpr double longest_frame = 1.0 / 20;
    for (size_t i = 0; i < keys.size(); ++i) {
      if (i > 0 && !motion_.is_sampled && times[i] - times[i - 1] > longest_frame)
        refine(keys[i - 1], keys[i], 0);
      keep(keys[i]);
    }
  }

  void add_tracks(double zero, Clip& clip) const {
    if (morphs_) return clip.tracks.push_back(track(TrackTarget::weights, 0, tolerances_.size(), zero));
    clip.tracks.push_back(track(TrackTarget::translation, 0, 3, zero));
    clip.tracks.push_back(track(TrackTarget::rotation, rotation_at, 4, zero));
    clip.tracks.push_back(track(TrackTarget::scale, scale_at, 3, zero));
  }

 private:
  struct Sample {
    double time;
    Numbers numbers;
  };

  Sample sample_at(double time) {
    const NodeState state = motion_.state_at(time);
    morphs_ = !state.weights.empty();
    Sample sample{time, numbers_of(state)};
    budget_.spend(sample.numbers.size() + 8);
    if (!std::ranges::all_of(sample.numbers, [](double n) { return std::abs(n) < limits::coordinate; }))
      throw Error("an animation takes a node beyond the range of numbers");
    return sample;
  }

  /// A small share of the way that the node travels.
  void set_tolerances(const std::vector<Sample>& keys) {
    tolerances_.assign(keys[0].numbers.size(), 1e-3);
    if (morphs_) return;
    for (const size_t first : {size_t(0), scale_at}) {
      WorldBox box;
      for (const Sample& key : keys)
        box.grow({key.numbers[first], key.numbers[first + 1], key.numbers[first + 2]});
      std::fill_n(&tolerances_[first], 3, 2e-4 * length(box.size()) + 1e-6 * length(box.centre()) + 1e-12);
    }
  }

  bool is_straight(const Sample& from, const Sample& to, double share) {
    const Numbers actual = sample_at(glm::mix(from.time, to.time, share)).numbers;
    for (size_t i = 0; i < actual.size(); ++i)
      if ((morphs_ || i < rotation_at || i >= scale_at) &&
          std::abs(glm::mix(from.numbers[i], to.numbers[i], share) - actual[i]) > tolerances_[i])
        return false;
    // A thousandth of a radian.
    constexpr double least_cosine = 1 - 1.25e-7;
    return morphs_ || std::abs(dot(slerp(rotation_in(from.numbers), rotation_in(to.numbers), share),
                                   rotation_in(actual))) > least_cosine;
  }

  void refine(const Sample& from, const Sample& to, int depth) {
    constexpr int deepest = 12;
    constexpr double shortest = 1.0 / 240;
    // Irrational shares, since an eased curve is straight in its middle, and so are two whole turns.
    if (depth == deepest || to.time - from.time < shortest ||
        (is_straight(from, to, 1 - M_SQRT1_2) && is_straight(from, to, M_PI_4)))
      return;
    const Sample middle = sample_at((from.time + to.time) / 2);
    refine(from, middle, depth + 1);
    keep(middle);
    refine(middle, to, depth + 1);
  }

  void keep(const Sample& sample) {
    times_.push_back(sample.time);
    values_.insert(values_.end(), sample.numbers.begin(), sample.numbers.end());
  }

  Track track(TrackTarget target, size_t first, size_t width, double zero) const {
    Track track{.node = motion_.node, .target = target, .width = width};
    const auto key = [&](size_t i) {
      return std::span(values_).subspan(i * tolerances_.size() + first, width);
    };
    const auto repeats = [&](size_t i) {
      return i == times_.size() || std::ranges::equal(key(i), key(i - 1));
    };
    for (size_t i = 0; i < times_.size(); ++i) {
      if (i > 0 && repeats(i) && repeats(i + 1)) continue;
      track.times.push_back(float(times_[i] - zero));
      track.values.insert(track.values.end(), key(i).begin(), key(i).end());
    }
    return track;
  }

  Motion motion_;
  Budget& budget_;
  bool morphs_ = false;
  Numbers tolerances_;
  std::vector<double> times_;
  std::vector<float> values_;
};

}  // namespace

void bake_motion(Motion motion, TimeRange range, double zero, Clip& clip, Budget& budget) {
  MotionBaker baker(std::move(motion), budget);
  baker.sample(range);
  baker.add_tracks(zero, clip);
}

bool departs_from(const Track& track, const NodeState& rest) {
  if (track.times.size() > 1) return true;
  const Numbers numbers = numbers_of(rest);
  const size_t first = track.target == TrackTarget::rotation ? rotation_at
                       : track.target == TrackTarget::scale  ? scale_at
                                                             : 0;
  for (size_t i = 0; i < track.width; ++i)
    if (std::abs(track.values[i] - numbers[first + i]) > 1e-6 * std::max(std::abs(numbers[first + i]), 1.0))
      return true;
  return false;
}

NodeState decompose(const dmat4& matrix) {
  glm::dmat3 axes(matrix);
  NodeState state{.translation = matrix[3]};
  state.scale =
      dvec3(length(axes[0]), length(axes[1]), length(axes[2])) * (determinant(axes) < 0 ? -1.0 : 1.0);
  if (!std::isnormal(determinant(axes))) return state;
  for (int axis = 0; axis < 3; ++axis) axes[axis] /= state.scale[axis];
  state.rotation = to_vector(normalize(quat_cast(axes)));
  return state;
}

glm::dquat look_along(const dvec3& forward, const dvec3& up) {
  const CameraAxes axes =
      camera_axes({.position = dvec3(0), .target = forward, .up = length(up) > 0 ? up : dvec3(0, 1, 0)});
  return is_usable_position(axes.up) ? quat_cast(glm::dmat3(axes.right, axes.up, -axes.forward))
                                     : glm::dquat(1, 0, 0, 0);
}

}  // namespace raykiln::dcc
