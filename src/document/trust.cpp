#include "document/trust.h"

#include <algorithm>

#include "core/error.h"
#include "core/resources.h"
#include "document/settings.h"
#include "platform/files.h"
#include "scene/kernel_settings.h"

namespace raykiln {
namespace {

Path real_name_of(const Path& file) { return real_folder_of(file) / file.filename(); }

/// With links resolved, so that a permit lapses when a link is made to lead elsewhere.
std::string subject_of(const Section& section, std::string_view key) {
  if (section.id.kind == SectionKind::defines)
    return fmt::format("define {}={}", key, section.get<std::string>(key));
  std::error_code unreachable;
  const Path file = weakly_canonical(real_name_of(section.get<Path>(key)), unreachable);
  return fmt::format("{} {}",
                     section.id.kind == SectionKind::model    ? "model"
                     : section.id.kind == SectionKind::kernel ? "kernel"
                     : key == "shader" || key == "save"       ? key
                                                              : "bytes",
                     file.string());
}

const Origin& origin_of(const Section& section, std::string_view key) {
  return section.values.find(key)->second.origin;
}

/// Whether the user has consented to this key of a scene file.
bool has_consent(const Trust& trust, const Section& section, std::string_view key) {
  const Origin& origin = origin_of(section, key);
  return origin.in_file() && (trust.folders.contains(real_folder_of(*origin.file)) ||
                              trust.permits.contains({real_name_of(*origin.file), subject_of(section, key)}));
}

/// One of the example kernels or their scene files, in its place or as an exact copy.
bool is_bundled(const Path& file) {
  if (lies_within(file, data_folder() / "kernels/examples")) return true;
  std::error_code ignored;
  for (const char* folder : {"kernels/examples/", "kernels/examples/shaders/", "kernels/entry/"})
    if (const auto text = find_resource(folder + file.filename().string());
        text && file_size(file, ignored) == text->size() && read_file(file) == *text)
      return true;
  return false;
}

/// Whether the kernel vouches for all that `scene_file` gives it: the two are bundled, or the user has named
/// the kernel that came with that scene.
bool kernel_consent_covers(const SceneDescription& description, const Path& scene_file) {
  const Section& kernel = description.get({SectionKind::kernel});
  if (!kernel.has("file")) return false;
  const auto file = kernel.get<Path>("file");
  return origin_of(kernel, "file").in_file() ? is_bundled(scene_file) && is_bundled(file)
                                             : lies_within(real_folder_of(file), real_folder_of(scene_file));
}

bool names_file_away_from(const Path& scene_file, const Section& section, std::string_view key) {
  const Setting* setting = find_setting(section.id.kind, key);
  return setting && setting->form.names_a_file(section.values.find(key)->second.value) &&
         platform::is_on_other_computer(section.get<Path>(key), scene_file);
}

std::string share_subject(const Section& section, std::string_view key) {
  return "share " + absolute(section.get<Path>(key)).root_name().string();
}

bool may_use_share(const Trust& trust, const Section& section, std::string_view key) {
  if (trust.covers_all || !names_remote_file(section, key)) return true;
  const Path& scene_file = *origin_of(section, key).file;
  return trust.folders.contains(real_folder_of(scene_file)) ||
         trust.permits.contains({real_name_of(scene_file), share_subject(section, key)});
}

bool has_shader(const Section& section) { return !section.get<Path>("shader").empty(); }

/// Even a bundled kernel overwrites other memory if it is given a buffer that is too small.
bool gives_buffers(const SceneDescription& description) {
  return std::ranges::any_of(description.sections(), [](const Section& section) {
    return section.id.kind == SectionKind::argument && !section.has("value") && !section.has("texture");
  });
}

}  // namespace

Path Trust::scene_without_consent(const SceneDescription& description) const {
  const Section& kernel = description.get({SectionKind::kernel});
  if (covers_all) return {};
  const auto lacks_consent = [&](const Section& section, std::string_view key) {
    const Origin& origin = origin_of(section, key);
    return origin.in_file() && !has_consent(*this, section, key) &&
           !kernel_consent_covers(description, *origin.file);
  };
  for (const Section* material : description.all(SectionKind::material))
    if (has_shader(*material) && lacks_consent(*material, "shader") &&
        !is_bundled(material->get<Path>("shader")))
      return *origin_of(*material, "shader").file;
  if (!kernel.has("file")) return {};
  if (lacks_consent(kernel, "file") && (gives_buffers(description) || !is_bundled(kernel.get<Path>("file"))))
    return *origin_of(kernel, "file").file;
  const Section& defines = description.get({SectionKind::defines});
  for (const auto& [name, given] : defines.values)
    if (!is_plain_number(defines.get<std::string>(name)) && lacks_consent(defines, name))
      return *given.origin.file;
  return {};
}

bool Trust::allows_bytes(const SceneDescription& description, const Section& argument,
                         std::string_view key) const {
  const Origin& origin = origin_of(argument, key);
  return covers_all || !origin.in_file() ||
         lies_within(argument.get<Path>(key), real_folder_of(*origin.file)) ||
         has_consent(*this, argument, key) || kernel_consent_covers(description, *origin.file);
}

bool Trust::allows_saving(const SceneDescription& description, const Section& argument) const {
  const Origin& origin = origin_of(argument, "save");
  return covers_all || !origin.in_file() || has_consent(*this, argument, "save") ||
         kernel_consent_covers(description, *origin.file);
}

bool Trust::allows_any_reference(const Section& model) const {
  if (covers_all || (folders.empty() && permits.empty())) return covers_all;
  return folders.contains(real_folder_of(model.get<Path>("file"))) || has_consent(*this, model, "file");
}

void Trust::check_computers(const SceneDescription& description) const {
  for (const Section& section : description.sections())
    for (const auto& [key, given] : section.values)
      if (!may_use_share(*this, section, key))
        throw Error(
            "{}: {} is on another computer, which would be sent your credentials; add --trust to allow that",
            given.origin.place, section.get<Path>(key).string());
}

std::set<Permit> Trust::permits_for(const SceneDescription& description, const Path& scene_file) const {
  std::set<Permit> allowed;
  const Path copy = real_name_of(scene_file);
  const auto allow = [&](const Section& section, std::string_view key) {
    allowed.insert({copy, subject_of(section, key)});
  };
  const bool may_run = scene_without_consent(description).empty();
  const bool has_kernel = description.get({SectionKind::kernel}).has("file");
  for (const Section& section : description.sections()) {
    const SectionKind kind = section.id.kind;
    for (const auto& [key, given] : section.values)
      if (names_file_away_from(copy, section, key) && may_use_share(*this, section, key))
        allowed.insert({copy, share_subject(section, key)});
    if (kind == SectionKind::kernel && has_kernel && may_run) allow(section, "file");
    if (kind == SectionKind::defines && has_kernel && may_run)
      for (const auto& [name, given] : section.values) allow(section, name);
    if (kind == SectionKind::material && has_shader(section) && may_run) allow(section, "shader");
    if (kind == SectionKind::argument && section.has("save") && allows_saving(description, section))
      allow(section, "save");
    if (kind == SectionKind::model && section.has("file") && allows_any_reference(section))
      allow(section, "file");
    if (const std::string_view key = raw_file_key(section);
        !key.empty() && allows_bytes(description, section, key))
      allow(section, key);
  }
  return allowed;
}

bool names_remote_file(const Section& section, std::string_view key) {
  const Origin& origin = origin_of(section, key);
  return origin.in_file() && names_file_away_from(*origin.file, section, key);
}

bool is_plain_number(std::string_view value) {
  return value.find_first_not_of("0123456789.+-ef") == std::string_view::npos;
}

std::string_view raw_file_key(const Section& argument) {
  if (argument.id.kind != SectionKind::argument) return {};
  const bool is_raw_texture =
      argument.has("texture") && (argument.has("size") || is_array_file(argument.get<Path>("texture")));
  return argument.has("buffer") ? "buffer" : is_raw_texture ? "texture" : "";
}

}  // namespace raykiln
