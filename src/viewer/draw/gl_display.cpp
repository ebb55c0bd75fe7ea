#include "viewer/draw/gl_display.h"

namespace raykiln::viewer {
namespace {

struct GlDisplayTexture final : DisplayTexture {
  GlDisplayTexture(compute::Device& device, ivec2 size) : texture(device, {.size = {size, 1}}) {}

  compute::ScopedMap<compute::Texture> acquire() override { return texture.acquire(); }
  bool is_shared() const override { return texture.is_shared(); }

  display::SharedTexture texture;
};

display::SharedTexture& gl_texture(DisplayTexture& texture) {
  return static_cast<GlDisplayTexture&>(texture).texture;
}

}  // namespace

std::unique_ptr<compute::Device> GlDisplay::open_device(const compute::DeviceInfo& device) {
  return window_.open_device(device);
}

std::shared_ptr<DisplayTexture> GlDisplay::create_texture(compute::Device& device, ivec2 size) {
  return std::make_shared<GlDisplayTexture>(device, size);
}

compute::TextureFactory GlDisplay::argument_textures(compute::Device& device) {
  return display::shared_texture_factory(device);
}

void GlDisplay::share_vertices(compute::Device& device, const DeviceScene* uploaded, const Scene& scene) {
  vertices_.update(device, uploaded, scene, draws_vertices_);
}

void GlDisplay::show(const DisplayImage& image) {
  display::SharedTexture& color = gl_texture(*image.color);
  image_ = {image, color.for_drawing(), image.selection ? gl_texture(*image.selection).for_drawing() : 0,
            color.copy_reason()};
}

void GlDisplay::release() {
  image_.reset();
  vertices_ = {};
}

}  // namespace raykiln::viewer
