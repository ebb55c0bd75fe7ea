#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/files.h"
#include "scene/material.h"

namespace raykiln {

/// A scalar or a vector. Doubles hold every int, uint and float exactly.
struct NumberArgument {
  std::vector<double> values;
  bool operator==(const NumberArgument&) const = default;
};

struct BufferArgument {
  Path file;  ///< Empty: `bytes` zeros, or `bytes_per_pixel` for each pixel of the image.
  std::shared_ptr<const std::string> contents;
  size_t bytes = 0;
  size_t bytes_per_pixel = 0;
  bool operator==(const BufferArgument&) const = default;
};

struct Texels {
  int dimensions = 2;
  ivec3 size{1};
  int channels = 4;           ///< 1 for raw float32 files, 4 for images.
  std::vector<float> values;  ///< Already linear where `srgb` asks for that.
};

struct TextureArgument {
  Path file;
  std::shared_ptr<const Texels> texels;
  bool linear_filter = true;
  std::array<Wrap, 3> wrap{Wrap::repeat, Wrap::repeat, Wrap::repeat};
  bool normalized = true;
  bool srgb = true;
  bool operator==(const TextureArgument&) const = default;
};

struct KernelArgument {
  std::variant<NumberArgument, BufferArgument, TextureArgument> value;
  std::string place;  ///< For messages: "FILE:LINE", or the option that gave it.
  std::string typed;  ///< For messages: the value as it was typed.
  bool operator==(const KernelArgument& other) const { return value == other.value; }
};

using KernelArguments = std::map<std::string, KernelArgument>;

struct KernelPass {
  std::string entry = "render";
  std::optional<ivec3> block;  ///< Threads in a block or work-group.
  std::optional<ivec3> grid;   ///< Blocks. Absent: enough to cover the image.
  size_t shared_bytes = 0;     ///< CUDA's dynamic shared memory, or OpenCL's `local` parameter.
  KernelArguments args;        ///< For this pass alone, ahead of the kernel's.
  bool operator==(const KernelPass&) const = default;
};

struct KernelSettings {
  std::string name = "path";  ///< A built-in kernel; ignored where `file` is set.
  Path file;
  bool plain = false;  ///< The file does not use <raykiln.h>, so it needs the back end of its extension.
  std::map<std::string, std::string> defines;
  Path scene_without_consent;  ///< See Trust. Empty: the kernel may run on any device.
  KernelArguments args;
  std::vector<KernelPass> passes{KernelPass{}};  ///< Never empty.

  bool is_path_tracer() const { return file.empty() && name == "path"; }
  bool operator==(const KernelSettings&) const = default;
};

inline bool is_kernel_file(const Path& path) {
  const std::string extension = lowercase_extension(path);
  return extension == ".cl" || extension == ".cu";
}

}  // namespace raykiln
