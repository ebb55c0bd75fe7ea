#include "document/model_editor.h"

#include <algorithm>
#include <unordered_map>

#include "document/assembly_steps.h"
#include "document/names.h"
#include "document/settings.h"
#include "scene/basic_shapes.h"
#include "scene/mesh_edits.h"

namespace raykiln {
namespace {

constexpr size_t max_split_parts = 100'000;

struct MeshPart {
  std::shared_ptr<const Mesh> mesh;
  std::vector<uint32_t> slots;  ///< The whole mesh's, for each of its own.
};

MeshPart with_own_slots(Mesh part) {
  std::vector<uint32_t> used = part.slots.empty() ? std::vector<uint32_t>{0} : part.slots;
  used.insert(used.end(), part.polygons.slots.begin(), part.polygons.slots.end());
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (std::vector<uint32_t>* slots : {&part.slots, &part.polygons.slots})
    for (uint32_t& slot : *slots) slot = uint32_t(std::ranges::lower_bound(used, slot) - used.begin());
  return {std::make_shared<const Mesh>(std::move(part)), std::move(used)};
}

void split_objects(Model& model) {
  std::unordered_map<const Mesh*, std::vector<MeshPart>> parts_of;
  const std::vector<Object> wholes = std::exchange(model.objects, {});
  for (const Object& whole : wholes) {
    const auto [parts, is_new] = parts_of.try_emplace(whole.mesh.get());
    if (is_new && !whole.mesh->rig)
      for (Mesh& part : connected_parts(*whole.mesh, max_split_parts))
        parts->second.push_back(with_own_slots(std::move(part)));
    if (parts->second.empty()) model.objects.push_back(whole);
    for (size_t i = 0; i < parts->second.size(); ++i) {
      Object& object = model.objects.emplace_back(whole);
      object.name = fmt::format("{}_{}", whole.name, i + 1);
      object.mesh = parts->second[i].mesh;
      object.materials = parts->second[i].slots;
      for (uint32_t& slot : object.materials) slot = whole.materials[slot];
    }
    if (model.objects.size() > wholes.size() + max_split_parts)
      throw Error("that makes more than {} objects", max_split_parts);
  }
  name_parts(model, {});
}

void smooth_objects(Model& model, float degrees) {
  std::map<std::shared_ptr<const Mesh>, std::shared_ptr<const Mesh>> results;
  for (Object& object : model.objects) {
    const Mesh& mesh = *object.mesh;
    if (mesh.rig || (!mesh.normals.empty() && std::ranges::count(mesh.normals, vec3(0)) == 0)) continue;
    auto& result = results[object.mesh];
    if (!result) result = std::make_shared<const Mesh>(smoothed(mesh, degrees));
    object.mesh = result;
  }
}

void keep_part(Model& model, const std::string& name) {
  const Words names = names_of(model.objects);
  std::erase_if(model.objects, [&](const Object& object) { return object.name != name; });
  if (model.objects.empty()) throw Error("{}", no_such("object", name, names));
  model.cameras.clear();
  model.lights.clear();
}

}  // namespace

ModelEditor::ModelPointer ModelEditor::edited(const ModelPointer& source, const Section& section,
                                              const std::string& key,
                                              const std::function<void(Model&)>& edit) {
  const Step step{source, key, section.values.at(key).value};
  results_.insert(earlier_.extract(step));
  if (const auto known = results_.find(step); known != results_.end()) return known->second;
  Model model = *source;
  try {
    edit(model);
  } catch (const Error& error) {
    section.fail(key, error.what());
  }
  return results_[step] = std::make_shared<const Model>(std::move(model));
}

std::shared_ptr<const Model> ModelEditor::model_of(const Section& section, SceneFiles& files,
                                                   const Trust& trust) {
  const auto settings = resolve<ModelSettings>(section);
  ModelPointer model = section.has("shape") ? basic_shape(settings.shape) : load_for(section, "file", [&] {
    return files.model(settings, trust.allows_any_reference(section));
  });
  if (settings.split) model = edited(model, section, "split", split_objects);
  // Subdivision makes normals of its own.
  if (settings.smooth_angle > 0 && settings.subdivide == 0)
    model = edited(model, section, "smooth_angle",
                   [&](Model& copy) { smooth_objects(copy, settings.smooth_angle); });
  if (!settings.part.empty())
    model = edited(model, section, "part", [&](Model& copy) { keep_part(copy, settings.part); });
  return model;
}

}  // namespace raykiln
