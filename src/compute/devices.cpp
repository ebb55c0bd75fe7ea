#include "compute/devices.h"

#include <algorithm>
#include <charconv>

#include "compute/cuda/cuda_backend.h"
#include "compute/opencl/opencl_backend.h"
#include "core/text.h"
#include "platform/drivers.h"

namespace raykiln::compute {
namespace {

DeviceList with_memory_cap(DeviceList list) {
  const char* typed = std::getenv("RAYKILN_DEVICE_MB");
  const std::string_view text = trim(typed ? typed : "");
  if (text.empty()) return list;
  uint32_t megabytes = 0;
  if (std::from_chars(text.begin(), text.end(), megabytes).ptr != text.end() || megabytes == 0)
    throw Error("RAYKILN_DEVICE_MB is '{}': expected a whole number of megabytes, such as 2000", text);
  const size_t cap = megabytes * size_t(1'000'000);
  for (DeviceInfo& device : list.devices) {
    device.memory_is_capped = cap < device.memory_bytes;
    device.memory_bytes = std::min(device.memory_bytes, cap);
    device.max_buffer_bytes = std::min(device.max_buffer_bytes, cap);
  }
  return list;
}

/// A driver is started when it is first asked, and only then.
const DeviceList& devices_of(Backend backend) {
  const auto ask = [backend](DeviceList (*list)()) -> DeviceList {
    try {
      return list();
    } catch (const Error& error) {
      return {.missing = {{backend, error.what()}}};
    }
  };
  if (backend == Backend::cuda) {
    static const DeviceList cuda = with_memory_cap(ask(cuda::list_devices));
    return cuda;
  }
  static const DeviceList opencl = with_memory_cap(ask(opencl::list_devices));
  return opencl;
}

const char* api_name(Backend backend) { return backend == Backend::cuda ? "CUDA" : "OpenCL"; }

std::string what_there_is(Backend backend) {
  const DeviceList& list = devices_of(backend);
  if (list.devices.empty())
    return fmt::format("there is no {} device: {}", api_name(backend), list.missing[0].reason);
  std::string text = fmt::format("{} has", api_name(backend));
  for (const DeviceInfo& device : list.devices)
    text +=
        fmt::format("{} {} ({})", device.index == list.devices[0].index ? "" : ",", device.id(), device.name);
  return text;
}

/// One item of a `--device` value.
struct DevicePattern {
  std::vector<Backend> backends{Backend::cuda, Backend::opencl};
  std::optional<int> index;
  bool cpu_only = false;
  bool takes_all = false;
};

DevicePattern parse_pattern(std::string_view typed, std::string_view choice) {
  const std::string item = lowercase(trim(typed));
  if (item == "auto") return {};
  if (item == "all") return {.takes_all = true};
  if (item == "cpu") return {.backends = {Backend::opencl}, .cpu_only = true};
  for (const Backend backend : {Backend::cuda, Backend::opencl}) {
    const std::string name = backend_name(backend);
    if (item == name) return {.backends = {backend}};
    if (!item.starts_with(name + ':')) continue;
    int index = -1;
    const char* end = item.data() + item.size();
    if (std::from_chars(item.data() + name.size() + 1, end, index).ptr == end && index >= 0)
      return {.backends = {backend}, .index = index};
  }
  throw UsageError(
      "--device {}: expected auto, cuda[:N], opencl[:N], cpu, all, or a list of them with commas", choice);
}

bool same_hardware(const DeviceInfo& a, const DeviceInfo& b) {
  return a.id() == b.id() || (!a.uuid.empty() && a.uuid == b.uuid);
}

std::vector<DeviceInfo> matching_devices(DevicePattern pattern, std::string_view choice,
                                         std::optional<Backend> required) {
  if (required) {
    if (std::count(pattern.backends.begin(), pattern.backends.end(), *required) == 0)
      throw Error("--device {}: this kernel runs only under {}", choice, api_name(*required));
    pattern.backends = {*required};
  }
  std::vector<DeviceInfo> found;
  for (const Backend backend : pattern.backends) {
    for (const DeviceInfo& device : devices_of(backend).devices) {
      if (pattern.index.value_or(device.index) != device.index || (pattern.cpu_only && device.is_gpu))
        continue;
      if (!pattern.takes_all) return {device};
      if (std::none_of(found.begin(), found.end(),
                       [&](const DeviceInfo& other) { return same_hardware(device, other); }))
        found.push_back(device);
    }
  }
  if (!found.empty()) return found;
  std::string message =
      required ? fmt::format("this kernel runs only under {}", api_name(*required)) : "no such device";
  for (const Backend backend : pattern.backends) message += "; " + what_there_is(backend);
  if (pattern.cpu_only) message += fmt::format("; {} adds a CPU device", platform::cpu_driver_name());
  throw Error("--device {}: {}", choice, message);
}

}  // namespace

DeviceList list_devices() {
  DeviceList all = devices_of(Backend::cuda);
  const DeviceList& more = devices_of(Backend::opencl);
  all.devices.insert(all.devices.end(), more.devices.begin(), more.devices.end());
  all.dropped.insert(all.dropped.end(), more.dropped.begin(), more.dropped.end());
  all.missing.insert(all.missing.end(), more.missing.begin(), more.missing.end());
  return all;
}

std::vector<DeviceInfo> choose_devices(std::string_view choice, std::optional<Backend> required) {
  std::vector<DevicePattern> patterns;
  for (size_t begin = 0, end = 0; end != std::string_view::npos; begin = end + 1) {
    end = choice.find(',', begin);
    patterns.push_back(parse_pattern(choice.substr(begin, end - begin), choice));
  }
  std::vector<DeviceInfo> chosen;
  for (const DevicePattern& pattern : patterns)
    for (const DeviceInfo& device : matching_devices(pattern, choice, required))
      if (std::none_of(chosen.begin(), chosen.end(),
                       [&](const DeviceInfo& other) { return other.id() == device.id(); }))
        chosen.push_back(device);
  std::stable_partition(chosen.begin(), chosen.end(), [](const DeviceInfo& device) { return device.is_gpu; });
  return chosen;
}

std::vector<Path>& further_nvrtc_folders() {
  static std::vector<Path> folders;
  return folders;
}

ThreadContextGuard::ThreadContextGuard(Backend backend) {
  if (backend == Backend::cuda) context_ = cuda::thread_context();
}

ThreadContextGuard::~ThreadContextGuard() {
  if (context_) cuda::set_thread_context(*context_);
}

std::unique_ptr<Device> open_device(const DeviceInfo& info, const std::optional<GraphicsContext>& graphics) {
  return info.backend == Backend::cuda ? cuda::open_device(info) : opencl::open_device(info, graphics);
}

}  // namespace raykiln::compute
