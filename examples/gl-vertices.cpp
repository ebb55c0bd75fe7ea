// A kernel writes this program's vertex buffer, and GL draws it: ripples on a square of points.
// With FRAMES it ends after so many, and with OUT.ppm it saves the last one.
#define GL_GLEXT_PROTOTYPES
#include <GLFW/glfw3.h>
#include <raykiln/gl.h>

#include <iostream>

#include "screenshot.h"

namespace compute = raykiln::compute;
constexpr int side = 256;

struct Vertex {
  compute::Float4 position, color;
};

// With this header, one source serves OpenCL and CUDA.
constexpr const char* source = R"(#include <compat/prelude.h>
kernel void ripple(global float4* vertices, float time) {
  const int column = get_global_id(0), row = get_global_id(1);
  if (column >= SIDE || row >= SIDE) return;
  const float x = 2.0f * column / (SIDE - 1) - 1.0f, z = 2.0f * row / (SIDE - 1) - 1.0f;
  const float radius = sqrt(x * x + z * z), wave = cos(16.0f * radius - 3.0f * time);
  global float4* vertex = vertices + 2 * (row * SIDE + column);
  vertex[0] = make_float4(x, 0.2f * wave * exp(-2.0f * radius), z, 1.0f);
  vertex[1] = make_float4(0.6f + 0.4f * wave, 0.5f, 0.6f - 0.4f * wave, 1.0f);
})";

void animate(GLFWwindow* window, const char* choice, int frames, const char* screenshot) {
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  glBufferData(GL_ARRAY_BUFFER, sizeof(Vertex) * side * side, nullptr, GL_DYNAMIC_DRAW);
  glVertexPointer(4, GL_FLOAT, sizeof(Vertex), nullptr);
  glColorPointer(4, GL_FLOAT, sizeof(Vertex), reinterpret_cast<void*>(offsetof(Vertex, color)));
  glEnableClientState(GL_VERTEX_ARRAY);
  glEnableClientState(GL_COLOR_ARRAY);
  glEnable(GL_DEPTH_TEST);
  glOrtho(-1.6, 1.6, -0.9, 0.9, -2, 2);
  glRotatef(30, 1, 0, 0);
  glRotatef(30, 0, 1, 0);

  compute::Device device = raykiln::gl::open_device(choice);
  raykiln::gl::Buffer vertices(device, buffer, compute::Access::write);
  std::cout << device.info().id << ' ' << device.info().name << ": the buffer is "
            << (vertices.is_shared() ? "shared" : "copied, because " + vertices.copy_reason()) << std::endl;
  compute::Kernel ripple = device.build_source(source, {{"SIDE", std::to_string(side)}}).kernel("ripple");

  for (int frame = 0; !glfwWindowShouldClose(window); ++frame) {
    {
      const auto acquired = vertices.acquire();
      ripple.set(0, *acquired).set(1, frames ? frame / 60.0f : float(glfwGetTime()));
      device.launch(ripple, {.grid = {side / 8, side / 8}, .block = {8, 8}});
    }
    int width = 0, height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    glViewport(0, 0, width, height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawArrays(GL_POINTS, 0, side * side);
    if (frame + 1 == frames) return screenshot ? save_screenshot(window, screenshot) : void();
    glfwSwapBuffers(window);
    glfwPollEvents();
  }
}

int main(int argc, char** argv) try {
  if (argc > 1 && argv[1][0] == '-')
    throw std::runtime_error("usage: gl-vertices [DEVICE [FRAMES [OUT.ppm]]]");
  if (!glfwInit()) throw std::runtime_error("there is no display");
  GLFWwindow* window = glfwCreateWindow(640, 360, "gl-vertices", nullptr, nullptr);
  if (!window) throw std::runtime_error("cannot open a window");
  glfwMakeContextCurrent(window);
  animate(window, argc > 1 ? argv[1] : "auto", argc > 2 ? std::stoi(argv[2]) : 0,
          argc > 3 ? argv[3] : nullptr);
  glfwTerminate();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
