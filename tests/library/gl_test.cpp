#include <raykiln/gl.h>

#include <numeric>

#include "library/fixture.h"
#include "library/gl_contexts.h"

namespace host {
namespace {

constexpr GLenum targets[] = {0, GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D};

/// Fills the bound texture from RGBA floats.
void fill_texture(int dimensions, Size size, const float* rgba) {
  if (dimensions == 1) glTexSubImage1D(GL_TEXTURE_1D, 0, 0, size.x, GL_RGBA, GL_FLOAT, rgba);
  if (dimensions == 2) glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.x, size.y, GL_RGBA, GL_FLOAT, rgba);
  if (dimensions == 3)
    glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, size.x, size.y, size.z, GL_RGBA, GL_FLOAT, rgba);
}

/// It stays bound.
GLuint make_texture(int dimensions, Size size, GLint format) {
  const GLenum target = targets[dimensions];
  GLuint name = 0;
  glGenTextures(1, &name);
  glBindTexture(target, name);
  if (dimensions == 1) glTexImage1D(target, 0, format, size.x, 0, GL_RGBA, GL_FLOAT, nullptr);
  if (dimensions == 2) glTexImage2D(target, 0, format, size.x, size.y, 0, GL_RGBA, GL_FLOAT, nullptr);
  if (dimensions == 3) glTexImage3D(target, 0, format, size.x, size.y, size.z, 0, GL_RGBA, GL_FLOAT, nullptr);
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  return name;
}

GLuint make_buffer(GLenum target, size_t bytes, const void* contents) {
  GLuint name = 0;
  glGenBuffers(1, &name);
  glBindBuffer(target, name);
  glBufferData(target, bytes, contents, GL_DYNAMIC_DRAW);
  return name;
}

/// The parameters are a kind of device, and "glx", "egl" or "wgl".
class Gl : public testing::TestWithParam<std::tuple<std::string, std::string>> {
 protected:
  void SetUp() override {
    const auto& [kind, system] = GetParam();
    if (device_id(kind).empty()) GTEST_SKIP() << "no " << kind << " device";
    context = make_context(system);
    device_ = std::make_unique<Device>(gl::open_device(device_id(kind)));
  }

  void TearDown() override {
    if (context) {
      EXPECT_EQ(glGetError(), GL_NO_ERROR);
    }
  }

  Device& device() { return *device_; }
  Kernel kernel(const std::string& name) { return device().build_source(kernels).kernel(name); }

  /// A CPU must copy. An NVIDIA card that also draws must share what it can, but for OpenCL with EGL, and
  /// for CUDA with EGL once it has shared with GLX.
  void expect_right_interop(const auto& object, bool is_shareable = true) {
    const std::string renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    static bool has_cuda_met_glx = false;
    has_cuda_met_glx |= GetParam() == ParamType("cuda", "glx");
    if (!device().info().is_gpu || !is_shareable) {
      EXPECT_FALSE(object.is_shared());
    } else if (GetParam() != ParamType("opencl_gpu", "egl") &&
               !(has_cuda_met_glx && GetParam() == ParamType("cuda", "egl")) &&
               renderer.starts_with("NVIDIA") && device().info().name.starts_with("NVIDIA")) {
      EXPECT_TRUE(object.is_shared()) << object.copy_reason();
    }
    EXPECT_EQ(object.copy_reason().empty(), object.is_shared());
  }

  std::unique_ptr<GlContext> context;

 private:
  std::unique_ptr<Device> device_;
};

INSTANTIATE_TEST_SUITE_P(, Gl, testing::Combine(device_kinds(), testing::ValuesIn(raykiln::gl_interfaces())),
                         [](const auto& test) {
                           return std::get<1>(test.param) + "_" + std::get<0>(test.param);
                         });

TEST_P(Gl, KernelsReadTheHostsTexturesOfEachDimensionAndFormat) {
  const Buffer out = device().create_buffer(sizeof(Float4));
  for (const int dimensions : {1, 2, 3}) {
    Kernel read = kernel("read" + std::to_string(dimensions)).set("out", out);
    for (const GLint format : {GL_RGBA32F, GL_RGBA16F, GL_RGBA8, GL_R32F, GL_R16F, GL_R8, GL_RGB8}) {
      SCOPED_TRACE(testing::Message() << dimensions << "D, format 0x" << std::hex << format);
      const Size size = probed_size(dimensions);
      gl::Texture texture(device(), targets[dimensions], make_texture(dimensions, size, format),
                          Access::read);
      expect_right_interop(texture, format != GL_RGB8 && format != GL_R16F &&
                                        (dimensions > 1 || device().info().api != Api::cuda));
      for (const int first : {0, 100}) {
        std::vector<float> values(size_t(4) * size.x * size.y * size.z);
        for (size_t i = 0; i < values.size(); ++i) values[i] = (first + i) / 255.0f;
        fill_texture(dimensions, size, values.data());
        const auto acquired = texture.acquire();
        EXPECT_EQ(acquired->size(), size);
        device().launch(read.set("in", *acquired, by_texel), one_thread);
        EXPECT_NEAR(255 * out.read<float>()[0], first + 4 * probed_texel(dimensions), 0.25);
      }
    }
  }
}

TEST_P(Gl, SeesWhatKernelsOnAnyStreamWriteIntoATexture) {
  constexpr Size size{37, 21};
  Stream stream = device().create_stream();
  Kernel paint = kernel("paint").set("size", std::array{size.x, size.y});
  for (const GLint format : {GL_RGBA32F, GL_RGBA8}) {
    gl::Texture frame(device(), GL_TEXTURE_2D, make_texture(2, size, format), Access::write);
    expect_right_interop(frame);
    const bool needs_surface = format == GL_RGBA8 && device().info().api == Api::cuda;
    if (needs_surface) {
      EXPECT_THAT(failure([&] { paint.set("frame", *frame.acquire()); }), HasSubstr("only RGBA32F"));
      paint = device()
                  .build_source(R"(extern "C" __global__ void paint(cudaSurfaceObject_t frame, float tag) {
        const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
        surf2Dwrite(make_uchar4(x, y, 255 * tag, 255), frame, 4 * x, y, cudaBoundaryModeZero);
      })")
                  .kernel("paint");
    }
    for (const int tag : {1, 0, 1}) {
      {
        const auto acquired = frame.acquire();
        stream.launch(paint.set("frame", *acquired).set("tag", float(tag)),
                      {.threads = size, .block = {8, 8}});
      }
      std::vector<std::array<uint8_t, 4>> pixels(size_t(size.x) * size.y);
      glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
      for (int i = 0; i < int(pixels.size()); ++i)
        ASSERT_THAT(pixels[i], ElementsAre(i % size.x, i / size.x, 255 * tag, 255)) << i;
    }
  }
}

TEST_P(Gl, SeesWhatTheDeviceWritesIntoTexturesOfEachDimension) {
  for (const int dimensions : {1, 2, 3}) {
    gl::Texture texture(device(), targets[dimensions],
                        make_texture(dimensions, probed_size(dimensions), GL_R8));
    std::vector<uint8_t> written(texture.acquire()->bytes()), seen(written.size());
    std::iota(written.begin(), written.end(), 1);
    texture.acquire()->write(written);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glGetTexImage(targets[dimensions], 0, GL_RED, GL_UNSIGNED_BYTE, seen.data());
    EXPECT_EQ(seen, written);
  }
}

TEST_P(Gl, TakesTurnsWithKernelsAtABuffer) {
  for (const bool is_immutable : {false, true}) {
    uint32_t value = 1;
    const GLuint name = make_buffer(GL_ARRAY_BUFFER, sizeof(value), &value);
    if (is_immutable) glBufferStorage(GL_ARRAY_BUFFER, sizeof(value), &value, 0);
    gl::Buffer buffer(device(), name);
    expect_right_interop(buffer);
    Stream stream = device().create_stream();
    const Kernel churn = kernel("churn").set(0, *buffer.acquire()).set(1, slow_turns);
    for (const uint32_t start : {1u, 2u}) {
      if (start > 1) glClearBufferData(GL_ARRAY_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, &start);
      {
        const auto acquired = buffer.acquire();
        stream.launch(churn, one_thread);
      }
      glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof(value), &value);
      EXPECT_EQ(value, churned(start, slow_turns));
    }
    {
      // The mapping outlives the guard.
      const auto mapping = buffer.acquire()->map<uint32_t>();
      mapping[0] = 77;
    }
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof(value), &value);
    EXPECT_EQ(value, 77);
  }
}

TEST_P(Gl, LeavesTheHostsStateAsItWas) {
  const GLuint texture = make_texture(2, {3, 2}, GL_R8), buffer = make_buffer(GL_ARRAY_BUFFER, 16, nullptr);
  glActiveTexture(GL_TEXTURE3);
  make_texture(2, {1}, GL_RGBA8);
  for (const GLenum target :
       {GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER, GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER})
    make_buffer(target, 4, nullptr);
  const std::vector<GLenum> pixel_store{GL_PACK_ALIGNMENT,    GL_UNPACK_ALIGNMENT, GL_PACK_ROW_LENGTH,
                                        GL_UNPACK_ROW_LENGTH, GL_PACK_SKIP_ROWS,   GL_UNPACK_SKIP_PIXELS};
  for (const GLenum setting : pixel_store) glPixelStorei(setting, 8);
  const auto state = [&] {
    std::vector<GLenum> names = pixel_store;
    names.insert(names.end(), {GL_ACTIVE_TEXTURE, GL_TEXTURE_BINDING_2D, GL_ARRAY_BUFFER_BINDING,
                               GL_PIXEL_PACK_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER_BINDING,
                               GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER});
    std::map<GLenum, GLint> values;
    for (const GLenum name : names) glGetIntegerv(name, &values[name]);
    return values;
  };
  const auto before = state();
  glEnable(0);  // An error that the host has yet to ask for.

  gl::Texture shared(device(), GL_TEXTURE_2D, texture);
  shared.acquire()->write(std::array<uint8_t, 6>{1, 2, 3, 4, 5, 6});
  EXPECT_THAT(shared.acquire()->read<uint8_t>(), ElementsAre(1, 2, 3, 4, 5, 6));
  gl::Buffer(device(), buffer).acquire()->clear();
  EXPECT_EQ(glGetError(), GL_INVALID_ENUM);
  EXPECT_EQ(state(), before);
}

TEST_P(Gl, SaysWhatIsWrong) {
  GLuint name = make_texture(2, {4, 4}, GL_RGBA32F);
  EXPECT_THAT(failure([&] { gl::Texture(device(), GL_TEXTURE_3D, name); }), HasSubstr("not a GL_TEXTURE_3D"));
  EXPECT_THAT(failure([&] { gl::Texture(device(), GL_TEXTURE_CUBE_MAP, name); }), HasSubstr("the target"));
  EXPECT_THAT(failure([&] { gl::Texture(device(), GL_TEXTURE_2D, 999); }), HasSubstr("not the name"));
  EXPECT_THAT(failure([&] { gl::Buffer(device(), 999); }), HasSubstr("not the name"));
  EXPECT_THAT(failure([&] { gl::Buffer(device(), make_buffer(GL_ARRAY_BUFFER, 0, nullptr)); }),
              HasSubstr("no storage"));
  EXPECT_THAT(failure([&] { gl::Texture(device(), GL_TEXTURE_2D, make_texture(2, {4}, GL_RGB10_A2)); }),
              HasSubstr("internal format"));

  Kernel paint = kernel("paint").set("size", std::array{4, 4}).set("tag", 0.0f);
  EXPECT_THAT(failure([&] {
                paint.set("frame", *gl::Texture(device(), GL_TEXTURE_2D, name, Access::read).acquire());
              }),
              HasSubstr("cannot be written"));
  {
    gl::Texture texture(device(), GL_TEXTURE_2D, name);
    {
      const auto acquired = texture.acquire();
      paint.set("frame", *acquired);
      EXPECT_THAT(failure([&] { (void)texture.acquire(); }), HasSubstr("acquired already"));
    }
    EXPECT_THAT(failure([&] { device().launch(paint, one_thread); }), HasSubstr("is not acquired"));
    context->set_current(false);
    EXPECT_THAT(failure([&] { (void)texture.acquire(); }), HasSubstr("is not current"));
    EXPECT_THAT(failure([&] { gl::open_device(); }), HasSubstr("no OpenGL context"));
    context->set_current(true);
  }
  EXPECT_THAT(failure([&] { device().launch(paint, one_thread); }), HasSubstr("is not acquired"));

  // A copied one, since what a driver does with a shared texture that is redefined is its own affair.
  name = make_texture(2, {4, 4}, GL_RGB8);
  gl::Texture copied(device(), GL_TEXTURE_2D, name);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 64, 64, 0, GL_RGBA, GL_FLOAT, nullptr);
  EXPECT_THAT(failure([&] { (void)copied.acquire(); }), HasSubstr("another size"));
  glDeleteTextures(1, &name);
  EXPECT_THAT(failure([&] { (void)copied.acquire(); }), HasSubstr("not the name"));
}

TEST_P(Gl, ObjectsOutliveTheirContext) {
  gl::Texture texture(device(), GL_TEXTURE_2D, make_texture(2, {4, 4}, GL_RGBA32F));
  context.reset();
  EXPECT_THAT(failure([&] { (void)texture.acquire(); }), HasSubstr("is not current"));
}

}  // namespace
}  // namespace host
