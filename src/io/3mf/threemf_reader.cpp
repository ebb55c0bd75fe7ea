// Places the objects of a 3MF file's build, through their components and across the file's parts.
#include <algorithm>

#include "io/3mf/mesh_maker.h"
#include "io/limits.h"
#include "io/model/readers.h"

namespace raykiln {
namespace threemf {
namespace {

/// What an object takes from those that it is a component of.
struct Inherited {
  dmat4 transform{1};
  std::string_view name;
  uint32_t material = absent, filament = 1;

  void amend(std::string_view own_name, uint32_t own_filament) {
    if (!own_name.empty()) name = own_name;
    if (own_filament > 0) filament = own_filament;
  }
};

class BuildReader {
 public:
  BuildReader(const Package& package, ModelBuilder& builder, bool keeps_polygons)
      : package_(package),
        root_(package.models.at(package.root)),
        builder_(builder),
        materials_(package, builder),
        keeps_polygons_(keeps_polygons) {}

  void read() {
    const dmat4 z_up(1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1);
    std::vector<std::pair<const Node*, dmat4>> items;
    size_t size = 0;
    for (const Placement& item : root_.build.empty() ? outermost_objects() : root_.build) {
      items.emplace_back(&node_for(root_, item, 0), z_up * item.transform);
      check_size(size += items.back().first->size);
    }
    for (const auto& [node, transform] : items) place(*node, {transform});
  }

 private:
  struct Piece {
    MadeMesh made;
    dmat4 transform;
    const Volume* volume;
  };
  struct Node;
  struct Child {
    const Node* node;
    dmat4 transform;
    const Volume* volume;
  };
  /// An object, resolved once however often it is placed.
  struct Node {
    const ObjectResource* object = nullptr;
    const SlicerObject* settings = nullptr;
    uint32_t material = absent;
    std::vector<Piece> pieces;
    std::vector<Child> children;
    size_t size = 0, height = 0;  ///< Of its tree. The size is 0 until it is whole.
  };

  static void check_size(size_t size) {
    if (size > limits::objects) throw Error("it has more than {} objects", limits::objects);
  }

  std::vector<Placement> outermost_objects() const {
    std::set<uint32_t> components;
    for (const auto& [id, object] : root_.objects)
      for (const Placement& component : object.components)
        if (component.part.empty()) components.insert(component.object);
    std::vector<Placement> items;
    for (const auto& [id, object] : root_.objects)
      if (!components.contains(id)) items.push_back({.object = id});
    return items;
  }

  const ModelPart& part_of(const ModelPart& current, const Placement& placement) const {
    if (placement.part.empty()) return current;
    const auto part = package_.models.find(part_key(placement.part));
    if (part == package_.models.end()) throw Error("its part \"{}\" is missing", placement.part);
    return part->second;
  }

  /// Also warns of what the slicer would do with a volume that is not.
  bool is_solid(const Volume* volume, uint32_t object_filament) {
    if (!volume) return true;
    if (volume->role == Volume::Role::negative)
      builder_.warn("the slicer's negative volumes are left out, and cut no holes");
    if (volume->role == Volume::Role::modifier && volume->filament > 0 &&
        volume->filament != std::max(object_filament, 1u))
      builder_.warn("the slicer's modifiers are left out, and change no colours");
    return volume->role == Volume::Role::solid;
  }

  const Node& node_for(const ModelPart& current, const Placement& placement, size_t depth) {
    const ModelPart& part = part_of(current, placement);
    const auto object = part.objects.find(placement.object);
    if (object == part.objects.end())
      throw Error("it places object {}, which is missing{}", placement.object,
                  placement.part.empty() ? "" : " from " + placement.part);
    const auto [known, is_new] = nodes_.try_emplace(&object->second);
    Node& node = known->second;
    if (!is_new && node.size == 0) throw Error("its components form a loop");
    if (depth + node.height > limits::node_depth)
      throw Error("its components are nested more than {} deep", limits::node_depth);
    if (!is_new) return node;

    static const SlicerObject no_settings;
    const auto settings = package_.slicer.objects.find(placement.object);
    const bool has_settings = &part == &root_ && settings != package_.slicer.objects.end();
    node.object = &object->second;
    node.settings = has_settings ? &settings->second : &no_settings;
    node.material = materials_.of_object(part, node.object->properties);
    if (!node.object->is_modifier) add_pieces(part, node);
    add_children(part, node, depth);
    size_t size = 1 + node.pieces.size();
    for (const Child& child : node.children) {
      check_size(size += child.node->size);
      node.height = std::max(node.height, child.node->height + 1);
    }
    node.size = size;
    return node;
  }

  /// PrusaSlicer joins an object's volumes into one mesh, and lists their ranges.
  void add_pieces(const ModelPart& part, Node& node) {
    const size_t count = node.object->triangles.size();
    // Subdivision would tear the surface where split triangles meet whole ones.
    MeshMaker maker(part, *node.object, materials_, builder_, !keeps_polygons_);
    size_t done = 0;
    const auto add_until = [&](size_t end, const Volume* volume) {
      end = std::clamp(end, done, count);
      if (end > done && is_solid(volume, node.settings->filament))
        node.pieces.push_back({maker.make(done, end), maker.transform(), volume});
      done = end;
    };
    std::multimap<size_t, const Volume*> ranges;
    for (const Volume& volume : node.settings->ranges) ranges.emplace(volume.first, &volume);
    for (const auto& [first, volume] : ranges) {
      add_until(first, nullptr);
      add_until(volume->end, volume);
    }
    add_until(count, node.settings->parts.size() == 1 ? node.settings->parts.data() : nullptr);
  }

  /// Bambu Studio makes a component of each volume. Those that share a mesh go by their order.
  void add_children(const ModelPart& part, Node& node, size_t depth) {
    const std::vector<Volume>& volumes = node.settings->parts;
    std::map<uint32_t, const Volume*> by_object;
    for (const Volume& volume : volumes) by_object.try_emplace(volume.object, &volume);
    const std::vector<Placement>& components = node.object->components;
    for (size_t i = 0; i < components.size(); ++i) {
      const uint32_t id = components[i].object;
      const Volume* volume = i < volumes.size() && volumes[i].object == id ? &volumes[i] : by_object[id];
      if (!is_solid(volume, node.settings->filament)) continue;
      const Node& child = node_for(part, components[i], depth + 1);
      if (volume || !child.object->is_other)
        node.children.push_back({&child, components[i].transform, volume});
    }
  }

  void place(const Node& node, Inherited inherited) {
    inherited.amend(node.object->name, 0);
    inherited.amend(node.settings->name, node.settings->filament);
    if (node.material != absent) inherited.material = node.material;
    // An only volume is named after the file that it came from, and its object as the author chose.
    const bool names_volumes = node.pieces.size() + node.children.size() > 1 || inherited.name.empty();
    const auto within = [&](const dmat4& transform, const Volume* volume) {
      Inherited inner = inherited;
      inner.transform *= transform;
      if (volume) inner.amend(names_volumes ? std::string_view(volume->name) : "", volume->filament);
      return inner;
    };
    for (const Piece& piece : node.pieces) add_object(piece.made, within(piece.transform, piece.volume));
    for (const Child& child : node.children) place(*child.node, within(child.transform, child.volume));
  }

  void add_object(const MadeMesh& made, const Inherited& inherited) {
    constexpr size_t longest_name = 256;
    if ((slots_ += made.materials.size()) > limits::mesh_triangles)
      throw Error("its objects use more than {} materials in all", limits::mesh_triangles);
    Object& object = builder_.model.objects.emplace_back(Object{
        std::string(inherited.name.substr(0, longest_name)), made.mesh, inherited.transform, made.materials});
    for (uint32_t& material : object.materials) {
      if (material == absent) material = inherited.material;
      if (material == absent) material = materials_.of_filament(inherited.filament);
      if (material == absent) material = materials_.of_filament(1);
      if (material == absent)
        material = made.mesh->colors.empty() ? builder_.default_material() : plain_material();
    }
  }

  /// The builder's default turns white on a mesh with vertex colours.
  uint32_t plain_material() {
    if (plain_material_ == absent) {
      plain_material_ = uint32_t(builder_.model.materials.size());
      builder_.model.materials.push_back({.name = "plain"});
    }
    return plain_material_;
  }

  const Package& package_;
  const ModelPart& root_;
  ModelBuilder& builder_;
  MaterialMaker materials_;
  bool keeps_polygons_;
  std::map<const ObjectResource*, Node> nodes_;
  size_t slots_ = 0;
  uint32_t plain_material_ = absent;
};

}  // namespace
}  // namespace threemf

Model read_3mf(const Path& path, std::string bytes, const ModelOptions& options) {
  const threemf::Package package = threemf::read_package(std::string(std::move(bytes)));
  ModelBuilder builder(path, options);
  threemf::BuildReader(package, builder, options.keeps_polygons).read();
  std::set<std::string> warnings = package.slicer.warnings;
  for (const auto& [name, part] : package.models) warnings.insert(part.warnings.begin(), part.warnings.end());
  if (builder.model.objects.empty() && package.slicer.has_gcode)
    throw Error("the file has no triangles, only G-code; save the project from the slicer instead");
  if (builder.model.objects.empty() && !warnings.empty())
    throw Error("the file has no triangles, and {}", *warnings.begin());
  for (const std::string& warning : warnings) builder.warn(warning);
  return builder.finish();
}

}  // namespace raykiln
