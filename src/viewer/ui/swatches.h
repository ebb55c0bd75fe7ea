#pragma once

#include "viewer/app.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {

// Pictures of materials and other things to choose from.

inline ImTextureID im(const ImageTexture& texture) {
  return reinterpret_cast<ImTextureID>(uintptr_t(texture.name()));  // NOLINT(performance-no-int-to-ptr)
}

/// A small ball in about the material's look.
void draw_swatch(const Material& material, vec2 corner, float side);
/// Its preset's thumbnail, while it is no more than that, or else the ball.
void draw_swatch(App& app, const std::string& material, vec2 corner, float side);

/// Buttons with a picture over a label, in as many columns as fit.
class TileGrid {
 public:
  TileGrid(float least_width, float aspect);
  /// The picture may be null. Returns whether it was pressed.
  bool tile(const ImageTexture* picture, std::string_view label, bool is_lit = false);

 private:
  int columns_, count_ = 0;
  vec2 size_;
};

/// "Car paint" for "car-paint".
std::string title_of(std::string_view name);

/// Lets the last item be dragged onto an object.
void offer_drag(App& app, const DraggedMaterial& material);
/// What is being dragged, under the mouse.
void draw_dragged_material(App& app);

}  // namespace raykiln::viewer::ui
