#pragma once

#include <map>

#include "display/shader_program.h"
#include "render/denoise/inspector.h"
#include "viewer/draw/shared_vertices.h"

namespace raykiln::viewer {

/// Draws the scene's triangles, and the boxes of its BVHs, with GL alone, into the present viewport.
class RasterPreview {
 public:
  RasterPreview();

  /// Call it before drawing.
  void set_view(const Scene& scene, const Camera& camera, double aspect);
  /// Meshes are uploaded a few at a time. Returns whether all were there. Those that deform are drawn
  /// from `vertices`, where it has them.
  bool draw_scene(const Scene& scene, const SharedVertices* vertices, const SelectionMask& mask,
                  bool has_wires);
  void draw_boxes(const Scene& scene, const DeviceGeometry& geometry, int level);

 private:
  struct Shape {
    display::GlVertexArray array;
    display::GlBuffer positions, normals, indices, edges;
    int edge_ends = 0;              ///< Of a mesh of quads, whose wires leave out the diagonals.
    std::vector<size_t> slot_ends;  ///< In indices, which are sorted by slot.
  };
  struct BoxLines {
    display::GlVertexArray array;
    display::GlBuffer positions;
    int vertices = 0;
  };

  static Shape upload(const Mesh& mesh);
  static BoxLines upload(const std::vector<Box>& boxes);
  void place(const dmat4& transform) const;
  void bind_shape(const Scene& scene, size_t index, const SharedVertices* vertices) const;
  void draw_object(const Scene& scene, size_t index, const SelectionMask& mask, bool as_wires) const;

  display::ShaderProgram program_;
  dmat4 view_{1};
  std::map<std::shared_ptr<const Mesh>, Shape> shapes_;

  int boxed_level_ = 0;
  std::map<PackedPointer, BoxLines> box_lines_;
};

}  // namespace raykiln::viewer
