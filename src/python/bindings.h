#pragma once

// The package in raykiln/ checks and converts arguments, and is what users call. Nothing here calls Python
// back, so no thread of the engine's ever waits for the GIL.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <thread>

#include "raykiln/compute.h"
#include "raykiln/render.h"

namespace raykiln_python {

namespace nb = nanobind;
namespace compute = raykiln::compute;
namespace render = raykiln::render;
using namespace nb::literals;

/// Python kills a thread that asks for the GIL while it shuts down, which aborts C++ code. So such a thread
/// sleeps.
class SleepsAtShutdown {
 public:
  ~SleepsAtShutdown() {
    while (was_running_ && !Py_IsInitialized()) std::this_thread::sleep_for(std::chrono::hours(1));
  }

 private:
  bool was_running_ = Py_IsInitialized();
};

using WithoutGil = nb::call_guard<nb::gil_scoped_release, SleepsAtShutdown>;

/// Through it, the calling thread watches and stops work that another does.
struct Task {
  std::function<void(const render::Progress&)> reporter() {
    return [this](const render::Progress& progress) { share_done = progress.share_done; };
  }

  std::stop_source stop;
  std::atomic<double> share_done = 0;
};

/// Another library's array with no gaps, which it keeps alive.
class Memory {
 public:
  explicit Memory(const nb::ndarray<nb::ro>& array);

  const nb::ndarray<nb::ro>& array() const { return array_; }
  bool is_on_device() const { return array_.device_type() != nb::device::cpu::value; }
  /// The package sees to it that read-only arrays are not written.
  std::span<std::byte> bytes() const {
    return {static_cast<std::byte*>(const_cast<void*>(array_.data())), array_.nbytes()};
  }
  std::span<std::byte> host_bytes() const;
  /// As NumPy's `dtype.str` has it, such as "f4".
  std::string type_code() const;

 private:
  nb::ndarray<nb::ro> array_;
};

template <class T>
using HostArray = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<const T> span_of(const std::optional<HostArray<T>>& array) {
  return array ? std::span(array->data(), array->size()) : std::span<const T>();
}

/// A capsule that owns the value, and where that now lies.
template <class T>
std::pair<nb::capsule, T*> owned(T value) {
  auto* held = new T(std::move(value));
  return {nb::capsule(held, [](void* pointer) noexcept { delete static_cast<T*>(pointer); }), held};
}

/// A flat NumPy array.
template <class T>
nb::ndarray<nb::numpy, T> to_numpy(std::vector<T> values) {
  const auto [owner, held] = owned(std::move(values));
  return {held->data(), {held->size()}, owner};
}

void bind_compute(nb::module_& module);
void bind_scene(nb::module_& module);
void bind_session(nb::module_& module);

}  // namespace raykiln_python
