#include "io/gltf/primitive.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.h"
#include "io/gltf/compression.h"
#include "io/model/mesh_tools.h"

namespace raykiln::gltf {
namespace {

enum PrimitiveMode : size_t { triangle_list = 4, triangle_strip = 5, triangle_fan = 6 };

std::vector<uvec3> assemble_triangles(const std::vector<uint32_t>& indices, size_t mode) {
  auto triangles = large_vector<uvec3>(mode == triangle_list ? indices.size() / 3 : indices.size());
  size_t count = 0;
  for (size_t i = 0; i + 2 < indices.size(); i += mode == triangle_list ? 3 : 1) {
    uvec3 triangle(indices[mode == triangle_fan ? 0 : i], indices[i + 1], indices[i + 2]);
    if (mode == triangle_strip && i % 2) std::swap(triangle.y, triangle.z);
    // Strips are stitched together with repeated indices.
    const bool stitch = mode == triangle_strip &&
                        (triangle.x == triangle.y || triangle.y == triangle.z || triangle.z == triangle.x);
    if (!stitch) triangles[count++] = triangle;
  }
  triangles.resize(count);
  return triangles;
}

class PrimitiveReader {
 public:
  PrimitiveReader(const Document& document, const Json& primitive) : document_(document), json_(primitive) {
    if (const Json packed = json_.extension("KHR_draco_mesh_compression"))
      draco_ = unpack_draco(document, json_, packed);
  }

  Primitive read(const UvSets& uv_sets, const NodeDeformation& deformation) {
    const std::optional<Accessor> positions = attribute("POSITION");
    if (!positions) return {};
    vertex_count_ = positions->count();
    mesh_.triangles =
        assemble_triangles(read_indices(), draco_ ? triangle_list : json_["mode"].whole(triangle_list));
    if (mesh_.triangles.empty()) return {};

    mesh_.positions = values<vec3>(positions);
    mesh_.normals = values<vec3>(attribute("NORMAL"));
    mesh_.tangents = values<vec4>(attribute("TANGENT"), 3);
    mesh_.colors = values<vec4>(attribute("COLOR_0"), 3, vec4(1));
    for (int set = 0; set < 2; ++set)
      if (uv_sets[set] != unused_uv_set)
        mesh_.uvs[set] = values<vec2>(attribute(fmt::format("TEXCOORD_{}", uv_sets[set])));
    // Viewers fall back on the first set, so authors do not notice that the second is absent.
    if (uv_sets[1] != unused_uv_set && mesh_.uvs[1].empty()) mesh_.uvs[1] = mesh_.uvs[0];

    morph(deformation, uv_sets);
    if (!deformation.needs_rig()) return {std::move(mesh_)};
    Rig rig{.skin = read_joint_weights(deformation.joints),
            .shifts = read_shifts(deformation.morphs ? json_["targets"].items() : std::vector<Json>())};
    return {std::move(mesh_), std::move(rig)};
  }

 private:
  std::optional<Accessor> accessor(const Json& index) const {
    return index ? std::optional(Accessor(document_, index)) : std::nullopt;
  }

  std::optional<Accessor> attribute(std::string_view name) const {
    if (draco_)
      if (const auto found = draco_->attributes.find(name); found != draco_->attributes.end())
        return found->second;
    return accessor(json_.required("attributes")[name]);
  }

  template <class T>
  std::vector<T> values(const std::optional<Accessor>& source, int needed = T::length(),
                        T fill = T(0)) const {
    if (!source) return {};
    if (source->count() < vertex_count_)
      source->json().fail(fmt::format("it has {} elements for {} vertices", source->count(), vertex_count_));
    std::vector<T> result = source->read<T>(picks_, needed, fill);
    if (picks_.empty()) result.resize(vertex_count_);
    return result;
  }

  std::vector<uint32_t> read_indices() {
    std::vector<uint32_t> indices;
    if (draco_) {
      indices = std::move(draco_->indices);
    } else if (json_["indices"]) {
      indices = Accessor(document_, json_["indices"]).read_indices();
    } else {
      indices.resize(vertex_count_);
      std::iota(indices.begin(), indices.end(), 0);
    }
    for (const uint32_t index : indices)
      if (index >= vertex_count_)
        json_.fail(fmt::format("vertex index {} is out of range of {} vertices", index, vertex_count_));

    // Many primitives may index one large pool of vertices; each takes only its own.
    if (indices.size() < vertex_count_) {
      picks_ = indices;
      std::sort(picks_.begin(), picks_.end());
      picks_.erase(std::unique(picks_.begin(), picks_.end()), picks_.end());
      for (uint32_t& index : indices)
        index = std::lower_bound(picks_.begin(), picks_.end(), index) - picks_.begin();
    }
    return indices;
  }

  template <class T>
  void displace(std::vector<T>& base, const Json& index, float weight) const {
    if (base.empty()) return;
    const std::vector<T> offsets = values<T>(accessor(index), std::min(T::length(), 3));
    for (size_t i = 0; i < offsets.size(); ++i) base[i] += weight * offsets[i];
  }

  void morph(const NodeDeformation& deformation, const UvSets& uv_sets) {
    const Json targets = json_["targets"];
    for (size_t i = 0; i < std::min(deformation.weights.size(), targets.size()); ++i) {
      const float weight = deformation.weights[i];
      if (weight == 0) continue;
      const Json target = targets.item(i);
      displace(mesh_.colors, target["COLOR_0"], weight);
      for (int set = 0; set < 2; ++set)
        displace(mesh_.uvs[set], target[fmt::format("TEXCOORD_{}", uv_sets[set])], weight);
      if (deformation.morphs) continue;
      displace(mesh_.positions, target["POSITION"], weight);
      displace(mesh_.normals, target["NORMAL"], weight);
      displace(mesh_.tangents, target["TANGENT"], weight);
    }
  }

  /// Most targets move a small part of a mesh, so only what is not zero is kept.
  VertexLists<MorphShift> read_shifts(const std::vector<Json>& targets) const {
    std::vector<std::vector<MorphShift>> lists(mesh_.positions.size());
    for (uint32_t target = 0; target < targets.size(); ++target) {
      const auto read = [&](const char* name, bool is_used) {
        std::vector<vec3> shifts = values<vec3>(is_used ? accessor(targets[target][name]) : std::nullopt);
        shifts.resize(lists.size(), vec3(0));
        return shifts;
      };
      const auto positions = read("POSITION", true), normals = read("NORMAL", !mesh_.normals.empty()),
                 tangents = read("TANGENT", !mesh_.tangents.empty());
      for (size_t i = 0; i < lists.size(); ++i) {
        const vec3 size = abs(positions[i]) + abs(normals[i]) + abs(tangents[i]);
        if (!is_usable_position(size)) targets[target].fail("one of its values is not a finite number");
        if (size != vec3(0))
          lists[i].push_back({positions[i], target, vec4(normals[i], 0), vec4(tangents[i], 0)});
      }
    }
    VertexLists<MorphShift> shifts;
    for (const auto& list : lists) shifts.add_list(list);
    return shifts;
  }

  VertexLists<JointWeight> read_joint_weights(size_t joints) const {
    std::vector<std::vector<vec4>> indices, weights;
    while (const auto set = joints > 0 ? attribute(fmt::format("JOINTS_{}", indices.size())) : std::nullopt) {
      weights.push_back(values<vec4>(attribute(fmt::format("WEIGHTS_{}", indices.size()))));
      indices.push_back(values<vec4>(set));
      if (weights.back().empty()) json_.fail("it has joints but no weights");
    }
    VertexLists<JointWeight> skin;
    for (size_t vertex = 0; vertex < mesh_.positions.size(); ++vertex) {
      double sum = 0;
      for (size_t set = 0; set < indices.size(); ++set)
        for (int i = 0; i < 4; ++i) {
          const float joint = indices[set][vertex][i], weight = weights[set][vertex][i];
          if (!(weight > 0 && std::isfinite(weight))) continue;
          if (!(joint >= 0 && joint < double(joints)))
            json_.fail(fmt::format("joint {} is out of range of {} joints", joint, joints));
          skin.items.push_back({uint32_t(joint), weight});
          sum += weight;
        }
      // Quantisation leaves the sum off 1.
      for (JointWeight& item : std::span(skin.items).subspan(skin.starts.back()))
        item.weight = float(item.weight / sum);
      if (sum == 0 && joints > 0) skin.items.push_back({0, 1});
      skin.end_list();
    }
    return skin;
  }

  const Document& document_;
  Json json_;
  std::optional<DracoPrimitive> draco_;
  size_t vertex_count_ = 0;
  std::vector<uint32_t> picks_;
  Mesh mesh_;
};

}  // namespace

bool has_triangles(const Json& primitive) {
  const size_t mode = primitive["mode"].whole(triangle_list);
  if (mode > triangle_fan) primitive["mode"].fail(fmt::format("there is no mode {}", mode));
  return mode >= triangle_list;
}

bool morphs_uvs_or_colors(const Json& primitive) {
  return std::ranges::any_of(primitive["targets"].items(), [](const Json& target) {
    return target["TEXCOORD_0"] || target["TEXCOORD_1"] || target["COLOR_0"];
  });
}

size_t count_triangles(const Json& primitive) {
  const Json corners = primitive["indices"] ? primitive["indices"] : primitive["attributes"]["POSITION"];
  return corners.follow("accessors")["count"].whole() /
         (primitive["mode"].whole(triangle_list) == triangle_list ? 3 : 1);
}

Primitive read_primitive(const Document& document, const Json& primitive, const UvSets& uv_sets,
                         const NodeDeformation& deformation) {
  return PrimitiveReader(document, primitive).read(uv_sets, deformation);
}

}  // namespace raykiln::gltf
