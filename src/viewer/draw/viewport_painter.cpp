#include "viewer/draw/viewport_painter.h"

namespace raykiln::viewer {

ViewportPainter::ViewportPainter(const std::string& gl_renderer)
    : is_software_(gl_renderer.starts_with("llvmpipe") || gl_renderer.starts_with("softpipe")) {}

void ViewportPainter::warm_up() {
  // llvmpipe compiles for a texture's settings too, and for whether its sides are powers of two.
  constexpr ivec2 size(3);
  const display::GlTexture texture;
  glBindTexture(GL_TEXTURE_2D, texture.name());
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, size.x, size.y, 0, GL_RGBA, GL_FLOAT, nullptr);
  display::set_plain_sampling(GL_TEXTURE_2D);
  for (const GLuint mask : {GLuint(0), texture.name()})
    display_transform_.apply({{.size = size}, texture.name(), mask}, {});
  for (const int zoom : {1, 2}) display_transform_.draw({ivec2(0), zoom * size});
  glFinish();
}

void ViewportPainter::update_image(App& app, bool is_new, const Region& area, float unit) {
  const ShownImage* image = app.display.image();
  if (!image) return;
  const Camera& camera = app.scene().camera;
  const ivec2 frame = app.scene().render.size;
  const FilmSettings film =
      image->mode == ViewMode::memory
          ? FilmSettings{.exposure = app.view.memory_exposure}
          : covering(app.scene().film, double(frame.x) / frame.y, double(area.size.x) / area.size.y);
  const DisplayTransform::Look look{film, float(distance(camera.position, camera.target)),
                                    float(area.size.y) / float(image->size.y) / unit};
  const bool has_new_look = look.film != display_transform_.look().film;
  if (is_new)
    app.non_finite_pixels = app.interactive.custom() ? display_transform_.count_non_finite(*image, look) : 0;
  if (is_new || has_new_look) display_transform_.apply(*image, look);

  const ShownImage* reference = app.comparison.image();
  if (!reference ||
      (std::exchange(reference_images_, app.comparison.images()) == app.comparison.images() && !has_new_look))
    return;
  reference_transform_.apply(
      *reference, {app.comparison.is_tone_mapped() ? FilmSettings{.tonemap = ToneMap::none} : film});
}

bool ViewportPainter::can_stand_in(const Scene& scene) const {
  constexpr size_t max_software_triangles = 50'000;
  size_t triangles = 0;
  for (const Object& object : scene.objects) triangles += object.mesh->triangles.size();
  return !is_software_ || triangles <= max_software_triangles;
}

bool ViewportPainter::paint(const App& app, const Region& area, ivec2 size) {
  const Scene& scene = app.scene();
  const ViewOptions& view = app.view;
  const Region place{{area.corner.x, size.y - area.corner.y - area.size.y}, area.size};
  const bool is_raster =
      app.workspace.has_scene() && (view.is_raster || (!app.has_image && can_stand_in(scene)));
  const RenderPipeline* pipeline = app.interactive.render() ? app.interactive.render()->pipeline() : nullptr;
  const DeviceScene* boxed = view.shows_boxes && pipeline ? pipeline->device_scene() : nullptr;

  glViewport(place.corner.x, place.corner.y, place.size.x, place.size.y);
  glClearColor(0.19f, 0.19f, 0.19f, 1);
  glClear(GL_COLOR_BUFFER_BIT | (is_raster || boxed ? GL_DEPTH_BUFFER_BIT : 0));
  if (!is_raster && app.has_image) display_transform_.draw(place);
  if (!is_raster && app.has_image && app.comparison.image()) {
    const int left = int(app.comparison.wipe * float(place.size.x));
    glEnable(GL_SCISSOR_TEST);
    glScissor(place.corner.x + left, place.corner.y, place.size.x - left, place.size.y);
    reference_transform_.draw(place);
    glDisable(GL_SCISSOR_TEST);
  }
  if (!is_raster && !boxed) {
    raster_.reset();
    return true;
  }
  if (!raster_) raster_.emplace();
  const double aspect = double(area.size.x) / area.size.y;
  raster_->set_view(scene, covering(scene.camera, double(scene.render.size.x) / scene.render.size.y, aspect),
                    aspect);
  const SharedVertices* vertices = pipeline ? &app.display.vertices() : nullptr;
  const bool is_whole =
      !is_raster || raster_->draw_scene(scene, vertices, app.selection.mask, view.has_wires);
  if (boxed) raster_->draw_boxes(scene, boxed->geometry(), view.box_level);
  return is_whole;
}

}  // namespace raykiln::viewer
