#include "reference.h"

#include <opensubdiv/far/stencilTableFactory.h>
#include <opensubdiv/far/topologyDescriptor.h>
#include <opensubdiv/osd/cpuEvaluator.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "scene/subdivision/surface.h"

namespace raykiln::bench {

Mesh polygon_mesh(std::vector<vec3> points, const std::vector<std::vector<uint32_t>>& faces) {
  Mesh mesh{.positions = std::move(points)};
  for (const vec3 point : mesh.positions) mesh.bounds.grow(point);
  mesh.sources.resize(mesh.positions.size());
  std::iota(mesh.sources.begin(), mesh.sources.end(), 0);
  for (const auto& face : faces) {
    mesh.polygons.sizes.push_back(uint32_t(face.size()));
    mesh.polygons.slots.push_back(0);
    mesh.polygons.corners.insert(mesh.polygons.corners.end(), face.begin(), face.end());
    for (size_t i = 2; i < face.size(); ++i) mesh.triangles.emplace_back(face[0], face[i - 1], face[i]);
  }
  return mesh;
}

Mesh torus_cage(int around, int across) {
  const auto index = [&](int i, int j) { return uint32_t(i % around * across + j % across); };
  std::vector<vec3> points;
  std::vector<std::vector<uint32_t>> faces;
  for (int i = 0; i < around; ++i)
    for (int j = 0; j < across; ++j) {
      const double u = 2 * std::numbers::pi * i / around, v = 2 * std::numbers::pi * j / across;
      const double tube = 0.4 + 0.05 * std::sin(5 * u + 2 * v), reach = 1 + tube * std::cos(v);
      points.emplace_back(reach * std::sin(u), tube * std::sin(v), reach * std::cos(u));
      if (i != 1 || j != 1)
        faces.push_back({index(i, j), index(i + 1, j), index(i + 1, j + 1), index(i, j + 1)});
    }
  Mesh mesh = polygon_mesh(std::move(points), faces);
  for (int i = 0; i < around; ++i)
    mesh.polygons.creases.push_back({index(i, 0), index(i + 1, 0), Crease::sharp});
  for (int j = 0; j < across; ++j) mesh.polygons.creases.push_back({index(3, j), index(3, j + 1), 1.5f});
  mesh.polygons.creases.push_back({index(4, 2), index(4, 2), 2});
  return mesh;
}

Scene subdivided_scene(const Mesh& cage, SubdivisionScheme scheme, int levels) {
  Scene scene;
  scene.objects.push_back({"surface", subdivide(cage, {levels, scheme}), dmat4(1), {0}});
  scene.materials.push_back({.name = "plain", .base_color = vec3(1)});
  scene.bounds = loose_bounds(scene.objects[0]);
  return scene;
}

std::vector<VertexOffset> wave_offsets(const Mesh& cage, float height, float phase) {
  std::vector<VertexOffset> offsets;
  offsets.reserve(cage.positions.size());
  for (uint32_t i = 0; i < cage.positions.size(); ++i)
    offsets.push_back({i, vec3(0.3f, 1, 0) * height * std::sin(3 * cage.positions[i].z + phase)});
  return offsets;
}

std::vector<vec3> opensubdiv_points(const Mesh& cage, std::span<const VertexOffset> offsets,
                                    SubdivisionScheme scheme, int levels) {
  using namespace OpenSubdiv;
  const bool is_loop = scheme == SubdivisionScheme::loop;
  std::vector<int> sizes(cage.polygons.sizes.begin(), cage.polygons.sizes.end());
  if (is_loop) sizes.assign(cage.triangles.size(), 3);
  std::vector<int> edges, corners;
  std::vector<float> edge_weights, corner_weights;
  for (const Crease& crease : cage.polygons.creases) {
    if (crease.from == crease.to) {
      corners.push_back(int(crease.from));
      corner_weights.push_back(crease.sharpness);
    } else {
      edges.insert(edges.end(), {int(crease.from), int(crease.to)});
      edge_weights.push_back(crease.sharpness);
    }
  }
  Far::TopologyDescriptor shape;
  shape.numVertices = int(cage.positions.size());
  shape.numFaces = int(sizes.size());
  shape.numVertsPerFace = sizes.data();
  shape.vertIndicesPerFace =
      reinterpret_cast<const int*>(is_loop ? &cage.triangles[0].x : cage.polygons.corners.data());
  shape.numCreases = int(edge_weights.size());
  shape.creaseVertexIndexPairs = edges.data();
  shape.creaseWeights = edge_weights.data();
  shape.numCorners = int(corners.size());
  shape.cornerVertexIndices = corners.data();
  shape.cornerWeights = corner_weights.data();

  Sdc::Options rules;
  rules.SetVtxBoundaryInterpolation(Sdc::Options::VTX_BOUNDARY_EDGE_AND_CORNER);
  const Sdc::SchemeType type = is_loop                                 ? Sdc::SCHEME_LOOP
                               : scheme == SubdivisionScheme::bilinear ? Sdc::SCHEME_BILINEAR
                                                                       : Sdc::SCHEME_CATMARK;
  const std::unique_ptr<Far::TopologyRefiner> refiner(
      Far::TopologyRefinerFactory<Far::TopologyDescriptor>::Create(shape, {type, rules}));
  refiner->RefineUniform(Far::TopologyRefiner::UniformOptions(levels));
  Far::StencilTableFactoryReal<float>::Options options;
  options.generateOffsets = true;
  options.generateIntermediateLevels = false;
  const std::unique_ptr<const Far::StencilTableReal<float>> table(
      Far::StencilTableFactoryReal<float>::Create(*refiner, options));

  std::vector<vec3> moved = cage.positions, points(table->GetNumStencils());
  for (const auto& [point, offset] : offsets) moved[point] += offset;
  const Osd::BufferDescriptor layout(0, 3, 3);
  Osd::CpuEvaluator::EvalStencils(&moved[0].x, layout, &points[0].x, layout, table->GetSizes().data(),
                                  table->GetOffsets().data(), table->GetControlIndices().data(),
                                  table->GetWeights().data(), 0, table->GetNumStencils());
  return points;
}

double relative_error(const Mesh& subdivided, std::span<const vec4> positions, std::span<const vec3> points) {
  double largest = 0;
  for (size_t i = 0; i < subdivided.positions.size(); ++i) {
    const double error = distance(vec3(positions[i]), points[subdivided.surface->vertices[i].point]);
    largest = std::isnan(error) ? INFINITY : std::max(largest, error);
  }
  return largest / length(subdivided.bounds.size());
}

}  // namespace raykiln::bench
