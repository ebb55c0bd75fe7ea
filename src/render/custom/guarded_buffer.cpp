#include "render/custom/guarded_buffer.h"
#include "core/kernel_types.h"

#include <algorithm>

namespace raykiln {
namespace {

constexpr size_t front_guard_bytes = 1 << 20, max_back_guard_bytes = 256 << 20, guard_bytes_per_thread = 64;

}  // namespace

GuardedBuffer::GuardedBuffer(compute::Device& device, size_t bytes, size_t threads) : device_(device) {
  const size_t back = std::clamp(std::max(3 * bytes, threads * guard_bytes_per_thread), front_guard_bytes,
                                 max_back_guard_bytes);
  whole_ = device.create_buffer((front_guard_bytes + bytes + back) / 4 * 4);
  body_ = whole_->part(front_guard_bytes, bytes);
  damage_ = device.create_buffer(2 * sizeof(uint32_t));
  const auto program = device.build({.resource = "entry/guards.cl"});
  fill_ = program->kernel("fill_guards");
  check_ = program->kernel("check_guards");
  check_->set("damage", *damage_);
  whole_->clear();
  launch(*fill_);
}

void GuardedBuffer::launch(compute::Kernel& kernel) {
  kernel.set("words", *whole_);
  kernel.set("word_count", uint64_t(whole_->bytes() / 4));
  kernel.set("body_begin", uint64_t(front_guard_bytes));
  kernel.set("body_end", uint64_t(front_guard_bytes + body_->bytes()));
  device_.launch(kernel,
                 {.threads = {whole_->bytes() / 4 / RK_GUARD_RUN + 1, 1, 1}, .block = ivec3(128, 1, 1)});
}

std::optional<std::string> GuardedBuffer::find_damage() {
  damage_->clear();
  launch(*check_);
  const std::vector<uint32_t> reach = damage_->read<uint32_t>();
  if (reach[0] == 0 && reach[1] == 0) return std::nullopt;
  launch(*fill_);
  return reach[1] > 0 ? fmt::format("up to {} bytes past its end", reach[1])
                      : fmt::format("up to {} bytes before its start", reach[0]);
}

}  // namespace raykiln
