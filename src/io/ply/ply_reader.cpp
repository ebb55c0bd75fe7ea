// PLY is read into the same polygons as OBJ.
#include <algorithm>
#include <cmath>

#include "io/image/srgb.h"
#include "io/input_file.h"
#include "io/limits.h"
#include "io/model/model_builder.h"
#include "io/model/polygons.h"
#include "io/model/readers.h"
#include "io/ply/ply_file.h"

namespace raykiln {
namespace ply {
namespace {

using Row = std::vector<std::vector<double>>;

/// The index of the first property of the right form that has one of `names`, or -1.
int find_property(const Element& element, std::initializer_list<std::string_view> names, bool list = false) {
  for (size_t i = 0; i < element.properties.size(); ++i) {
    const Property& property = element.properties[i];
    if ((property.count_type.bytes > 0) == list && std::count(names.begin(), names.end(), property.name))
      return int(i);
  }
  return -1;
}

/// Three properties that make a vector.
struct Columns {
  ivec3 indices;

  explicit operator bool() const { return max_component(-indices) <= 0; }
  dvec3 of(const Row& row) const { return {row[indices.x][0], row[indices.y][0], row[indices.z][0]}; }
};

Columns color_columns(const Element& element) {
  return {{find_property(element, {"red", "diffuse_red", "r"}),
           find_property(element, {"green", "diffuse_green", "g"}),
           find_property(element, {"blue", "diffuse_blue", "b"})}};
}

/// Alpha is left out: scanners write 0 as often as 255, and mean nothing by it.
vec4 read_color(const Element& element, const Columns& columns, const Row& row) {
  const NumberType& type = element.properties[columns.indices.x].type;
  const dvec3 value = columns.of(row);
  const bool unit_range = type.kind == NumberType::Kind::real && max_component(value) <= 2;
  return decode_srgb(vec4(value / (unit_range ? 1.0 : type.bytes == 2 ? 65535.0 : 255.0), 1));
}

class PlyMeshReader {
 public:
  PlyMeshReader(PlyFile& file, bool keeps_polygons) : file_(file), keeps_polygons_(keeps_polygons) {}

  void read(ModelBuilder& builder) {
    for (const Element& element : file_.elements)
      if (element.name == "vertex") vertex_count_ = element.count;
    const auto holds_faces = [](const Element& element) {
      return (element.name == "face" || element.name == "tristrips") && element.count > 0;
    };
    if (std::none_of(file_.elements.begin(), file_.elements.end(), holds_faces))
      return builder.warn_of_points_and_lines();
    if (vertex_count_ > limits::mesh_vertices)
      throw Error("it has more than {} vertices", limits::mesh_vertices);
    for (const Element& element : file_.elements) {
      if (element.name == "vertex") {
        read_vertices(element);
      } else if (holds_faces(element)) {
        read_faces(element, builder);
      } else {
        for (size_t i = 0; i < element.count; ++i) file_.read_row(element, row_);
        if (element.name == "edge" && element.count > 0) builder.warn_of_points_and_lines();
        if (element.name == "material" && element.count > 0) builder.warn("its materials are ignored");
      }
    }
    if (has_alpha_) builder.warn("the alpha of its colours is ignored");
    if (sizes_.empty()) return builder.warn_of_points_and_lines();
    add_object(builder);
  }

 private:
  void read_vertices(const Element& element) {
    const Columns position{
        {find_property(element, {"x"}), find_property(element, {"y"}), find_property(element, {"z"})}};
    const Columns normal{
        {find_property(element, {"nx"}), find_property(element, {"ny"}), find_property(element, {"nz"})}};
    const Columns color = color_columns(element);
    const int u = find_property(element, {"s", "u", "texture_u", "texture_s"});
    const int v = find_property(element, {"t", "v", "texture_v", "texture_t"});
    const int alpha = find_property(element, {"alpha", "diffuse_alpha", "a"});
    if (!position) throw Error("its vertices lack x, y or z");
    if (!pool_.positions.empty()) throw Error("it has two lists of vertices");
    pool_.positions.reserve(element.count);
    for (size_t i = 0; i < element.count; ++i) {
      file_.read_row(element, row_);
      pool_.positions.push_back(position.of(row_));
      if (normal) pool_.normals.emplace_back(normal.of(row_));
      if (color) pool_.colors.push_back(read_color(element, color, row_));
      if (color) note_alpha(element, alpha);
      if (u >= 0 && v >= 0) pool_.uvs.emplace_back(row_[u][0], 1 - row_[v][0]);
    }
  }

  void read_faces(const Element& element, ModelBuilder& builder) {
    const int indices = find_property(element, {"vertex_indices", "vertex_index"}, true);
    const int uvs = find_property(element, {"texcoord"}, true),
              texture = find_property(element, {"texnumber"});
    const Columns color = color_columns(element);
    const int alpha = find_property(element, {"alpha", "diffuse_alpha", "a"});
    if (indices < 0) throw Error("its faces lack vertex_indices");
    corners_.reserve(3 * element.count);
    for (size_t i = 0; i < element.count; ++i) {
      file_.read_row(element, row_);
      const std::vector<double>& face = row_[indices];
      if (element.name == "tristrips") {
        add_strips(face);
      } else if (face.size() < 3) {
        builder.warn_of_points_and_lines();
      } else {
        add_face(face, uvs >= 0 ? &row_[uvs] : nullptr, texture >= 0 ? row_[texture][0] : 0);
        if (color) face_colors_.resize(sizes_.size(), read_color(element, color, row_));
        if (color) note_alpha(element, alpha);
      }
    }
  }

  void note_alpha(const Element& element, int property) {
    if (property < 0) return;
    const double alpha = read_color(element, {ivec3(property)}, row_).x;
    has_alpha_ |= alpha > 0 && alpha < 0.99;
  }

  /// An index of -1 ends a strip.
  void add_strips(const std::vector<double>& indices) {
    for (size_t i = 0, start = 0; i < indices.size(); ++i) {
      if (indices[i] == -1) start = i + 1;
      if (i < start + 2) continue;
      const size_t odd = (i - start) % 2;
      add_face({indices[i - 2 + odd], indices[i - 1 - odd], indices[i]}, nullptr, 0);
    }
  }

  void add_face(const std::vector<double>& indices, const std::vector<double>* uvs, double texture) {
    const uint32_t slot = texture > 0 && texture < double(file_.textures.size()) ? uint32_t(texture) : 0;
    if (run_starts_.empty() || run_starts_.back().slot != slot)
      run_starts_.push_back({sizes_.size(), corners_.size(), slot});
    sizes_.push_back(uint32_t(indices.size()));
    for (size_t i = 0; i < indices.size(); ++i) {
      if (!(indices[i] >= 0 && indices[i] < double(vertex_count_)))
        file_.fail(fmt::format("vertex index {} is out of range; there are {}", indices[i], vertex_count_));
      PolygonCorner corner{uint32_t(indices[i])};
      if (uvs && uvs->size() == 2 * indices.size())
        corner.uv = corner_uv(corner.position, {(*uvs)[2 * i], 1 - (*uvs)[2 * i + 1]});
      corners_.push_back(corner);
    }
  }

  /// Away from seams a vertex has the same UV in every face, and then stays one vertex.
  uint32_t corner_uv(uint32_t position, vec2 uv) {
    last_uv_.resize(vertex_count_, PolygonCorner::none);
    uint32_t& last = last_uv_[position];
    if (last == PolygonCorner::none || corner_uvs_[last] != uv) {
      last = uint32_t(corner_uvs_.size());
      corner_uvs_.push_back(uv);
    }
    return last;
  }

  void complete_corners() {
    for (PolygonCorner& corner : corners_) {
      if (!pool_.normals.empty()) corner.normal = corner.position;
      if (corner_uvs_.empty() && !pool_.uvs.empty()) corner.uv = corner.position;
    }
    if (!corner_uvs_.empty()) pool_.uvs = std::move(corner_uvs_);
  }

  void move_face_colors_to_vertices() {
    std::vector<dvec3> positions;
    for (size_t face = 0; face < sizes_.size(); ++face)
      for (uint32_t i = 0; i < sizes_[face]; ++i) {
        PolygonCorner& corner = corners_[positions.size()];
        positions.push_back(pool_.positions[corner.position]);
        corner.position = uint32_t(positions.size() - 1);
        pool_.colors.push_back(face_colors_[face]);
      }
    pool_.positions = std::move(positions);
  }

  void add_object(ModelBuilder& builder) {
    complete_corners();
    std::vector<uint32_t> materials;
    if (!file_.textures.empty() && !pool_.uvs.empty()) {
      // A scan's colours and its texture show the same thing, and must not multiply.
      pool_.colors.clear();
      for (const std::string& texture : file_.textures) {
        materials.push_back(uint32_t(builder.model.materials.size()));
        Material material{.name = unicode_name(Path(texture).stem().string()), .base_color = vec3(1)};
        material.map(MapSlot::base_color).image = builder.images.file(builder.path().parent_path(), texture);
        builder.model.materials.push_back(material);
      }
    } else {
      materials.assign(std::max<size_t>(file_.textures.size(), 1), builder.default_material());
      if (!file_.textures.empty())
        builder.warn("its texture is ignored, since it has no texture coordinates");
      if (!pool_.colors.empty() && !face_colors_.empty())
        builder.warn("its faces' colours are ignored, since its vertices have colours too");
      if (pool_.colors.empty() && face_colors_.size() == sizes_.size()) move_face_colors_to_vertices();
    }

    std::vector<PolygonRun> runs;
    run_starts_.push_back({sizes_.size(), corners_.size(), 0});
    for (auto start = run_starts_.begin(), end = start + 1; end != run_starts_.end(); ++start, ++end)
      runs.push_back({std::span(sizes_).subspan(start->face, end->face - start->face),
                      std::span(corners_).subspan(start->corner, end->corner - start->corner), start->slot});
    PolygonMesher mesher(pool_, keeps_polygons_);
    const std::shared_ptr<Mesh> mesh = builder.add_mesh();
    *mesh = mesher.build(runs);
    // PLY repeats a vertex for each of its normals and UVs, so only welding can join the faces.
    mesh->sources.clear();
    builder.model.objects.push_back({"", mesh, mesher.transform(), materials});
  }

  struct RunStart {
    size_t face, corner;
    uint32_t slot;
  };

  PlyFile& file_;
  bool keeps_polygons_;
  Row row_;
  size_t vertex_count_ = 0;
  bool has_alpha_ = false;
  VertexPool pool_;
  std::vector<uint32_t> sizes_, last_uv_;
  std::vector<PolygonCorner> corners_;
  std::vector<vec2> corner_uvs_;
  std::vector<vec4> face_colors_;
  std::vector<RunStart> run_starts_;
};

}  // namespace
}  // namespace ply

Model read_ply(const Path& path, std::string bytes, const ModelOptions& options) {
  bytes = without_signature(std::move(bytes));
  ply::PlyFile file(bytes, path);
  ModelBuilder builder(path, options);
  ply::PlyMeshReader(file, options.keeps_polygons).read(builder);
  return builder.finish();
}

}  // namespace raykiln
