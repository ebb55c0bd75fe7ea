#pragma once

// For this folder's sources only: GLEW's header cannot stand beside this one.
#include <GL/glcorearb.h>

#include <functional>

namespace raykiln::interop {

/// GL's functions, found through GLX, EGL or WGL, so that it does not matter which loader the program has.
class GlFunctions {
 public:
  using Loader = std::function<void*(const char*)>;
  explicit GlFunctions(Loader loader) : loader_(std::move(loader)) {}

 private:
  Loader loader_;

 public:
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a name.
#define RAYKILN_GL_FUNCTION(Type, name) Type name = reinterpret_cast<Type>(loader_("gl" #name))
  RAYKILN_GL_FUNCTION(PFNGLFINISHPROC, Finish);
  RAYKILN_GL_FUNCTION(PFNGLGETERRORPROC, GetError);
  RAYKILN_GL_FUNCTION(PFNGLGETSTRINGPROC, GetString);
  RAYKILN_GL_FUNCTION(PFNGLGETINTEGERVPROC, GetIntegerv);
  RAYKILN_GL_FUNCTION(PFNGLPIXELSTOREIPROC, PixelStorei);
  RAYKILN_GL_FUNCTION(PFNGLGENTEXTURESPROC, GenTextures);
  RAYKILN_GL_FUNCTION(PFNGLDELETETEXTURESPROC, DeleteTextures);
  RAYKILN_GL_FUNCTION(PFNGLISTEXTUREPROC, IsTexture);
  RAYKILN_GL_FUNCTION(PFNGLBINDTEXTUREPROC, BindTexture);
  RAYKILN_GL_FUNCTION(PFNGLTEXPARAMETERIPROC, TexParameteri);
  RAYKILN_GL_FUNCTION(PFNGLGETTEXLEVELPARAMETERIVPROC, GetTexLevelParameteriv);
  RAYKILN_GL_FUNCTION(PFNGLTEXIMAGE1DPROC, TexImage1D);
  RAYKILN_GL_FUNCTION(PFNGLTEXIMAGE2DPROC, TexImage2D);
  RAYKILN_GL_FUNCTION(PFNGLTEXIMAGE3DPROC, TexImage3D);
  RAYKILN_GL_FUNCTION(PFNGLTEXSUBIMAGE1DPROC, TexSubImage1D);
  RAYKILN_GL_FUNCTION(PFNGLTEXSUBIMAGE2DPROC, TexSubImage2D);
  RAYKILN_GL_FUNCTION(PFNGLTEXSUBIMAGE3DPROC, TexSubImage3D);
  RAYKILN_GL_FUNCTION(PFNGLGETTEXIMAGEPROC, GetTexImage);
  RAYKILN_GL_FUNCTION(PFNGLGENBUFFERSPROC, GenBuffers);
  RAYKILN_GL_FUNCTION(PFNGLDELETEBUFFERSPROC, DeleteBuffers);
  RAYKILN_GL_FUNCTION(PFNGLISBUFFERPROC, IsBuffer);
  RAYKILN_GL_FUNCTION(PFNGLBINDBUFFERPROC, BindBuffer);
  RAYKILN_GL_FUNCTION(PFNGLBUFFERDATAPROC, BufferData);
  RAYKILN_GL_FUNCTION(PFNGLBUFFERSUBDATAPROC, BufferSubData);
  RAYKILN_GL_FUNCTION(PFNGLGETBUFFERSUBDATAPROC, GetBufferSubData);
  RAYKILN_GL_FUNCTION(PFNGLCOPYBUFFERSUBDATAPROC, CopyBufferSubData);
  RAYKILN_GL_FUNCTION(PFNGLGETBUFFERPARAMETERIVPROC, GetBufferParameteriv);
  RAYKILN_GL_FUNCTION(PFNGLGETBUFFERPARAMETERI64VPROC, GetBufferParameteri64v);
#undef RAYKILN_GL_FUNCTION

  GLint integer(GLenum name) const {
    GLint value = 0;
    GetIntegerv(name, &value);
    return value;
  }
};

/// Those of the current context. Throws if there is none.
const GlFunctions& gl();

}  // namespace raykiln::interop
