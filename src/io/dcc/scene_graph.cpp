#include "io/dcc/scene_graph.h"

#include <algorithm>
#include <iterator>

#include "core/parallel.h"
#include "io/model/mesh_tools.h"
#include "scene/transforms.h"

namespace raykiln::dcc {
namespace {

/// About the floats' worth of memory that a node or an object takes.
constexpr size_t node_cost = 128;

bool is_usable_matrix(const dmat4& m) {
  return is_usable_position(dvec3(abs(m[0]) + abs(m[1]) + abs(m[2]) + abs(m[3])));
}

bool needs_tangents(const Material& material) {
  return material.anisotropy > 0 || material.map(MapSlot::normal).image ||
         material.map(MapSlot::clearcoat_normal).image;
}

std::string quoted_names(const std::set<std::string>& names) {
  constexpr size_t most = 4;
  std::string text;
  size_t count = 0;
  for (const std::string& name : names) {
    if (count == most) return fmt::format("{} and {} more", text, names.size() - most);
    text += fmt::format("{}\"{}\"", count++ ? ", " : "", name);
  }
  return text;
}

}  // namespace

/// One mesh of the file, in one shape and with one choice of UV sets.
struct SceneGraph::MeshJob {
  const Instance* instance;
  std::vector<bool> used_targets;
  bool has_rig = false;
  std::shared_ptr<Mesh> mesh;
  dvec3 origin{0};
};

uint32_t SceneGraph::add_node(uint32_t parent, NodeState state) {
  budget.spend(node_cost + state.weights.size());
  const dmat4 world = parent == no_node ? state.transform() : worlds_[parent] * state.transform();
  for (float& weight : state.weights)
    if (!(std::abs(weight) < limits::coordinate)) weight = 0;
  worlds_.push_back(world);
  animation_.places.push_back({uint32_t(animation_.nodes.size()), parent});
  animation_.nodes.push_back(std::move(state));
  return animation_.places.back().node;
}

void SceneGraph::add_instance(Instance instance) {
  if (instance.mesh->sizes.empty()) return;
  if (instances_.size() == limits::objects) throw Error("it has more than {} objects", limits::objects);
  budget.spend(node_cost + 4 * instance.materials.size() + 64 * instance.skin.joints.size());
  instances_.push_back(std::move(instance));
}

void SceneGraph::add_camera(Camera camera, uint32_t node) {
  budget.spend(node_cost);
  const dmat4& world = worlds_[node];
  camera.position = world[3];
  camera.target = camera.position - normalize(dvec3(world[2]));
  camera.up = normalize(dvec3(world[1]));
  camera.fov = camera.fov > 0 ? std::clamp(camera.fov, 0.01f, 179.0f) : Camera().fov;
  camera.orthographic_height =
      camera.orthographic_height > 0 ? std::min(camera.orthographic_height, 1e18f) : 0;
  camera.place = node;
  builder.model.cameras.push_back(std::move(camera));
}

void SceneGraph::add_lamp(Lamp lamp, uint32_t node) {
  budget.spend(node_cost);
  lamp.light.position = worlds_[node][3];
  if (lamp.light.type != LightType::point) lamp.light.direction = -normalize(dvec3(worlds_[node][2]));
  lamp.light.place = node;
  if (is_usable_position({lamp.light.size, lamp.light.radius})) lamps_.push_back(std::move(lamp));
}

void SceneGraph::add_clip(std::string name, TimeRange range, std::vector<Motion> motions) {
  if (motions.empty()) return;
  if (!is_usable_position({range.start, range.stop, 0}) || range.stop < range.start)
    throw Error("the clip \"{}\" ends before it starts, or at no finite time", name);
  // A timeline that starts at frame 0 or 1 keeps its frame numbers.
  const double zero = range.start >= 0 && range.start < 0.1 ? 0 : range.start;
  std::vector<Clip> parts(motions.size());
  parallel_for(motions.size(), 1,
               [&](size_t i) { bake_motion(std::move(motions[i]), range, zero, parts[i], budget); });
  Clip& clip = animation_.clips.emplace_back(Clip{.name = std::move(name), .duration = range.stop - zero});
  for (Clip& part : parts) std::ranges::move(part.tracks, std::back_inserter(clip.tracks));
}

void SceneGraph::warn_of(std::string_view what, std::string_view name) {
  const std::lock_guard lock(warnings_mutex_);
  warnings_[std::string(what)].emplace(name);
}

void SceneGraph::find_moving_nodes() {
  moves_.resize(worlds_.size());
  morphs_.resize(worlds_.size());
  for (const Clip& clip : animation_.clips)
    for (const Track& track : clip.tracks)
      if (departs_from(track, animation_.nodes[track.node]))
        (track.target == TrackTarget::weights ? morphs_ : moves_)[track.node] = true;
  for (const auto [node, parent] : animation_.places)
    if (parent != no_node && moves_[parent]) moves_[node] = true;
}

SceneGraph::MeshJob SceneGraph::plan_mesh(const Instance& instance) const {
  MeshJob job{&instance};
  for (const float weight : animation_.nodes[instance.node].weights)
    job.used_targets.push_back(weight != 0 || morphs_[instance.node]);
  job.has_rig = !instance.skin.joints.empty() || std::ranges::count(job.used_targets, true) > 0;
  return job;
}

Object SceneGraph::place_object(const Instance& instance, const MeshJob& job) const {
  Attachment attachment{instance.node, instance.within * translation_matrix(job.origin)};
  Object object{instance.name, job.mesh, worlds_[instance.node] * attachment.within, instance.materials,
                instance.visible};
  if (job.has_rig) object.pose.weights = animation_.nodes[instance.node].weights;
  bool is_animated = moves_[instance.node] || morphs_[instance.node];
  if (!instance.skin.joints.empty()) {
    Skin skin = instance.skin;
    // The mesh's own node holds the points that have no weights.
    skin.joints.push_back(instance.node);
    skin.inverse_binds.emplace_back(1);
    for (size_t i = 0; i < skin.joints.size(); ++i) {
      skin.inverse_binds[i] *= attachment.within;
      if (!is_usable_matrix(worlds_[skin.joints[i]] * skin.inverse_binds[i]))
        throw Error("the joints of \"{}\" put it beyond the range of numbers", instance.name);
      is_animated |= moves_[skin.joints[i]];
    }
    object.transform = skin.pose(worlds_, object.pose);
    attachment.skin = std::make_shared<const Skin>(std::move(skin));
  }
  if (is_animated) object.attachment = std::make_shared<const Attachment>(std::move(attachment));
  return object;
}

void SceneGraph::add_objects() {
  std::vector<MeshJob> jobs;
  // A mesh gets tangents for the materials of its first object.
  std::map<std::tuple<const CornerMesh*, std::vector<UvChoice>, std::vector<bool>>, size_t> shared;
  for (const Instance& instance : instances_) {
    MeshJob job = plan_mesh(instance);
    std::vector<bool> tangents;
    for (const uint32_t material : instance.materials)
      tangents.push_back(needs_tangents(builder.model.materials[material]));
    const size_t index =
        job.has_rig
            ? jobs.size()
            : shared.try_emplace({instance.mesh, instance.uv_choices, tangents}, jobs.size()).first->second;
    if (index == jobs.size()) {
      budget.spend(instance.mesh->points.size() + 4 * instance.mesh->corners.size());
      job.mesh = builder.add_mesh();
      job.origin = local_origin(instance.mesh->points);
      jobs.push_back(std::move(job));
    }
    builder.model.objects.push_back(place_object(instance, jobs[index]));
  }
  parallel_for(jobs.size(), 1, [&](size_t i) {
    const MeshJob& job = jobs[i];
    const Instance& instance = *job.instance;
    std::vector<uint32_t> first_corners;
    *job.mesh = weld_mesh(*instance.mesh, job.origin, instance.uv_choices, keeps_polygons, first_corners);
    const auto joints = uint32_t(instance.skin.joints.size());
    if (job.has_rig)
      add_rig(*job.mesh, *instance.mesh, first_corners, *instance.deformers, joints ? joints : no_index,
              job.used_targets, budget);
  });
}

void SceneGraph::add_cameras_and_lights() {
  for (Camera& camera : builder.model.cameras)
    if (!moves_[camera.place]) camera.place = no_node;
  if (lamps_.empty()) return;
  std::map<const CornerMesh*, WorldBox> boxes;
  WorldBox bounds;
  for (const Instance& instance : instances_) {
    const auto [box, is_new] = boxes.try_emplace(instance.mesh);
    if (is_new)
      for (const dvec3& point : instance.mesh->points)
        if (is_usable_position(point)) box->second.grow(point);
    for (int corner = 0; corner < 8 && instance.visible; ++corner)
      bounds.grow(transform_point(worlds_[instance.node] * instance.within, box->second.corner(corner)));
  }
  for (const Lamp& lamp : lamps_) {
    if (!lamp.is_physical())
      warn_of("lights that do not fade with the square of the distance are matched at the model's centre",
              lamp.light.name);
    Light& light = builder.model.lights.emplace_back(lamp.physical_light(bounds));
    if (!moves_[light.place]) light.place = no_node;
  }
}

Model SceneGraph::finish() {
  find_moving_nodes();
  add_objects();
  add_cameras_and_lights();
  if (std::ranges::none_of(instances_, &Instance::visible))
    for (const Instance& instance : instances_)
      warn_of("every object is hidden; --set model.object.NAME.visible=true shows one", instance.name);
  if (std::ranges::count(moves_, true) + std::ranges::count(morphs_, true) > 0)
    builder.model.animation = std::make_shared<const Animation>(std::move(animation_));
  std::string reasons;
  for (const auto& [what, names] : warnings_) {
    builder.warn(fmt::format("{}: {}", what, quoted_names(names)));
    reasons += fmt::format("; {}: {}", what, quoted_names(names));
  }
  if (instances_.empty() && !reasons.empty()) throw Error("the file has no triangles{}", reasons);
  return builder.finish();
}

}  // namespace raykiln::dcc
