#pragma once

#include "core/files.h"
#include "io/model/polygons.h"
#include "io/obj/polypaint.h"

namespace raykiln::obj {

/// A statement that applies to the faces after it: o, g, s, usemtl or mtllib. Or a tag, t.
struct StateChange {
  std::string keyword, arguments;
  size_t faces_before = 0, corners_before = 0, line = 0;
};

/// The faces in one stretch of the file. Their indices are checked, and count from 0.
struct FaceBlock {
  std::vector<uint32_t> sizes;
  std::vector<PolygonCorner> corners;
  std::vector<StateChange> changes;
  std::vector<PolypaintLine> polypaint;
  bool has_points_or_lines = false, has_curves = false, has_vertex_alpha = false, has_old_maps = false;
  bool names_uvs = false, names_normals = false;
};

struct ObjContents {
  VertexPool pool;
  std::vector<FaceBlock> blocks;
};

/// Parses stretches of about `block_bytes` in parallel. `path` is for messages.
ObjContents parse_obj(std::string_view text, const Path& path, size_t block_bytes = 1 << 20);

}  // namespace raykiln::obj
