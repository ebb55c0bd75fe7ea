#include <algorithm>
#include <glm/matrix.hpp>
#include <utility>

#include "io/collada/animations.h"
#include "io/collada/cameras_and_lights.h"
#include "io/collada/controllers.h"
#include "io/collada/geometry.h"
#include "io/collada/materials.h"
#include "io/collada/transforms.h"
#include "io/input_file.h"
#include "io/model/readers.h"

namespace raykiln {
namespace collada {
namespace {

class SceneReader {
 public:
  SceneReader(Document& document, dcc::SceneGraph& graph)
      : document_(document), graph_(graph), animations_(document, graph), materials_(document, graph) {}

  Model read() {
    const Element root = document_.root();
    Element scene =
        document_.find("visual_scene", attribute(root.child("scene").child("instance_visual_scene"), "url"));
    if (!scene) scene = root.child("library_visual_scenes").child("visual_scene");
    // Blender writes a mesh's morph, but puts the plain mesh on the node.
    for (const Element controller : root.child("library_controllers").children("controller"))
      if (const Element morph = controller.child("morph"); morph && document_.is_from_blender())
        loose_morphs_[document_.find("geometry", attribute(morph, "source"))] = controller;

    const uint32_t top = graph_.add_node(no_node, {.matrix = root_transform(document_)});
    for (const Element node : scene.children("node")) add_node(node, top, true);
    // A library of meshes, with no nodes.
    if (!scene)
      for (const Element geometry : root.child("library_geometries").children("geometry"))
        graph_.add_instance(instance_of({geometry}, {Element()}, {label_of(geometry), top}));
    // A skin's joints may come after it.
    for (auto& [element, instance] : controlled_) add_controlled(element, std::move(instance));
    animations_.add_clips();
    return graph_.finish();
  }

 private:
  uint32_t add_transforms(Element node, uint32_t place) {
    // Each animated element is a node of its own, since their product need not be a translation, rotation and
    // scale.
    std::optional<dmat4> still;
    for (const Element element : node.children()) {
      graph_.budget.spend(1);
      if (!is_transform(element)) continue;
      const std::string_view kind = name_of(element);
      std::vector<double> numbers = transform_numbers(element, document_);
      if (!animations_.is_animated(element)) {
        still = still.value_or(dmat4(1)) * transform_state(kind, numbers, false).transform();
        continue;
      }
      if (still) place = graph_.add_node(place, {.matrix = std::exchange(still, {})});
      const NodeState rest = transform_state(kind, numbers, true);
      const dmat4 whole = transform_state(kind, numbers, false).transform(), lost = whole - rest.transform();
      if (length(lost[0]) + length(lost[1]) + length(lost[2]) > 0.01 * length(rest.scale))
        graph_.warn_of("animated matrices lose their shear, in", label_of(node));
      place = graph_.add_node(place, rest);
      animations_.bind(element, place, std::move(numbers), [kind](std::span<const double> values) {
        return transform_state(kind, values, true);
      });
    }
    return graph_.add_node(place, {.matrix = still});
  }

  void add_node(Element node, uint32_t parent, bool visible) {
    if (!path_.insert(node).second) document_.fail(node, "its nodes form a loop");
    if (path_.size() > limits::node_depth)
      throw Error("its nodes are nested more than {} deep", limits::node_depth);
    const uint32_t place = add_transforms(node, parent);
    visible = visible && document_.number(find_extra(node, "visibility"), 1) != 0;
    if (const std::string_view sid = attribute(node, "sid"); !sid.empty())
      places_by_sid_[sid].push_back(place);
    for (const char* key : {"id", "name"})
      if (const std::string_view label = attribute(node, key); !label.empty())
        places_by_label_.try_emplace(label, place);

    add_contents(node, {label_of(node), place, dmat4(1), visible});
    for (const Element child : node.children()) {
      const Element below =
          name_of(child) == "instance_node" ? document_.follow(child, "url", "node") : child;
      if (name_of(below) == "node") add_node(below, place, visible);
    }
    subtrees_.try_emplace(node, place, graph_.node_count());
    path_.erase(node);
  }

  void add_contents(Element node, const dcc::Instance& blank) {
    std::vector<Element> geometries, uses;
    for (const Element child : node.children()) {
      const std::string_view kind = name_of(child);
      if (kind.starts_with("instance_")) graph_.budget.spend(64);
      if (kind == "instance_controller") controlled_.emplace_back(child, blank);
      if (kind == "instance_camera")
        add_camera(document_.follow(child, "url", "camera"), blank.name, blank.node, document_, graph_);
      if (kind == "instance_light" && blank.visible)
        add_light(document_.follow(child, "url", "light"), blank.name, blank.node, document_, graph_);
      if (kind != "instance_geometry") continue;
      if (const Element geometry = document_.follow(child, "url", "geometry");
          geometry && loose_morphs_.contains(geometry)) {
        controlled_.emplace_back(child, blank);
      } else if (geometry) {
        geometries.push_back(geometry);
        uses.push_back(child);
      }
    }
    if (!geometries.empty()) graph_.add_instance(instance_of(geometries, uses, blank));
  }

  /// `uses` are the elements that bind each geometry's materials.
  dcc::Instance instance_of(const std::vector<Element>& parts, const std::vector<Element>& uses,
                            dcc::Instance instance) {
    const auto [known, is_new] = geometries_.try_emplace(parts);
    if (is_new) known->second = read_geometry(parts, document_, graph_);
    instance.mesh = &known->second.mesh;
    std::map<std::pair<size_t, std::string_view>, Element> bindings;
    for (size_t i = 0; i < uses.size(); ++i)
      for (const Element binding :
           uses[i].child("bind_material").child("technique_common").children("instance_material")) {
        graph_.budget.spend(8);
        bindings.try_emplace({i, attribute(binding, "symbol")}, binding);
        // For primitives that name no symbol.
        bindings.try_emplace({i, ""}, binding);
      }
    for (const Geometry::Slot& slot : known->second.slots)
      bind_material(slot, bindings[{slot.part, slot.material_symbol}], instance);
    return instance;
  }

  void bind_material(const Geometry::Slot& slot, Element binding, dcc::Instance& instance) {
    const Element element = binding ? document_.follow(binding, "target", "material")
                                    : document_.find("material", slot.material_symbol);
    const dcc::MaterialRef ref =
        element ? materials_.of(element) : dcc::MaterialRef{graph_.builder.default_material()};
    instance.materials.push_back(ref.index);
    dcc::UvChoice& choice = instance.uv_choices.emplace_back(dcc::UvChoice{0, dcc::no_index});
    for (size_t set = 0; set < ref.uv_sets.size(); ++set) {
      const Element input =
          binding.find_child_by_attribute("bind_vertex_input", "semantic", ref.uv_sets[set].c_str());
      const auto found = std::ranges::find(slot.uv_sets, attribute(input, "input_set"));
      choice[set] = found == slot.uv_sets.end() ? 0 : uint32_t(found - slot.uv_sets.begin());
    }
  }

  /// A sid counts first within the skeletons that the instance names.
  uint32_t find_joint(std::string_view name, std::span<const std::pair<uint32_t, uint32_t>> skeletons) const {
    const auto with_sid = places_by_sid_.find(name);
    if (with_sid == places_by_sid_.end()) {
      const auto labelled = places_by_label_.find(name);
      return labelled == places_by_label_.end() ? no_node : labelled->second;
    }
    graph_.budget.spend(skeletons.size());
    for (const auto& [first, end] : skeletons)
      if (const auto place = std::ranges::lower_bound(with_sid->second, first);
          place != with_sid->second.end() && *place < end)
        return *place;
    return with_sid->second[0];
  }

  void bind_joints(Element use, const Controller& controller, dcc::Instance& instance) {
    std::vector<std::pair<uint32_t, uint32_t>> skeletons;
    for (const Element skeleton : use.children("skeleton"))
      if (const auto found = subtrees_.find(document_.find("node", text_of(skeleton)));
          found != subtrees_.end())
        skeletons.push_back(found->second);
    instance.skin.inverse_binds = controller.inverse_binds;
    // Blender gives the bind shape relative to the mesh's parent, though its joints are bound in the scene.
    if (document_.is_from_modern_blender())
      for (dmat4& inverse_bind : instance.skin.inverse_binds)
        inverse_bind *= inverse(root_transform(document_)) * graph_.world(instance.node);
    for (const std::string_view name : controller.joints) {
      if (instance.skin.joints.emplace_back(find_joint(name, skeletons)) != no_node) continue;
      graph_.warn_of("joints that are missing stay in their bind pose", unicode_name(name));
      instance.skin.joints.back() = instance.node;
      instance.skin.inverse_binds[instance.skin.joints.size() - 1] = dmat4(1);
    }
  }

  void add_controlled(Element use, dcc::Instance instance) {
    const Element element = name_of(use) == "instance_geometry"
                                ? loose_morphs_.at(document_.find("geometry", attribute(use, "url")))
                                : document_.follow(use, "url", "controller");
    const auto [known, is_new] = controllers_.try_emplace(element);
    if (is_new) known->second = read_controller(element, document_, graph_);
    const Controller& controller = known->second;
    if (!controller.geometry) return;
    instance = instance_of({controller.geometry}, {use}, std::move(instance));
    instance.deformers = &controller.deformers;
    instance.within = controller.bind_shape;
    bind_joints(use, controller, instance);
    if (!controller.weights.empty()) {
      instance.node = graph_.add_node(instance.node, {.weights = controller.weights});
      if (animations_.is_animated(controller.weights_source))
        animations_.bind(controller.weights_source, instance.node,
                         {controller.weights.begin(), controller.weights.end()},
                         [](std::span<const double> values) {
                           return NodeState{.weights = {values.begin(), values.end()}};
                         });
    }
    graph_.add_instance(std::move(instance));
  }

  Document& document_;
  dcc::SceneGraph& graph_;
  Animations animations_;
  Materials materials_;
  std::map<std::vector<Element>, Geometry> geometries_;
  std::map<Element, Controller> controllers_;
  std::map<Element, Element> loose_morphs_;  ///< By geometry.
  std::vector<std::pair<Element, dcc::Instance>> controlled_;

  std::set<Element> path_;
  std::map<std::string_view, std::vector<uint32_t>> places_by_sid_;
  std::map<std::string_view, uint32_t> places_by_label_;
  std::map<Element, std::pair<uint32_t, uint32_t>>
      subtrees_;  ///< A node's first place, and the end of its descendants'.
};

}  // namespace
}  // namespace collada

Model read_collada(const Path& path, std::string bytes, const ModelOptions& options) {
  dcc::SceneGraph graph(path, options, bytes.size());
  collada::Document document(std::move(bytes), graph);
  return collada::SceneReader(document, graph).read();
}

}  // namespace raykiln
