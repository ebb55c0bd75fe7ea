#include "compute/compile_clock.h"
#include "compute/cuda/compiler.h"
#include "compute/cuda/cuda_backend.h"
#include "compute/cuda/memory.h"
#include "compute/cuda/program.h"
#include "compute/cuda/sharing.h"

namespace raykiln::compute::cuda {
namespace {

class CudaEvent final : public Event {
 public:
  CudaEvent(const Context& context, CUstream stream) : context_(context), event_(nullptr, Destroy{&context}) {
    CUevent event = nullptr;
    context.check(context.api().cuEventCreate(&event, CU_EVENT_DEFAULT), "cuEventCreate");
    event_.reset(event);
    context.check(context.api().cuEventRecord(event, stream), "cuEventRecord");
  }

  void hold_back(CUstream stream) const {
    context_.check(context_.api().cuStreamWaitEvent(stream, event_.get(), 0), "cuStreamWaitEvent");
  }

  bool done() const override {
    const CUresult status = context_.api().cuEventQuery(event_.get());
    if (status == CUDA_ERROR_NOT_READY) return false;
    context_.check(status, "cuEventQuery");
    return true;
  }

  void wait() const override {
    context_.check(context_.api().cuEventSynchronize(event_.get()), "cuEventSynchronize");
  }

  double seconds_since(const Event& earlier) const override {
    earlier.wait();
    wait();
    float milliseconds = 0;
    context_.check(context_.api().elapsed_milliseconds(
                       &milliseconds, dynamic_cast<const CudaEvent&>(earlier).event_.get(), event_.get()),
                   "cuEventElapsedTime");
    return milliseconds / 1e3;
  }

 private:
  /// Unlike Owned, this need not wait: the driver keeps an event until it is reached.
  struct Destroy {
    const Context* context;
    void operator()(CUevent event) const { context->api().cuEventDestroy(event); }
  };

  const Context& context_;
  std::unique_ptr<CUevent_st, Destroy> event_;
};

class CudaStream final : public Stream {
 public:
  explicit CudaStream(const Context& context) : context_(context) {
    context.check(context.api().cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING), "cuStreamCreate");
  }
  CudaStream(const CudaStream&) = delete;
  CudaStream& operator=(const CudaStream&) = delete;
  ~CudaStream() override {
    context_.api().cuStreamSynchronize(stream_);
    context_.api().cuStreamDestroy(stream_);
  }

  void launch(Kernel& kernel, const LaunchShape& shape) override {
    launch_kernel(context_, stream_, kernel, shape);
  }
  std::unique_ptr<Event> record() override { return std::make_unique<CudaEvent>(context_, stream_); }
  void wait_for(const Event& event) override { dynamic_cast<const CudaEvent&>(event).hold_back(stream_); }
  void finish() override {
    context_.check(context_.api().cuStreamSynchronize(stream_), "cuStreamSynchronize");
  }
  void* cuda_stream() const override { return stream_; }

 private:
  const Context& context_;
  CUstream stream_ = nullptr;
};

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(const DeviceInfo& info) : context_(info) {}

  const DeviceInfo& info() const override { return context_.info; }
  size_t allocated_bytes() const override { return context_.allocated_bytes; }
  size_t free_bytes() const override {
    size_t free = 0, total = 0;
    context_.check(context_.api().cuMemGetInfo(&free, &total), "cuMemGetInfo");
    return std::min(free, Device::free_bytes());
  }
  double compile_seconds() const override { return compile_clock_.seconds(); }

  std::unique_ptr<Buffer> create_buffer(size_t bytes) override {
    return std::make_unique<CudaBuffer>(context_, bytes);
  }
  std::unique_ptr<Buffer> borrow_buffer(void* address, size_t bytes) override {
    const auto pointer = reinterpret_cast<CUdeviceptr>(address);
    int owner = -1;
    context_.api().cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, pointer);
    // A kernel would fault on it.
    if (bytes > 0 && owner != info().index) throw Error("that memory is not on {}", info().id());
    return std::make_unique<CudaBuffer>(context_, pointer, bytes);
  }
  std::unique_ptr<Texture> create_texture(const TextureShape& shape) override {
    return std::make_unique<CudaTexture>(context_, shape);
  }
  std::unique_ptr<Program> build(const ProgramSource& source) override {
    return compile_clock_.time([&] { return build_program(context_, source); });
  }

  std::unique_ptr<Imported<Texture>> import_texture(const GraphicsTexture& texture) override {
    return import_object(context_, texture);
  }
  std::unique_ptr<Imported<Buffer>> import_buffer(const GraphicsBuffer& buffer) override {
    return import_object(context_, buffer);
  }

  std::unique_ptr<Stream> create_stream() override { return std::make_unique<CudaStream>(context_); }

  void launch(Kernel& kernel, const LaunchShape& shape) override {
    launch_kernel(context_, context_.stream(), kernel, shape);
  }
  std::unique_ptr<Event> record() override {
    return std::make_unique<CudaEvent>(context_, context_.stream());
  }
  void wait_for(const Event& event) override {
    dynamic_cast<const CudaEvent&>(event).hold_back(context_.stream());
  }
  void finish() override { context_.finish(); }
  void* cuda_stream() const override { return context_.stream(); }

 private:
  Context context_;
  CompileClock compile_clock_;
};

std::string name_of_card(CUdevice device) {
  std::array<char, 256> name{};
  driver().cuDeviceGetName(name.data(), name.size() - 1, device);
  return name.data();
}

DeviceInfo describe_card(CUdevice device, int index) {
  const Driver& api = driver();
  const int version = driver_version();
  check_compiler(architecture_of(device), version);

  DeviceInfo info{.backend = Backend::cuda, .index = index, .name = name_of_card(device), .is_gpu = true};
  info.driver = fmt::format("CUDA {}.{}", version / 1000, version % 1000 / 10);
  CUuuid uuid{};
  if (api.cuDeviceGetUuid(&uuid, device) == CUDA_SUCCESS)
    info.uuid = uuid_text(std::as_bytes(std::span(uuid.bytes)));
  info.has_warps = architecture_of(device) >= 70;
  info.has_tensor_cores = architecture_of(device) >= 75;
  info.compute_units = device_attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  check(api.cuDeviceTotalMem(&info.memory_bytes, device), "cuDeviceTotalMem");
  info.max_buffer_bytes = info.memory_bytes;
  return info;
}

}  // namespace

// The driver numbers its devices from the fastest.
DeviceList list_devices() {
  int count = 0;
  check(driver().cuDeviceGetCount(&count), "cuDeviceGetCount");
  DeviceList list;
  for (int index = 0; index < count; ++index) {
    CUdevice device = 0;
    try {
      check(driver().cuDeviceGet(&device, index), "cuDeviceGet");
      list.devices.push_back(describe_card(device, index));
    } catch (const Error& error) {
      list.dropped.push_back({Backend::cuda, name_of_card(device), error.what()});
    }
  }
  if (list.devices.empty())
    list.missing = {
        {Backend::cuda, list.dropped.empty() ? "the NVIDIA driver finds no GPU" : list.dropped[0].reason}};
  return list;
}

std::unique_ptr<Device> open_device(const DeviceInfo& info) { return std::make_unique<CudaDevice>(info); }

void* thread_context() {
  CUcontext context = nullptr;
  driver().cuCtxGetCurrent(&context);
  return context;
}

void set_thread_context(void* context) { driver().cuCtxSetCurrent(static_cast<CUcontext>(context)); }

}  // namespace raykiln::compute::cuda
