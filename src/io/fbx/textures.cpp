#include "io/fbx/textures.h"

#include <algorithm>

#include "core/text.h"
#include "io/input_file.h"
#include "io/model/encodings.h"

namespace raykiln::fbx {
namespace {

/// The relative name comes first.
std::vector<std::string_view> file_names(const Entity& entity) {
  std::vector<std::string_view> names;
  for (const char* key : {"RelativeFilename", "FileName", "Filename"}) names.push_back(entity[key].text());
  // Of the OSL and Arnold bitmaps of 3ds Max.
  for (const Record& property : entity["Properties70"].children)
    if (lowercase(property.text()).ends_with("|filename")) names.push_back(property.text(4));
  std::erase(names, "");
  return names;
}

bool has_contents(const Entity& video) {
  return std::ranges::any_of(video["Content"].values, [](const Value& value) { return !value.data.empty(); });
}

}  // namespace

TextureReader::TextureReader(const Document& document, dcc::SceneGraph& graph)
    : document_(document), graph_(graph) {
  // Of the videos that name one file, only one holds it.
  for (const Entity& entity : document.entities())
    if (entity.kind == "Video" && has_contents(entity))
      for (const std::string_view name : file_names(entity)) videos_.try_emplace(name, &entity);
}

const std::optional<dcc::Texture>& TextureReader::read(const Entity& texture, int depth) {
  const auto [entry, is_new] = textures_.try_emplace(&texture);
  std::optional<dcc::Texture>& result = entry->second;
  if (!is_new) return result;
  if (const SharedImage image = image_of(texture)) {
    result.emplace().map.image = image;
    read_placement(texture, *result);
    return result;
  }
  result = read_first_input(texture, depth);
  if (!result) graph_.warn_of("procedural textures, and those with no file, are left out", texture.name);
  return result;
}

/// For layers, and for shader nodes such as the Normal Bump of 3ds Max.
std::optional<dcc::Texture> TextureReader::read_first_input(const Entity& texture, int depth) {
  constexpr int deepest = 16;
  const auto is_input = [](const Link& link) { return is_texture(*link.entity); };
  for (const Link& link : texture.sources) {
    if (!is_input(link) || depth == deepest || !read(*link.entity, depth + 1)) continue;
    const std::string input = lowercase(link.property);
    const bool passes_through =
        input.empty() || input.find("normal") != input.npos || input.ends_with("sourcemap");
    if (!passes_through || std::ranges::count_if(texture.sources, is_input) > 1)
      graph_.warn_of("only the first image is used of the layered or processed textures", texture.name);
    return read(*link.entity, depth + 1);
  }
  return {};
}

SharedImage TextureReader::image_of(const Entity& texture) {
  std::vector<std::string_view> names = file_names(texture);
  if (const Entity* video = texture.source_of("Video")) {
    graph_.budget.spend(video->record->children.size() + (*video)["Properties70"].children.size());
    std::ranges::copy(file_names(*video), std::back_inserter(names));
    if (has_contents(*video)) return embedded_image(*video, names.empty() ? video->name : names[0]);
  }
  for (const std::string_view name : names)
    if (const auto video = videos_.find(name); video != videos_.end())
      return embedded_image(*video->second, name);
  if (names.empty()) return nullptr;
  const Path folder = graph_.builder.path().parent_path();
  const auto found = std::ranges::find_if(
      names, [&](std::string_view name) { return graph_.builder.finder.find(folder, name).has_value(); });
  return graph_.builder.images.file(folder, std::string(found == names.end() ? names[0] : *found));
}

SharedImage TextureReader::embedded_image(const Entity& video, std::string_view name) {
  SharedImage& image = embedded_[&video];
  if (image) return image;
  return image = graph_.builder.images.embedded(unicode_name(name), [&video] {
    std::string bytes;
    for (const Value& piece : video["Content"].values) {
      if (piece.kind == Value::Kind::bytes) return std::string(piece.data);
      const std::optional<std::string> decoded = decode_base64(piece.data);
      if (!decoded) throw Error("the embedded texture \"{}\" is not valid base64", video.name);
      bytes += *decoded;
    }
    return bytes;
  });
}

void TextureReader::read_placement(const Entity& entity, dcc::Texture& texture) const {
  const Properties& properties = entity.properties;
  texture.uv_set = properties.text("UVSet");
  if (properties.integer("WrapModeU") == 1) texture.map.wrap_u = Wrap::clamp;
  if (properties.integer("WrapModeV") == 1) texture.map.wrap_v = Wrap::clamp;
  dvec2 scale = properties.vector("Scaling", dvec3(1)), offset = properties.vector("Translation");
  double angle = properties.vector("Rotation").z;
  if (document_.is_from_blender()) {
    // It inverts the scale and rotation of its Mapping node, and keeps radians.
    scale = 1.0 / scale;
    angle = -angle;
  } else {
    angle = glm::radians(angle);
    const Record &old_scale = entity["ModelUVScaling"], &old_offset = entity["ModelUVTranslation"];
    if (!properties.has_own("Scaling") && old_scale.number() != 0)
      scale = {old_scale.number(0), old_scale.number(1, 1)};
    if (!properties.has_own("Translation")) offset = {old_offset.number(0), old_offset.number(1)};
  }
  texture.set_transform(scale, angle, offset);
  if (properties.integer("CurrentMappingType") % 6 != 0 || properties.number("UVSwap") != 0)
    graph_.warn_of("projected and swapped textures are mapped by plain UVs", entity.name);
}

}  // namespace raykiln::fbx
