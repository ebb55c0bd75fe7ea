#include "io/gltf/primitive.h"

#include <algorithm>
#include <glm/matrix.hpp>
#include <numeric>

#include "core/error.h"
#include "io/gltf/compression.h"

namespace raykiln::gltf {
namespace {

enum PrimitiveMode : size_t { triangle_list = 4, triangle_strip = 5, triangle_fan = 6 };

std::vector<uvec3> assemble_triangles(const std::vector<uint32_t>& indices, size_t mode) {
  std::vector<uvec3> triangles;
  triangles.reserve(mode == triangle_list ? indices.size() / 3 : indices.size());
  for (size_t i = 0; i + 2 < indices.size(); i += mode == triangle_list ? 3 : 1) {
    uvec3 triangle(indices[mode == triangle_fan ? 0 : i], indices[i + 1], indices[i + 2]);
    if (mode == triangle_strip && i % 2) std::swap(triangle.y, triangle.z);
    // Strips are stitched together with repeated indices.
    const bool stitch = mode == triangle_strip &&
                        (triangle.x == triangle.y || triangle.y == triangle.z || triangle.z == triangle.x);
    if (!stitch) triangles.push_back(triangle);
  }
  return triangles;
}

class PrimitiveReader {
 public:
  PrimitiveReader(const Document& document, const Json& primitive) : document_(document), json_(primitive) {
    if (const Json packed = json_.extension("KHR_draco_mesh_compression"))
      draco_ = unpack_draco(document, json_, packed);
  }

  Mesh read(const UvSets& uv_sets, const Pose& pose) {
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

    morph(pose.morph_weights, uv_sets);
    if (!pose.joints.empty()) skin(pose.joints);
    return std::move(mesh_);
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

  void morph(const std::vector<double>& weights, const UvSets& uv_sets) {
    const Json targets = json_["targets"];
    for (size_t i = 0; i < std::min(weights.size(), targets.size()); ++i) {
      if (weights[i] == 0) continue;
      const Json target = targets.item(i);
      displace(mesh_.positions, target["POSITION"], weights[i]);
      displace(mesh_.normals, target["NORMAL"], weights[i]);
      displace(mesh_.tangents, target["TANGENT"], weights[i]);
      displace(mesh_.colors, target["COLOR_0"], weights[i]);
      for (int set = 0; set < 2; ++set)
        displace(mesh_.uvs[set], target[fmt::format("TEXCOORD_{}", uv_sets[set])], weights[i]);
    }
  }

  void skin(const std::vector<dmat4>& joints) {
    std::vector<std::vector<vec4>> indices, weights;
    while (const auto set = attribute(fmt::format("JOINTS_{}", indices.size()))) {
      weights.push_back(values<vec4>(attribute(fmt::format("WEIGHTS_{}", indices.size()))));
      indices.push_back(values<vec4>(set));
      if (weights.back().empty()) json_.fail("it has joints but no weights");
    }
    for (size_t vertex = 0; vertex < mesh_.positions.size(); ++vertex) {
      dmat4 blend(0);
      for (size_t set = 0; set < indices.size(); ++set)
        for (int i = 0; i < 4; ++i) {
          const double joint = indices[set][vertex][i], weight = weights[set][vertex][i];
          if (!(weight > 0)) continue;
          if (!(joint >= 0 && joint < double(joints.size())))
            json_.fail(fmt::format("joint {} is out of range of {} joints", joint, joints.size()));
          blend += joints[size_t(joint)] * weight;
        }
      // The corner of the blend is the sum of the weights, which quantisation leaves off 1.
      transform_vertex(vertex, blend[3][3] > 0 ? blend / blend[3][3] : joints[0]);
    }
    if (determinant(joints[0]) < 0)
      for (uvec3& triangle : mesh_.triangles) std::swap(triangle.y, triangle.z);
  }

  void transform_vertex(size_t vertex, const dmat4& matrix) {
    const glm::dmat3 linear(matrix);
    mesh_.positions[vertex] = matrix * dvec4(mesh_.positions[vertex], 1);
    if (!mesh_.normals.empty())
      mesh_.normals[vertex] = normalize(dvec3(mesh_.normals[vertex]) * inverse(linear));
    if (mesh_.tangents.empty()) return;
    vec4& tangent = mesh_.tangents[vertex];
    tangent = vec4(linear * dvec3(tangent), determinant(linear) < 0 ? -tangent.w : tangent.w);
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

Mesh read_primitive(const Document& document, const Json& primitive, const UvSets& uv_sets,
                    const Pose& pose) {
  return PrimitiveReader(document, primitive).read(uv_sets, pose);
}

}  // namespace raykiln::gltf
