#include "api/render/array_mesh.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "document/names.h"
#include "io/limits.h"
#include "io/model/mesh_tools.h"
#include "io/model/model_builder.h"
#include "scene/transforms.h"

namespace raykiln_v1::detail {
namespace {

/// Components beyond `width` are 1.
template <class Vector>
std::vector<Vector> vertex_attribute(const char* what, std::span<const float> values, int width,
                                     size_t vertices) {
  if (values.empty()) return {};
  if (values.size() != width * vertices)
    throw engine::Error("{} has {} numbers, but {} vertices need {} each", what, values.size(), vertices,
                        width);
  std::vector<Vector> result(vertices, Vector(1));
  for (size_t i = 0; i < values.size(); ++i) {
    if (!(std::abs(values[i]) < engine::limits::coordinate))
      throw engine::Error("{} has {} at vertex {}", what, values[i], i / width);
    result[i / width][int(i % width)] = values[i];
  }
  return result;
}

void fill_mesh(engine::Mesh& mesh, const render::Mesh& arrays) {
  const size_t vertices = arrays.positions.size() / 3, triangles = arrays.triangles.size() / 3;
  if (triangles == 0 || arrays.triangles.size() % 3 != 0)
    throw engine::Error("triangles has {} indices, but needs three for each, and at least one",
                        arrays.triangles.size());
  if (vertices > engine::limits::mesh_vertices || triangles > engine::limits::mesh_triangles)
    throw engine::Error("it has more than {} vertices or {} triangles", engine::limits::mesh_vertices,
                        engine::limits::mesh_triangles);
  mesh.positions = vertex_attribute<engine::vec3>("positions", arrays.positions, 3, vertices);
  mesh.normals = vertex_attribute<engine::vec3>("normals", arrays.normals, 3, vertices);
  mesh.uvs[0] = vertex_attribute<engine::vec2>("uvs", arrays.uvs, 2, vertices);
  mesh.colors = vertex_attribute<engine::vec4>("colors", arrays.colors, 3, vertices);
  mesh.triangles.resize(triangles);
  for (size_t i = 0; i < arrays.triangles.size(); ++i) {
    if (arrays.triangles[i] >= vertices)
      throw engine::Error("triangle {} has the index {}, but there are {} vertices", i / 3,
                          arrays.triangles[i], vertices);
    mesh.triangles[i / 3][int(i % 3)] = arrays.triangles[i];
  }
}

/// Each face counts by its area.
std::vector<engine::vec3> vertex_normals(const engine::Mesh& mesh) {
  std::vector<engine::dvec3> sums(mesh.positions.size());
  for (const engine::uvec3 triangle : mesh.triangles) {
    const engine::dvec3 a = mesh.positions[triangle.x], b = mesh.positions[triangle.y],
                        c = mesh.positions[triangle.z];
    for (int corner = 0; corner < 3; ++corner) sums[triangle[corner]] += cross(b - a, c - a);
  }
  std::vector<engine::vec3> normals(sums.size());
  std::ranges::transform(sums, normals.begin(), [](engine::dvec3 sum) { return normalize(sum); });
  return normals;
}

engine::Model model_of_mesh(const std::string& name, const std::function<void(engine::Mesh&)>& fill) try {
  engine::ModelBuilder builder(name, {});
  const auto mesh = builder.add_mesh();
  fill(*mesh);
  builder.model.objects.push_back({.name = name, .mesh = mesh, .materials = {builder.default_material()}});
  builder.model.materials[0].name = name;
  engine::Model model = builder.finish();
  model.files.clear();
  engine::name_parts(model, name);
  return model;
} catch (const engine::Error& error) {
  throw engine::Error("mesh \"{}\": {}", name, error.what());
}

}  // namespace

engine::Model model_from_arrays(const std::string& name, const render::Mesh& arrays) {
  return model_of_mesh(name, [&](engine::Mesh& mesh) { fill_mesh(mesh, arrays); });
}

engine::Model with_moved_vertices(const std::string& name, const engine::Model& model,
                                  std::span<const float> positions, std::span<const float> normals) {
  engine::Model moved = model_of_mesh(name, [&](engine::Mesh& mesh) {
    mesh = *model.objects[0].mesh;
    const size_t vertices = mesh.positions.size();
    if (positions.empty()) throw engine::Error("positions is empty, but there are {} vertices", vertices);
    mesh.positions = vertex_attribute<engine::vec3>("positions", positions, 3, vertices);
    if (!normals.empty())
      mesh.normals = vertex_attribute<engine::vec3>("normals", normals, 3, vertices);
    else if (!mesh.normals.empty())
      mesh.normals = vertex_normals(mesh);
  });
  moved.materials = model.materials;
  return moved;
}

engine::Model instanced_model(const std::string& name, const engine::Model& source,
                              std::span<const engine::dmat4> transforms) {
  if (transforms.empty()) throw engine::Error("instances \"{}\": there are no transforms", name);
  engine::Model model{.materials = source.materials, .references = source.references};
  for (engine::Material& material : model.materials) material.animated.clear();
  for (size_t i = 0; i < transforms.size(); ++i)
    for (const engine::Object& original : source.objects) {
      engine::Object& object = model.objects.emplace_back(original);
      object.name = source.objects.size() == 1 ? fmt::format("{}_{}", name, i)
                                               : fmt::format("{}_{}_{}", name, i, original.name);
      object.attachment = nullptr;
      object.transform = transforms[i] * original.transform;
      object.visible &= engine::make_invertible(object.transform);
      const engine::WorldBox box = engine::loose_bounds(object);
      if (transpose(transforms[i])[3] != engine::dvec4(0, 0, 0, 1))
        throw engine::Error(
            "instances \"{}\": transform {} must end in the row 0, 0, 0, 1; is it transposed?", name, i);
      if (!std::isfinite(determinant(transforms[i])) || !engine::is_usable_position(box.low) ||
          !engine::is_usable_position(box.high))
        throw engine::Error("instances \"{}\": transform {} is not finite, or is too large", name, i);
    }
  return model;
}

}  // namespace raykiln_v1::detail
