#include "io/fbx/shader_inputs.h"

#include "core/text.h"

namespace raykiln::fbx {
namespace {

std::string input_name(std::string_view property, bool is_texture) {
  if (property.ends_with("|file")) property.remove_suffix(5);
  const size_t bar = property.rfind('|');
  if (bar == std::string_view::npos) return "." + lowercase(property);
  std::string name = lowercase(property.substr(bar + 1));
  if (is_texture && name.starts_with("tex_")) name.erase(0, 4);
  std::erase(name, '_');
  for (const std::string_view mark : {"map", ".shader"})
    if (is_texture && name.ends_with(mark)) name.resize(name.size() - mark.size());
  return name;
}

}  // namespace

ShaderInputs::ShaderInputs(const Entity& material, TextureReader& textures) : reader_(textures) {
  for (const Record& property : material["Properties70"].children)
    if (property.values.size() > 4) values_[input_name(property.text(), false)] = &property;
  for (const Link& link : material.sources) {
    if (!is_texture(*link.entity)) continue;
    // A texture that is linked to the whole material is its colour.
    const std::string name = link.property.empty() ? ".diffusecolor" : input_name(link.property, true);
    if (number({"use" + name + "map", name + "mapon", name + ".connected"}, 1) != 0)
      textures_.try_emplace(name, link);
  }
}

const Record& ShaderInputs::find(Names names) const {
  static const Record absent;
  for (const std::string_view name : names)
    if (const auto found = values_.find(name); found != values_.end()) return *found->second;
  return absent;
}

std::optional<dcc::Texture> ShaderInputs::texture(Names names) {
  ignore_textures(names);
  for (const std::string_view name : names)
    if (const auto found = textures_.find(name); found != textures_.end())
      if (const std::optional<dcc::Texture>& texture = reader_.read(*found->second.entity)) return texture;
  return {};
}

void ShaderInputs::ignore_textures(Names names) {
  for (const std::string_view name : names)
    if (textures_.contains(name)) asked_.emplace(name);
}

std::vector<std::string_view> ShaderInputs::unread_textures() const {
  std::vector<std::string_view> properties;
  for (const auto& [name, link] : textures_)
    if (!asked_.contains(name)) properties.push_back(link.property);
  return properties;
}

}  // namespace raykiln::fbx
