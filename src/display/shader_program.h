#pragma once

#include <string>
#include <vector>

#include "core/vectors.h"
#include "display/gl_objects.h"

namespace raykiln::display {

/// The text of a GLSL 3.30 stage, without its #version line.
struct ShaderText {
  std::string name;
  std::string text;
};

/// A built-in file such as "shaders/image.frag" or "kernels/shared/tonemap.h".
ShaderText shader_resource(const std::string& name);

class ShaderProgram {
 public:
  /// Each stage is its parts, one after the other. A failure is an Error with the driver's log.
  ShaderProgram(const std::vector<ShaderText>& vertex, const std::vector<ShaderText>& fragment);

  void use() const { glUseProgram(program_.name()); }

  /// These make the program the one in use. As in GL, a uniform that it lacks is ignored.
  void set(const char* uniform, int value) const { glUniform1i(locate(uniform), value); }
  void set(const char* uniform, float value) const { glUniform1f(locate(uniform), value); }
  void set(const char* uniform, ivec2 value) const { glUniform2iv(locate(uniform), 1, &value.x); }
  void set(const char* uniform, vec2 value) const { glUniform2fv(locate(uniform), 1, &value.x); }
  void set(const char* uniform, vec3 value) const { glUniform3fv(locate(uniform), 1, &value.x); }
  void set(const char* uniform, vec4 value) const { glUniform4fv(locate(uniform), 1, &value.x); }
  void set(const char* uniform, const glm::mat4& value) const {
    glUniformMatrix4fv(locate(uniform), 1, GL_FALSE, &value[0].x);
  }

  /// Draws three vertices with no attributes, for a vertex stage that covers the viewport by gl_VertexID.
  void draw_triangle() const;

 private:
  GLint locate(const char* uniform) const;

  GlProgram program_;
  GlVertexArray no_attributes_;
};

}  // namespace raykiln::display
