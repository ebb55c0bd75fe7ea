#include "api/render/array_mesh.h"
#include "api/render/scene_state.h"
#include "document/settings.h"

namespace raykiln_v1::render {

Value::Value(const std::filesystem::path& file) : text_(engine::format_value(file.string())) {}

std::string Value::spell(const std::vector<double>& numbers) { return engine::format_value(numbers); }

Scene::Scene(const std::vector<std::filesystem::path>& files, Trust trust)
    : Handle(detail::for_host([&] { return std::make_shared<detail::SceneState>(files, trust); })) {}

void Scene::set(std::string_view key, const Value& value) {
  detail::for_host([&] { state_->set(key, value); });
}

void Scene::add_model(const std::string& name, const std::filesystem::path& file, const Keys& keys) {
  detail::for_host([&] { state_->add_model(name, file, keys); });
}

void Scene::add_mesh(const std::string& name, const Mesh& mesh, const Keys& keys) {
  detail::for_host([&] { state_->add_mesh(name, detail::model_from_arrays(name, mesh), keys); });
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
    for (const engine::SectionKind kind : {model, material, light})
      if (const std::string prefix = fmt::format("{}.", engine::section_type(kind).key);
          key.starts_with(prefix))
        return state_->remove({kind, std::string(key.substr(prefix.size()))});
    throw engine::Error("cannot remove {}: expected model.NAME, material.NAME or light.NAME", key);
  });
}

std::optional<Bounds> Scene::bounds() const {
  const engine::WorldBox box = detail::for_host([&] { return state_->snapshot().scene.bounds; });
  if (box.low.x > box.high.x) return std::nullopt;
  return Bounds{{box.low.x, box.low.y, box.low.z}, {box.high.x, box.high.y, box.high.z}};
}

}  // namespace raykiln_v1::render
