#include "bindings.h"

namespace raykiln_python {
namespace {

using Extent = std::array<int, 3>;

compute::Size size_of(const Extent& extent) { return {extent[0], extent[1], extent[2]}; }

void bind_descriptions(nb::module_& module) {
  using compute::Api, compute::DeviceInfo, compute::Format, compute::ParameterInfo;
  nb::enum_<Api>(module, "Api").value("opencl", Api::opencl).value("cuda", Api::cuda);
  nb::enum_<Format>(module, "Format")
      .value("rgba32f", Format::rgba32f)
      .value("rgba8", Format::rgba8)
      .value("r32f", Format::r32f)
      .value("r8", Format::r8);
  using Kind = ParameterInfo::Kind;
  nb::enum_<Kind>(module, "Kind")
      .value("number", Kind::number)
      .value("structure", Kind::structure)
      .value("buffer", Kind::buffer)
      .value("local_memory", Kind::local_memory)
      .value("written_texture", Kind::written_texture)
      .value("texture", Kind::texture)
      .value("sampler", Kind::sampler);

  nb::class_<DeviceInfo>(module, "DeviceInfo")
      .def_ro("id", &DeviceInfo::id)
      .def_ro("name", &DeviceInfo::name)
      .def_ro("driver", &DeviceInfo::driver)
      .def_ro("api", &DeviceInfo::api)
      .def_ro("is_gpu", &DeviceInfo::is_gpu)
      .def_ro("memory_bytes", &DeviceInfo::memory_bytes);
  nb::class_<ParameterInfo>(module, "Parameter")
      .def_ro("name", &ParameterInfo::name)
      .def_ro("type", &ParameterInfo::type)
      .def_ro("kind", &ParameterInfo::kind)
      .def_ro("components", &ParameterInfo::components)
      .def_ro("is_const", &ParameterInfo::is_const)
      .def_ro("dimensions", &ParameterInfo::dimensions)
      .def_prop_ro("type_code", [](const ParameterInfo& parameter) {
        return "iuf"[int(parameter.number.kind)] + std::to_string(parameter.number.bytes);
      });
}

void bind_kernels(nb::module_& module) {
  using compute::Buffer, compute::Kernel, compute::Program, compute::Texture;
  nb::class_<Buffer>(module, "Buffer")
      .def(
          "read", [](const Buffer& buffer, const Memory& target) { buffer.read_bytes(target.host_bytes()); },
          "target"_a, WithoutGil());
  nb::class_<Texture>(module, "Texture")
      .def(
          "read",
          [](const Texture& texture, const Memory& target) { texture.read_bytes(target.host_bytes()); },
          "target"_a, WithoutGil());
  nb::class_<Kernel>(module, "Kernel")
      .def("parameters", &Kernel::parameters)
      .def(
          "set_numbers",
          [](Kernel& kernel, const std::string& name, const std::vector<double>& numbers) {
            kernel.set_numbers(name, numbers);
          },
          "name"_a, "numbers"_a)
      .def(
          "set_bytes",
          [](Kernel& kernel, const std::string& name, const Memory& value) {
            kernel.set_bytes(name, value.host_bytes());
          },
          "name"_a, "value"_a)
      .def(
          "set_buffer",
          [](Kernel& kernel, const std::string& name, const Buffer& buffer) { kernel.set(name, buffer); },
          "name"_a, "buffer"_a)
      .def(
          "set_texture",
          [](Kernel& kernel, const std::string& name, const Texture& texture) { kernel.set(name, texture); },
          "name"_a, "texture"_a);
  nb::class_<Program>(module, "Program")
      .def(
          "kernel",
          [](const Program& program, std::string_view name) -> Kernel {
            return program.kernel(name).set_defaults();
          },
          "name"_a, WithoutGil())
      .def("kernel_names", &Program::kernel_names)
      .def("log", &Program::log);
}

}  // namespace

void bind_compute(nb::module_& module) {
  using compute::Device;
  bind_descriptions(module);
  bind_kernels(module);
  module.def("list_devices", &compute::list_devices, WithoutGil());
  module.def("add_nvrtc_folder", &compute::add_nvrtc_folder, "folder"_a);

  nb::class_<Device>(module, "Device")
      .def(nb::init<std::string_view, std::optional<compute::Api>>(), "choice"_a, "api"_a.none(),
           WithoutGil())
      .def("info", &Device::info)
      .def("cuda_stream",
           [](const Device& device) { return reinterpret_cast<uintptr_t>(device.cuda_stream()); })
      .def(
          "finish", [](Device& device) { device.finish(); }, WithoutGil())
      .def("build", &Device::build, "file"_a, "defines"_a, WithoutGil())
      .def("build_source", &Device::build_source, "text"_a, "defines"_a, WithoutGil())
      .def(
          "buffer",
          [](Device& device, const Memory& memory) {
            return memory.is_on_device() ? device.borrow_buffer(memory.bytes().data(), memory.bytes().size())
                                         : device.upload(memory.bytes());
          },
          "memory"_a, WithoutGil())
      .def(
          "texture",
          [](Device& device, const Memory& texels, int dimensions, const Extent& size,
             compute::Format format) {
            compute::Texture texture = device.create_texture(dimensions, size_of(size), format);
            texture.write_bytes(texels.host_bytes());
            return texture;
          },
          "texels"_a, "dimensions"_a, "size"_a, "format"_a, WithoutGil())
      .def(
          "run",
          [](Device& device, const compute::Kernel& kernel, const Extent& threads,
             const std::optional<Extent>& block, size_t shared_bytes) {
            device.launch(kernel, {.threads = size_of(threads),
                                   .block = block ? size_of(*block) : compute::Size(),
                                   .shared_bytes = shared_bytes});
            device.finish();
          },
          "kernel"_a, "threads"_a, "block"_a.none(), "shared_bytes"_a, WithoutGil());
}

}  // namespace raykiln_python
