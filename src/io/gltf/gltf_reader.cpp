#include <algorithm>
#include <charconv>
#include <numeric>
#include <utility>

#include "core/parallel.h"
#include "io/gltf/accessor.h"
#include "io/gltf/animated_nodes.h"
#include "io/gltf/cameras_and_lights.h"
#include "io/gltf/clips.h"
#include "io/gltf/extensions.h"
#include "io/gltf/primitive.h"
#include "io/input_file.h"
#include "io/limits.h"
#include "io/model/mesh_tools.h"
#include "io/model/readers.h"
#include "scene/transforms.h"

namespace raykiln {
namespace gltf {
namespace {

std::vector<std::string> names_in(const Json& list, std::string_view kind) {
  std::vector<std::string> names;
  for (const Json& item : list.items()) names.push_back(name_of(item, kind, names.size()));
  return names;
}

size_t choose_by_name_or_index(const std::vector<std::string>& names, const std::string& wanted,
                               std::string_view kind) {
  const auto named = std::find(names.begin(), names.end(), unicode_name(wanted));
  if (named != names.end()) return named - names.begin();
  size_t index = names.size();
  const char* end = wanted.data() + wanted.size();
  if (std::from_chars(wanted.data(), end, index).ptr == end && index < names.size()) return index;
  std::string offer;
  for (const std::string& name : names) offer += fmt::format("{}\"{}\"", offer.empty() ? "" : ", ", name);
  throw Error("there is no {} \"{}\"; the file has {}", kind, wanted, offer.empty() ? "none" : offer);
}

class SceneReader {
 public:
  SceneReader(const Document& document, ModelBuilder& builder)
      : document_(document),
        root_(document.root()),
        nodes_(root_["nodes"]),
        builder_(builder),
        pointers_(root_) {}

  void read(const ModelOptions& options) {
    check_extensions(root_, builder_);
    builder_.model.variants = names_in(root_.extension("KHR_materials_variants")["variants"], "variant");
    if (options.variant)
      variant_ = choose_by_name_or_index(builder_.model.variants, *options.variant, "variant");
    uv_sets_ = read_materials(document_, builder_);

    roots_ = root_nodes(nodes_);
    const std::vector<PlacedNode> placed = place_nodes(nodes_, scene_roots(options));
    moving_.emplace(document_, placed, roots_, pointers_);
    for (const auto& [index, values] : pointers_.materials) builder_.model.materials[index].animated = values;
    if (const size_t count = pointers_.unknown.size())
      builder_.warn(fmt::format("the animation of {}{} is not played", *pointers_.unknown.begin(),
                                count > 1 ? fmt::format(" and {} more", count - 1) : ""));
    for (uint32_t place = 0; place < placed.size(); ++place) add_node(placed[place], place);
    builder_.model.animation = moving_->finish();
    // A library of meshes, with no nodes.
    if (nodes_.size() == 0)
      for (size_t i = 0; i < root_["meshes"].size(); ++i)
        add_object({name_of(root_["meshes"].item(i), "mesh", i)}, shared_job(i, {}));

    parallel_for(jobs_.size(), 1, [&](size_t i) { build_mesh(jobs_[i]); });
  }

  /// `model` is the finished one, which has bounds.
  void warn_of_clipping(Model& model) const {
    const WorldBox bounds = visible_bounds(model.objects);
    if (std::ranges::any_of(cameras_,
                            [&](const auto& one) { return clips_bounds(one.first, one.second, bounds); }))
      model.warnings.push_back(
          fmt::format("{}: a camera's clipping planes are ignored, so it may show more than was meant",
                      builder_.path().string()));
  }

 private:
  struct Part {
    Json primitive;
    uint32_t slot;
  };
  /// One mesh in one shape.
  struct MeshJob {
    std::shared_ptr<Mesh> mesh;
    NodeDeformation deformation;
    std::vector<Part> parts;
    std::vector<uint32_t> materials;
  };

  std::vector<size_t> scene_roots(const ModelOptions& options) const {
    const Json scenes = root_["scenes"];
    size_t index = 0;
    if (options.scene)
      index = choose_by_name_or_index(names_in(scenes, "scene"), *options.scene, "scene");
    else if (scenes.size() == 0)
      return roots_;
    else if (root_["scene"])
      index = root_["scene"].index_in(scenes);
    std::vector<size_t> roots;
    for (const Json& node : scenes.item(index)["nodes"].items()) roots.push_back(node.index_in(nodes_));
    return roots;
  }

  void add_node(const PlacedNode& placed, uint32_t place) {
    const Json node = nodes_.item(placed.index);
    // Authors name the node; what it holds often keeps a default such as "Cube.001".
    const auto name = [&](const Json& held, std::string_view kind, size_t index) {
      return name_of(node["name"].text().empty() ? held : node, kind, index);
    };
    const auto animate = [&](auto& item, auto& values) {
      item.animated = values;
      if (moving_->moves(place) || !values.empty()) item.place = place;
    };
    if (const Json index = node["camera"]) {
      const Json camera = index.follow("cameras");
      builder_.model.cameras.push_back(read_camera(camera, placed.world));
      builder_.model.cameras.back().name = name(camera, "camera", index.whole());
      animate(builder_.model.cameras.back(), pointers_.cameras[index.whole()]);
      cameras_.emplace_back(camera, placed.world);
    }
    if (!placed.visible && !moving_->has_animated_visibility(place)) return;
    if (const Json index = node["mesh"])
      add_mesh_node(placed, place, name(index.follow("meshes"), "mesh", index.whole()));
    if (const Json index = node.extension("KHR_lights_punctual")["light"]) {
      const Json lights = root_.extension("KHR_lights_punctual")["lights"],
                 light = lights.item(index.index_in(lights));
      builder_.model.lights.push_back(read_light(light, placed.world));
      builder_.model.lights.back().name = name(light, "light", index.whole());
      animate(builder_.model.lights.back(), pointers_.lights[index.whole()]);
      if (const Light& added = builder_.model.lights.back();
          max_component(-added.color * added.intensity) > 0)
        builder_.warn("lights of a negative colour or intensity are skipped");
    }
  }

  void add_mesh_node(const PlacedNode& placed, uint32_t place, const std::string& name) {
    const Json node = nodes_.item(placed.index);
    const size_t mesh = node["mesh"].whole();
    NodeDeformation deformation{rest_weights(node), moving_->morphs(placed.index)};
    Object object{.name = name, .transform = placed.world};
    if (deformation.morphs) object.pose.weights = deformation.weights;

    if (node["skin"] && is_skinned(node["mesh"].follow("meshes"))) {
      // Joints alone place a skinned mesh.
      const std::shared_ptr<const Skin> skin = moving_->skin(node["skin"]);
      deformation.joints = skin->joints.size();
      object.transform = skin->pose(moving_->rest_worlds(), object.pose);
      if (deformation.morphs || moving_->moves(*skin) || moving_->has_animated_visibility(place))
        object.attachment = std::make_shared<const Attachment>(Attachment{place, dmat4(1), skin});
      return add_object(std::move(object), new_job(mesh, std::move(deformation)));
    }
    const size_t job = deformation.morphs ? new_job(mesh, deformation) : shared_job(mesh, deformation);
    const Json instancing = node.extension("EXT_mesh_gpu_instancing");
    for (const dmat4& within :
         instancing ? instance_transforms(document_, instancing) : std::vector{dmat4(1)}) {
      object.transform = placed.world * within;
      if (deformation.morphs || moving_->moves(place))
        object.attachment = std::make_shared<const Attachment>(Attachment{place, within});
      add_object(object, job);
    }
  }

  static bool is_skinned(const Json& mesh) {
    const std::vector<Json> primitives = mesh["primitives"].items();
    return std::any_of(primitives.begin(), primitives.end(),
                       [](const Json& primitive) { return bool(primitive["attributes"]["JOINTS_0"]); });
  }

  void add_object(Object object, size_t job) {
    if (builder_.model.objects.size() == limits::objects)
      throw Error("it has more than {} objects", limits::objects);
    object.mesh = jobs_[job].mesh;
    object.materials = jobs_[job].materials;
    builder_.model.objects.push_back(std::move(object));
  }

  size_t shared_job(size_t mesh, const NodeDeformation& deformation) {
    const auto [known, is_new] = shared_jobs_.try_emplace({mesh, deformation.weights}, jobs_.size());
    return is_new ? new_job(mesh, deformation) : known->second;
  }

  size_t new_job(size_t mesh, NodeDeformation deformation) {
    MeshJob job{builder_.add_mesh(), std::move(deformation)};
    std::map<uint32_t, uint32_t> slots;
    for (const Json& primitive : root_["meshes"].item(mesh)["primitives"].items()) {
      if (!has_triangles(primitive)) {
        builder_.warn_of_points_and_lines();
        continue;
      }
      if (job.deformation.morphs && morphs_uvs_or_colors(primitive))
        builder_.warn("the morphing of UVs and colours is not played");
      // Primitives may share their accessors, so the file's size says nothing of this.
      triangles_ += count_triangles(primitive);
      if (triangles_ > limits::mesh_triangles)
        primitive.fail(
            fmt::format("with it, the meshes have more than {} triangles", limits::mesh_triangles));
      const auto [slot, is_new] = slots.try_emplace(material_of(primitive), slots.size());
      if (is_new) job.materials.push_back(slot->first);
      job.parts.push_back({primitive, slot->second});
    }
    jobs_.push_back(std::move(job));
    return jobs_.size() - 1;
  }

  uint32_t material_of(const Json& primitive) {
    Json index = primitive["material"];
    if (variant_)
      for (const Json& mapping : primitive.extension("KHR_materials_variants")["mappings"].items())
        for (const Json& variant : mapping["variants"].items())
          if (variant.whole() == *variant_) index = mapping.required("material");
    return index && index.number() >= 0 ? index.index_in(root_["materials"]) : builder_.default_material();
  }

  void build_mesh(const MeshJob& job) const {
    std::vector<Primitive> primitives(job.parts.size());
    parallel_for(primitives.size(), 1, [&](size_t i) {
      const uint32_t material = job.materials[job.parts[i].slot];
      const UvSets uv_sets = material < uv_sets_.size() ? uv_sets_[material] : UvSets{0, unused_uv_set};
      primitives[i] = read_primitive(document_, job.parts[i].primitive, uv_sets, job.deformation);
    });
    Rig rig;
    for (size_t i = 0; i < primitives.size(); ++i) {
      Primitive primitive = std::exchange(primitives[i], {});
      append_mesh(*job.mesh, std::move(primitive.mesh), job.parts[i].slot);
      for (size_t vertex = 0; vertex < primitive.rig.skin.size(); ++vertex)
        rig.add_lists(primitive.rig, vertex);
    }
    if (!job.deformation.needs_rig()) return;
    job.mesh->sources.resize(job.mesh->positions.size());
    std::iota(job.mesh->sources.begin(), job.mesh->sources.end(), 0);
    job.mesh->rig = std::make_shared<const Rig>(std::move(rig));
  }

  const Document& document_;
  Json root_, nodes_;
  ModelBuilder& builder_;
  Pointers pointers_;
  std::vector<std::pair<Json, dmat4>> cameras_;  ///< With their places in the world.
  std::optional<size_t> variant_;
  std::vector<UvSets> uv_sets_;
  std::vector<size_t> roots_;
  std::optional<AnimatedNodes> moving_;
  std::vector<MeshJob> jobs_;
  size_t triangles_ = 0;
  std::map<std::pair<size_t, std::vector<float>>, size_t> shared_jobs_;
};

}  // namespace
}  // namespace gltf

Model read_gltf(const Path& path, std::string bytes, const ModelOptions& options) {
  ModelBuilder builder(path, options);
  const gltf::Document document(path, std::move(bytes), builder.finder);
  gltf::SceneReader reader(document, builder);
  reader.read(options);
  Model model = builder.finish();
  reader.warn_of_clipping(model);
  for (Path& file : document.files()) model.files.push_back(std::move(file));
  return model;
}

}  // namespace raykiln
