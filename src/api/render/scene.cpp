#include "api/render/array_mesh.h"
#include "api/render/cameras.h"
#include "api/render/scene_state.h"
#include "core/digest.h"
#include "document/settings.h"
#include "scene/tight_bounds.h"
#include "scene/transforms.h"
#include "session/output/views.h"

namespace raykiln_v1::render {
namespace {

std::optional<Bounds> public_bounds(const engine::WorldBox& box) {
  if (box.empty()) return std::nullopt;
  return Bounds{{box.low.x, box.low.y, box.low.z}, {box.high.x, box.high.y, box.high.z}};
}

Keys size_key(std::array<int, 2> size) {
  return size == std::array{0, 0} ? Keys() : Keys{{"render.size", size}};
}

}  // namespace

Value::Value(const ArrayView& array) {
  const int bytes = array.type.bytes;
  if ((bytes != 4 && bytes != 8) &&
      (array.type.kind == NumberType::Kind::floating || (bytes != 1 && bytes != 2)))
    throw Error("an array holds floats of 32 or 64 bits, or integers of 8 to 64");
  size_t size = bytes;
  for (const size_t side : array.shape) size *= side;
  engine::NumberArray numbers{{engine::Scalar::Kind(array.type.kind), size_t(bytes)},
                              array.shape,
                              {static_cast<const char*>(array.data), size}};
  const std::string name = fmt::format("<{} {} {:.16}>.npy", numbers.scalar.name(), numbers.shape_text(),
                                       engine::digest(numbers.bytes));
  text_ = engine::format_value(name);
  array_ = std::make_shared<const detail::NamedArray>(detail::NamedArray{name, std::move(numbers)});
}

Value::Value(const std::filesystem::path& file) : text_(engine::format_value(file.string())) {}

std::string Value::spell(const std::vector<double>& numbers) { return engine::format_value(numbers); }

Scene::Scene(const std::vector<std::filesystem::path>& files, Trust trust)
    : Handle(detail::for_host([&] {
        return std::make_shared<detail::SceneState>(std::vector<engine::Path>(files.begin(), files.end()),
                                                    trust);
      })) {}

Scene Scene::copy() const {
  Scene other = *this;
  other.state_ = state_->copy();
  return other;
}

void Scene::set(std::string_view key, const Value& value) { set({{std::string(key), value}}); }

void Scene::set(const Keys& keys) {
  detail::for_host([&] { state_->set(keys); });
}

void Scene::add_model(const std::string& name, const std::filesystem::path& file, const Keys& keys) {
  detail::for_host([&] { state_->add_model(name, file, keys); });
}

void Scene::add_mesh(const std::string& name, const Mesh& mesh, const Keys& keys) {
  detail::for_host([&] { state_->add_mesh(name, detail::model_from_arrays(name, mesh), keys); });
}

void Scene::update_vertices(const std::string& name, std::span<const float> positions,
                            std::span<const float> normals) {
  detail::for_host([&] { state_->update_vertices(name, positions, normals); });
}

void Scene::add_instances(const std::string& name, const std::string& source,
                          std::span<const Matrix> transforms, const Keys& keys) {
  std::vector<engine::dmat4> matrices(transforms.size());
  std::ranges::transform(transforms, matrices.begin(), detail::engine_matrix);
  detail::for_host([&] { state_->add_instances(name, source, std::move(matrices), keys); });
}

void Scene::add_material(const std::string& name, const Keys& keys) {
  detail::for_host([&] { state_->add_section({engine::SectionKind::material, name}, keys); });
}

void Scene::add_light(const std::string& name, const Keys& keys) {
  detail::for_host([&] { state_->add_section({engine::SectionKind::light, name}, keys); });
}

void Scene::remove(std::string_view key) {
  detail::for_host([&] {
    using enum engine::SectionKind;
    for (const engine::SectionKind kind : {model, material, light, decal, view})
      if (const std::string prefix = fmt::format("{}.", engine::section_type(kind).key);
          key.starts_with(prefix))
        return state_->remove({kind, std::string(key.substr(prefix.size()))});
    throw engine::Error(
        "cannot remove {}: expected model.NAME, material.NAME, light.NAME, decal.NAME or view.NAME", key);
  });
}

std::optional<Bounds> Scene::bounds() const {
  return detail::for_host([&] { return public_bounds(state_->snapshot()->assembly.scene.bounds); });
}

std::vector<ObjectInfo> Scene::objects() const {
  const auto snapshot = detail::for_host([&] { return state_->snapshot(); });
  std::vector<ObjectInfo> all;
  for (const engine::Object& object : snapshot->assembly.scene.objects) {
    engine::WorldBox box;
    grow_to_hold(object, box);
    all.push_back({int(all.size()) + 1,
                   snapshot->record->ids.objects[all.size()],
                   {},
                   object.mesh->triangles.size(),
                   public_bounds(box)});
  }
  for (const engine::PlacedModel& placed : snapshot->assembly.models)
    for (ObjectInfo& object : std::span(all).subspan(placed.first_object, placed.model->objects.size()))
      object.model = placed.name;
  return all;
}

std::vector<std::string> Scene::materials() const {
  return detail::for_host([&] { return state_->snapshot()->record->ids.materials; });
}

Triangles Scene::triangles(int object) const {
  const auto snapshot = detail::for_host([&] { return state_->snapshot(); });
  const std::vector<engine::Object>& objects = snapshot->assembly.scene.objects;
  if (object < 1 || object > std::ssize(objects))
    throw Error(
        fmt::format("there is no object {}: the scene has {}, counted from 1", object, objects.size()));
  const engine::Object posed = engine::posed_objects({objects[object - 1]})[0];
  Triangles result;
  for (const engine::vec3 position : posed.mesh->positions) {
    const engine::vec3 placed = engine::transform_point(posed.transform, position);
    result.positions.insert(result.positions.end(), {placed.x, placed.y, placed.z});
  }
  for (const engine::uvec3 corners : posed.mesh->triangles)
    result.indices.insert(result.indices.end(), {corners.x, corners.y, corners.z});
  return result;
}

Camera Scene::camera(std::array<int, 2> size) const {
  const auto snapshot = detail::for_host([&] { return state_->snapshot(size_key(size)); });
  return detail::public_camera(snapshot->assembly.scene.camera, snapshot->assembly.scene.render.size);
}

std::vector<Camera> Scene::views(const std::string& choice, std::array<int, 2> size) const {
  return detail::for_host([&] {
    const engine::Views chosen(choice);
    if (size == std::array{0, 0} && chosen.size() && !state_->has_own_size())
      size = {chosen.size()->x, chosen.size()->y};
    const auto snapshot = state_->snapshot(size_key(size));
    const engine::Scene& scene = snapshot->assembly.scene;
    std::vector<Camera> cameras;
    for (const engine::Camera& camera : chosen.cameras(scene))
      cameras.push_back(detail::public_camera(camera, scene.render.size));
    return cameras;
  });
}

}  // namespace raykiln_v1::render
