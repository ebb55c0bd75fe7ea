#include "compute/backend.h"

#include <glm/vector_relational.hpp>

namespace raykiln::compute {

OutOfMemory out_of_memory(const DeviceInfo& device, size_t wanted, size_t held, std::string_view api_error) {
  constexpr double megabyte = 1e6;
  std::string limit;
  if (wanted > device.max_buffer_bytes)
    limit = fmt::format(", and one buffer holds at most {:.0f} MB", device.max_buffer_bytes / megabyte);
  return OutOfMemory(
      "{} is out of memory: {} bytes ({:.0f} MB) were wanted, with {:.0f} of its {:.0f} MB held by raykiln{} "
      "({})",
      device.name, wanted, wanted / megabyte, held / megabyte, device.memory_bytes / megabyte, limit,
      api_error);
}

void check_memory_cap(const DeviceInfo& device, size_t wanted, size_t held) {
  if (device.memory_is_capped && wanted > device.memory_bytes - std::min(held, device.memory_bytes))
    throw out_of_memory(device, wanted, held, "the limit of RAYKILN_DEVICE_MB");
}

void check_buffer_range(const Buffer& buffer, size_t offset, size_t bytes) {
  if (offset > buffer.bytes() || bytes > buffer.bytes() - offset)
    throw Error("{} bytes at offset {} do not fit a buffer of {} bytes", bytes, offset, buffer.bytes());
}

std::string size_text(ivec3 size) { return fmt::format("{}x{}x{}", size.x, size.y, size.z); }

void check_texture_shape(const TextureShape& shape, ivec3 limit) {
  if (shape.dimensions < 1 || shape.dimensions > 3 || (shape.channels != 1 && shape.channels != 4))
    throw Error("a texture cannot have {} dimensions and {} channels", shape.dimensions, shape.channels);
  if (any(lessThan(shape.size, ivec3(1))) || any(greaterThan(shape.size, limit)))
    throw Error("a {}D texture cannot be {}: this device takes up to {}", shape.dimensions,
                size_text(shape.size), size_text(limit));
}

void check_texture_bytes(const TextureShape& shape, size_t bytes) {
  if (bytes != shape.bytes())
    throw Error("a {} texture of {} channels holds {} bytes, not {}", size_text(shape.size), shape.channels,
                shape.bytes(), bytes);
}

bool check_launch_shape(const Kernel& kernel, const LaunchShape& shape) {
  const ivec3 block = shape.block.value_or(ivec3(1));
  if (any(lessThan(shape.threads, ivec3(0))) || any(lessThan(block, ivec3(1))))
    throw Error("kernel '{}' cannot run {} threads in blocks of {}", kernel.signature().entry,
                size_text(shape.threads), size_text(block));
  return all(greaterThan(shape.threads, ivec3(0)));
}

ExpandedSource expand_for_device(ProgramSource source, const DeviceInfo& device) {
  source.defines["RK_GPU"] = device.is_gpu ? "1" : "0";
  source.defines["RK_WARPS"] = device.has_warps ? "1" : "0";
  if (device.limits_loops) source.defines["RK_SHORT_LOOPS"] = "1";
  return expand_includes(source, device.backend);
}

std::string uuid_text(std::span<const std::byte, 16> uuid) {
  std::string text;
  for (size_t i = 0; i < uuid.size(); ++i)
    text += fmt::format("{}{:02x}", i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "", int(uuid[i]));
  return text;
}

const Signature& ProgramBase::signature_of(std::string_view entry) const {
  std::string others;
  for (const Signature& signature : signatures_) {
    if (signature.entry == entry) return signature;
    others += fmt::format("{}'{}'", others.empty() ? "" : ", ", signature.entry);
  }
  throw Error("{} has no kernel named '{}'; it has {}", name_, entry,
              others.empty() ? "none at all" : others);
}

}  // namespace raykiln::compute
