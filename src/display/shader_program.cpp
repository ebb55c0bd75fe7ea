#include "display/shader_program.h"

#include "core/error.h"
#include "core/resources.h"

namespace raykiln::display {
namespace {

std::string info_log(GLuint name, auto get_log) {
  std::string log(16384, '\0');
  GLsizei length = 0;
  get_log(name, log.size(), &length, log.data());
  log.resize(length);
  return log;
}

GlShader compile_stage(GLenum stage, const std::vector<ShaderText>& parts) {
  // GLSL's #line takes a number for a file, so the message carries a key to them.
  std::string source = "#version 330 core\n", key;
  for (size_t i = 0; i < parts.size(); ++i) {
    source += fmt::format("#line 1 {}\n{}\n", i, parts[i].text);
    key += fmt::format("{}{} is {}", i ? ", " : "", i, parts[i].name);
  }
  GlShader shader(stage);
  const char* text = source.c_str();
  glShaderSource(shader.name(), 1, &text, nullptr);
  glCompileShader(shader.name());
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader.name(), GL_COMPILE_STATUS, &compiled);
  if (!compiled)
    throw MultilineError("a shader does not compile ({}):\n{}", key,
                         info_log(shader.name(), glGetShaderInfoLog));
  return shader;
}

}  // namespace

ShaderText shader_resource(const std::string& name) {
  auto text = find_resource(name);
  if (!text) throw Error("there is no built-in file {}", name);
  return {name, std::move(*text)};
}

ShaderProgram::ShaderProgram(const std::vector<ShaderText>& vertex, const std::vector<ShaderText>& fragment) {
  glAttachShader(program_.name(), compile_stage(GL_VERTEX_SHADER, vertex).name());
  glAttachShader(program_.name(), compile_stage(GL_FRAGMENT_SHADER, fragment).name());
  glLinkProgram(program_.name());
  GLint linked = GL_FALSE;
  glGetProgramiv(program_.name(), GL_LINK_STATUS, &linked);
  if (!linked)
    throw MultilineError("a shader program does not link:\n{}",
                         info_log(program_.name(), glGetProgramInfoLog));
}

GLint ShaderProgram::locate(const char* uniform) const {
  use();
  return glGetUniformLocation(program_.name(), uniform);
}

void ShaderProgram::draw_triangle() const {
  use();
  glBindVertexArray(no_attributes_.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace raykiln::display
