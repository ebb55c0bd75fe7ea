// Traces a .cl or .cu kernel into the texture of this program's own window.
// With FRAMES it ends after so many, and with OUT.ppm it saves the last one.
#define GL_GLEXT_PROTOTYPES
#include <GLFW/glfw3.h>
#include <raykiln/gl.h>

#include <iostream>

#include "screenshot.h"

namespace compute = raykiln::compute;
constexpr int width = 640, height = 360;

void trace(GLFWwindow* window, const char* file, int frames, const char* screenshot) {
  GLuint texture = 0, framebuffer = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, width, height, 0, GL_RGBA, GL_FLOAT, nullptr);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
  glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  glEnable(GL_FRAMEBUFFER_SRGB);

  compute::Device device = raykiln::gl::open_device("auto", compute::api_for(file));
  raykiln::gl::Texture frame(device, GL_TEXTURE_2D, texture, compute::Access::write);
  std::cout << device.info().id << ' ' << device.info().name << ": the texture is "
            << (frame.is_shared() ? "shared" : "copied, because " + frame.copy_reason()) << std::endl;

  // A kernel declares only those of the usual parameters that it needs.
  compute::Kernel kernel = device.build(file).kernel("render").set_defaults();
  const auto offer = [&](const char* name, const auto& value) {
    if (kernel.has(name)) kernel.set(name, value);
  };
  offer("width", width);
  offer("height", height);
  offer("accumulator", device.create_buffer(sizeof(compute::Float4) * width * height));
  offer("mouse", compute::Float4{});
  offer("camera_position", compute::Float4{0, 0, 4, 0});
  offer("camera_right", compute::Float4{1, 0, 0, 0});
  offer("camera_up", compute::Float4{0, 1, 0, 0});
  offer("camera_forward", compute::Float4{0, 0, -1, 0});
  offer("camera_fov", 40.0f);

  for (int sample = 0; !glfwWindowShouldClose(window); ++sample) {
    offer("sample", sample);
    offer("time", frames ? sample / 60.0f : float(glfwGetTime()));
    {
      const auto acquired = frame.acquire();
      kernel.set("frame", *acquired);
      device.launch(kernel, {.threads = {width, height}});
    }
    // The kernel's first row is the top one, and GL's the bottom one.
    int right = 0, top = 0;
    glfwGetFramebufferSize(window, &right, &top);
    glBlitFramebuffer(0, 0, width, height, 0, top, right, 0, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    if (sample + 1 == frames) return screenshot ? save_screenshot(window, screenshot) : void();
    glfwSwapBuffers(window);
    glfwPollEvents();
  }
}

int main(int argc, char** argv) try {
  if (argc < 2) throw std::runtime_error("usage: gl-kernel FILE [FRAMES [OUT.ppm]]");
  if (!glfwInit()) throw std::runtime_error("there is no display");
  glfwWindowHint(GLFW_SRGB_CAPABLE, GLFW_TRUE);
  GLFWwindow* window = glfwCreateWindow(width, height, argv[1], nullptr, nullptr);
  if (!window) throw std::runtime_error("cannot open a window");
  glfwMakeContextCurrent(window);
  trace(window, argv[1], argc > 2 ? std::stoi(argv[2]) : 0, argc > 3 ? argv[3] : nullptr);
  glfwTerminate();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
