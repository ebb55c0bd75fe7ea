#pragma once

// raykiln::compute builds and runs OpenCL and CUDA kernels.
//
//     raykiln::compute::Device device;
//     auto kernel = device.build("scale.cl").kernel("scale");
//     auto values = device.upload(std::vector{1.0f, 2.0f, 3.0f});
//     kernel.set("values", values).set("factor", 2.0f);
//     device.launch(kernel, {.threads = {3}});
//     std::vector<float> doubled = values.read<float>();
//
// Threads: any thread may call any object. A Kernel, Buffer or Texture takes one call at a time, except that
// launches from several threads may share a buffer or texture. A call on a CUDA device leaves the thread's
// current CUDA context as it was.
//
// Order: launches on one stream run in order, and only events order those on different streams. Reading,
// writing, clearing and mapping happen on the device's own stream. On every stream, they come after the
// earlier launches that use that memory, and before the later ones.

#include <array>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "raykiln/common.h"

namespace raykiln_v1::detail {
struct BufferState;
struct TextureState;
struct KernelState;
struct ProgramState;
struct EventState;
struct StreamState;

enum class Numbers { unknown, integers, floats };

template <class T>
constexpr Numbers numbers_in() {
  if constexpr (requires { typename T::value_type; }) return numbers_in<typename T::value_type>();
  if (std::is_floating_point_v<T>) return Numbers::floats;
  return std::is_integral_v<T> ? Numbers::integers : Numbers::unknown;
}

template <class T>
concept Plain = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::is_null_pointer_v<T>;

template <class Range>
concept PlainItems = std::ranges::contiguous_range<Range> && Plain<std::ranges::range_value_t<Range>>;
}  // namespace raykiln_v1::detail

namespace raykiln_v1::compute {

enum class Api { opencl, cuda };

struct DeviceInfo {
  std::string id;  ///< Such as "cuda:0", which opens it.
  std::string name, driver;
  Api api = Api::opencl;
  bool is_gpu = false;
  size_t memory_bytes = 0;
};

/// Those that can be opened. The first call starts the drivers, which takes time.
std::vector<DeviceInfo> list_devices();

/// Adds a folder where NVRTC is looked for if the system has none. Call it before any other function.
void add_nvrtc_folder(const std::filesystem::path& folder);

/// The API that a plain kernel file needs: CUDA for `.cu`, and otherwise OpenCL.
Api api_for(const std::filesystem::path& file);

struct Size {
  int x = 0, y = 1, z = 1;

  bool operator==(const Size&) const = default;
};

using Float4 = std::array<float, 4>;

/// With `write`, the old contents are not fetched.
enum class Access { read, write, read_write };

/// A buffer's contents in host memory. What was written reaches the device when this goes out of scope.
template <class T>
class Mapping : public std::span<T> {
 public:
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

 private:
  friend class Buffer;
  Mapping(std::shared_ptr<void> memory, size_t count)
      : std::span<T>(static_cast<T*>(memory.get()), count), memory_(std::move(memory)) {}

  std::shared_ptr<void> memory_;
};

/// Device memory. A range that does not fit is an Error. Freeing it waits for the launches that use it.
class Buffer : public detail::Handle<detail::BufferState> {
 public:
  using Handle::Handle;

  size_t bytes() const;

  /// The source may be freed as soon as this returns.
  void write_bytes(std::span<const std::byte> source, size_t offset = 0);
  template <detail::PlainItems Range>
  void write(const Range& items, size_t byte_offset = 0) {
    write_bytes(std::as_bytes(std::span(items)), byte_offset);
  }

  /// Waits until the bytes have arrived.
  void read_bytes(std::span<std::byte> target, size_t offset = 0) const;
  /// As many whole items as it holds.
  template <detail::Plain T>
  std::vector<T> read() const {
    std::vector<T> items(bytes() / sizeof(T));
    read_bytes(std::as_writable_bytes(std::span(items)));
    return items;
  }

  /// Fills it with zeros, and does not wait.
  void clear();

  /// For other CUDA code in the device's primary context. From then on, reading, clearing and freeing the
  /// buffer wait for all of that context's work.
  void* cuda_address() const;

  /// Waits, as reading does. While the mapping lives, any other use of the buffer is an Error. With
  /// Access::write, every item must be written.
  template <detail::Plain T = std::byte>
  [[nodiscard]] Mapping<T> map(Access access = Access::read_write) {
    return Mapping<T>(map_bytes(access), bytes() / sizeof(T));
  }

 private:
  std::shared_ptr<void> map_bytes(Access access);
};

/// Kernels read each of them as floats; 8-bit channels run from 0 to 1.
enum class Format { rgba32f, rgba16f, rgba8, r32f, r8 };

/// An OpenCL image, or a CUDA array. Freeing it waits for the launches that use it.
class Texture : public detail::Handle<detail::TextureState> {
 public:
  using Handle::Handle;

  int dimensions() const;
  Size size() const;
  Format format() const;
  size_t bytes() const;

  /// These take all of it, in its own format, with x varying fastest and no padding. Any other number of
  /// bytes is an Error. They wait until the copy is done.
  void write_bytes(std::span<const std::byte> texels);
  void read_bytes(std::span<std::byte> texels) const;

  template <detail::PlainItems Range>
  void write(const Range& texels) {
    write_bytes(std::as_bytes(std::span(texels)));
  }
  template <detail::Plain T>
  std::vector<T> read() const {
    std::vector<T> texels(bytes() / sizeof(T));
    read_bytes(std::as_writable_bytes(std::span(texels)));
    return texels;
  }
};

/// `clamp` gives the edge's texel, and `border` zeros.
enum class Wrap { repeat, clamp, mirror, border };

struct Sampler {
  bool linear = true;
  bool normalized = true;  ///< Coordinates run from 0 to 1. Without it, `wrap` must be `clamp` or `border`.
  Wrap wrap = Wrap::repeat;
};

/// A kernel's parameter, by its name or by its position from 0.
struct Parameter {
  Parameter(int index) : index(index) {}
  Parameter(const char* name) : name(name ? name : "") {}
  Parameter(std::string_view name) : name(name) {}
  Parameter(const std::string& name) : name(name) {}

  std::optional<int> index;
  std::string_view name;
};

/// What a kernel's source says of a parameter.
struct ParameterInfo {
  enum class Kind { number, structure, buffer, local_memory, written_texture, texture, sampler };

  std::string name;
  std::string type;  ///< Without qualifiers, such as "float4*".
  Kind kind = Kind::structure;
  NumberType number;      ///< Of a number, or of what a buffer holds.
  int components = 0;     ///< 4 for a float4, and 0 for what is not made of numbers.
  bool is_const = false;  ///< A buffer that the kernel only reads.
  int dimensions = 0;     ///< Of a texture; 0 where its type does not tell.
};

/// An entry point, and the values bound to its parameters. They stay bound from launch to launch, and bound
/// buffers and textures stay alive. A name, index, type or size that does not fit the kernel's source is an
/// Error, and so is memory of another device.
class Kernel : public detail::Handle<detail::KernelState> {
 public:
  using Handle::Handle;

  std::vector<std::string> parameter_names() const;
  std::vector<ParameterInfo> parameters() const;
  bool has(std::string_view parameter) const;

  /// A scalar, a struct, or a vector such as std::array<int, 2> or glm::vec3. Nothing is converted: a `float`
  /// takes 1.0f, and neither 1 nor 1.0.
  template <detail::Plain T>
  Kernel& set(Parameter parameter, const T& value) {
    return set_value(parameter, std::as_bytes(std::span(&value, 1)), detail::numbers_in<T>());
  }
  Kernel& set(Parameter parameter, const Float4& value) { return set<Float4>(parameter, value); }
  Kernel& set(Parameter parameter, const Buffer& buffer);
  /// For an image or texture object that the kernel reads, or one that it writes, which has no use for the
  /// sampler. This also fills a `sampler_t` named NAME_sampler. A cudaSurfaceObject_t converts nothing, so
  /// the kernel must write texels of the texture's own format.
  Kernel& set(Parameter parameter, const Texture& texture, const Sampler& sampler = {});

  /// For a caller that learns the types at run time. Numbers are converted, if the parameter can hold them.
  Kernel& set_numbers(Parameter parameter, std::span<const double> numbers);
  Kernel& set_bytes(Parameter parameter, std::span<const std::byte> value) {
    return set_value(parameter, value, detail::Numbers::unknown);
  }

  /// Binds each number whose comment in the source gives a default, as in `float gain,  // = 0.5`.
  Kernel& set_defaults();

 private:
  Kernel& set_value(Parameter parameter, std::span<const std::byte> value, detail::Numbers numbers);
};

class Program : public detail::Handle<detail::ProgramState> {
 public:
  using Handle::Handle;

  /// A new kernel with nothing bound.
  Kernel kernel(std::string_view name) const;
  std::vector<std::string> kernel_names() const;
  /// The compiler's warnings.
  std::string log() const;
};

/// Give `threads`, or `grid` and `block`. With no threads, nothing runs.
struct Launch {
  /// In all. They are rounded up to whole blocks, so the kernel checks its bounds. Only OpenCL, when given no
  /// `block`, runs exactly so many.
  Size threads = {};
  Size grid = {};   ///< In blocks.
  Size block = {};  ///< Threads in a block or work-group. If it is left out, one is chosen.
  /// CUDA's `extern __shared__` array, or each of OpenCL's `local` parameters.
  size_t shared_bytes = 0;
};

/// A point in a stream.
class Event : public detail::Handle<detail::EventState> {
 public:
  using Handle::Handle;

  bool done() const;
  void wait() const;
  /// Time on the device since an earlier event of the same device. It waits for both.
  double seconds_since(const Event& earlier) const;
};

/// A CUDA stream, or an in-order OpenCL queue. Destroying it waits for its work.
class Stream : public detail::Handle<detail::StreamState> {
 public:
  using Handle::Handle;

  /// Queues the kernel with the values bound now, and does not wait. A parameter without a value is an Error.
  /// Nothing checks the kernel's own indices: a fault is a DeviceError of a later call on a GPU, and a crash
  /// of this process on a CPU.
  void launch(const Kernel& kernel, const Launch& shape);
  /// An event that is done once all that has been queued here is. It also makes sure that this work starts.
  Event record();
  /// Holds back what is queued later until the event, which is of the same device, is done. It does not
  /// block the caller.
  void wait_for(const Event& event);
  /// Waits for this stream's work.
  void finish();
  /// Its CUstream, for other CUDA code in the device's primary context.
  void* cuda_stream() const;
};

using Defines = std::map<std::string, std::string>;

/// A device, which is also its own first stream.
class Device : public Stream {
 public:
  using Stream::Stream;

  /// Opens the best device that `choice` names: "auto", "cpu", "cuda", "opencl", or an id such as "cuda:1".
  /// With `api`, only its devices count. If there is none, the Error says what to install.
  explicit Device(std::string_view choice = "auto", std::optional<Api> api = std::nullopt);

  DeviceInfo info() const;

  /// Compiles OpenCL C 1.2 or CUDA C++17, whichever the device takes, or loads it from the cache on disk. A
  /// source that includes <compat/prelude.h> runs under both. `#include "x"` looks beside the file.
  Program build(const std::filesystem::path& file, const Defines& defines = {});
  Program build_source(std::string_view text, const Defines& defines = {});

  /// Filled with zeros.
  Buffer create_buffer(size_t bytes);
  template <detail::PlainItems Range>
  Buffer upload(const Range& items) {
    Buffer buffer = create_buffer(std::span(items).size_bytes());
    buffer.write(items);
    return buffer;
  }
  /// Over memory that other CUDA code owns, in the device's primary context. That memory must outlast the
  /// launches that use it.
  Buffer borrow_buffer(void* cuda_address, size_t bytes);
  /// Of 1, 2 or 3 dimensions; the size is 1 along the other axes. Its contents are undefined.
  Texture create_texture(int dimensions, Size size, Format format = Format::rgba32f);
  Stream create_stream();
};

}  // namespace raykiln_v1::compute
