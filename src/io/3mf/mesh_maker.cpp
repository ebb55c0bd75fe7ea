#include "io/3mf/mesh_maker.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/3mf/painting.h"
#include "io/limits.h"
#include "io/model/mesh_tools.h"

namespace raykiln::threemf {
namespace {

uint32_t main_filament(const std::vector<PaintedPiece>& pieces) {
  std::map<uint32_t, double> areas;
  for (const PaintedPiece& piece : pieces)
    areas[piece.filament] += dot(piece.corners[0], cross(piece.corners[1], piece.corners[2]));
  return std::ranges::max_element(areas, {}, &std::pair<const uint32_t, double>::second)->first;
}

vec3 local_position(const dvec3& position) { return is_usable_position(position) ? position : dvec3(NAN); }

}  // namespace

MeshMaker::MeshMaker(const ModelPart& part, const ObjectResource& object, MaterialMaker& materials,
                     ModelBuilder& builder, bool splits_painted)
    : part_(part),
      object_(object),
      materials_(materials),
      builder_(builder),
      splits_painted_(splits_painted),
      origin_(local_origin(object.positions)),
      newest_(object.positions.size(), absent) {}

dmat4 MeshMaker::transform() const { return translation_matrix(origin_); }

uint32_t MeshMaker::vertex_for(uint32_t position, vec3 color, vec2 uv) {
  // The bound keeps the hub of a huge fan linear.
  constexpr int longest_search = 32;
  uint32_t at = newest_[position];
  for (int step = 0; at != absent && step < longest_search; ++step, at = vertices_[at].older)
    if (vertices_[at].color == color && vertices_[at].uv == uv) return at;
  vertices_.push_back({position, newest_[position], color, uv});
  made_.mesh->positions.push_back(local_position(object_.positions[position] - origin_));
  return newest_[position] = uint32_t(vertices_.size() - 1);
}

void MeshMaker::add_triangle(uvec3 vertices, uint32_t material) {
  if (vertices_.size() > limits::mesh_vertices)
    throw Error("a mesh has more than {} vertices", limits::mesh_vertices);
  const auto [slot, is_new] = slots_.try_emplace(material, uint32_t(slots_.size()));
  if (is_new) made_.materials.push_back(material);
  made_.mesh->triangles.push_back(vertices);
  made_.mesh->slots.push_back(slot->second);
}

/// False if the triangle stays whole, and is yet to be added with `appearance`.
bool MeshMaker::add_painted(uvec3 corners, std::string_view code, Appearance& appearance) {
  const std::vector<PaintedPiece> pieces = decode_painting(code);
  if (pieces.empty()) {
    builder_.warn("some of the slicer's painting is damaged, and is ignored");
    return false;
  }
  const auto painted = [&](uint32_t filament) {
    const uint32_t material = materials_.of_filament(filament);
    if (filament > 0 && material == absent)
      builder_.warn("some painting is ignored, since the file gives no colour for its filament");
    return material == absent ? appearance : Appearance{material};
  };
  if (pieces.size() == 1 || !splits_painted_) {
    appearance = painted(main_filament(pieces));
    return false;
  }
  for (const PaintedPiece& piece : pieces) {
    const Appearance look = painted(piece.filament);
    for (const dvec3& weights : piece.corners) {
      dvec3 position(0);
      Vertex vertex{corners.x, absent, vec3(0), vec2(0)};
      for (int i = 0; i < 3; ++i) {
        position += weights[i] * (object_.positions[corners[i]] - origin_);
        vertex.color += float(weights[i]) * look.colors[i];
        vertex.uv += float(weights[i]) * look.uvs[i];
      }
      vertices_.push_back(vertex);
      made_.mesh->positions.push_back(local_position(position));
    }
    add_triangle(uvec3(0, 1, 2) + uint32_t(vertices_.size() - 3), look.material);
  }
  return true;
}

void MeshMaker::finish_mesh() {
  Mesh& mesh = *made_.mesh;
  const bool has_colors = std::ranges::any_of(vertices_, [](const Vertex& v) { return v.color != vec3(1); });
  const bool has_uvs = std::ranges::any_of(vertices_, [](const Vertex& v) { return v.uv != vec2(0); });
  for (const Vertex& vertex : vertices_) {
    if (has_colors) mesh.colors.emplace_back(vertex.color, 1);
    if (has_uvs) mesh.uvs[0].push_back(vertex.uv);
    newest_[vertex.position] = absent;
  }
  vertices_.clear();
  slots_.clear();
}

MadeMesh MeshMaker::make(size_t first, size_t end) {
  made_.mesh = builder_.add_mesh();
  made_.mesh->triangles.reserve(end - first);
  auto paint = object_.paint.lower_bound(first);
  Properties last;
  Appearance last_appearance;
  for (size_t i = first; i < end; ++i) {
    const Properties properties =
        i < object_.triangle_properties.size() ? object_.triangle_properties[i] : Properties();
    if (properties != last) last_appearance = materials_.of_triangle(part_, last = properties);
    Appearance appearance = last_appearance;
    const uvec3 corners = object_.triangles[i];
    if (paint != object_.paint.end() && paint->first == i &&
        add_painted(corners, (paint++)->second, appearance))
      continue;
    uvec3 vertices(0);
    for (int k = 0; k < 3; ++k) vertices[k] = vertex_for(corners[k], appearance.colors[k], appearance.uvs[k]);
    add_triangle(vertices, appearance.material);
  }
  finish_mesh();
  return std::exchange(made_, {});
}

}  // namespace raykiln::threemf
