#include <climits>

#include "api/compute/states.h"

namespace raykiln_v1::detail {

StreamOrder::~StreamOrder() {
  for (const auto& launch : launches_) {
    const EventState& event = *launch.second;
    try {
      event.device->call([&] { event.owned->wait(); });
    } catch (const Error& error) {
      engine::log::error(error);
    }
  }
}

void StreamOrder::before_launch(const StreamState& stream) {
  const std::lock_guard lock(mutex_);
  if (transfer_ && transfer_->owned->done()) transfer_.reset();
  if (transfer_) stream.get().wait_for(*transfer_->owned);
}

void StreamOrder::after_launch(const StreamState& stream, std::shared_ptr<EventState> done) {
  const std::lock_guard lock(mutex_);
  std::erase_if(launches_, [](const auto& launch) { return launch.second->owned->done(); });
  launches_[&stream] = std::move(done);
}

void StreamOrder::before_transfer(DeviceState& device) {
  const std::lock_guard lock(mutex_);
  for (const auto& launch : launches_) device.get().wait_for(*launch.second->owned);
}

void StreamOrder::after_transfer(const std::shared_ptr<DeviceState>& device) {
  const std::lock_guard lock(mutex_);
  transfer_ = std::make_shared<EventState>(device, device->get().record());
}

}  // namespace raykiln_v1::detail

namespace raykiln_v1::compute {
namespace {

engine::compute::LaunchShape launch_shape(const Launch& launch) {
  const auto vector = [](Size size) { return engine::ivec3(size.x, size.y, size.z); };
  engine::compute::LaunchShape shape{.threads = vector(launch.threads), .shared_bytes = launch.shared_bytes};
  if (launch.block != Size()) shape.block = vector(launch.block);
  if (launch.grid == Size()) return shape;
  if (launch.threads != Size() || !shape.block)
    throw engine::Error("a launch takes either threads, or a grid and a block");
  for (int axis = 0; axis < 3; ++axis) {
    const int64_t blocks = vector(launch.grid)[axis], threads = blocks * (*shape.block)[axis];
    if (blocks < 0 || threads > INT_MAX)
      throw engine::Error("a grid cannot have {} blocks of {} threads along an axis", blocks,
                          (*shape.block)[axis]);
    shape.threads[axis] = int(threads);
  }
  return shape;
}

void check_same_device(const detail::EventState& event, const std::shared_ptr<detail::DeviceState>& device) {
  if (event.device != device) throw engine::Error("the event is of another device");
}

}  // namespace

bool Event::done() const {
  return state_->device->call([&] { return state_->owned->done(); });
}

void Event::wait() const {
  state_->device->call([&] { state_->owned->wait(); });
}

double Event::seconds_since(const Event& earlier) const {
  return state_->device->call([&] {
    check_same_device(*earlier.state_, state_->device);
    return state_->owned->seconds_since(*earlier.state_->owned);
  });
}

void Stream::launch(const Kernel& kernel, const Launch& shape) {
  detail::KernelState& launched = *state_of(kernel);
  state_->device->call([&] {
    const std::string& entry = launched.owned->signature().entry;
    if (launched.device != state_->device)
      throw engine::Error("kernel '{}' was built for another device", entry);
    for (const auto& [name, memory] : launched.bound)
      if (const std::string reason = memory->why_unavailable(); !reason.empty())
        throw engine::Error("kernel '{}' cannot be launched: '{}' {}", entry, name, reason);
    // The main stream is in order with transfers by itself.
    if (!state_->owned) return state_->get().launch(*launched.owned, launch_shape(shape));

    for (const auto& [name, memory] : launched.bound) memory->order.before_launch(*state_);
    state_->get().launch(*launched.owned, launch_shape(shape));
    const auto done = state_->record();
    for (const auto& [name, memory] : launched.bound) memory->order.after_launch(*state_, done);
    launched.order.after_launch(*state_, done);
  });
}

Event Stream::record() {
  return state_->device->call([&] { return Event(state_->record()); });
}

void Stream::wait_for(const Event& event) {
  state_->device->call([&] {
    check_same_device(*state_of(event), state_->device);
    state_->get().wait_for(*state_of(event)->owned);
  });
}

void* Stream::cuda_stream() const {
  return state_->device->call([&] { return state_->get().cuda_stream(); });
}

void Stream::finish() {
  state_->device->call([&] { state_->get().finish(); });
}

}  // namespace raykiln_v1::compute
