#include "io/obj/material_library.h"

#include "core/error.h"
#include "core/text.h"
#include "io/input_file.h"
#include "io/obj/statements.h"

namespace raykiln::obj {
namespace {

/// Ignores comments, quotes, letter case and the width of blanks.
std::string loose_name(std::string_view name) {
  std::string words;
  for (std::string_view rest = without_comment(name); !rest.empty();) words.append(take_word(rest)) += ' ';
  std::erase(words, '"');
  return name_key(words);
}

/// Splits after each ".mtl" that ends a word.
std::vector<std::string> library_names(std::string_view line) {
  std::vector<std::string> names(1);
  for (std::string_view rest = without_comment(line); !rest.empty();) {
    std::string_view word = take_word(rest);
    if (word.ends_with('\\')) word.remove_suffix(1);  // An escaped space.
    names.back().append(names.back().empty() ? "" : " ").append(word);
    const std::string lower = lowercase(word);
    if (lower.ends_with(".mtl") || lower.ends_with(".mtl\"")) names.emplace_back();
  }
  std::erase(names, "");
  return names;
}

}  // namespace

void MaterialLibrary::add_file(const Path& path) {
  if (!files_.insert(path.lexically_normal()).second) return;
  builder_.model.files.push_back(path);
  for (MtlMaterial& material : read_mtl(path, builder_)) {
    by_name_.try_emplace(material.name, materials_.size());
    by_loose_name_.try_emplace(loose_name(material.name), materials_.size());
    materials_.push_back(std::move(material));
  }
}

void MaterialLibrary::add_files(std::string_view names) {
  has_statement_ = true;
  const Path folder = builder_.path().parent_path();
  if (const auto path = builder_.finder.find(folder, names)) return add_file(*path);
  for (const std::string& name : library_names(names)) {
    if (const auto path = builder_.finder.find(folder, name)) {
      add_file(*path);
    } else {
      lacks_file_ = true;
      builder_.warn(fmt::format("the material file \"{}\" {}; plain surfaces stand in", unicode_name(name),
                                builder_.finder.why_not_found(folder, name)));
    }
  }
}

uint32_t MaterialLibrary::use(const std::string& name, vec3 stand_in_color) {
  if (const auto used = used_names_.find(name); used != used_names_.end()) return used->second;
  if (!has_statement_)
    if (const auto beside =
            builder_.finder.find(builder_.path().parent_path(), builder_.path().stem().string() + ".mtl"))
      add_file(*beside);
  has_statement_ = true;

  std::vector<Material>& materials = builder_.model.materials;
  const std::string text = unicode_name(name), loose = loose_name(text);
  const auto exact = by_name_.find(text), near = by_loose_name_.find(loose);
  if (near != by_loose_name_.end()) {
    const auto [known, is_new] =
        converted_.try_emplace((exact != by_name_.end() ? exact : near)->second, materials.size());
    if (is_new) materials.push_back(convert_mtl_material(materials_[known->first], builder_));
    return used_names_[name] = known->second;
  }
  // How exporters say "no material".
  if (loose.empty() || loose == "(null) " || loose == "none " || loose == "default ")
    return used_names_[name] = builder_.default_material();
  unknown_.emplace_back(without_comment(text));
  materials.push_back({.name = unknown_.back(), .base_color = stand_in_color});
  return used_names_[name] = uint32_t(materials.size() - 1);
}

bool MaterialLibrary::has_color_map() const {
  return std::any_of(converted_.begin(), converted_.end(), [&](const auto& used) {
    const MtlMaterial& material = materials_[used.first];
    return material.has("map_Kd") && builder_.finder.find(material.folder, material.values.diffuse_texname);
  });
}

void MaterialLibrary::warn_of_unknown_names() {
  if (unknown_.empty() || lacks_file_) return;
  builder_.warn(fmt::format("no material file defines \"{}\"{}; a plain surface stands in", unknown_.front(),
                            unknown_.size() > 1 ? fmt::format(" or {} more", unknown_.size() - 1) : ""));
}

}  // namespace raykiln::obj
