#pragma once

#include "scene/scene.h"
#include "scene/section_settings.h"

namespace raykiln::bench {

/// A mesh with these polygons, as a reader would give it. Each face is also a fan of triangles.
Mesh polygon_mesh(std::vector<vec3> points, const std::vector<std::vector<uint32_t>>& faces);

/// A bumpy ring of quads. It has a sharp and a half-sharp crease, a corner, and a hole of one face.
Mesh torus_cage(int around, int across);

/// The mesh, subdivided, as the one object of a scene.
Scene subdivided_scene(const Mesh& cage, SubdivisionScheme scheme, int levels);

/// Moves every point of the cage, by up to `height`, in a wave.
std::vector<VertexOffset> wave_offsets(const Mesh& cage, float height, float phase);

/// The last level's points by OpenSubdiv alone: its CPU evaluator, with stencils straight from the cage.
std::vector<vec3> opensubdiv_points(const Mesh& cage, std::span<const VertexOffset> offsets,
                                    SubdivisionScheme scheme, int levels);

/// The largest distance of a vertex from its point, over the diagonal of the mesh's box.
double relative_error(const Mesh& subdivided, std::span<const vec4> positions, std::span<const vec3> points);

}  // namespace raykiln::bench
