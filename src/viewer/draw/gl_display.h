#pragma once

#include "display/shared.h"
#include "display/window.h"
#include "session/display_driver.h"
#include "viewer/draw/shared_vertices.h"
#include "viewer/notices.h"

namespace raykiln::viewer {

/// An image with the GL names of its textures.
struct ShownImage : DisplayImage {
  GLuint color_name = 0, selection_name = 0;  ///< The second is 0 where nothing is selected.
  std::string copy_reason;                    ///< Why it is not shared, or nothing.
};

/// Takes a session's images to the textures of an OpenGL window.
class GlDisplay final : public DisplayDriver {
 public:
  GlDisplay(const display::Window& window, Notices& notices) : window_(window), notices_(notices) {}

  /// Null while there is none.
  const ShownImage* image() const { return image_ ? &*image_ : nullptr; }
  const SharedVertices& vertices() const { return vertices_; }
  /// Whether GL is to draw the meshes that deform.
  void set_draws_vertices(bool draws) { draws_vertices_ = draws; }

  std::unique_ptr<compute::Device> open_device(const compute::DeviceInfo& device) override;
  std::shared_ptr<DisplayTexture> create_texture(compute::Device& device, ivec2 size) override;
  compute::TextureFactory argument_textures(compute::Device& device) override;
  void share_vertices(compute::Device& device, const DeviceScene* uploaded, const Scene& scene) override;
  void show(const DisplayImage& image) override;
  void hide() override { image_.reset(); }
  void release() override;
  void notify(log::Level level, const std::string& lines) override { notices_.add_lines(level, lines); }
  void wake() override { display::Window::wake(); }

 private:
  const display::Window& window_;
  Notices& notices_;
  std::optional<ShownImage> image_;
  SharedVertices vertices_;
  bool draws_vertices_ = false;
};

}  // namespace raykiln::viewer
