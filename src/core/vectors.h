#pragma once

#include <glm/common.hpp>
#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/geometric.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace raykiln {

using glm::dmat4, glm::dvec2, glm::dvec3, glm::dvec4;
using glm::ivec2, glm::ivec3, glm::ivec4;
using glm::u8vec4, glm::uvec2, glm::uvec3, glm::uvec4;
using glm::vec2, glm::vec3, glm::vec4;

template <class Vector>
auto max_component(const Vector& v) {
  return glm::max(v.x, glm::max(v.y, v.z));
}

inline float luminance(vec3 color) { return dot(color, vec3(0.2126f, 0.7152f, 0.0722f)); }

}  // namespace raykiln
