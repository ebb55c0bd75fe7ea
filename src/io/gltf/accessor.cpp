#include "io/gltf/accessor.h"

#include <cstring>
#include <limits>

#include "core/error.h"
#include "io/limits.h"

namespace raykiln::gltf {
namespace {

constexpr size_t elements_per_task = 1 << 18;

constexpr size_t float_type = 5126;

/// Calls `action` with a value of the C++ type for glTF's component `type`.
template <class Action>
auto with_component_type(size_t type, const Json& place, const Action& action) {
  switch (type) {
    case 5120:
      return action(int8_t{});
    case 5121:
      return action(uint8_t{});
    case 5122:
      return action(int16_t{});
    case 5123:
      return action(uint16_t{});
    case 5125:
      return action(uint32_t{});
    case float_type:
      return action(float{});
    default:
      place.fail(fmt::format("there is no componentType {}", type));
  }
}

int component_count(const Json& type) {
  const std::string_view name = type.text();
  if (name == "SCALAR") return 1;
  if (name == "VEC2" || name == "VEC3" || name == "VEC4") return name.back() - '0';
  if (name == "MAT4") return 16;
  type.fail(fmt::format("\"{}\" cannot be used here", name));
}

template <class T>
T load_unaligned(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

}  // namespace

Accessor::Accessor(const Document& document, const Json& index)
    : json_(index.follow("accessors")),
      count_(json_.required("count").whole()),
      type_(json_.required("componentType").whole()),
      components_(component_count(json_.required("type"))),
      normalized_(json_["normalized"].flag()) {
  if (json_["bufferView"]) {
    attach(document, true);
  } else {
    static constexpr char zeros[16 * sizeof(float)] = {};
    if (count_ > limits::elements_without_data)
      json_.fail(fmt::format("a count of {} is too large for an accessor with no data; the limit is {}",
                             count_, limits::elements_without_data));
    data_ = zeros;
  }
  if (const Json sparse = json_["sparse"]) apply_sparse(document, sparse);
}

Accessor::Accessor(const Json& json, std::span<const float> values, int components)
    : json_(json),
      count_(values.size() / components),
      type_(float_type),
      stride_(components * sizeof(float)),
      components_(components),
      own_bytes_(
          std::make_shared<std::string>(reinterpret_cast<const char*>(values.data()), values.size_bytes())) {
  data_ = own_bytes_->data();
}

Accessor::Accessor(const Document& document, const Json& json, size_t count, size_t type, int components)
    : json_(json), count_(count), type_(type), components_(components) {
  attach(document, false);
}

size_t Accessor::element_size() const {
  return components_ * with_component_type(type_, json_, [](auto component) { return sizeof component; });
}

void Accessor::attach(const Document& document, bool use_stride) {
  constexpr size_t widest_stride = 4096;
  const Json index = json_.required("bufferView");
  const std::string_view bytes = document.view(index);
  const size_t size = element_size(), offset = json_["byteOffset"].whole();
  stride_ = use_stride ? index.follow("bufferViews")["byteStride"].whole() : 0;
  if (stride_ == 0) stride_ = size;
  if (stride_ < size || stride_ > widest_stride)
    json_.fail(fmt::format("a byteStride of {} does not suit elements of {} bytes", stride_, size));
  const size_t end = offset + (count_ ? (count_ - 1) * stride_ + size : 0);
  if (end > bytes.size())
    json_.fail(fmt::format("its {} elements end at byte {}, out of range of its buffer view's {}", count_,
                           end, bytes.size()));
  data_ = bytes.data() + offset;
}

void Accessor::apply_sparse(const Document& document, const Json& sparse) {
  const size_t changes = sparse.required("count").whole(), size = element_size();
  const Json indices = sparse.required("indices");
  const std::vector<uint32_t> places =
      Accessor(document, indices, changes, indices.required("componentType").whole(), 1).read_indices();
  const Accessor values(document, sparse.required("values"), changes, type_, components_);

  std::string dense(count_ * size, '\0');
  for (size_t i = 0; i < count_; ++i) std::memcpy(&dense[i * size], data_ + i * stride_, size);
  for (size_t i = 0; i < changes; ++i) {
    if (places[i] >= count_)
      indices.fail(fmt::format("index {} is out of range of {} elements", places[i], count_));
    std::memcpy(&dense[places[i] * size], values.data_ + i * size, size);
  }
  own_bytes_ = std::make_shared<std::string>(std::move(dense));
  data_ = own_bytes_->data();
  stride_ = size;
}

void Accessor::read_floats(float* values, int width, int needed, std::span<const uint32_t> picks) const {
  if (components_ < needed)
    json_.fail(fmt::format("it has {} components where {} are needed", components_, needed));
  const size_t count = picks.empty() ? count_ : picks.size();
  const int components = std::min(components_, width);
  with_component_type(type_, json_, [&]<class T>(T) {
    const bool scaled = normalized_ && std::is_integral_v<T>;
    parallel_for(count, elements_per_task, [&](size_t i) {
      const char* element = data_ + (picks.empty() ? i : picks[i]) * stride_;
      for (int c = 0; c < components; ++c) {
        const auto value = float(load_unaligned<T>(element + c * sizeof(T)));
        values[i * width + c] =
            scaled ? std::max(value / float(std::numeric_limits<T>::max()), -1.0f) : value;
      }
    });
  });
}

std::vector<uint32_t> Accessor::read_indices() const {
  if (components_ != 1 || type_ == float_type) json_.fail("indices must be single integers");
  auto indices = large_vector<uint32_t>(count_);
  with_component_type(type_, json_, [&]<class T>(T) {
    parallel_for(count_, elements_per_task, [&](size_t i) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): a negative index is meant to come out of range.
      indices[i] = uint32_t(load_unaligned<T>(data_ + i * stride_));
    });
  });
  return indices;
}

}  // namespace raykiln::gltf
