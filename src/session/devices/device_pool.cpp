#include "session/devices/device_pool.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "compute/devices.h"
#include "core/log.h"
#include "session/devices/memory_budget.h"

namespace raykiln {
namespace {

constexpr auto watch_interval = std::chrono::milliseconds(20);
/// A device this much slower than the best gets less than its share, so that the best never waits for it.
constexpr double helper_speed_ratio = 0.1, helper_share = 0.7;

template <class T>
bool has_arrived(const std::future<T>& future) {
  return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

int total_rows(const std::vector<Rows>& rows) {
  return std::accumulate(rows.begin(), rows.end(), 0, [](int sum, Rows some) { return sum + some.count(); });
}

}  // namespace

std::vector<PendingDevice> open_devices(const std::vector<compute::DeviceInfo>& devices) {
  std::vector<PendingDevice> pending;
  for (const compute::DeviceInfo& info : devices) {
    const auto twin = std::find_if(pending.begin(), pending.end(), [&](const PendingDevice& other) {
      return !info.uuid.empty() && other.info.uuid == info.uuid;
    });
    if (twin == pending.end())
      pending.push_back(
          {info, std::async(std::launch::async, [info] { return compute::open_device(info); })});
    else
      log::info("{} is the same card as {}, so it counts once", info.id(), twin->info.id());
  }
  return pending;
}

std::vector<std::vector<Rows>> share_rows(const std::vector<Rows>& rows, const std::vector<double>& weights) {
  const double rows_per_weight = total_rows(rows) / std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<std::vector<Rows>> shares;
  double weight_so_far = 0;
  for (const double weight : weights) {
    const int begin = int(std::lround(weight_so_far * rows_per_weight));
    weight_so_far += weight;
    const int end = int(std::lround(weight_so_far * rows_per_weight));
    std::vector<Rows>& share = shares.emplace_back();
    int passed = 0;
    for (const Rows band : rows) {
      const Rows piece{band.first + std::max(begin - passed, 0),
                       std::min(band.first + end - passed, band.end)};
      if (piece.count() > 0) share.push_back(piece);
      passed += band.count();
    }
  }
  return shares;
}

DevicePool::DevicePool(std::vector<PendingDevice> devices, const Scene& scene, GeometryCache& cache,
                       int tile_rows)
    : tile_rows_(tile_rows) {
  set_scene(scene);
  for (PendingDevice& device : devices) {
    auto start = [&cache, first = scene_, opened = std::move(device.opened)]() mutable {
      try {
        return std::make_unique<DeviceWorker>(opened.get(), first, cache);
      } catch (const compute::OutOfMemory& failure) {
        throw compute::OutOfMemory("{}. {}", failure.what(), memory_advice(*first, cache));
      }
    };
    members_.push_back({device.info, std::async(std::launch::async, std::move(start))});
  }
  for (Member& member : members_)
    if (member.info.is_gpu == members_[0].info.is_gpu) await_start(member);
  ready_members();
}

void DevicePool::await_start(Member& member) {
  try {
    member.worker = member.starting.get();
  } catch (const Error& failure) {
    drop_failed(member, failure);
  }
}

void DevicePool::drop_failed(Member& member, const Error& failure) {
  member.has_failed = true;
  if (has_failed()) throw;
  log::write_lines(log::Level::warning, fmt::format("{} failed, and the other devices take its share: {}",
                                                    member.info.id(), log::printable(failure)));
}

std::vector<DevicePool::Member*> DevicePool::ready_members() {
  std::vector<Member*> ready;
  for (const bool must_wait : {false, true}) {
    if (!ready.empty()) break;
    for (Member& member : members_) {
      if (member.starting.valid() && (must_wait || has_arrived(member.starting))) await_start(member);
      if (member.worker && !member.has_failed) ready.push_back(&member);
    }
  }
  if (ready.empty()) throw Error("every device has failed");
  return ready;
}

std::vector<Rows> DevicePool::work(Film& film, const std::vector<Rows>& rows, const Round& round,
                                   Signals& signals, const std::function<void()>& watch) {
  const std::vector<Member*> ready = ready_members();
  double best_speed = 0;
  for (const Member* member : ready) best_speed = std::max(best_speed, member->worker->speed());
  std::vector<double> weights;
  for (const Member* member : ready) {
    const double ratio = member->worker->speed() / best_speed;
    const double weight = ratio < helper_speed_ratio ? helper_share * ratio : ratio;
    // It takes a few rows to be measured.
    weights.push_back(member->worker->is_measured() ? weight : std::max(weight, 4.0 / film.size().y));
  }

  std::vector<std::vector<Rows>> shares = share_rows(rows, weights);
  const auto do_share = [&](size_t i) {
    DeviceWorker& worker = *ready[i]->worker;
    worker.set_shares_work(ready.size() > 1);
    worker.set_scene(scene_);
    for (Rows& band : shares[i])
      for (const Rows tile : split_rows(band, tile_rows(worker, film.size().x))) {
        if (!worker.fill_tile(film, tile, round, signals)) return;
        band.first = tile.end;
      }
    // The rest is shared anew, unless only a helper would gain by that.
    if (weights[i] >= helper_speed_ratio && signals.halt == Halt::no) signals.halt = Halt::now;
  };
  std::vector<std::future<void>> tasks(ready.size());
  for (size_t i = 0; i < ready.size(); ++i)
    if (!shares[i].empty()) tasks[i] = std::async(std::launch::async, do_share, i);
  for (const std::future<void>& task : tasks)
    while (task.valid() && task.wait_for(watch_interval) != std::future_status::ready) watch();
  film.is_empty = false;

  std::vector<Rows> left;
  for (size_t i = 0; i < ready.size(); ++i) {
    try {
      if (tasks[i].valid()) tasks[i].get();
    } catch (const Error& failure) {
      drop_failed(*ready[i], failure);
    }
    std::copy_if(shares[i].begin(), shares[i].end(), back_inserter(left),
                 [](Rows band) { return band.count(); });
  }
  return left;
}

void DevicePool::on_best(const std::function<void(DeviceWorker&)>& task) {
  for (;;) {
    Member& best = *ready_members()[0];
    try {
      best.worker->set_scene(scene_);
      return task(*best.worker);
    } catch (const Error& failure) {
      drop_failed(best, failure);
    }
  }
}

bool DevicePool::is_one_piece(ivec2 size) const {
  return members_.size() == 1 && size.y <= tile_rows(*members_[0].worker, size.x);
}

bool DevicePool::is_starting() const {
  return std::any_of(members_.begin(), members_.end(),
                     [](const Member& one) { return one.starting.valid() && !has_arrived(one.starting); });
}

void DevicePool::start_merging() {
  for (const Member& member : members_)
    if (member.worker && !member.has_failed)
      if (DeviceScene* scene = member.worker->pipeline().device_scene()) scene->start_merging();
}

bool DevicePool::has_failed() const { return std::ranges::all_of(members_, &Member::has_failed); }

double DevicePool::late_compile_seconds() const {
  double longest = 0;
  for (const Member& member : members_)
    if (member.worker) longest = std::max(longest, member.worker->late_compile_seconds());
  return longest;
}

std::vector<DeviceReport> DevicePool::reports() const {
  std::vector<DeviceReport> reports;
  for (const Member& member : members_) {
    reports.push_back(member.worker ? member.worker->report() : DeviceReport{member.info});
    reports.back().has_failed = member.has_failed;
  }
  return reports;
}

}  // namespace raykiln
