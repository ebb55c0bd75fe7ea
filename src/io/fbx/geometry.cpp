#include "io/fbx/geometry.h"

#include <algorithm>

#include "core/parallel.h"
#include "io/model/polygons.h"

namespace raykiln::fbx {
namespace {

using dcc::no_index;

template <class Vector>
std::vector<Vector> read_vectors(const Record& record, dcc::Budget& budget) {
  const std::vector<double> numbers = record.array<double>(budget);
  std::vector<Vector> vectors(numbers.size() / Vector::length());
  for (size_t i = 0; i < vectors.size(); ++i)
    for (int axis = 0; axis < Vector::length(); ++axis)
      vectors[i][axis] = numbers[i * Vector::length() + axis];
  return vectors;
}

class GeometryReader {
 public:
  GeometryReader(const Entity& entity, const std::string& name, dcc::SceneGraph& graph)
      : entity_(entity), name_(name), graph_(graph), budget_(graph.budget), mesh_(geometry_.mesh) {}

  Geometry read() {
    mesh_.points = read_vectors<dvec3>(entity_["Vertices"], budget_);
    read_polygons();
    parallel_invoke(
        [&] { mesh_.normals = read_layer<vec3>(entity_["LayerElementNormal"], "Normals", "NormalsIndex"); },
        [&] { read_surface_layers(); });
    if (mesh_.normals.values.empty()) smooth_by_groups();
    read_deformers(entity_, name_, graph_, geometry_);
    warn_of_the_rest();
    return std::move(geometry_);
  }

 private:
  /// Where a polygon of three or more corners is among all of the file's.
  struct PolygonPlace {
    uint32_t polygon, first_corner;
  };

  void read_polygons() {
    const std::vector<int32_t> indices = entity_["PolygonVertexIndex"].array<int32_t>(budget_);
    mesh_.corners.reserve(indices.size());
    uint32_t polygon = 0, first = 0;
    for (uint32_t i = 0; i < indices.size(); ++i) {
      const auto point = uint32_t(indices[i] < 0 ? ~indices[i] : indices[i]);
      if (point >= mesh_.points.size())
        throw Error("in \"{}\", vertex index {} is out of range of {} vertices", name_, point,
                    mesh_.points.size());
      mesh_.corners.push_back(point);
      if (indices[i] >= 0 && i + 1 < indices.size()) continue;
      if (const uint32_t size = i + 1 - first; size < 3) {
        graph_.builder.warn_of_points_and_lines();
        mesh_.corners.resize(mesh_.corners.size() - size);
      } else {
        mesh_.sizes.push_back(size);
        places_.push_back({polygon, first});
      }
      ++polygon;
      first = i + 1;
    }
    if (indices.empty() && !mesh_.points.empty()) graph_.builder.warn_of_points_and_lines();
  }

  template <class Vector>
  dcc::CornerValues<Vector> read_layer(const Record& layer, std::string_view values,
                                       std::string_view index_name) {
    dcc::CornerValues<Vector> result{read_vectors<Vector>(layer[values], budget_)};
    const std::string_view mapping = layer["MappingInformationType"].text();
    if (result.values.empty() || mapping == "NoMappingInformation") return {};
    const bool by_corner = mapping == "ByPolygonVertex",
               by_point = mapping.starts_with("ByVert") || mapping == "ByControlPoint",
               by_polygon = mapping == "ByPolygon";
    const std::vector<int32_t> indices = layer["ReferenceInformationType"].text() == "Direct"
                                             ? std::vector<int32_t>()
                                             : layer[index_name].array<int32_t>(budget_);
    budget_.spend(mesh_.corners.size());
    result.indices.reserve(mesh_.corners.size());
    bool is_short = !by_corner && !by_point && !by_polygon && mapping != "AllSame";
    for (size_t i = 0; i < places_.size(); ++i)
      for (uint32_t corner = 0; corner < mesh_.sizes[i]; ++corner) {
        uint32_t index = by_corner    ? places_[i].first_corner + corner
                         : by_point   ? mesh_.corners[result.indices.size()]
                         : by_polygon ? places_[i].polygon
                                      : 0;
        if (!indices.empty()) index = index < indices.size() ? uint32_t(indices[index]) : no_index - 1;
        // An index of -1 is how a corner has no value.
        is_short |= index >= result.values.size() && index != no_index;
        result.indices.push_back(index);
      }
    if (is_short) graph_.warn_of("some normals, UVs or colours are missing from", name_);
    return result;
  }

  void read_surface_layers() {
    mesh_.colors = read_layer<vec4>(entity_["LayerElementColor"], "Colors", "ColorIndex");
    for (vec4& color : mesh_.colors.values) color.w = 1;
    for (const Record& layer : entity_.record->children) {
      if (layer.name != "LayerElementUV" || mesh_.uv_sets.size() == limits::uv_sets) continue;
      dcc::CornerValues<vec2> uvs = read_layer<vec2>(layer, "UV", "UVIndex");
      if (uvs.values.empty()) continue;
      mesh_.uv_sets.push_back(std::move(uvs));
      geometry_.uv_names.emplace_back(layer["Name"].text());
    }

    const Record& layer = entity_["LayerElementMaterial"];
    const std::vector<int32_t> materials = layer["Materials"].array<int32_t>(budget_);
    const bool by_polygon = layer["MappingInformationType"].text() != "AllSame";
    std::unordered_map<int32_t, uint32_t> slots;
    for (const PolygonPlace& place : places_) {
      const int32_t material =
          materials.empty()
              ? 0
              : materials[by_polygon ? std::min<size_t>(place.polygon, materials.size() - 1) : 0];
      const auto [slot, is_new] = slots.try_emplace(material, slots.size());
      if (is_new) geometry_.slot_materials.push_back(material);
      mesh_.slots.push_back(slot->second);
    }
  }

  /// For a mesh without normals. Smoothing by edge counts only if every edge is smooth.
  void smooth_by_groups() {
    const Record& layer = entity_["LayerElementSmoothing"];
    const std::vector<int32_t> groups = layer["Smoothing"].array<int32_t>(budget_);
    const auto hard = size_t(std::ranges::count(groups, 0));
    if (hard == groups.size()) return;
    const bool by_polygon = layer["MappingInformationType"].text() == "ByPolygon";
    if (!by_polygon && hard > 0)
      return graph_.warn_of("smooth edges are flat, for lack of normals, in", name_);

    VertexPool pool{mesh_.points};
    std::vector<PolygonCorner> corners;
    corners.reserve(mesh_.corners.size());
    for (const uint32_t point : mesh_.corners) corners.push_back({point});
    std::vector<PolygonRun> runs;
    for (size_t i = 0, first = 0; i < places_.size(); first += mesh_.sizes[i++])
      runs.push_back(
          {std::span(mesh_.sizes).subspan(i, 1), std::span(corners).subspan(first, mesh_.sizes[i]), 0,
           by_polygon ? uint32_t(groups[std::min<size_t>(places_[i].polygon, groups.size() - 1)]) : 1});
    add_smooth_normals(pool, runs);
    mesh_.normals = {std::move(pool.normals)};
    for (const PolygonCorner& corner : corners) mesh_.normals.indices.push_back(corner.normal);
  }

  void warn_of_the_rest() {
    const auto has_any = [&](const char* layer, const char* values) {
      return std::ranges::any_of(entity_[layer][values].array<double>(budget_),
                                 [](double n) { return n > 0; });
    };
    if (entity_["Smoothness"].integer() > 0 && !graph_.keeps_polygons)
      graph_.warn_of("subdivision surfaces show as their cages; --set model.subdivide=2 smooths them", name_);
    if (graph_.keeps_polygons && (has_any("LayerElementEdgeCrease", "EdgeCrease") ||
                                  has_any("LayerElementVertexCrease", "VertexCrease")))
      graph_.warn_of("creases are not read, in", name_);
    if (has_any("LayerElementHole", "Hole")) graph_.warn_of("faces that are marked as holes show, in", name_);
    if (entity_.properties.number("Primary Visibility", 1) == 0 ||
        entity_.properties.number("Casts Shadows", 1) == 0)
      graph_.warn_of("the camera sees every mesh, and each casts shadows, even", name_);
  }

  const Entity& entity_;
  const std::string& name_;
  dcc::SceneGraph& graph_;
  dcc::Budget& budget_;
  Geometry geometry_;
  dcc::CornerMesh& mesh_;
  std::vector<PolygonPlace> places_;
};

}  // namespace

Geometry read_geometry(const Entity& entity, const std::string& name, dcc::SceneGraph& graph) {
  return GeometryReader(entity, name, graph).read();
}

}  // namespace raykiln::fbx
