#include "viewer/draw/display_transform.h"
#include "scene/downsample.h"

namespace raykiln::viewer {

void DisplayTransform::resize(ivec2 size) {
  size_ = size;
  glBindTexture(GL_TEXTURE_2D, texture_.name());
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    glTexParameteri(GL_TEXTURE_2D, filter, GL_LINEAR);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    glTexParameteri(GL_TEXTURE_2D, axis, GL_CLAMP_TO_EDGE);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_.name(), 0);
}

void DisplayTransform::bind_backdrop(const Backdrop& backdrop) {
  constexpr int max_side = 4096;
  glActiveTexture(GL_TEXTURE2);
  glBindTexture(GL_TEXTURE_2D, backdrop_.name());
  if (const Backdrop whole{backdrop.color, backdrop.picture};
      std::exchange(uploaded_backdrop_, whole) != whole) {
    const FloatImage texels =
        whole.picture ? downsampled(*whole.picture, max_side) : FloatImage(ivec2(1), vec4(whole.color, 1));
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, texels.size.x, texels.size.y, 0, GL_RGBA, GL_FLOAT,
                 texels.pixels.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
      glTexParameteri(GL_TEXTURE_2D, axis, GL_CLAMP_TO_EDGE);
  }
  glActiveTexture(GL_TEXTURE0);
}

void DisplayTransform::apply(const ShownImage& image, const Look& look) { run(image, look, false); }

size_t DisplayTransform::count_non_finite(const ShownImage& image, const Look& look) {
  GLuint query = 0, count = 0;
  glGenQueries(1, &query);
  glBeginQuery(GL_SAMPLES_PASSED, query);
  run(image, look, true);
  glEndQuery(GL_SAMPLES_PASSED);
  glGetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
  glDeleteQueries(1, &query);
  return count;
}

void DisplayTransform::run(const ShownImage& image, const Look& look, bool counts) {
  look_ = look;
  const std::string constants = fmt::format(
      "const int VIEW = {}, TONE_MAP = {};\nconst bool TRANSPARENT = {}, BACKDROP = {}, OUTLINE = {}, COUNTS "
      "= {};",
      int(image.mode), int(look.film.tonemap), look.film.transparent, look.film.backdrop.has_value(),
      image.selection_name != 0, counts);
  if (!programs_.contains(constants))
    programs_.emplace(constants,
                      display::ShaderProgram({display::shader_resource("shaders/viewport.vert")},
                                             {{"the constants", constants},
                                              display::shader_resource("kernels/shared/tonemap.h"),
                                              display::shader_resource("shaders/display_transform.frag")}));
  const display::ShaderProgram& program = programs_.at(constants);
  program.set("frame", 0);
  program.set("mask", 1);
  program.set("gain", look.film.gain());
  if (const auto& backdrop = look.film.backdrop) {
    program.set("backdrop", 2);
    program.set("backdrop_part", vec4(backdrop->corner, backdrop->extent));
    bind_backdrop(*backdrop);
  }
  program.set("middle_depth", look.middle_depth);
  program.set("pixel_size", look.pixel_size);

  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  if (size_ != image.size) resize(image.size);
  glViewport(0, 0, size_.x, size_.y);
  glActiveTexture(GL_TEXTURE1);
  glBindTexture(GL_TEXTURE_2D, image.selection_name);
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_2D, image.color_name);
  program.draw_triangle();
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void DisplayTransform::draw(const Region& area) const {
  const ivec2 end = area.corner + area.size;
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.name());
  glBlitFramebuffer(0, 0, size_.x, size_.y, area.corner.x, end.y, end.x, area.corner.y, GL_COLOR_BUFFER_BIT,
                    area.size == size_ ? GL_NEAREST : GL_LINEAR);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

FloatImage read_image(const ShownImage& image, const Region& region) {
  const display::GlFramebuffer framebuffer;
  FloatImage part(region.size);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer.name());
  glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, image.color_name, 0);
  glReadPixels(region.corner.x, region.corner.y, region.size.x, region.size.y, GL_RGBA, GL_FLOAT,
               part.pixels.data());
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
  return part;
}

}  // namespace raykiln::viewer
