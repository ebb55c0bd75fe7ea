#include <mutex>
#include <utility>

#include "bindings.h"

namespace raykiln_python {
namespace {

/// Messages wait here until Python fetches them.
struct PendingLog {
  std::mutex mutex;
  std::vector<std::pair<int, std::string>> messages;
};

/// It is never destroyed, since a driver's thread may log while the process exits.
PendingLog& pending_log() {
  static auto* log = new PendingLog;
  return *log;
}

void bind_errors(nb::module_& module) {
  const auto documented = [](nb::handle type, const char* text) {
    type.attr("__doc__") = text;
    return type;
  };
  const nb::handle error = documented(nb::exception<raykiln::Error>(module, "Error", PyExc_RuntimeError),
                                      "A failure, with the message that the program would print.");
  documented(nb::exception<raykiln::BuildError>(module, "BuildError", error),
             "A kernel does not compile. The text holds the compiler's log.");
  const nb::handle device_error = documented(
      nb::exception<raykiln::DeviceError>(module, "DeviceError", error), "The device or its driver failed.");
  documented(nb::exception<raykiln::OutOfMemory>(module, "OutOfMemory", device_error),
             "The device has no room for what was asked. It stays usable.");
}

}  // namespace

Memory::Memory(const nb::ndarray<nb::ro>& array) : array_(array) {
  const int device = array.device_type();
  if (device != nb::device::cpu::value && device != nb::device::cuda::value &&
      device != nb::device::cuda_managed::value)
    throw nb::type_error("the array is neither the host's nor a CUDA device's");
  for (int64_t axis = int64_t(array.ndim()) - 1, stride = 1; axis >= 0 && array.size() > 0;
       stride *= int64_t(array.shape(axis--)))
    if (array.shape(axis) > 1 && array.stride(axis) != stride)
      throw nb::value_error("the array must be contiguous");
}

std::span<std::byte> Memory::host_bytes() const {
  if (is_on_device()) throw nb::type_error("the array must be the host's");
  return bytes();
}

std::string Memory::type_code() const {
  using Code = nb::dlpack::dtype_code;
  const auto code = Code(array_.dtype().code);
  const char* kind = code == Code::Int     ? "i"
                     : code == Code::UInt  ? "u"
                     : code == Code::Float ? "f"
                     : code == Code::Bool  ? "b"
                                           : "V";
  return kind + std::to_string(array_.itemsize());
}

}  // namespace raykiln_python

NB_MODULE(_native, module) {
  using namespace raykiln_python;
  nb::set_leak_warnings(false);
  bind_errors(module);
  module.def("version", &raykiln::version);

  raykiln::set_log_callback([](raykiln::LogLevel level, std::string_view message) {
    const std::lock_guard lock(pending_log().mutex);
    pending_log().messages.emplace_back(int(level), message);
  });
  module.def("take_log", [] {
    const std::lock_guard lock(pending_log().mutex);
    return std::exchange(pending_log().messages, {});
  });

  nb::class_<Task>(module, "Task")
      .def(nb::init<>())
      .def("stop", [](Task& task) { task.stop.request_stop(); })
      .def_prop_ro("share_done", [](const Task& task) { return task.share_done.load(); });

  nb::class_<Memory>(module, "Memory")
      .def(nb::init<const nb::ndarray<nb::ro>&>(), "array"_a.noconvert(),
           nb::sig("def __init__(self, array: object) -> None"))
      .def_prop_ro("shape",
                   [](const Memory& memory) {
                     return std::vector(memory.array().shape_ptr(),
                                        memory.array().shape_ptr() + memory.array().ndim());
                   })
      .def_prop_ro("type_code", &Memory::type_code)
      .def_prop_ro("address",
                   [](const Memory& memory) { return reinterpret_cast<uintptr_t>(memory.bytes().data()); });

  bind_compute(module);
  bind_scene(module);
  bind_session(module);
}
