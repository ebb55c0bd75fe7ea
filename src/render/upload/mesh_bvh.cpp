#include "render/upload/mesh_bvh.h"

#include "core/parallel.h"
#include "render/upload/device_bvh.h"

namespace raykiln {
namespace {

constexpr size_t triangles_per_task = 16384;

std::optional<bvh::Bvh> try_on_device(ProgramCache& programs, const BuildMesh& mesh, BuiltBuffers* kept) {
  if (!builds_on_device(programs.device(), mesh.triangles.size())) return std::nullopt;
  try {
    return build_bvh_on_device(programs, mesh, kept);
  } catch (const compute::OutOfMemory&) {
    // Building takes three times the memory that the result does.
    return std::nullopt;
  }
}

template <class Item>
std::vector<Item> for_each_triangle(const BuildMesh& mesh, Item (BuildMesh::*get)(size_t) const) {
  auto items = large_vector<Item>(mesh.triangles.size());
  parallel_for(items.size(), triangles_per_task, [&](size_t i) { items[i] = (mesh.*get)(i); });
  return items;
}

}  // namespace

bvh::Bvh build_mesh_bvh(const BuildMesh& mesh, ProgramCache* programs, BuiltBuffers* kept) {
  if (auto built = programs ? try_on_device(*programs, mesh, kept) : std::nullopt) return std::move(*built);
  bvh::Bvh built = mesh.deforms ? bvh::build_refittable_bvh(for_each_triangle(mesh, &BuildMesh::box))
                                : bvh::build_triangle_bvh(for_each_triangle(mesh, &BuildMesh::corners));
  parallel_for(built.records.size(), triangles_per_task, [&](size_t record) {
    const uint32_t triangle = built.primitives[record];
    if (triangle == RK_NONE) return;
    const uint32_t slot = mesh.triangles[triangle].slot;
    const auto [a, b, c] = mesh.corners(triangle);
    built.records[record].triangle = {a, triangle, b, slot | mesh.slot_marks[slot], c, RK_LEAF_MARK};
  });
  return built;
}

}  // namespace raykiln
