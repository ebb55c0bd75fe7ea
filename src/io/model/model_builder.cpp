#include "io/model/model_builder.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <glm/matrix.hpp>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "core/error.h"
#include "core/parallel.h"
#include "io/model/mesh_tools.h"
#include "io/model/repairs.h"
#include "io/model/tangents.h"
#include "scene/transforms.h"

namespace raykiln {
namespace {

constexpr const char* points_and_lines_warning = "points and lines are skipped";

/// Repeats become "name.2", "name.3" and so on, so that a name picks one thing.
template <class Item>
void make_names_unique(std::vector<Item>& items, const std::string& unnamed) {
  std::unordered_set<std::string> taken;
  for (Item& item : items) {
    if (item.name.empty()) item.name = unnamed;
    taken.insert(item.name);
  }
  std::unordered_map<std::string, int> counts;
  for (Item& item : items) {
    int& count = counts[item.name];
    if (++count == 1) continue;
    while (!taken.insert(fmt::format("{}.{}", item.name, count)).second) ++count;
    item.name = fmt::format("{}.{}", item.name, count);
  }
}

}  // namespace

uint32_t ModelBuilder::default_material() {
  if (!default_material_) {
    default_material_ = uint32_t(model.materials.size());
    model.materials.push_back({.name = "default"});
  }
  return *default_material_;
}

void ModelBuilder::warn(std::string message) {
  const std::lock_guard lock(warnings_mutex_);
  warnings_.insert(std::move(message));
}

void ModelBuilder::warn_of_points_and_lines() { warn(points_and_lines_warning); }

void ModelBuilder::repair_geometry() {
  std::atomic<size_t> dropped = 0;
  parallel_for(meshes_.size(), 1, [&](size_t i) { dropped += repair_mesh(*meshes_[i]); });
  for (Object& object : model.objects) {
    const WorldBox box = loose_bounds(object);
    const bool finite = is_usable_position(box.low) && is_usable_position(box.high);
    if (!finite) dropped += object.mesh->triangles.size();
    // What is scaled to nothing may grow later.
    const bool has_surface = finite && (make_invertible(object.transform) || object.attachment);
    if (!has_surface) object.mesh = nullptr;
  }
  std::erase_if(model.objects, [](const Object& object) { return !object.mesh; });

  if (model.objects.empty())
    throw Error("the file has no triangles{}", dropped ? " with finite corners"
                                               : warnings_.contains(points_and_lines_warning)
                                                   ? ", only points or lines"
                                                   : "");
  if (dropped)
    warn(fmt::format("triangles with a corner that is not a finite number are skipped: {}", dropped.load()));
}

void ModelBuilder::drop_unused_materials() {
  // Vertex colours multiply the base colour, so the default's grey would darken them.
  if (default_material_)
    for (const Object& object : model.objects)
      if (!object.mesh->colors.empty() && std::find(object.materials.begin(), object.materials.end(),
                                                    *default_material_) != object.materials.end())
        model.materials[*default_material_].base_color = vec3(1);

  std::vector<bool> used(model.materials.size());
  for (const Object& object : model.objects)
    for (const uint32_t material : object.materials) used[material] = true;
  std::vector<Material> kept;
  std::vector<uint32_t> new_index(used.size());
  for (size_t i = 0; i < used.size(); ++i) {
    new_index[i] = uint32_t(kept.size());
    if (used[i]) kept.push_back(std::move(model.materials[i]));
  }
  model.materials = std::move(kept);
  for (Object& object : model.objects)
    for (uint32_t& material : object.materials) material = new_index[material];
}

void ModelBuilder::add_tangents() {
  std::unordered_map<const Mesh*, const Object*> first_user;
  for (const Object& object : model.objects) first_user.try_emplace(object.mesh.get(), &object);
  parallel_for(meshes_.size(), 1, [&](size_t i) {
    const auto user = first_user.find(meshes_[i].get());
    if (user == first_user.end()) return;
    std::vector<const Material*> materials;
    for (const uint32_t index : user->second->materials) materials.push_back(&model.materials[index]);
    provide_tangents(*meshes_[i], materials);
  });
}

void ModelBuilder::pose_rigs() {
  std::unordered_map<const Mesh*, Object*> first_user;
  for (Object& object : model.objects)
    if (object.mesh->rig) first_user.try_emplace(object.mesh.get(), &object);
  parallel_for(meshes_.size(), 1, [&](size_t i) {
    Mesh& mesh = *meshes_[i];
    const auto user = first_user.find(&mesh);
    if (user == first_user.end()) return;
    Object& object = *user->second;
    Rig rig{mesh.positions, mesh.normals, mesh.tangents};
    for (const uint32_t source : std::exchange(mesh.sources, {})) rig.add_lists(*mesh.rig, source);
    pose_mesh(rig, object.pose, mesh);
    if (!is_usable_position(mesh.bounds.low) || !is_usable_position(mesh.bounds.high))
      throw Error("the joints or morph targets of \"{}\" put it beyond the range of numbers", object.name);
    if (!object.pose.joints.empty() && determinant(object.pose.joints[0]) < 0)
      for (uvec3& triangle : mesh.triangles) std::swap(triangle.y, triangle.z);
    mesh.rig = object.attachment ? std::make_shared<const Rig>(std::move(rig)) : nullptr;
    if (!mesh.rig) object.pose = {};
  });
}

Model ModelBuilder::finish() {
  repair_geometry();
  drop_unused_materials();
  for (Material& material : model.materials) clamp_to_valid_ranges(material);
  model.files.insert(model.files.begin(), path_);
  images.decode(model);
  model.references = finder.references();
  add_tangents();
  pose_rigs();

  WorldBox bounds;
  for (const Object& object : model.objects) bounds.grow(loose_bounds(object));
  std::erase_if(model.cameras, [&](Camera& camera) { return !place_target(camera, bounds); });
  std::erase_if(model.lights, [](const Light& light) { return !is_usable_light(light); });

  make_names_unique(model.objects, path_.stem().string());
  make_names_unique(model.materials, "material");
  make_names_unique(model.cameras, "camera");
  make_names_unique(model.lights, "light");
  model.warnings.insert(model.warnings.begin(), warnings_.begin(), warnings_.end());
  for (std::string& warning : model.warnings) warning = fmt::format("{}: {}", path_.string(), warning);
  return std::move(model);
}

}  // namespace raykiln
