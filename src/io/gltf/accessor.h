#pragma once

#include <span>

#include "core/parallel.h"
#include "io/gltf/document.h"

namespace raykiln::gltf {

/// A typed array in a buffer, checked against that buffer's size.
class Accessor {
 public:
  /// The accessor that `index` names.
  Accessor(const Document& document, const Json& index);
  /// Values that were unpacked elsewhere, and stand for the accessor `json`.
  Accessor(const Json& json, std::span<const float> values, int components);

  size_t count() const { return count_; }
  const Json& json() const { return json_; }

  /// The elements named by `picks`, which must be in range, or all if it is empty. `T` is made of floats;
  /// those after the `needed` first keep `fill`'s values if the accessor lacks them.
  template <class T>
  std::vector<T> read(std::span<const uint32_t> picks = {}, int needed = sizeof(T) / 4, T fill = T(0)) const {
    auto values = large_vector<T>(picks.empty() ? count_ : picks.size(), fill);
    read_floats(reinterpret_cast<float*>(values.data()), sizeof(T) / 4, needed, picks);
    return values;
  }

  std::vector<uint32_t> read_indices() const;

 private:
  /// A tightly packed array, as in a sparse accessor.
  Accessor(const Document& document, const Json& json, size_t count, size_t type, int components);

  size_t element_size() const;
  void attach(const Document& document, bool use_stride);
  void apply_sparse(const Document& document, const Json& sparse);
  void read_floats(float* values, int width, int needed, std::span<const uint32_t> picks) const;

  Json json_;
  size_t count_ = 0, type_ = 0, stride_ = 0;
  int components_ = 1;
  bool normalized_ = false;
  const char* data_ = nullptr;
  std::shared_ptr<const std::string> own_bytes_;
};

}  // namespace raykiln::gltf
