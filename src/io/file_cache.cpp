#include "io/file_cache.h"

#include <algorithm>
#include <climits>

#include "compute/source/shader.h"
#include "core/error.h"
#include "document/names.h"
#include "io/array_files.h"
#include "io/ies_file.h"
#include "io/image_reader.h"
#include "io/input_file.h"
#include "io/model_file.h"
#include "io/texture_file.h"
#include "scene/downsample.h"

namespace raykiln {
namespace {

/// A missing file has a time too, so that its arrival counts as a change.
fs::file_time_type modified_time(const Path& file) {
  std::error_code ignored;
  return last_write_time(file, ignored);
}

}  // namespace

template <class Read>
auto FileCache::cached(const Path& file, const std::string& manner, const Read& read) {
  using Contents = decltype(read());
  std::error_code failure;
  const Path folder = canonical(absolute(file).parent_path(), failure);
  const std::pair key(failure ? file : folder / file.filename(), manner);
  {
    const std::lock_guard lock(mutex_);
    if (const auto found = entries_.find(key); found != entries_.end())
      return std::static_pointer_cast<const Contents>(found->second.contents);
  }
  Entry entry{nullptr, {{file, modified_time(file)}}};
  const auto contents = std::make_shared<const Contents>(read());
  entry.contents = contents;
  if constexpr (std::is_same_v<Contents, Model> || std::is_same_v<Contents, MapSet> ||
                std::is_same_v<Contents, Shader>)
    for (const Path& source : contents->files) entry.sources.emplace_back(source, modified_time(source));
  const std::lock_guard lock(mutex_);
  return std::static_pointer_cast<const Contents>(entries_.try_emplace(key, entry).first->second.contents);
}

std::shared_ptr<const Model> FileCache::model(const ModelSettings& settings, bool is_trusted) {
  // glTF has only triangles, so one reading serves with and without subdivision.
  const bool is_gltf = lowercase_extension(settings.file).starts_with(".gl");
  ModelOptions options{.keeps_polygons = settings.subdivide > 0 && !is_gltf,
                       .is_trusted = is_trusted,
                       .max_texture_size = max_texture_size_};
  const std::string choices = format_value(Words{settings.scene, settings.variant, settings.member});
  return cached(settings.file, fmt::format("model {} {} {}", choices, options.keeps_polygons, is_trusted),
                [&] {
                  if (!settings.member.empty()) options.member = settings.member;
                  if (!settings.scene.empty()) options.scene = settings.scene;
                  if (!settings.variant.empty()) options.variant = settings.variant;
                  Model model = read_model(settings.file, options);
                  name_parts(model, settings.file.stem().string());
                  return model;
                });
}

std::shared_ptr<const FloatImage> FileCache::environment_map(const Path& file) {
  return cached(file, "map",
                [&] { return downsampled(read_float_image(file), max_texture_size_.value_or(INT_MAX)); });
}

std::shared_ptr<const TextureImage> FileCache::texture(const Path& file, TextureUse use, bool is_inverted) {
  return cached(file, fmt::format("texture {} {}", int(use), is_inverted),
                [&] { return read_texture(file, use, is_inverted, max_texture_size_.value_or(INT_MAX)); });
}

std::shared_ptr<const MapSet> FileCache::map_set(const Path& place) {
  return cached(place, "maps", [&] { return read_map_set(place, max_texture_size_.value_or(INT_MAX)); });
}

std::shared_ptr<const LightProfile> FileCache::light_profile(const Path& file) {
  return cached(file, "profile", [&] {
    const std::string text = without_signature(read_input(file));
    try {
      return parse_ies(text);
    } catch (const Error& error) {
      throw Error("{}: {}", file.string(), error.what());
    }
  });
}

std::shared_ptr<const std::string> FileCache::bytes(const Path& file) {
  return cached(file, "bytes", [&] { return read_file(file); });
}

std::shared_ptr<const NumberArray> FileCache::array(const Path& file, bool srgb) {
  if (!is_array_file(file) && !is_picture_file(file)) return nullptr;
  return cached(file, fmt::format("array {}", srgb), [&] { return read_array(file, srgb); });
}

std::shared_ptr<const Texels> FileCache::texels(const Path& file, const Numbers& raw_size, int channels,
                                                bool srgb) {
  return cached(file, fmt::format("texels {} {} {}", format_value(raw_size), channels, srgb),
                [&] { return read_texels(file, raw_size, channels, srgb); });
}

std::shared_ptr<const Shader> FileCache::shader(const Path& file, bool confines_includes) {
  return cached(file, fmt::format("shader {}", confines_includes),
                [&] { return read_shader({.file = file, .confines_includes = confines_includes}); });
}

void FileCache::copy_unchanged(const FileCache& other) {
  {
    const std::scoped_lock lock(mutex_, other.mutex_);
    entries_ = other.entries_;
  }
  forget_changed();
}

bool FileCache::forget_changed() {
  const auto has_changed = [](const auto& source) { return modified_time(source.first) != source.second; };
  const std::lock_guard lock(mutex_);
  return std::erase_if(entries_, [&](const auto& item) {
           return std::any_of(item.second.sources.begin(), item.second.sources.end(), has_changed);
         }) > 0;
}

void FileCache::forget_unused() {
  const std::lock_guard lock(mutex_);
  std::erase_if(entries_, [](const auto& item) { return item.second.contents.use_count() == 1; });
}

}  // namespace raykiln
