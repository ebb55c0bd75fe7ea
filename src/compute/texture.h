#pragma once

#include <array>
#include <span>

#include "core/vectors.h"

namespace raykiln::compute {

enum class Addressing { repeat, clamp, mirror, border };

struct Sampler {
  bool linear = true;
  bool normalized = true;
  std::array<Addressing, 3> addressing{Addressing::repeat, Addressing::repeat, Addressing::repeat};

  bool operator==(const Sampler&) const = default;
};

/// How a channel is stored. Kernels read all three as floats.
enum class ChannelType { float32, float16, unorm8 };

struct TextureShape {
  int dimensions = 2;
  ivec3 size{1};
  int channels = 4;  ///< 1 or 4.
  ChannelType type = ChannelType::float32;

  size_t texel_bytes() const { return size_t(channels) * std::array{4, 2, 1}[int(type)]; }
  size_t values() const { return size_t(size.x) * size.y * size.z * channels; }
  size_t bytes() const { return size_t(size.x) * size.y * size.z * texel_bytes(); }
  bool operator==(const TextureShape&) const = default;
};

/// An OpenCL image, or a CUDA array with its surface and texture objects.
class Texture {
 public:
  virtual ~Texture() = default;

  virtual TextureShape shape() const = 0;
  /// All of it, with x varying fastest and no padding.
  virtual void write_bytes(std::span<const std::byte> texels) = 0;
  /// Waits for the launches before it.
  virtual void read_bytes(std::span<std::byte> texels) const = 0;

  void write(std::span<const float> values) { write_bytes(std::as_bytes(values)); }
  void read(std::span<float> values) const { read_bytes(std::as_writable_bytes(values)); }
};

}  // namespace raykiln::compute
