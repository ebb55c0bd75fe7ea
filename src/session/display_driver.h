#pragma once

#include "compute/device.h"
#include "core/log.h"
#include "scene/scene.h"

namespace raykiln {

class DeviceScene;

enum class ViewMode { color, albedo, normal, depth, noise, memory };

/// A texture of a graphics API that kernels write.
class DisplayTexture {
 public:
  virtual ~DisplayTexture() = default;

  [[nodiscard]] virtual compute::ScopedMap<compute::Texture> acquire() = 0;
  /// If so, drawing is ordered after the device's work. If not, showing it takes a copy.
  virtual bool is_shared() const = 0;
};

/// A whole image. Its textures stay as they are until the next one.
struct DisplayImage {
  std::shared_ptr<DisplayTexture> color;
  std::shared_ptr<DisplayTexture> selection;  ///< Null where nothing is selected.
  ivec2 size{0};
  ViewMode mode = ViewMode::color;
  uint64_t revision = 0;  ///< Of the scene that it shows.
  bool is_first = false;  ///< Since the scene changed.
  bool is_denoised = false;
  int samples = 0;
  uint64_t restarts = 0;  ///< As ViewStats::restarts.
};

/// Takes a session's interactive images to a window. All but `wake` is called on the thread that updates the
/// view. It must outlive the session.
class DisplayDriver {
 public:
  virtual ~DisplayDriver() = default;

  /// So that it can share the window's textures.
  virtual std::unique_ptr<compute::Device> open_device(const compute::DeviceInfo& device) = 0;
  virtual std::shared_ptr<DisplayTexture> create_texture(compute::Device& device, ivec2 size) = 0;
  /// For the textures that a user's kernel reads.
  virtual compute::TextureFactory argument_textures(compute::Device& device) = 0;
  /// Offers the vertices of deforming meshes, while the device is idle. `uploaded` may be null.
  virtual void share_vertices(compute::Device& device, const DeviceScene* uploaded, const Scene& scene) = 0;

  virtual void show(const DisplayImage& image) = 0;
  /// The device has faulted, and drawing its textures would wait forever.
  virtual void hide() = 0;
  /// The device is about to close, so all that was made for it must go.
  virtual void release() = 0;

  /// A message for the user, fit for log::write_lines.
  virtual void notify(log::Level level, const std::string& lines) = 0;
  /// The view has more to do. Any thread may call it.
  virtual void wake() = 0;
};

}  // namespace raykiln
