#include "session/devices/sampling.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/stopwatch.h"
#include "render/render_clock.h"

namespace raykiln {
namespace {

constexpr double shortest_round_seconds = 2;
/// Rounds between previews grow with the time that has passed.
constexpr double shortest_preview_seconds = 0.25, longest_preview_seconds = 5, preview_share = 0.2;
constexpr double first_save_seconds = 5, longest_save_interval = 60;
/// Unless an interval is given, a large film is saved so seldom that this share of the time goes to it.
constexpr double max_saving_share = 0.1;
/// Rounds are sized to end on time. One that runs over by this share is cut short.
constexpr double tolerated_lateness = 0.03;

/// The next of 2, 3, 4, 6, 8, 12 and so on: counts at which the random numbers are evenly spread.
int next_stratified_count(int samples) {
  const int power = int(std::bit_floor(unsigned(std::max(samples, 1))));
  return samples < power + power / 2 ? power + power / 2 : 2 * power;
}

/// Takes a film through rounds. They keep its pixels even, and let devices, noise and time be judged anew.
class SampleScheduler {
 public:
  SampleScheduler(DevicePool& pool, Film& film, const SamplingGoal& goal, const Callbacks& callbacks,
                  const Checkpointing& checkpointing, const std::function<void()>& preview)
      : pool_(pool),
        film_(film),
        goal_(goal),
        callbacks_(callbacks),
        checkpointing_(checkpointing),
        preview_(preview),
        earlier_seconds_(film.seconds) {
    const SampleCounts counts = count_samples(film);
    reached_ = counts.least;
    signals_.paths = counts.total;
    plan_save(0);
  }

  bool run() {
    if (can_time_one_round()) return run_timed_round();
    for (;;) {
      if (goal_.noise) {
        noise_.emplace(film_, *goal_.noise);
        reached_ = std::max(reached_, noise_->min_samples());
      }
      const int samples = reached_ < goal_.samples ? next_count() : reached_;
      if (samples <= reached_) break;
      if (preview_ && reached_ > 0) preview_();
      if (!run_round({samples, noise_ ? &*noise_ : nullptr})) {
        if (callbacks_.is_stopped()) return false;
        break;
      }
      reached_ = samples;
    }
    film_.seconds = 0;
    return true;
  }

 private:
  double seconds() const { return earlier_seconds_ + render_clock_.seconds(); }
  double round_pixels() const {
    return double(noise_ ? noise_->noisy_pixels() : film_.range.region.pixels());
  }
  bool is_save_due() const { return checkpointing_.save && clock_.seconds() >= next_save_; }
  bool is_late() const {
    return goal_.seconds && reached_ > 0 && seconds() > *goal_.seconds * (1 + tolerated_lateness);
  }

  int next_count() const {
    int most = goal_.samples;
    if (goal_.noise)
      most = std::min(most, std::max(next_stratified_count(reached_), NoiseMap::min_samples(*goal_.noise)));
    if (!goal_.seconds && (goal_.noise || (!preview_ && pool_.is_one_piece(film_.size())))) return most;
    if (is_late()) return reached_;
    if (paths_per_second_ == 0) return std::min(most, reached_ + (goal_.seconds || preview_ ? 1 : 4));
    const auto samples_in = [&](double time) {
      return std::round(time * paths_per_second_ / round_pixels());
    };
    const double length = preview_ ? std::clamp(preview_share * clock_.seconds(), shortest_preview_seconds,
                                                longest_preview_seconds)
                                   : std::max(clock_.seconds(), shortest_round_seconds);
    double step = std::max(samples_in(length), 1.0);
    if (goal_.seconds) step = std::clamp(samples_in(*goal_.seconds - seconds()), 0.0, step);
    return int(std::min<double>(reached_ + step, most));
  }

  /// Each round copies the film both ways, which would take a tenth of a one-second render on a GPU.
  bool can_time_one_round() const {
    return goal_.seconds && !goal_.noise && !preview_ && !checkpointing_.save && film_.is_empty &&
           !film_.kernel && pool_.is_one_piece(film_.size());
  }

  bool run_timed_round() {
    if (callbacks_.is_stopped()) return false;
    const Round round{.samples = goal_.samples, .seconds = goal_.seconds};
    const bool is_full =
        pool_.work(film_, {{0, film_.size().y}}, round, signals_, [this] { poll(); }).empty();
    report_progress();
    return is_full || !callbacks_.is_stopped();
  }

  bool run_round(const Round& round) {
    const double start = seconds();
    round_start_paths_ = signals_.paths;
    for (std::vector<Rows> rows{{0, film_.size().y}}; !rows.empty();) {
      if (callbacks_.is_stopped() || is_late()) return false;
      if (is_save_due()) save();
      signals_.halt = Halt::no;
      rows = pool_.work(film_, rows, round, signals_, [this] { poll(); });
      film_.seconds = seconds();
    }
    paths_per_second_ = double(signals_.paths - round_start_paths_) / std::max(seconds() - start, 1e-6);
    report_progress();
    return true;
  }

  void poll() {
    if (is_late()) signals_.halt = Halt::at_whole_sample;
    // A kernel's state can be saved only between its samples.
    if (callbacks_.is_stopped() || (!is_late() && is_save_due()))
      signals_.halt = film_.kernel && checkpointing_.save ? Halt::at_whole_sample : Halt::now;
    report_progress();
  }

  void report_progress() const {
    const auto pixels = double(film_.range.region.pixels());
    double share = double(signals_.paths) / pixels / goal_.samples;
    if (goal_.seconds) share = std::max(share, seconds() / *goal_.seconds);
    if (noise_) share = std::max(share, 1 - round_pixels() / pixels);
    const double added = double(signals_.paths - round_start_paths_) / round_pixels();
    callbacks_.on_progress({std::min(share, 1.0), reached_ + int(added)});
  }

  void save() {
    const Stopwatch saving;
    checkpointing_.save();
    plan_save(saving.seconds());
  }

  /// It is due early by the time that queued slices and writing take, so that it is on disk within the
  /// interval.
  void plan_save(double writing_seconds) {
    const double now = clock_.seconds();
    const double usual = std::clamp(now / 2, first_save_seconds, longest_save_interval);
    const double interval =
        checkpointing_.interval.value_or(std::max(usual, writing_seconds / max_saving_share));
    next_save_ = now + std::max(interval - 3 * headless_slice_seconds - 2 * writing_seconds, interval / 2);
  }

  DevicePool& pool_;
  Film& film_;
  const SamplingGoal& goal_;
  const Callbacks& callbacks_;
  const Checkpointing& checkpointing_;
  const std::function<void()>& preview_;
  Stopwatch clock_;
  RenderClock render_clock_{[this] { return pool_.late_compile_seconds(); }};
  double earlier_seconds_;
  double next_save_ = 0;
  Signals signals_;
  std::optional<NoiseMap> noise_;
  int reached_;  ///< The count of every pixel that still takes part.
  uint64_t round_start_paths_ = 0;
  double paths_per_second_ = 0;  ///< In the last round, with its copying.
};

}  // namespace

bool fill_film(DevicePool& pool, Film& film, const SamplingGoal& goal, const Callbacks& callbacks,
               const Checkpointing& checkpointing, const std::function<void()>& preview) {
  return SampleScheduler(pool, film, goal, callbacks, checkpointing, preview).run();
}

}  // namespace raykiln
