#include "compute/opencl/program.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <set>

#include "compute/binary_cache.h"
#include "compute/opencl/memory.h"
#include "compute/source/build_log.h"
#include "compute/source/signatures.h"
#include "core/text.h"

namespace raykiln::compute::opencl {
namespace {

/// PoCL has other code for grids with so many threads along an axis.
constexpr size_t smallest_large_grid = 65535;

using OwnedProgram = Owned<cl_program, clReleaseProgram>;

cl_addressing_mode addressing_mode(Addressing addressing) {
  switch (addressing) {
    case Addressing::repeat:
      return CL_ADDRESS_REPEAT;
    case Addressing::clamp:
      return CL_ADDRESS_CLAMP_TO_EDGE;
    case Addressing::mirror:
      return CL_ADDRESS_MIRRORED_REPEAT;
    default:
      return CL_ADDRESS_CLAMP;
  }
}

class ClKernel final : public NamedKernel {
 public:
  ClKernel(const Context& context, cl_program program, bool has_source, const Signature& signature)
      : NamedKernel(signature), context_(context) {
    cl_int status = CL_SUCCESS;
    kernel_.reset(clCreateKernel(program, signature.entry.c_str(), &status));
    if (status == CL_INVALID_KERNEL_NAME) throw disagreement("the driver knows no such kernel");
    check(status, "clCreateKernel");
    compare_with_driver(has_source);
    for (size_t i = 0; i < signature.parameters.size(); ++i)
      if (signature.parameters[i].kind == ParameterKind::local_memory) local_parameters_.push_back(i);
    clGetKernelWorkGroupInfo(kernel_.get(), context.device, CL_KERNEL_WORK_GROUP_SIZE,
                             sizeof(max_block_threads_), &max_block_threads_, nullptr);
    clGetKernelWorkGroupInfo(kernel_.get(), context.device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                             sizeof(required_block_), required_block_.data(), nullptr);
    clGetKernelWorkGroupInfo(kernel_.get(), context.device, CL_KERNEL_LOCAL_MEM_SIZE,
                             sizeof(static_local_bytes_), &static_local_bytes_, nullptr);
  }

  int resident_blocks(int block_threads) const override {
    constexpr int threads_per_gpu_unit = 1024;
    return context_.info.compute_units *
           (context_.info.is_gpu ? std::max(1, threads_per_gpu_unit / block_threads) : 1);
  }

  const Context& context() const { return context_; }

  void launch(cl_command_queue queue, const LaunchShape& shape) {
    check_complete();
    if (!check_launch_shape(*this, shape)) return;
    bind_local_memory(shape.shared_bytes);
    std::optional<ivec3> block = shape.block;
    if (!block && required_block_[0] != 0)
      block = ivec3(required_block_[0], required_block_[1], required_block_[2]);
    if (!block) block = tile_for(shape.threads);
    std::array<size_t, 3> offset{}, global{}, local{};
    cl_uint dimensions = shape.band ? 3 : 1;
    for (cl_uint axis = 0; axis < 3; ++axis) {
      local[axis] = block ? (*block)[axis] : 1;
      global[axis] = (shape.threads[axis] + local[axis] - 1) / local[axis] * local[axis];
      if (global[axis] > 1) dimensions = std::max(dimensions, axis + 1);
    }
    if (shape.band) {
      const ivec2 rows = block_rows(shape, int(local[1]));
      if (rows.x == rows.y) return;
      offset[1] = rows.x * local[1];
      global[1] = (rows.y - rows.x) * local[1];
      // PoCL compiles once for offsets of zero and once for others. Such a program never reads the third
      // axis.
      offset[2] = context_.info.is_gpu ? 0 : 1;
    }
    const auto enqueue = [&](cl_event* event) {
      const cl_int status =
          clEnqueueNDRangeKernel(queue, kernel_.get(), dimensions, offset.data(), global.data(),
                                 block ? local.data() : nullptr, 0, nullptr, event);
      if (status != CL_SUCCESS) fail_launch(queue, status, block);
    };
    const bool is_large = std::ranges::max(global) >= smallest_large_grid;
    if (!context_.info.is_gpu && launched_shapes_.emplace(local, shape.band.has_value(), is_large).second)
      time_late_compile(queue, enqueue);
    else
      enqueue(nullptr);
  }

 private:
  /// PoCL compiles when a kernel's turn first comes with a new shape: after earlier work, and before it runs.
  void time_late_compile(cl_command_queue queue, const std::function<void(cl_event*)>& enqueue) const {
    const std::shared_ptr<CompileClock> clock = context_.compile_clock;
    const auto stop = [clock, once = std::make_shared<std::once_flag>()] {
      std::call_once(*once, [&] { clock->stop(); });
    };
    call_at_status(context_.queue_marker(queue).get(), CL_COMPLETE, [clock] { clock->start(); });
    try {
      cl_event launch = nullptr;
      enqueue(&launch);
      const OwnedEvent owned(launch);
      for (const cl_int status : {CL_RUNNING, CL_COMPLETE}) call_at_status(launch, status, stop);
    } catch (const Error&) {
      stop();
      throw;
    }
  }

  /// Left to themselves drivers take rows, whose rays stray further apart than a tile's, and PoCL compiles
  /// again for each size that it picks. The threads must stay exactly as many, though.
  std::optional<ivec3> tile_for(ivec3 threads) const {
    constexpr ivec3 tile(8, 8, 1);
    const bool fits =
        threads.x % tile.x == 0 && threads.y % tile.y == 0 && max_block_threads_ >= size_t(tile.x) * tile.y;
    if (fits) return tile;
    return context_.info.is_gpu || context_.info.limits_loops ? std::nullopt : std::optional(ivec3(1));
  }

  void compare_with_driver(bool has_source) const {
    const std::vector<Parameter>& parameters = signature().parameters;
    cl_uint count = 0;
    check(clGetKernelInfo(kernel_.get(), CL_KERNEL_NUM_ARGS, sizeof(count), &count, nullptr),
          "clGetKernelInfo");
    if (count != parameters.size())
      throw disagreement(fmt::format("it shows {}, but the driver counts {}", parameters.size(), count));
    // Only a program that was built from source knows names.
    for (cl_uint i = 0; i < count && has_source; ++i) {
      const std::string name = query_text(clGetKernelArgInfo, kernel_.get(), i, CL_KERNEL_ARG_NAME);
      // PoCL renames whatever is called like a built-in function, such as `step` or `distance`.
      if (!name.empty() && name != parameters[i].name && name != "_cl_" + parameters[i].name)
        throw disagreement(
            fmt::format("number {} is '{}' there, but '{}' to the driver", i + 1, parameters[i].name, name));
    }
  }

  [[noreturn]] void fail_launch(cl_command_queue queue, cl_int status,
                                const std::optional<ivec3>& block) const {
    context_.check_wait(clFinish(queue), "clFinish");
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE) context_.check_wait(status, "clEnqueueNDRangeKernel");
    if (!block)
      throw DeviceError("kernel '{}' cannot be launched: {}", signature().entry, error_name(status));
    const std::string rule =
        required_block_[0]
            ? "it requires " + size_text({required_block_[0], required_block_[1], required_block_[2]})
            : fmt::format("it takes up to {} threads a block on this device", max_block_threads_);
    throw DeviceError("kernel '{}' cannot be launched in blocks of {}: {} ({})", signature().entry,
                      size_text(*block), rule, error_name(status));
  }

  void bind_local_memory(size_t bytes) {
    for (const size_t index : local_parameters_) {
      if (bytes == 0) throw parameter_error(index, "is local memory, so it needs a size in shared_bytes");
      const cl_ulong limit =
          (device_property<cl_ulong>(context_.device, CL_DEVICE_LOCAL_MEM_SIZE) - static_local_bytes_) /
          local_parameters_.size();
      if (bytes > limit)
        throw parameter_error(index,
                              fmt::format("cannot have {} bytes: this device has {} for it", bytes, limit));
      bind(index, nullptr, bytes);
    }
  }

  void bind(size_t index, const void* value, size_t bytes) {
    const cl_int status = clSetKernelArg(kernel_.get(), index, bytes, value);
    if (status != CL_SUCCESS)
      throw parameter_error(index, fmt::format("refused a value of {} bytes: {}", bytes, error_name(status)));
  }

  void bind_memory(size_t index, const MemoryObject& memory) {
    cl_mem handle = memory.handle();
    bind(index, &handle, sizeof(void*));
  }

  void bind_buffer(size_t index, const Buffer& buffer) override {
    bind_memory(index, as_own<ClBuffer>(index, buffer, context_));
  }
  void bind_written_image(size_t index, const Texture& texture) override {
    bind_memory(index, as_own<ClTexture>(index, texture, context_));
  }

  void bind_texture(size_t index, const Texture& texture, const Sampler& sampler) override {
    if (sampler.addressing[0] != sampler.addressing[1] || sampler.addressing[0] != sampler.addressing[2])
      throw parameter_error(index, "cannot have a wrap for each axis under OpenCL, which has one for all");
    bind_memory(index, as_own<ClTexture>(index, texture, context_));
  }

  void bind_sampler(size_t index, const Texture&, const Sampler& sampler) override {
    auto found = std::find_if(samplers_.begin(), samplers_.end(),
                              [&](const auto& made) { return made.first == sampler; });
    if (found == samplers_.end()) {
      cl_int status = CL_SUCCESS;
      cl_sampler made =
          clCreateSampler(context_.context.get(), sampler.normalized, addressing_mode(sampler.addressing[0]),
                          sampler.linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
      check(status, "clCreateSampler");
      found = samplers_.emplace(found, sampler, made);
    }
    cl_sampler handle = found->second.get();
    bind(index, &handle, sizeof(void*));
  }

  void bind_value(size_t index, std::span<const std::byte> value) override {
    const NumberType& type = signature().parameters[index].number;
    if (type.components != 3) return bind(index, value.data(), value.size());
    std::array<double, 4> padded{};
    std::memcpy(padded.data(), value.data(), value.size());
    bind(index, padded.data(), type.bytes * 4);
  }

  const Context& context_;
  std::vector<std::pair<Sampler, Owned<cl_sampler, clReleaseSampler>>> samplers_;
  Owned<cl_kernel, clReleaseKernel> kernel_;
  std::vector<size_t> local_parameters_;
  std::array<size_t, 3> required_block_{};
  std::set<std::tuple<std::array<size_t, 3>, bool, bool>> launched_shapes_;  ///< Block, banded, large.
  size_t max_block_threads_ = 0;
  cl_ulong static_local_bytes_ = 0;
};

/// Those that a signature may depend on.
std::string compiler_macros(cl_device_id device) {
  std::string macros = "#define __clang__ 1\n";
  if (is_nvidia(device)) macros += "#define __NV_CL_C_VERSION 120\n";
  const std::string extensions = query_text(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS) + ' ';
  for (size_t begin = 0, end = 0; (end = extensions.find(' ', begin)) != std::string::npos; begin = end + 1)
    if (end > begin) macros += fmt::format("#define {} 1\n", extensions.substr(begin, end - begin));
  return macros;
}

class ClProgram final : public ProgramBase {
 public:
  ClProgram(const Context& context, OwnedProgram program, bool has_source, const ExpandedSource& source,
            std::string log)
      : ProgramBase(source, read_signatures(source.text, Backend::opencl, compiler_macros(context.device)),
                    std::move(log)),
        context_(context),
        program_(std::move(program)),
        has_source_(has_source) {}

  std::unique_ptr<Kernel> kernel(std::string_view entry) const override {
    return std::make_unique<ClKernel>(context_, program_.get(), has_source_, signature_of(entry));
  }

 private:
  const Context& context_;
  OwnedProgram program_;
  bool has_source_;
};

std::string build_options(cl_device_id device, const ProgramSource& source) {
  std::string options = "-cl-std=CL1.2 -cl-kernel-arg-info";
  if (source.fast_math)
    options += " -cl-denorms-are-zero";
  else if (device_property<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG) &
           CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
    options += " -cl-fp32-correctly-rounded-divide-sqrt";
  if (source.max_registers && is_nvidia(device))
    options += fmt::format(" -cl-nv-maxrregcount={}", source.max_registers(source.defines));
  return options;
}

/// Null if the driver refuses it.
OwnedProgram load_binary(const Context& context, const std::string& binary, const std::string& options) {
  const size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  OwnedProgram program(
      clCreateProgramWithBinary(context.context.get(), 1, &context.device, &size, &bytes, nullptr, nullptr));
  if (program &&
      clBuildProgram(program.get(), 1, &context.device, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
    program.reset();
  return program;
}

std::string binary_of(cl_program program) {
  size_t size = 0;
  check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, nullptr), "clGetProgramInfo");
  std::string binary(size, '\0');
  char* target = binary.data();
  check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(target), &target, nullptr), "clGetProgramInfo");
  return binary;
}

}  // namespace

std::unique_ptr<Program> build_program(const Context& context, const ProgramSource& source) {
  // Oclgrind's compiler crashes if two threads use it. NVIDIA's is faster that way.
  static std::mutex compiler;
  const auto turn = is_nvidia(context.device) ? std::unique_lock<std::mutex>() : std::unique_lock(compiler);
  const ExpandedSource expanded = expand_for_device(source, context.info);
  const std::string options = build_options(context.device, source);
  // PoCL keeps a cache of its own, and asking it for a binary compiles every kernel a second time.
  const bool use_cache = !context.info.driver.starts_with("Portable Computing Language");
  const CacheEntry entry({expanded.text, options, context.info.name, context.info.driver});
  if (const auto cached = use_cache ? entry.load() : std::nullopt)
    if (OwnedProgram program = load_binary(context, cached->binary, options))
      return std::make_unique<ClProgram>(context, std::move(program), false, expanded, cached->log);

  const char* text = expanded.text.c_str();
  cl_int status = CL_SUCCESS;
  OwnedProgram program(clCreateProgramWithSource(context.context.get(), 1, &text, nullptr, &status));
  check(status, "clCreateProgramWithSource");
  status = clBuildProgram(program.get(), 1, &context.device, options.c_str(), nullptr, nullptr);
  const std::string raw_log =
      query_text(clGetProgramBuildInfo, program.get(), context.device, CL_PROGRAM_BUILD_LOG);
  const std::string log(trim(with_true_places(without_driver_noise(raw_log), expanded.text)));
  if (status != CL_SUCCESS) throw expanded.failure(log.empty() ? error_name(status) : log);
  if (use_cache) entry.store({binary_of(program.get()), log});
  return std::make_unique<ClProgram>(context, std::move(program), true, expanded, log);
}

void launch_kernel(const Context& context, cl_command_queue queue, Kernel& kernel, const LaunchShape& shape) {
  auto* own = dynamic_cast<ClKernel*>(&kernel);
  if (!own || &own->context() != &context)
    throw Error("kernel '{}' was built for another device", kernel.signature().entry);
  own->launch(queue, shape);
}

}  // namespace raykiln::compute::opencl
