#pragma once

#include <map>

#include "display/shader_program.h"
#include "render/renderer.h"
#include "viewer/draw/gl_display.h"

namespace raykiln::viewer {

/// Keeps the latest image in the screen's colours, so that redrawing the window does not tone-map again,
/// and so that the image outlasts its device.
class DisplayTransform {
 public:
  struct Look {
    FilmSettings film;
    float middle_depth = 1;  ///< Shown as middle grey.
    float pixel_size = 1;    ///< Of the image, in the interface's units.

    bool operator==(const Look&) const = default;
  };

  void apply(const ShownImage& image, const Look& look);
  /// The pixels that are NaN or infinite. It draws over the image, so call `apply` next. It waits for GL.
  size_t count_non_finite(const ShownImage& image, const Look& look);
  const Look& look() const { return look_; }
  /// Stretches it over this part of the window, which counts from the bottom as GL does.
  void draw(const Region& area) const;
  ivec2 size() const { return size_; }

 private:
  void run(const ShownImage& image, const Look& look, bool counts);
  void resize(ivec2 size);
  void bind_backdrop(const Backdrop& backdrop);

  std::map<std::string, display::ShaderProgram> programs_;  ///< By their constants.
  display::GlTexture texture_, backdrop_;
  std::optional<Backdrop> uploaded_backdrop_;
  display::GlFramebuffer framebuffer_;
  ivec2 size_{0};
  Look look_;
};

/// The linear values of a part of an image. It waits for GL.
FloatImage read_image(const ShownImage& image, const Region& region);

}  // namespace raykiln::viewer
