#include <algorithm>
#include <cmath>

#include "io/fbx/geometry.h"

namespace raykiln::fbx {
namespace {

class DeformerReader {
 public:
  DeformerReader(const std::string& name, dcc::SceneGraph& graph, Geometry& geometry)
      : name_(name), graph_(graph), budget_(graph.budget), geometry_(geometry) {}

  void read(const Entity& mesh) {
    for (const Entity* deformer : mesh.sources_of("Deformer")) {
      budget_.spend(deformer->sources.size());
      if (deformer->subkind == "Skin" && geometry_.joints.empty())
        read_skin(*deformer);
      else if (deformer->subkind == "BlendShape")
        for (const Entity* channel : deformer->sources_of("Deformer", "BlendShapeChannel"))
          read_channel(*channel);
      else
        graph_.warn_of("vertex caches and second skins are not read, in", name_);
    }
  }

 private:
  /// Exporters that drop vertices leave their weights behind.
  bool is_point(int32_t index) const { return index >= 0 && size_t(index) < geometry_.mesh.points.size(); }

  void read_skin(const Entity& skin) {
    if (const std::string_view type = skin["SkinningType"].text();
        type == "DualQuaternion" || type == "Blend")
      graph_.warn_of("dual-quaternion skins are blended linearly", name_);
    for (const Entity* cluster : skin.sources_of("Deformer", "Cluster")) {
      budget_.spend(cluster->sources.size() + cluster->record->children.size());
      const Entity* joint = cluster->source_of("Model");
      const std::vector<int32_t> points = (*cluster)["Indexes"].array<int32_t>(budget_);
      const std::vector<float> weights = (*cluster)["Weights"].array<float>(budget_);
      // Unlike the matrix of that name in Autodesk's SDK, this leads from the mesh's node to the joint.
      const std::vector<double> numbers = (*cluster)["Transform"].array<double>(budget_);
      if (!joint || points.empty()) continue;
      if (points.size() != weights.size())
        throw Error("the joint \"{}\" has {} weights for {} vertices", joint->name, weights.size(),
                    points.size());
      for (size_t i = 0; i < points.size(); ++i)
        if (is_point(points[i]))
          geometry_.deformers.weights.push_back(
              {uint32_t(points[i]), uint32_t(geometry_.joints.size()), weights[i]});
      geometry_.joints.push_back(joint);
      dmat4& inverse_bind = geometry_.inverse_binds.emplace_back(1);
      for (int i = 0; i < 16 && numbers.size() >= 16; ++i)
        if (i % 4 < 3) inverse_bind[i / 4][i % 4] = numbers[i];
    }
  }

  void read_channel(const Entity& entity) {
    budget_.spend(entity.sources.size() + entity.record->children.size() + 32);
    const std::vector<const Entity*> shapes = entity.sources_of("Geometry", "Shape");
    const std::vector<double> full = entity["FullWeights"].array<double>(budget_);
    if (shapes.empty()) return;
    BlendChannel channel{&entity, entity["DeformPercent"].number(), {{0, dcc::no_index}}};
    if (entity.properties.has_own("DeformPercent"))
      channel.percent = entity.properties.number("DeformPercent");
    for (size_t i = 0; i < shapes.size(); ++i) {
      const bool is_given = full.size() == shapes.size() && std::isnormal(full[i]);
      channel.stops.emplace_back(is_given ? full[i] : 100.0 * double(i + 1) / double(shapes.size()),
                                 geometry_.deformers.targets.size());
      // Blender keeps a shape key's vertex group there.
      read_shape(*shapes[i], is_given ? std::span<const double>() : full);
    }
    std::ranges::sort(channel.stops);
    geometry_.blend_channels.push_back(std::move(channel));
  }

  void read_shape(const Entity& shape, std::span<const double> percentages) {
    budget_.spend(shape.record->children.size() + 8);
    const std::vector<int32_t> points = shape["Indexes"].array<int32_t>(budget_);
    const std::vector<float> shifts = shape["Vertices"].array<float>(budget_);
    if (shifts.size() != 3 * points.size())
      throw Error("the blend shape \"{}\" has {} numbers for {} vertices", shape.name, shifts.size(),
                  points.size());
    std::vector<dcc::PointShift>& target = geometry_.deformers.targets.emplace_back();
    for (size_t i = 0; i < points.size(); ++i) {
      const float share = percentages.size() == points.size() ? float(percentages[i] / 100) : 1;
      if (is_point(points[i]))
        target.push_back(
            {uint32_t(points[i]), vec3(shifts[3 * i], shifts[3 * i + 1], shifts[3 * i + 2]) * share});
    }
  }

  const std::string& name_;
  dcc::SceneGraph& graph_;
  dcc::Budget& budget_;
  Geometry& geometry_;
};

}  // namespace

void BlendChannel::set_weights(double at_percent, std::vector<float>& weights) const {
  size_t next = 1;
  while (next + 1 < stops.size() && stops[next].first < at_percent) ++next;
  const auto [low, low_target] = stops[next - 1];
  const auto [high, high_target] = stops[next];
  const double share = high > low ? (at_percent - low) / (high - low) : 1;
  if (low_target != dcc::no_index) weights[low_target] = float(1 - share);
  if (high_target != dcc::no_index) weights[high_target] = float(share);
}

std::vector<float> Geometry::rest_weights() const {
  std::vector<float> weights(deformers.targets.size());
  for (const BlendChannel& channel : blend_channels) channel.set_weights(channel.percent, weights);
  return weights;
}

void read_deformers(const Entity& entity, const std::string& name, dcc::SceneGraph& graph,
                    Geometry& geometry) {
  DeformerReader(name, graph, geometry).read(entity);
}

}  // namespace raykiln::fbx
