#pragma once

#include <GLFW/glfw3.h>

#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

/// Saves what has been drawn into the window's back buffer, as a PPM file.
inline void save_screenshot(GLFWwindow* window, const std::string& path) {
  int width = 0, height = 0;
  glfwGetFramebufferSize(window, &width, &height);
  std::vector<char> pixels(size_t(3) * width * height);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
  glDisable(GL_FRAMEBUFFER_SRGB);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << width << ' ' << height << "\n255\n";
  for (int row = height - 1; row >= 0; --row) file.write(&pixels[size_t(3) * width * row], 3 * width);
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
}
