#include "scene/basic_shapes.h"

#include <functional>

#include "scene/transforms.h"

namespace raykiln {
namespace {

struct ShapePoint {
  vec3 position, normal;
};

/// Adds a grid over texture coordinates, whose front shows the texture the right way round.
void add_grid(Mesh& mesh, ivec2 cells, const std::function<ShapePoint(vec2)>& point_at) {
  const auto first = uint32_t(mesh.positions.size()), stride = uint32_t(cells.x + 1);
  for (int y = 0; y <= cells.y; ++y)
    for (int x = 0; x <= cells.x; ++x) {
      const ShapePoint point = point_at(mesh.uvs[0].emplace_back(vec2(x, y) / vec2(cells)));
      mesh.bounds.grow(mesh.positions.emplace_back(point.position));
      mesh.normals.push_back(point.normal);
    }
  for (int y = 0; y < cells.y; ++y)
    for (int x = 0; x < cells.x; ++x) {
      const uint32_t top = first + y * stride + x, bottom = top + stride;
      if (mesh.positions[bottom] != mesh.positions[bottom + 1])
        mesh.triangles.emplace_back(top, bottom, bottom + 1);
      if (mesh.positions[top] != mesh.positions[top + 1])
        mesh.triangles.emplace_back(top, bottom + 1, top + 1);
    }
}

void add_square(Mesh& mesh, vec3 centre, vec3 normal) {
  const vec3 right = normal.y == 0 ? cross(vec3(0, 1, 0), normal) : vec3(1, 0, 0), up = cross(normal, right);
  add_grid(mesh, {1, 1}, [&](vec2 uv) {
    return ShapePoint{centre + right * (uv.x - 0.5f) + up * (0.5f - uv.y), normal};
  });
}

ShapePoint sphere_point(vec2 uv) {
  // The poles and the seam must close exactly, or glass would leak.
  const vec3 normal = uv.y == 0 || uv.y == 1 ? dvec3(0, 1 - 2 * uv.y, 0)
                                             : direction_at(360 * glm::fract(uv.x) - 180, 90 - 180 * uv.y);
  return {(normal + vec3(0, 1, 0)) / 2.0f, normal};
}

/// A wall at the back that curves into a floor, which reaches towards +Z. v runs evenly along all three.
ShapePoint backdrop_point(vec2 uv) {
  constexpr float radius = 0.15f, wall = 0.45f, floor = 0.75f, back = -0.35f,
                  bend = radius * glm::radians(90.0f);
  const float along = uv.y * (wall + bend + floor) - wall, angle = glm::clamp(along, 0.0f, bend) / radius;
  const vec3 normal = along >= bend ? vec3(0, 1, 0) : vec3(0, std::sin(angle), std::cos(angle));
  return {vec3(uv.x - 0.5f, radius + std::max(-along, 0.0f), back + radius + std::max(along - bend, 0.0f)) -
              normal * radius,
          normal};
}

std::shared_ptr<const Model> make_shape(BasicShape shape, const std::string& name) {
  Mesh mesh;
  Material material{.name = name};
  if (shape == BasicShape::plane) add_square(mesh, vec3(0), {0, 1, 0});
  if (shape == BasicShape::sphere) add_grid(mesh, {96, 48}, sphere_point);
  if (shape == BasicShape::box)
    for (int face = 0; face < 6; ++face) {
      const vec3 normal = glm::mat3(face < 3 ? 1.0f : -1.0f)[face % 3];
      add_square(mesh, (normal + vec3(0, 1, 0)) / 2.0f, normal);
    }
  if (shape == BasicShape::backdrop) {
    add_grid(mesh, {1, 160}, backdrop_point);
    material = {.name = name, .base_color = vec3(0.8f), .specular = 0};
  }
  return std::make_shared<const Model>(
      Model{.objects = {{name, std::make_shared<const Mesh>(std::move(mesh)), dmat4(1), {0}}},
            .materials = {material}});
}

}  // namespace

std::shared_ptr<const Model> basic_shape(BasicShape shape) {
  static const std::array shapes{make_shape(BasicShape::plane, "plane"), make_shape(BasicShape::box, "box"),
                                 make_shape(BasicShape::sphere, "sphere"),
                                 make_shape(BasicShape::backdrop, "backdrop")};
  return shapes[size_t(shape)];
}

}  // namespace raykiln
