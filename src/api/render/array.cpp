#include "api/render/array.h"

#include <cstdlib>
#include <numeric>

namespace raykiln_v1::detail {

ArrayState::ArrayState(std::vector<size_t> items, size_t channels, bool is_integer, ArrayPool* pool)
    : shape(std::move(items)), is_integer(is_integer) {
  if (channels > 1) shape.push_back(channels);
  const size_t bytes = std::accumulate(shape.begin(), shape.end(), sizeof(float), std::multiplies());
  if (pool) {
    on_device_ = pool->take(bytes);
    cuda_device = std::stoi(pool->device_id().substr(std::string_view("cuda:").size()));
  } else {
    on_host_.reset(operator new(bytes, host_alignment));
  }
  memory = {{static_cast<std::byte*>(on_device_ ? on_device_->cuda_address() : on_host_.get()), bytes},
            pool != nullptr};
}

void ArrayState::read(std::span<std::byte> target, size_t offset) const {
  if (on_device_) return on_device_->read_bytes(target, offset);
  std::ranges::copy(memory.bytes.subspan(offset, target.size()), target.begin());
}

void ArrayState::write(std::span<const std::byte> source, size_t offset) {
  if (on_device_) return on_device_->write_bytes(source, offset);
  std::ranges::copy(source, memory.bytes.subspan(offset).begin());
}

}  // namespace raykiln_v1::detail

namespace raykiln_v1::render {

const std::vector<size_t>& Array::shape() const { return state_->shape; }

NumberType Array::type() const {
  return {state_->is_integer ? NumberType::Kind::signed_integer : NumberType::Kind::floating};
}

std::optional<int> Array::cuda_device() const { return state_->cuda_device; }

void* Array::data() const { return state_->memory.bytes.data(); }

void Array::read(std::span<std::byte> target) const {
  if (target.size() != state_->memory.bytes.size())
    throw Error(
        fmt::format("the array has {} bytes, and not {}", state_->memory.bytes.size(), target.size()));
  state_->read(target, 0);
}

}  // namespace raykiln_v1::render
