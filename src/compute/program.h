#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <type_traits>

#include "compute/buffer.h"
#include "compute/signature.h"
#include "compute/texture.h"
#include "core/files.h"

namespace raykiln::compute {

/// An entry point and the values bound to its parameters. Values stay bound from launch to launch, and
/// the caller keeps bound buffers and textures alive. A name or type that does not fit is an Error.
class Kernel {
 public:
  enum class Numbers { unknown, integers, floats };

  virtual ~Kernel() = default;

  virtual const Signature& signature() const = 0;
  virtual bool has_parameter(std::string_view name) const = 0;

  virtual void set(std::string_view name, const Buffer& buffer) = 0;
  /// An image that the kernel writes.
  virtual void set(std::string_view name, const Texture& texture) = 0;
  /// A texture that the kernel reads. Under OpenCL this also fills `NAME_sampler`, if there is one.
  virtual void set(std::string_view name, const Texture& texture, const Sampler& sampler) = 0;
  virtual void set_value(std::string_view name, std::span<const std::byte> value, Numbers numbers) = 0;
  void set_bytes(std::string_view name, std::span<const std::byte> value) {
    set_value(name, value, Numbers::unknown);
  }

  /// A scalar, a vector, or a struct from kernels/shared.
  template <class T>
  requires std::is_trivially_copyable_v<T>
  void set(std::string_view name, const T& value) {
    set_value(name, std::as_bytes(std::span(&value, 1)), numbers_in<T>());
  }

  /// How many blocks of this many threads the whole device holds at once; an estimate under OpenCL.
  virtual int resident_blocks(int block_threads) const = 0;

 private:
  template <class T>
  static constexpr Numbers numbers_in() {
    if constexpr (requires { typename T::value_type; }) return numbers_in<typename T::value_type>();
    if (std::is_floating_point_v<T>) return Numbers::floats;
    return std::is_integral_v<T> ? Numbers::integers : Numbers::unknown;
  }
};

/// One of `resource`, `file` and `text` gives the source. `#include "x"` looks beside the including file
/// first; then, like `#include <x>`, among the built-in files under kernels/.
struct ProgramSource {
  std::string resource;  ///< Under kernels/, such as "entry/wavefront.cl".
  Path file;
  std::string text;
  /// One whose name is in angle brackets is a generated header: `#include` gives its value as it stands.
  std::map<std::string, std::string> defines;
  /// A thread's registers under NVIDIA's OpenCL, which ignores RK_BLOCK's second number. It is asked with
  /// `defines`, which a copy may change. Null: no limit.
  std::function<int(const std::map<std::string, std::string>&)> max_registers;
  /// Approximate division and square roots, and no denormals. Never reorders, nor assumes finite values.
  bool fast_math = false;
  /// For a stranger's `file`: it may include only built-in files and those within its own folder.
  bool confines_includes = false;
  /// Prepares it for LaunchShape::band, unless the source could tell bands from a whole launch.
  bool wants_bands = false;
};

using SourceWords = std::set<std::string, std::less<>>;

class Program {
 public:
  virtual ~Program() = default;

  /// A kernel with its own bindings. It keeps the program alive.
  virtual std::unique_ptr<Kernel> kernel(std::string_view entry) const = 0;
  /// The compiler's warnings, with true file names and lines.
  virtual std::string log() const = 0;
  /// Every entry point, in the order of the source.
  virtual const std::vector<Signature>& signatures() const = 0;
  /// The files on disk that the source was read from, or looked for in.
  virtual const std::vector<Path>& files() const = 0;
  /// Whether a launch may be split into bands of rows, with the same result.
  virtual bool runs_in_bands() const = 0;
  /// The identifiers of its own files and defines, and `##` if they paste tokens. Built-in headers do not
  /// count.
  virtual const SourceWords& words() const = 0;
};

}  // namespace raykiln::compute
