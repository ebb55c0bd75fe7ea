#pragma once

#include <map>

#include "render/custom/frame_tools.h"
#include "render/custom/guarded_buffer.h"
#include "render/custom/launch_plan.h"
#include "render/custom/memory_layout.h"

namespace raykiln {

/// A buffer or an image on the device.
struct DeviceMemory {
  std::string key;
  MemoryLayout layout;
  compute::Buffer* buffer = nullptr;  ///< One of these two is null.
  compute::Texture* image = nullptr;
};

/// Null if there is none.
const DeviceMemory* find_memory(std::span<const DeviceMemory> all, std::string_view key);
/// Their bytes, one after the other. Waits for the device.
std::string read_memory(std::span<const DeviceMemory> parts);

/// The buffers, textures and images of a kernel. They are kept from plan to plan while their contents stay.
class ArgumentMemory {
 public:
  using MappedTextures = std::map<std::string, compute::ScopedMap<compute::Texture>>;

  ArgumentMemory(compute::Device& device, FrameTools& tools, compute::TextureFactory make_texture);

  /// Gives all that is not kept its first contents again, and frees what the plan does not use. Buffers have
  /// guard regions if `guarded_threads` is above 0.
  void reset(const LaunchPlan& plan, ivec2 picture_size, size_t guarded_threads);
  /// The next `reset` starts what is kept afresh too.
  void forget();
  /// Call it after each sample.
  void keep_last_images();
  /// Throws an Error if the pass, which has just been launched, wrote outside a guarded buffer.
  void check_guards(const PassPlan& pass);

  /// In the plan's order, as of the last `reset`.
  const std::vector<DeviceMemory>& all() const { return all_; }
  /// Launches that read the textures need these to live.
  [[nodiscard]] MappedTextures map_textures();
  /// Binds all that the pass was given.
  void bind(const PassPlan& pass, compute::Kernel& kernel, const MappedTextures& textures) const;

 private:
  struct Held {
    compute::Buffer* buffer() const { return guarded ? &guarded->body() : plain.get(); }

    KernelArgument argument;
    MemoryLayout layout;
    bool may_have_changed = true, is_forgotten = false;
    std::unique_ptr<compute::Buffer> plain;
    std::unique_ptr<GuardedBuffer> guarded;
    std::unique_ptr<compute::Texture> image, last_image;
    std::unique_ptr<compute::InteropResource<compute::Texture>> texture;
  };

  void reset_buffer(Held& held, const MemoryPlan& plan, size_t guarded_threads);
  void reset_image(Held& held, const MemoryPlan& plan);

  compute::Device& device_;
  FrameTools& tools_;
  compute::TextureFactory make_texture_;
  std::map<std::string, Held> held_;
  std::vector<DeviceMemory> all_;
};

}  // namespace raykiln
