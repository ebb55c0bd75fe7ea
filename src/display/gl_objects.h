#pragma once

#include <GL/glew.h>

#include <utility>

namespace raykiln::display {

/// Owns the name of a GL object. Its context must be current when it is made and when it goes.
template <class Kind>
class GlObject {
 public:
  template <class... Arguments>
  explicit GlObject(Arguments... arguments) : name_(Kind::create(arguments...)) {}
  GlObject(GlObject&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
  GlObject& operator=(GlObject&& other) noexcept {
    std::swap(name_, other.name_);
    return *this;
  }
  ~GlObject() {
    if (name_) Kind::destroy(name_);
  }

  GLuint name() const { return name_; }

 private:
  GLuint name_;
};

#define RAYKILN_GL_KIND(Name, Plural)                                \
  struct Name##Kind {                                                \
    static GLuint create() {                                         \
      GLuint name = 0;                                               \
      glGen##Plural(1, &name);                                       \
      return name;                                                   \
    }                                                                \
    static void destroy(GLuint name) { glDelete##Plural(1, &name); } \
  };                                                                 \
  using Gl##Name = GlObject<Name##Kind>
RAYKILN_GL_KIND(Texture, Textures);
RAYKILN_GL_KIND(Buffer, Buffers);
RAYKILN_GL_KIND(VertexArray, VertexArrays);
RAYKILN_GL_KIND(Framebuffer, Framebuffers);
#undef RAYKILN_GL_KIND

struct ShaderKind {
  static GLuint create(GLenum stage) { return glCreateShader(stage); }
  static void destroy(GLuint name) { glDeleteShader(name); }
};
using GlShader = GlObject<ShaderKind>;

struct ProgramKind {
  static GLuint create() { return glCreateProgram(); }
  static void destroy(GLuint name) { glDeleteProgram(name); }
};
using GlProgram = GlObject<ProgramKind>;

}  // namespace raykiln::display
