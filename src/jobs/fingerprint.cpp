#include "jobs/fingerprint.h"

#include <xxhash.h>

#include <algorithm>
#include <set>

#include "scene/settings.h"

namespace raykiln {
namespace {

std::string digest_of_file(const Path& file) {
  std::error_code ignored;
  return is_regular_file(file, ignored) ? digest(read_file(file)) : "missing";
}

bool is_left_out(const Section& section, const Setting* setting, const Value& value) {
  if (!setting) return false;
  if (section.id.kind == SectionKind::film) return setting->key != "transparent" || value == Value(false);
  if (section.id.kind != SectionKind::render) return false;
  return setting->key == "spp" || (setting->read && value == read_setting(*setting, RenderSettings()));
}

std::string spell_section(const Section& section) {
  std::string text;
  for (const auto& [key, given] : section.values) {
    const Setting* setting = find_setting(section.id.kind, key);
    if (is_left_out(section, setting, given.value)) continue;
    const bool is_file = setting && setting->form.type == ValueType::file;
    text += fmt::format("{}={}\n", key,
                        is_file ? digest_of_file(section.get<Path>(key)) : format_value(given.value));
  }
  // Other tables mean something even when they are empty.
  if (text.empty() && (section.id.kind == SectionKind::render || section.id.kind == SectionKind::film))
    return "";
  return fmt::format("[{}]\n{}", section.path(), text);
}

}  // namespace

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string scene_fingerprint(const SceneDescription& description, const Assembly& assembly) {
  std::map<std::string_view, std::string> by_kind;
  for (const Section& section : description.sections())
    by_kind[section_type(section.id.kind).key] += spell_section(section);
  std::string text;
  for (const auto& [kind, sections] : by_kind) text += sections;

  std::set<const Model*> seen;
  for (const PlacedModel& placed : assembly.models) {
    if (!seen.insert(placed.model.get()).second) continue;
    // With their names, so that two textures cannot trade places unseen.
    std::set<std::string> files;
    for (const Path& file : placed.model->files)
      if (const std::string contents = digest_of_file(file); contents != "missing")
        files.insert(fmt::format("{}={}\n", file.filename().string(), contents));
    for (const std::string& line : files) text += line;
  }
  return digest(text);
}

}  // namespace raykiln
