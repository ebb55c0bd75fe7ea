#include "session/film/fingerprint.h"

#include <algorithm>
#include <set>

#include "compute/source/shader.h"
#include "document/settings.h"
#include "render/custom/custom_renderer.h"

namespace raykiln {
namespace {

std::string digest_of_file(const Path& file) {
  std::error_code ignored;
  if (is_directory(file, ignored)) {
    std::string maps;
    for (const MapFile& map : map_files_in(file))
      maps += map.file.filename().string() + digest_of_file(map.file);
    return digest(maps);
  }
  return is_regular_file(file, ignored) ? digest(read_file(file)) : "missing";
}

/// Relative if the file would move along with the model's folder and those beside it.
Path place_of(const Path& file, const Path& model_folder) {
  const Path whole = absolute(file).lexically_normal();
  const Path relative = whole.lexically_relative(absolute(model_folder / ".").lexically_normal());
  return relative.native().starts_with("../../") ? whole : relative;
}

bool is_left_out(const Section& section, const Setting* setting, const Value& value) {
  if (!setting) return false;
  if (setting->form.is_output || setting->key == "print_pixel") return true;
  if (section.id.kind == SectionKind::film) return setting->key != "transparent" || value == Value(false);
  if (section.id.kind != SectionKind::render) return false;
  return setting->key == "spp" || setting->key == "denoise" ||
         (setting->read && value == read_setting(*setting, RenderSettings()));
}

std::string format_section(const Section& section) {
  std::string text;
  for (const auto& [key, given] : section.values) {
    const Setting* setting = find_setting(section.id.kind, key);
    if (is_left_out(section, setting, given.value)) continue;
    const bool is_file = setting && setting->form.names_a_file(given.value);
    text += fmt::format("{}={}\n", key,
                        is_file ? digest_of_file(section.get<Path>(key)) : format_value(given.value));
  }
  // Other tables mean something even when they are empty.
  if (text.empty() && (section.id.kind == SectionKind::argument || section.id.kind == SectionKind::render ||
                       section.id.kind == SectionKind::film))
    return "";
  return fmt::format("[{}]\n{}", section.path(), text);
}

}  // namespace

Fingerprint scene_fingerprint(const SceneDescription& description, const Assembly& assembly) {
  std::map<std::string_view, std::string> by_kind;
  for (const Section& section : description.sections())
    by_kind[section_type(section.id.kind).key] += format_section(section);
  std::string text;
  for (const auto& [kind, sections] : by_kind) text += sections;

  std::string details;
  std::set<const Model*> seen;
  for (const PlacedModel& placed : assembly.models) {
    if (!seen.insert(placed.model.get()).second || placed.model->files.empty()) continue;
    // With their names and folders, so that two textures cannot trade places unseen.
    std::set<std::string> files, places;
    const Path folder = placed.model->files.at(0).parent_path();
    for (const Path& file : placed.model->files) {
      const std::string contents = digest_of_file(file);
      if (contents == "missing") continue;
      files.insert(fmt::format("{}={}\n", file.filename().string(), contents));
      if (const Path place = place_of(file, folder); place.has_parent_path())
        places.insert(fmt::format("{}={}\n", place.string(), contents));
    }
    for (const std::string& line : files) text += line;
    for (const std::string& line : places) details += line;
  }
  for (const Path& file : kernel_files(assembly.scene.kernel))
    if (const std::string contents = digest_of_file(file);
        file != assembly.scene.kernel.file && contents != "missing")
      details += contents;
  for (const Material& material : assembly.scene.materials)
    if (material.shader && material.shader->files.size() > 1)
      for (const Path& file : material.shader->files) details += digest_of_file(file);
  if (const vec3 gain = assembly.scene.film.gain(); tints_backdrop(assembly.scene) && gain != vec3(1))
    details += fmt::format("gain {} {}", assembly.scene.film.exposure, assembly.scene.film.white_balance);
  return {digest(text), details.empty() ? "" : digest(details)};
}

}  // namespace raykiln
