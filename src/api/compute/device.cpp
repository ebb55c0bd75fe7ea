#include "api/compute/states.h"

namespace raykiln_v1 {

engine::compute::DeviceInfo detail::choose_device(std::string_view choice, std::optional<compute::Api> api) {
  const auto backend = api ? std::optional(engine::compute::Backend(*api)) : std::nullopt;
  return engine::compute::choose_devices(choice, backend).front();
}

}  // namespace raykiln_v1

namespace raykiln_v1::compute {
namespace {

DeviceInfo public_info(const engine::compute::DeviceInfo& info) {
  return {info.id(), info.name, info.driver, Api(info.backend), info.is_gpu, info.memory_bytes};
}

std::shared_ptr<detail::StreamState> open_main_stream(std::string_view choice, std::optional<Api> api) {
  return detail::for_host([&] {
    const engine::compute::DeviceInfo info = detail::choose_device(choice, api);
    const engine::compute::ThreadContextGuard guard(info.backend);
    return std::make_shared<detail::StreamState>(
        std::make_shared<detail::DeviceState>(engine::compute::open_device(info)), nullptr);
  });
}

Program build_program(const std::shared_ptr<detail::DeviceState>& device,
                      const engine::compute::ProgramSource& source) {
  return device->call(
      [&] { return Program(std::make_shared<detail::ProgramState>(device, device->get().build(source))); });
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices;
  for (const auto& info : detail::for_host(engine::compute::list_devices).devices)
    devices.push_back(public_info(info));
  return devices;
}

void add_nvrtc_folder(const std::filesystem::path& folder) {
  engine::compute::further_nvrtc_folders().push_back(folder);
}

Api api_for(const std::filesystem::path& file) {
  return engine::lowercase_extension(file) == ".cu" ? Api::cuda : Api::opencl;
}

Device::Device(std::string_view choice, std::optional<Api> api) : Stream(open_main_stream(choice, api)) {}

DeviceInfo Device::info() const { return public_info(state_->device->get().info()); }

Program Device::build(const std::filesystem::path& file, const Defines& defines) {
  if (file.empty()) throw Error("the kernel's file has no name");
  try {
    return build_program(state_->device, {.file = file, .defines = defines});
  } catch (const BuildError& error) {
    if (api_for(file) == info().api) throw;
    throw BuildError(fmt::format("{}\nThe file's extension suggests another API than that of {}",
                                 error.what(), info().id));
  }
}

Program Device::build_source(std::string_view text, const Defines& defines) {
  return build_program(state_->device, {.text = std::string(text), .defines = defines});
}

Buffer Device::create_buffer(size_t bytes) {
  const auto& device = state_->device;
  const auto state = device->call(
      [&] { return std::make_shared<detail::BufferState>(device, device->get().create_buffer(bytes)); });
  state->shape = bytes;
  Buffer buffer(state);
  buffer.clear();
  return buffer;
}

Buffer Device::borrow_buffer(void* cuda_address, size_t bytes) {
  const auto& device = state_->device;
  const auto state = device->call([&] {
    return std::make_shared<detail::BufferState>(device, device->get().borrow_buffer(cuda_address, bytes));
  });
  state->shape = bytes;
  return Buffer(state);
}

Texture Device::create_texture(int dimensions, Size size, Format format) {
  const auto& device = state_->device;
  return device->call([&] {
    const auto shape = detail::texture_shape(dimensions, size, format);
    const auto state = std::make_shared<detail::TextureState>(device, device->get().create_texture(shape));
    state->shape = shape;
    return Texture(state);
  });
}

Stream Device::create_stream() {
  const auto& device = state_->device;
  return device->call(
      [&] { return Stream(std::make_shared<detail::StreamState>(device, device->get().create_stream())); });
}

}  // namespace raykiln_v1::compute
