#include <CL/cl_ext.h>

#include <algorithm>

#include "compute/opencl/event.h"
#include "compute/opencl/memory.h"
#include "compute/opencl/opencl_backend.h"
#include "compute/opencl/program.h"
#include "compute/opencl/sharing.h"
#include "core/text.h"
#include "platform/drivers.h"

namespace raykiln::compute::opencl {
namespace {

class ClStream final : public Stream {
 public:
  explicit ClStream(const Context& context) : context_(context), queue_(context.create_queue()) {}
  ~ClStream() override { clFinish(queue_.get()); }

  void launch(Kernel& kernel, const LaunchShape& shape) override {
    launch_kernel(context_, queue_.get(), kernel, shape);
  }
  std::unique_ptr<Event> record() override { return record_event(context_, queue_.get()); }
  void wait_for(const Event& event) override { wait_on_queue(context_, queue_.get(), event); }
  void finish() override { context_.check_wait(clFinish(queue_.get()), "clFinish"); }

 private:
  const Context& context_;
  OwnedQueue queue_;
};

class ClDevice final : public Device {
 public:
  ClDevice(const DeviceInfo& info, cl_device_id device, const std::optional<GraphicsContext>& graphics) {
    context_.info = info;
    context_.device = device;
    context_.has_true_stamps = is_nvidia(device);
    if (graphics) sharing_ = SharingExtension::find(device, *graphics, why_no_sharing_);
    if (const cl_int status = sharing_ ? create_context(sharing_->properties()) : CL_SUCCESS;
        status != CL_SUCCESS) {
      why_no_sharing_ = fmt::format("OpenCL refused {} ({})", sharing_->context_name(), error_name(status));
      sharing_.reset();
    }
    if (!sharing_) check(create_context({}), "clCreateContext");
    context_.queue = context_.create_queue();
  }
  ~ClDevice() override { clFinish(context_.queue.get()); }

  const DeviceInfo& info() const override { return context_.info; }
  size_t allocated_bytes() const override { return context_.allocated_bytes; }
  double compile_seconds() const override { return context_.compile_clock->seconds(); }

  std::unique_ptr<Buffer> create_buffer(size_t bytes) override {
    return std::make_unique<ClBuffer>(context_, bytes);
  }
  std::unique_ptr<Texture> create_texture(const TextureShape& shape) override {
    return std::make_unique<ClTexture>(context_, shape);
  }
  std::unique_ptr<Program> build(const ProgramSource& source) override {
    return context_.compile_clock->time([&] { return build_program(context_, source); });
  }

  std::unique_ptr<Imported<Texture>> import_texture(const GraphicsTexture& texture) override {
    return sharing().share(context_, texture);
  }
  std::unique_ptr<Imported<Buffer>> import_buffer(const GraphicsBuffer& buffer) override {
    return sharing().share(context_, buffer);
  }

  std::unique_ptr<Stream> create_stream() override { return std::make_unique<ClStream>(context_); }

  void launch(Kernel& kernel, const LaunchShape& shape) override {
    launch_kernel(context_, context_.queue.get(), kernel, shape);
  }
  std::unique_ptr<Event> record() override { return record_event(context_, context_.queue.get()); }
  void wait_for(const Event& event) override { wait_on_queue(context_, context_.queue.get(), event); }
  void finish() override { context_.check_wait(clFinish(context_.queue.get()), "clFinish"); }

 private:
  cl_int create_context(std::vector<cl_context_properties> properties) {
    const auto platform = device_property<cl_platform_id>(context_.device, CL_DEVICE_PLATFORM);
    properties.insert(properties.begin(),
                      {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform)});
    properties.push_back(0);
    cl_int status = CL_SUCCESS;
    context_.context.reset(
        clCreateContext(properties.data(), 1, &context_.device, nullptr, nullptr, &status));
    return status;
  }

  const SharingExtension& sharing() const {
    if (!sharing_) throw Error("{}", why_no_sharing_);
    return *sharing_;
  }

  Context context_;
  std::unique_ptr<SharingExtension> sharing_;
  std::string why_no_sharing_ = "the device was opened without a GL context or a Direct3D device";
};

bool is_gpu(cl_device_id device) {
  return device_property<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
}

std::string name_of_device(cl_device_id device) {
  return std::string(trim(query_text(clGetDeviceInfo, device, CL_DEVICE_NAME)));
}

bool is_llvmpipe(cl_device_id device) { return name_of_device(device).starts_with("llvmpipe"); }

/// Cards, then GPUs that share the CPU's memory, then CPUs, and last Mesa's emulation of a GPU.
int speed_rank(cl_device_id device) {
  if (is_llvmpipe(device)) return 3;
  return !is_gpu(device) ? 2 : device_property<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) ? 1 : 0;
}

/// Null if it can be used.
const char* why_unusable(cl_device_id device) {
  if (!device_property<cl_bool>(device, CL_DEVICE_AVAILABLE))
    return "its driver says that it is not available";
  if (!device_property<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE)) return "its driver has no compiler";
  if (!device_property<cl_bool>(device, CL_DEVICE_IMAGE_SUPPORT))
    return "its driver has no support for images";
  return nullptr;
}

struct PlatformDevices {
  std::vector<cl_device_id> usable;  ///< Best first.
  std::vector<DroppedDevice> dropped;
};

PlatformDevices take_inventory() {
  cl_uint count = 0;
  if (!platform::has_opencl_loader() || clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0)
    return {};
  std::vector<cl_platform_id> platforms(count);
  check(clGetPlatformIDs(count, platforms.data(), nullptr), "clGetPlatformIDs");
  PlatformDevices inventory;
  for (cl_platform_id platform : platforms) {
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS || count == 0) {
      inventory.dropped.push_back({Backend::opencl, query_text(clGetPlatformInfo, platform, CL_PLATFORM_NAME),
                                   "this driver offers no device"});
      continue;
    }
    std::vector<cl_device_id> devices(count);
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr), "clGetDeviceIDs");
    for (cl_device_id device : devices) {
      if (const char* reason = why_unusable(device))
        inventory.dropped.push_back({Backend::opencl, name_of_device(device), reason});
      else
        inventory.usable.push_back(device);
    }
  }
  std::ranges::stable_sort(inventory.usable, {}, speed_rank);
  return inventory;
}

DeviceInfo describe_device(cl_device_id device, int index) {
  DeviceInfo info{.backend = Backend::opencl, .index = index};
  info.name = name_of_device(device);
  info.driver = query_text(clGetPlatformInfo, device_property<cl_platform_id>(device, CL_DEVICE_PLATFORM),
                           CL_PLATFORM_NAME) +
                ' ' + query_text(clGetDeviceInfo, device, CL_DRIVER_VERSION);
  if (has_extension(device, "cl_khr_device_uuid"))
    info.uuid = uuid_text(device_property<std::array<std::byte, 16>>(device, CL_DEVICE_UUID_KHR));
  info.is_gpu = is_gpu(device);
  if (is_nvidia(device)) {
    const cl_uint architecture =
        10 * device_property<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
        device_property<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
    info.has_warps = architecture >= 70;
    info.has_tensor_cores = architecture >= 75;
  }
  info.limits_loops = is_llvmpipe(device);
  info.compute_units = device_property<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS);
  info.memory_bytes = device_property<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE);
  info.max_buffer_bytes = device_property<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  return info;
}

}  // namespace

DeviceList list_devices() {
  const PlatformDevices inventory = take_inventory();
  DeviceList list{.dropped = inventory.dropped};
  for (cl_device_id device : inventory.usable)
    list.devices.push_back(describe_device(device, list.devices.size()));
  if (list.devices.empty())
    list.missing = {
        {Backend::opencl,
         fmt::format(
             "no driver offers a device with images; install your GPU's OpenCL driver, or {} for the CPU. {}",
             platform::cpu_driver_name(), platform::opencl_gpu_advice())}};
  return list;
}

std::unique_ptr<Device> open_device(const DeviceInfo& info, const std::optional<GraphicsContext>& graphics) {
  const std::vector<cl_device_id> devices = take_inventory().usable;
  if (size_t(info.index) >= devices.size()) throw Error("there is no device {}", info.id());
  return std::make_unique<ClDevice>(info, devices[info.index], graphics);
}

}  // namespace raykiln::compute::opencl
