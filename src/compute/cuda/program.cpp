#include "compute/cuda/program.h"

#include <cstring>
#include <utility>

#include "compute/cuda/compiler.h"
#include "compute/cuda/memory.h"

namespace raykiln::compute::cuda {
namespace {

struct Module {
  explicit Module(const Context& context) : handle(context) {}

  Owned<CUmodule, &Driver::cuModuleUnload> handle;
  std::string binary;
  /// See kernels/compat/cuda_bands.h. The address is 0 unless the program runs in bands.
  CUdeviceptr first_block_row_address = 0;
  int first_block_row = 0;
};

/// The symbol of a kernel that was not declared extern "C".
std::string mangled_name(const std::string& binary, const std::string& entry) {
  const size_t begin = binary.find(fmt::format("_Z{}{}", entry.size(), entry));
  if (begin == std::string::npos) return entry;
  return binary.substr(begin, binary.find_first_of(std::string_view("\0($\n ", 5), begin) - begin);
}

/// What our reading of the source implies, or 0 for a struct.
size_t expected_bytes(const Parameter& parameter) {
  if (parameter.kind == ParameterKind::number)
    return size_t(parameter.number.bytes) * parameter.number.components;
  if (parameter.kind == ParameterKind::sampler) return sizeof(int);
  return parameter.kind == ParameterKind::structure ? 0 : sizeof(CUdeviceptr);
}

class CudaKernel final : public NamedKernel {
 public:
  CudaKernel(const Context& context, std::shared_ptr<Module> module, const Signature& signature)
      : NamedKernel(signature),
        context_(context),
        module_(std::move(module)),
        arguments_(signature.parameters.size()),
        pointers_(arguments_.size()) {
    const Driver& api = context.api();
    CUresult status = api.cuModuleGetFunction(&function_, module_->handle.get(), signature.entry.c_str());
    if (status == CUDA_ERROR_NOT_FOUND)
      status = api.cuModuleGetFunction(&function_, module_->handle.get(),
                                       mangled_name(module_->binary, signature.entry).c_str());
    if (status == CUDA_ERROR_NOT_FOUND)
      throw Error("{}: kernel '{}' must be declared extern \"C\", and cannot be a template", signature.place,
                  signature.entry);
    context.check(status, "cuModuleGetFunction");
    max_block_threads_ = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    allowed_shared_bytes_ = attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
    for (size_t i = 0; i < arguments_.size(); ++i)
      arguments_[i].bytes = expected_bytes(signature.parameters[i]);
    if (api.parameter_info) compare_with_driver(api);
  }

  int resident_blocks(int block_threads) const override {
    int blocks = 0;
    context_.check(
        context_.api().cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function_, block_threads, 0),
        "cuOccupancyMaxActiveBlocksPerMultiprocessor");
    return std::max(blocks, 1) * context_.info.compute_units;
  }

  const Context& context() const { return context_; }

  void launch(CUstream stream, const LaunchShape& shape) {
    check_complete();
    if (!check_launch_shape(*this, shape)) return;
    if (shape.shared_bytes > allowed_shared_bytes_) allow_shared_bytes(shape.shared_bytes);
    const ivec3 block = shape.block.value_or(default_block(shape.threads));
    const ivec2 rows = block_rows(shape, block.y);
    ivec3 grid = blocks_to_cover(shape.threads, block);
    grid.y = rows.y - rows.x;
    if (grid.y == 0) return;
    if (std::exchange(module_->first_block_row, rows.x) != rows.x)
      context_.check(context_.api().cuMemsetD32Async(module_->first_block_row_address, rows.x, 1, stream),
                     "cuMemsetD32Async");
    const CUresult status =
        context_.api().cuLaunchKernel(function_, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                      shape.shared_bytes, stream, pointers_.data(), nullptr);
    if (status == CUDA_ERROR_INVALID_VALUE || status == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES)
      throw DeviceError(
          "kernel '{}' cannot be launched as {} blocks of {}: it takes up to {} threads a block on this "
          "device ({})",
          signature().entry, size_text(grid), size_text(block), max_block_threads_, error_name(status));
    context_.check(status, "cuLaunchKernel");
  }

 private:
  struct Argument {
    size_t bytes = 0;  ///< 0: not known.
    std::vector<std::byte> value;
    ArgumentCell cell;
  };

  int attribute(CUfunction_attribute which) const {
    int value = 0;
    context_.check(context_.api().cuFuncGetAttribute(&value, which, function_), "cuFuncGetAttribute");
    return value;
  }

  void compare_with_driver(const Driver& api) {
    size_t offset = 0, bytes = 0;
    for (size_t i = 0; i < arguments_.size(); ++i) {
      if (api.parameter_info(function_, i, &offset, &bytes) != CUDA_SUCCESS)
        throw disagreement(fmt::format("it shows {}, but the driver counts {}", arguments_.size(), i));
      if (arguments_[i].bytes != 0 && arguments_[i].bytes != bytes)
        throw disagreement(fmt::format("'{}' has {} bytes there, but {} to the driver",
                                       signature().parameters[i].name, arguments_[i].bytes, bytes));
      arguments_[i].bytes = bytes;
    }
    if (api.parameter_info(function_, arguments_.size(), &offset, &bytes) == CUDA_SUCCESS)
      throw disagreement(fmt::format("it shows {}, but the driver counts more", arguments_.size()));
  }

  /// In an image each warp gets a tile of 8 by 4 pixels, whose rays stay closer together than a row's.
  ivec3 default_block(ivec3 threads) const {
    const int count = std::min(128, max_block_threads_);
    return threads.y > 1 && count >= 8 ? ivec3(8, count / 8, 1) : ivec3(count, 1, 1);
  }

  /// More than 48 KB must be asked for.
  void allow_shared_bytes(size_t bytes) {
    const size_t limit =
        device_attribute(context_.device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) -
        attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    if (bytes > limit)
      throw Error("kernel '{}' cannot have {} bytes of shared memory: this device has {} for it",
                  signature().entry, bytes, limit);
    context_.check(
        context_.api().cuFuncSetAttribute(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, limit),
        "cuFuncSetAttribute");
    allowed_shared_bytes_ = limit;
  }

  void bind_cell(size_t index, ArgumentCell cell) {
    pointers_[index] = cell.get();
    arguments_[index].cell = std::move(cell);
  }

  void bind_buffer(size_t index, const Buffer& buffer) override {
    bind_cell(index, as_own<CudaBuffer>(index, buffer, context_).address());
  }
  void bind_written_image(size_t index, const Texture& texture) override {
    // A surface does not convert, and the prelude's write_imagef stores a float4.
    const bool is_float4 = texture.shape().texel_bytes() == sizeof(vec4);
    if (signature().parameters[index].dimensions != 0 && !is_float4)
      throw parameter_error(index, "takes only RGBA32F under CUDA; a cudaSurfaceObject_t takes any format");
    bind_cell(index, as_own<CudaTexture>(index, texture, context_).view({}));
  }
  void bind_texture(size_t index, const Texture& texture, const Sampler& sampler) override {
    bind_cell(index, as_own<CudaTexture>(index, texture, context_).view(sampler));
  }

  // See sampler_t in kernels/compat/cuda.h.
  void bind_sampler(size_t index, const Texture& texture, const Sampler&) override {
    const int channels = texture.shape().channels;
    bind_value(index, std::as_bytes(std::span(&channels, 1)));
  }

  void bind_value(size_t index, std::span<const std::byte> value) override {
    Argument& argument = arguments_[index];
    if (signature().parameters[index].kind == ParameterKind::structure && argument.bytes != 0 &&
        argument.bytes != value.size())
      throw parameter_error(index,
                            fmt::format("has {} bytes, but was given {}", argument.bytes, value.size()));
    argument.value.assign(value.begin(), value.end());
    pointers_[index] = argument.value.data();
  }

  const Context& context_;
  std::shared_ptr<Module> module_;
  CUfunction function_ = nullptr;
  int max_block_threads_ = 0;
  size_t allowed_shared_bytes_ = 0;
  std::vector<Argument> arguments_;
  std::vector<void*> pointers_;
};

class CudaProgram final : public ProgramBase {
 public:
  CudaProgram(const Context& context, const ExpandedSource& source, CompiledBinary compiled)
      : ProgramBase(source, signatures_in(source, architecture_of(context.device)), std::move(compiled.log)),
        context_(context) {
    module_->binary = std::move(compiled.binary);
    context.check(context.api().cuModuleLoadData(module_->handle.put(), module_->binary.data()),
                  "cuModuleLoadData");
    if (source.runs_in_bands)
      context.check(context.api().cuModuleGetGlobal(&module_->first_block_row_address, nullptr,
                                                    module_->handle.get(), "rk_first_block_row"),
                    "cuModuleGetGlobal");
  }

  std::unique_ptr<Kernel> kernel(std::string_view entry) const override {
    return std::make_unique<CudaKernel>(context_, module_, signature_of(entry));
  }

 private:
  const Context& context_;
  std::shared_ptr<Module> module_ = std::make_shared<Module>(context_);
};

}  // namespace

std::unique_ptr<Program> build_program(const Context& context, const ProgramSource& source) {
  const ExpandedSource expanded = expand_for_device(source, context.info);
  return std::make_unique<CudaProgram>(context, expanded,
                                       compile(expanded, architecture_of(context.device), source.fast_math));
}

void launch_kernel(const Context& context, CUstream stream, Kernel& kernel, const LaunchShape& shape) {
  auto* own = dynamic_cast<CudaKernel*>(&kernel);
  if (!own || &own->context() != &context)
    throw Error("kernel '{}' was built for another device", kernel.signature().entry);
  own->launch(stream, shape);
}

}  // namespace raykiln::compute::cuda
