#include <algorithm>

#include "core/parallel.h"
#include "io/fbx/cameras_and_lights.h"
#include "io/fbx/geometry.h"
#include "io/fbx/hierarchy.h"
#include "io/fbx/shader_inputs.h"
#include "io/input_file.h"
#include "io/model/readers.h"

namespace raykiln {
namespace fbx {
namespace {

class SceneReader {
 public:
  SceneReader(const Document& document, dcc::SceneGraph& graph)
      : document_(document),
        graph_(graph),
        hierarchy_(document, graph),
        nodes_(hierarchy_.nodes()),
        textures_(document, graph),
        takes_(read_takes(document, graph)) {}

  Model read() {
    read_geometries();
    for (uint32_t node = 0; node < nodes_.size(); ++node) add_attributes(node);
    for (const Take& take : takes_) add_clip(take);
    for (const Entity& entity : document_.entities())
      if (entity.kind == "Constraint")
        graph_.warn_of("constraints count only where the export baked them", entity.name);
    return graph_.finish();
  }

 private:
  /// A node of the graph that is there for one mesh, camera or light, and follows nodes of the file.
  struct Follower {
    uint32_t place, node;
    const Geometry* geometry = nullptr;
    uint32_t target = no_node, up_target = no_node;
  };

  void read_geometries() {
    std::vector<std::pair<const Entity*, const Node*>> used;
    for (const Node& node : nodes_)
      for (const Entity* mesh : node.entity->sources_of("Geometry", "Mesh"))
        if (geometries_.try_emplace(mesh).second) used.emplace_back(mesh, &node);
    parallel_for(used.size(), 1, [&](size_t i) {
      geometries_.at(used[i].first) = read_geometry(*used[i].first, used[i].second->entity->name, graph_);
    });
  }

  void add_attributes(uint32_t node) {
    const Entity& entity = *nodes_[node].entity;
    for (const auto& [source, property] : entity.sources) {
      if (!property.empty()) continue;
      const std::string_view kind = source->kind, subkind = source->subkind;
      if (kind == "Geometry" && subkind == "Mesh")
        add_mesh(node, geometries_.at(source));
      else if (kind == "Geometry" && (subkind == "Line" || subkind == "NurbsCurve"))
        graph_.builder.warn_of_points_and_lines();
      else if (kind == "Geometry")
        graph_.warn_of("NURBS and patches are skipped, so export them as polygons", entity.name);
      else if (kind == "NodeAttribute" && subkind == "Camera")
        add_camera(node, *source);
      else if (kind == "NodeAttribute" && subkind == "Light")
        add_light(node, *source);
    }
  }

  const dcc::MaterialRef& material(const Entity& entity) {
    const auto [known, is_new] = materials_.try_emplace(&entity);
    if (is_new) known->second = read_material(entity, document_, textures_, graph_);
    return known->second;
  }

  void bind_materials(const Entity& node, const Geometry& geometry, dcc::Instance& instance) {
    graph_.budget.spend(node.sources.size());
    const std::vector<const Entity*> own = node.sources_of("Material");
    for (const int32_t index : geometry.slot_materials) {
      const dcc::MaterialRef ref = own.empty() ? dcc::MaterialRef{graph_.builder.default_material()}
                                               : material(*own[size_t(index) < own.size() ? index : 0]);
      instance.materials.push_back(ref.index);
      dcc::UvChoice& choice = instance.uv_choices.emplace_back(dcc::UvChoice{0, dcc::no_index});
      for (size_t set = 0; set < ref.uv_sets.size(); ++set) {
        const auto named = std::ranges::find(geometry.uv_names, ref.uv_sets[set]);
        choice[set] = named == geometry.uv_names.end() ? 0 : uint32_t(named - geometry.uv_names.begin());
      }
    }
  }

  void add_mesh(uint32_t index, const Geometry& geometry) {
    const Node& node = nodes_[index];
    const Properties& properties = node.entity->properties;
    const NodeState geometric{properties.vector("GeometricTranslation"),
                              dcc::to_vector(euler_rotation(properties.vector("GeometricRotation"))),
                              properties.vector("GeometricScaling", dvec3(1))};
    dcc::Instance instance{node.entity->name, node.place, geometric.transform(), node.visible,
                           &geometry.mesh};
    bind_materials(*node.entity, geometry, instance);
    instance.deformers = &geometry.deformers;
    instance.skin.inverse_binds = geometry.inverse_binds;
    for (const Entity* joint : geometry.joints)
      instance.skin.joints.push_back(nodes_[hierarchy_.index_of(joint)].place);

    if (blinks(index)) {
      if (geometry.joints.empty()) {
        // A scale of 0 hides an object.
        instance.node = graph_.add_node(instance.node, {.scale = dvec3(node.visible ? 1 : 0)});
        instance.visible = true;
        blinking_.push_back({instance.node, index});
      } else {
        graph_.warn_of("animation does not hide or show skinned meshes", instance.name);
      }
    }
    if (!geometry.blend_channels.empty()) {
      instance.node = graph_.add_node(instance.node, {.weights = geometry.rest_weights()});
      morphing_.push_back({instance.node, index, &geometry});
    }
    graph_.add_instance(std::move(instance));
  }

  /// Whether any take shows or hides it.
  bool blinks(uint32_t node) const {
    return std::ranges::any_of(takes_, [&](const Take& take) {
      std::vector<double> times{take.range.start};
      return hierarchy_.add_visibility_times(node, take, times) &&
             std::ranges::any_of(times, [&](double time) {
               return hierarchy_.is_visible(node, take, time) != nodes_[node].visible;
             });
    });
  }

  /// A node whose -Z is the `forward` of the file's node, or points at that node's target.
  uint32_t add_facing_node(uint32_t node, const dvec3& forward, const dvec3& up) {
    Follower follower{0, node};
    graph_.budget.spend(nodes_[node].entity->sources.size());
    for (const auto& [source, property] : nodes_[node].entity->sources) {
      if (property == "LookAtProperty") follower.target = hierarchy_.index_of(source);
      if (property == "UpVectorProperty") follower.up_target = hierarchy_.index_of(source);
    }
    if (follower.target == no_node)
      return graph_.add_node(nodes_[node].place, {.rotation = dcc::to_vector(dcc::look_along(forward, up))});
    follower.place = graph_.add_node(no_node, aimed_state(follower, nullptr, 0));
    return aimed_.emplace_back(follower).place;
  }

  NodeState aimed_state(const Follower& follower, const Take* take, double time) const {
    const auto position = [&](uint32_t node) { return dvec3(hierarchy_.world(node, take, time)[3]); };
    const dvec3 from = position(follower.node);
    const dvec3 up = follower.up_target == no_node ? dvec3(0, 1, 0) : position(follower.up_target) - from;
    return {from, dcc::to_vector(dcc::look_along(position(follower.target) - from, up))};
  }

  void add_camera(uint32_t index, const Entity& attribute) {
    const Node& node = nodes_[index];
    // MotionBuilder's viewports.
    if (node.entity->name.starts_with("Producer ")) return;
    graph_.add_camera(read_camera(attribute, node.entity->name, graph_.world(node.place), document_, graph_),
                      add_facing_node(index, {1, 0, 0}, {0, 1, 0}));
  }

  void add_light(uint32_t index, const Entity& attribute) {
    const Node& node = nodes_[index];
    if (blinks(index)) graph_.warn_of("animation does not switch lights", node.entity->name);
    if (!node.visible || attribute.properties.number("CastLight", 1) == 0) return;
    if (max_component(document_.settings().vector("AmbientColor")) > 0)
      graph_.builder.warn("ambient light is left out");
    graph_.add_lamp(read_lamp(attribute, node.entity->name, graph_.world(node.place), document_, graph_),
                    add_facing_node(index, {0, -1, 0}, {0, 0, -1}));
  }

  void add_morph_motion(const Follower& follower, const Take& take, std::vector<dcc::Motion>& motions) {
    const Geometry& geometry = *follower.geometry;
    graph_.budget.spend(geometry.blend_channels.size());
    dcc::Motion motion{follower.place};
    std::vector<const Channel*> channels;
    size_t layers = 0;
    for (const BlendChannel& slider : geometry.blend_channels) {
      const Channel* channel = channels.emplace_back(take.find(slider.entity, "DeformPercent"));
      if (!channel) continue;
      channel->add_times(motion.times, graph_.budget);
      layers += channel->layers.size();
    }
    if (layers == 0) return;
    motion.state_at = [this, &geometry, channels, layers](double time) {
      graph_.budget.spend(layers);
      NodeState state{.weights = std::vector<float>(geometry.deformers.targets.size())};
      for (size_t i = 0; i < channels.size(); ++i) {
        const BlendChannel& slider = geometry.blend_channels[i];
        slider.set_weights(
            channels[i] ? channels[i]->value_at(time, dvec3(slider.percent)).x : slider.percent,
            state.weights);
      }
      return state;
    };
    motions.push_back(std::move(motion));
  }

  void add_clip(const Take& take) {
    std::vector<dcc::Motion> motions = hierarchy_.motions(take);
    for (const Follower& follower : morphing_) add_morph_motion(follower, take, motions);
    for (const Follower& follower : blinking_) {
      dcc::Motion motion{
          follower.place, {}, [&](double time) {
            return NodeState{.scale = dvec3(hierarchy_.is_visible(follower.node, take, time) ? 1 : 0)};
          }};
      if (hierarchy_.add_visibility_times(follower.node, take, motion.times))
        motions.push_back(std::move(motion));
    }
    for (const Follower& follower : aimed_) {
      dcc::Motion motion{follower.place, {}, [&](double time) { return aimed_state(follower, &take, time); }};
      bool moves = false;
      for (const uint32_t node : {follower.node, follower.target, follower.up_target})
        moves |= hierarchy_.add_world_times(node, take, motion.times);
      if (moves) motions.push_back(std::move(motion));
    }
    graph_.add_clip(take.name, take.range, std::move(motions));

    for (const auto& [target, channel] : take.channels) {
      const auto [entity, property] = target;
      // Exporters repeat a blend shape's curve on a property of its mesh.
      const bool is_shape = entity->kind == "Geometry" && entity->source_of("Deformer", "BlendShape");
      const bool is_played = is_shape || property == "DeformPercent" || property == "Visibility" ||
                             std::ranges::count(transform_properties, property) > 0;
      // A user's own properties only drive others.
      const bool is_custom = entity->properties.find(property).text(3).find('U') != std::string_view::npos;
      if (!is_played && !is_custom && !channel.is_constant())
        graph_.warn_of("the animation of these properties is not played", unicode_name(property));
    }
  }

  const Document& document_;
  dcc::SceneGraph& graph_;
  Hierarchy hierarchy_;
  const std::vector<Node>& nodes_;
  TextureReader textures_;
  std::vector<Take> takes_;
  std::unordered_map<const Entity*, Geometry> geometries_;
  std::unordered_map<const Entity*, dcc::MaterialRef> materials_;
  std::vector<Follower> morphing_, blinking_, aimed_;
};

}  // namespace
}  // namespace fbx

Model read_fbx(const Path& path, std::string bytes, const ModelOptions& options) {
  dcc::SceneGraph graph(path, options, bytes.size());
  const fbx::Document document(std::move(bytes), graph.budget);
  return fbx::SceneReader(document, graph).read();
}

}  // namespace raykiln
