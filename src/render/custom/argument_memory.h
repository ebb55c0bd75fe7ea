#pragma once

#include <map>

#include "render/custom/launch_plan.h"

namespace raykiln {

/// The buffers and textures of a kernel's arguments. They are kept from plan to plan while their contents
/// stay.
class ArgumentMemory {
 public:
  ArgumentMemory(compute::Device& device, compute::TextureFactory make_texture);

  /// Gives every buffer its first contents again, and frees what the plan does not use.
  void reset(const LaunchPlan& plan, size_t pixels);
  /// Each once, in the order of the passes and their parameters.
  std::vector<compute::Buffer*> writable_buffers(const LaunchPlan& plan) const;
  /// Launches that read the textures need these to live.
  [[nodiscard]] std::map<std::string, compute::ScopedMap<compute::Texture>> map_textures();
  /// Binds all that the pass was given.
  void bind(const PassPlan& pass, compute::Kernel& kernel,
            const std::map<std::string, compute::ScopedMap<compute::Texture>>& textures) const;

 private:
  struct HeldBuffer {
    std::unique_ptr<compute::Buffer> buffer;
    std::shared_ptr<const std::string> contents;  ///< Null: zeros.
    bool may_have_changed = true;
  };
  struct HeldTexture {
    std::shared_ptr<const Texels> texels;
    std::unique_ptr<compute::InteropResource<compute::Texture>> interop;
  };

  void reset_buffer(HeldBuffer& held, const BufferArgument& argument, size_t pixels);

  compute::Device& device_;
  compute::TextureFactory make_texture_;
  std::map<std::string, HeldBuffer> buffers_;
  std::map<std::string, HeldTexture> textures_;
};

}  // namespace raykiln
