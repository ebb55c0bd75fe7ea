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

/// Texels are float32.
struct TextureShape {
  int dimensions = 2;
  ivec3 size{1};
  int channels = 4;  ///< 1 or 4.

  size_t values() const { return size_t(size.x) * size.y * size.z * channels; }
  size_t bytes() const { return values() * sizeof(float); }
  bool operator==(const TextureShape&) const = default;
};

/// An OpenCL image, or a CUDA array with its surface and texture objects.
class Texture {
 public:
  virtual ~Texture() = default;

  virtual TextureShape shape() const = 0;
  virtual void write(std::span<const float> values) = 0;
  /// Waits for the launches before it.
  virtual void read(std::span<float> values) const = 0;
};

}  // namespace raykiln::compute
