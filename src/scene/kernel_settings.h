#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/files.h"
#include "scene/material.h"
#include "scene/number_array.h"

namespace raykiln {

/// A scalar or a vector. Doubles hold every int, uint and float exactly.
struct NumberArgument {
  std::vector<double> values;
  bool operator==(const NumberArgument&) const = default;
};

struct BufferArgument {
  Path file;  ///< Empty: `bytes` zeros, or `bytes_per_pixel` for each pixel.
  std::shared_ptr<const std::string> contents;  ///< The file's bytes, unless it is an .npy.
  std::shared_ptr<const NumberArray> array;     ///< Of an .npy, or a picture's RGBA.
  size_t bytes = 0;
  size_t bytes_per_pixel = 0;
  bool operator==(const BufferArgument&) const = default;
};

struct Texels {
  int dimensions = 2;
  ivec3 size{1};
  int channels = 4;           ///< 1 or 4.
  std::vector<float> values;  ///< Already linear where `srgb` asks for that.
};

struct TextureArgument {
  Path file;
  std::shared_ptr<const Texels> texels;
  bool operator==(const TextureArgument&) const = default;
};

/// The keys of a buffer, texture or image besides its contents. Those that are absent may come from the
/// parameter's comment.
struct MemoryOptions {
  std::optional<bool> keeps, linear_filter, normalized;
  std::optional<std::array<Wrap, 3>> wrap;
  std::optional<ivec2> size;  ///< In place of the picture's.
  std::optional<int> channels;
  bool operator==(const MemoryOptions&) const = default;
};

/// Where a buffer or an image goes after a render.
struct SaveTarget {
  Path file;  ///< Empty: nowhere.
  bool srgb = true;
  bool may_replace = true;  ///< See Trust.
  bool operator==(const SaveTarget&) const = default;
};

struct KernelArgument {
  std::variant<NumberArgument, BufferArgument, TextureArgument, std::monostate> value;
  MemoryOptions options;
  SaveTarget save;
  std::string place;  ///< For messages: "FILE:LINE", or the option that gave it.
  std::string typed;  ///< For messages: the value as it was typed.
  bool operator==(const KernelArgument& other) const {
    return value == other.value && options == other.options && save == other.save;
  }
};

using KernelArguments = std::map<std::string, KernelArgument>;

struct KernelPass {
  std::string entry = "render";
  std::optional<ivec3> block;    ///< Threads in a block or work-group.
  std::optional<ivec3> grid;     ///< Blocks. Absent: enough to cover the image.
  std::optional<ivec3> threads;  ///< In place of `grid`.
  bool once = false;             ///< It runs only in the first sample after a restart.
  size_t shared_bytes = 0;       ///< CUDA's dynamic shared memory, or OpenCL's `local` parameter.
  KernelArguments args;          ///< For this pass alone, ahead of the kernel's.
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
  bool has_own_passes = false;                   ///< If not, the source may declare them.
  bool checks = false;
  std::optional<ivec2> print_pixel;

  bool is_path_tracer() const { return file.empty() && name == "path"; }
  bool operator==(const KernelSettings&) const = default;
};

/// What memory goes by, since one pass may have an argument of its own under a common name.
inline std::string memory_key(size_t pass, const std::string& name) {
  return std::to_string(pass) + "." + name;
}

/// By those keys, or by name for the arguments of all passes.
inline std::map<std::string, SaveTarget> save_targets(const KernelSettings& kernel) {
  std::map<std::string, SaveTarget> targets;
  for (const auto& [name, argument] : kernel.args) targets[name] = argument.save;
  for (size_t i = 0; i < kernel.passes.size(); ++i)
    for (const auto& [name, argument] : kernel.passes[i].args) targets[memory_key(i, name)] = argument.save;
  std::erase_if(targets, [](const auto& target) { return target.second.file.empty(); });
  return targets;
}

inline bool is_array_file(const Path& path) { return lowercase_extension(path) == ".npy"; }

inline bool is_kernel_file(const Path& path) {
  const std::string extension = lowercase_extension(path);
  return extension == ".cl" || extension == ".cu";
}

}  // namespace raykiln
