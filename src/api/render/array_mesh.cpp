#include "api/render/array_mesh.h"

#include <cmath>

#include "document/names.h"
#include "io/limits.h"
#include "io/model/model_builder.h"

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

}  // namespace

engine::Model model_from_arrays(const std::string& name, const render::Mesh& arrays) try {
  engine::ModelBuilder temporary(name, {});
  const auto mesh = temporary.add_mesh();
  fill_mesh(*mesh, arrays);
  temporary.model.objects.push_back(
      {.name = name, .mesh = mesh, .materials = {temporary.default_material()}});
  temporary.model.materials[0].name = name;
  engine::Model model = temporary.finish();
  model.files.clear();
  engine::name_parts(model, name);
  return model;
} catch (const engine::Error& error) {
  throw engine::Error("mesh \"{}\": {}", name, error.what());
}

}  // namespace raykiln_v1::detail
