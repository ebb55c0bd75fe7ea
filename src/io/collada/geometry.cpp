#include "io/collada/geometry.h"

#include <algorithm>
#include <cmath>

#include "io/model/triangulation.h"

namespace raykiln::collada {
namespace {

using dcc::no_index;

class GeometryReader {
 public:
  GeometryReader(Document& document, dcc::SceneGraph& graph)
      : document_(document), graph_(graph), mesh_(geometry_.mesh) {}

  void add(Element element, size_t part) {
    name_ = label_of(element);
    const Element mesh = element.child("mesh");
    if (element.child("spline") || element.child("brep") || element.child("convex_mesh"))
      graph_.warn_of("splines and other shapes that are not meshes are skipped", name_);
    vertices_ = mesh.child("vertices");
    const std::vector<dvec3> points = read_points(element, document_);
    first_point_ = mesh_.points.size();
    mesh_.points.insert(mesh_.points.end(), points.begin(), points.end());
    for (const Element list : mesh.children()) {
      graph_.budget.spend(1);
      const std::string_view kind = name_of(list);
      if (kind == "lines" || kind == "linestrips") graph_.builder.warn_of_points_and_lines();
      if (kind == "triangles" || kind == "polylist" || kind == "polygons" || kind == "trifans" ||
          kind == "tristrips")
        add_primitives(list, part);
    }
  }

  Geometry finish() { return std::move(geometry_); }

 private:
  /// Where an attribute's index is among those of a corner, and where its values are in the mesh.
  struct Input {
    std::vector<uint32_t>* indices;
    size_t offset, first, count;
  };
  /// Offsets into `indices_`, one for each corner.
  using Ring = std::vector<size_t>;

  template <class Vector>
  void add_input(Element input, size_t offset, dcc::CornerValues<Vector>& attribute) {
    const auto [known, is_new] = copied_.try_emplace({&attribute, document_.source_element(input)});
    if (is_new) {
      const Source source = document_.source(input);
      known->second = {attribute.values.size(), source.count};
      for (size_t i = 0; i < source.count; ++i) {
        Vector& value = attribute.values.emplace_back(1);
        for (int axis = 0; axis < std::min(Vector::length(), 3); ++axis)
          value[axis] = float(source.at(i, axis));
      }
    }
    if (std::ranges::count(inputs_, &attribute.indices, &Input::indices) > 0) return;
    graph_.budget.spend(mesh_.corners.size() - attribute.indices.size());
    attribute.indices.resize(mesh_.corners.size(), no_index);
    inputs_.push_back({&attribute.indices, offset, known->second.first, known->second.second});
  }

  void add_attribute(Element input, size_t offset, Geometry::Slot& slot) {
    graph_.budget.spend(8);
    const std::string_view semantic = attribute(input, "semantic");
    if (semantic == "NORMAL") add_input(input, offset, mesh_.normals);
    if (semantic == "COLOR") add_input(input, offset, mesh_.colors);
    if ((semantic != "TEXCOORD" && semantic != "UV") || slot.uv_sets.size() == limits::uv_sets) return;
    // The inputs point into these.
    mesh_.uv_sets.reserve(limits::uv_sets);
    if (mesh_.uv_sets.size() == slot.uv_sets.size()) mesh_.uv_sets.emplace_back();
    add_input(input, offset, mesh_.uv_sets[slot.uv_sets.size()]);
    slot.uv_sets.push_back(attribute(input, "set"));
  }

  void read_inputs(Element list, Geometry::Slot& slot) {
    const Element vertex = input_of(list, "VERTEX");
    if (!vertex) document_.fail(list, "there is no VERTEX input");
    inputs_.clear();
    stride_ = 1;
    point_offset_ = vertex.attribute("offset").as_uint();
    for (const Element input : list.children("input")) {
      const size_t offset = input.attribute("offset").as_uint();
      stride_ = std::max(stride_, offset + 1);
      add_attribute(input, offset, slot);
    }
    for (const Element input : vertices_.children("input")) add_attribute(input, point_offset_, slot);
  }

  void add_primitives(Element list, size_t part) {
    if (!list.child("p") && !list.child("ph")) return;
    read_inputs(list, geometry_.slots.emplace_back(Geometry::Slot{part, attribute(list, "material")}));
    const size_t polygons = mesh_.sizes.size();
    if (name_of(list) == "polylist") add_polylist(list);
    for (const Element child : list.children()) {
      indices_.clear();
      if (name_of(child) == "ph") add_holed_polygon(child);
      if (name_of(child) == "p" && name_of(list) != "polylist")
        add_run(read_ring(child), name_of(list), child);
    }
    if (mesh_.sizes.size() == polygons) geometry_.slots.pop_back();
  }

  Ring read_ring(Element list) {
    const std::vector<int32_t> more = document_.indices(list);
    if (more.size() % stride_ != 0)
      document_.fail(list,
                     fmt::format("{} indices are no whole number of corners of {}", more.size(), stride_));
    Ring ring;
    for (size_t at = 0; at < more.size(); at += stride_) {
      if (const size_t points = mesh_.points.size() - first_point_;
          size_t(more[at + point_offset_]) >= points)
        document_.fail(list, fmt::format("vertex index {} is out of range of {} vertices",
                                         more[at + point_offset_], points));
      ring.push_back(indices_.size() + at);
    }
    indices_.insert(indices_.end(), more.begin(), more.end());
    return ring;
  }

  void add_polylist(Element list) {
    indices_.clear();
    const Ring corners = read_ring(list.child("p"));
    std::span<const size_t> rest = corners;
    for (const int32_t size : document_.indices(list.child("vcount"))) {
      if (size_t(size) > rest.size()) document_.fail(list, "<vcount> asks for more corners than <p> has");
      add_polygon(rest.first(size));
      rest = rest.subspan(size);
    }
    if (!rest.empty()) document_.fail(list, "<p> has more corners than <vcount> asks for");
  }

  void add_run(const Ring& corners, std::string_view kind, Element element) {
    if (kind == "polygons") return add_polygon(corners);
    if (kind == "triangles" && corners.size() % 3 != 0)
      document_.fail(element, fmt::format("{} corners are no whole number of triangles", corners.size()));
    const bool is_list = kind == "triangles", is_fan = kind == "trifans";
    for (size_t i = 0; i + 2 < corners.size(); i += is_list ? 3 : 1) {
      std::array triangle{corners[is_fan ? 0 : i], corners[i + 1], corners[i + 2]};
      if (!is_list && !is_fan && i % 2) std::swap(triangle[1], triangle[2]);
      add_polygon(triangle);
    }
  }

  size_t point_at(size_t corner) const { return first_point_ + indices_[corner + point_offset_]; }

  dvec3 normal_of(const Ring& ring) const {
    std::vector<dvec3> points;
    for (const size_t corner : ring) points.push_back(mesh_.points[point_at(corner)]);
    return polygon_normal(points);
  }

  /// Each hole joins the outline along a doubled edge, where the two are nearest.
  void add_holed_polygon(Element element) {
    Ring outline = read_ring(element.child("p"));
    const dvec3 normal = normal_of(outline);
    std::set<size_t> bridged;
    for (const Element list : element.children("h")) {
      Ring hole = read_ring(list);
      if (hole.size() < 3 || outline.empty()) continue;
      if (dot(normal_of(hole), normal) > 0) std::ranges::reverse(hole);
      graph_.budget.spend(outline.size() * hole.size() / 4);
      std::tuple<double, size_t, size_t> nearest{INFINITY, 0, 0};
      for (size_t i = 0; i < outline.size(); ++i) {
        // A corner that has a doubled edge is there twice, and the wrong one would make edges cross.
        if (bridged.contains(outline[i])) continue;
        for (size_t j = 0; j < hole.size(); ++j)
          nearest = std::min(
              nearest, {distance(mesh_.points[point_at(outline[i])], mesh_.points[point_at(hole[j])]), i, j});
      }
      const auto [gap, from, to] = nearest;
      std::rotate(hole.begin(), hole.begin() + to, hole.end());
      bridged.insert({hole[0], outline[from]});
      hole.insert(hole.end(), {hole[0], outline[from]});
      outline.insert(outline.begin() + from + 1, hole.begin(), hole.end());
    }
    add_polygon(outline);
  }

  void add_polygon(std::span<const size_t> corners) {
    if (corners.size() < 3) return graph_.builder.warn_of_points_and_lines();
    mesh_.sizes.push_back(uint32_t(corners.size()));
    mesh_.slots.push_back(uint32_t(geometry_.slots.size() - 1));
    graph_.budget.spend(corners.size() * inputs_.size());
    for (const size_t corner : corners) {
      mesh_.corners.push_back(uint32_t(point_at(corner)));
      for (const Input& input : inputs_) {
        const int32_t index = indices_[corner + input.offset];
        if (index >= 0 && size_t(index) >= input.count)
          graph_.warn_of("some normals, UVs or colours are missing from", name_);
        input.indices->push_back(size_t(index) < input.count ? uint32_t(input.first + index) : no_index);
      }
    }
  }

  Document& document_;
  dcc::SceneGraph& graph_;
  Geometry geometry_;
  dcc::CornerMesh& mesh_;
  std::map<std::pair<const void*, Element>, std::pair<size_t, size_t>> copied_;

  std::string name_;
  Element vertices_;
  size_t first_point_ = 0, point_offset_ = 0, stride_ = 1;
  std::vector<Input> inputs_;
  std::vector<int32_t> indices_;
};

}  // namespace

Geometry read_geometry(std::span<const Element> parts, Document& document, dcc::SceneGraph& graph) {
  GeometryReader reader(document, graph);
  for (size_t i = 0; i < parts.size(); ++i) reader.add(parts[i], i);
  return reader.finish();
}

std::vector<dvec3> read_points(Element geometry, Document& document) {
  const Element input = input_of(geometry.child("mesh").child("vertices"), "POSITION");
  if (!input) return {};
  const Source source = document.source(input);
  std::vector<dvec3> points(source.count);
  for (size_t i = 0; i < points.size(); ++i) points[i] = {source.at(i, 0), source.at(i, 1), source.at(i, 2)};
  return points;
}

}  // namespace raykiln::collada
