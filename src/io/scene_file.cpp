#include "io/scene_file.h"

#include <algorithm>

#include "core/text.h"
#include "document/map_keys.h"
#include "io/scene_reader.h"
#include "scene/kernel_settings.h"

namespace raykiln {
namespace {

/// The position of the first `wanted` outside double quotes.
size_t find_unquoted(std::string_view text, char wanted) {
  bool is_quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == wanted && !is_quoted) return i;
    is_quoted ^= text[i] == '"';
  }
  return std::string_view::npos;
}

/// Joins the parts from `first` to before `last` into one, for names with dots such as "Material.001".
void join_name(Words& parts, size_t first, size_t last) {
  for (; last > first + 1; --last) {
    parts[first] += "." + parts[first + 1];
    parts.erase(parts.begin() + std::ptrdiff_t(first) + 1);
  }
}

/// For a key that ends in one of a model, an object, a material, a decal or a light.
Words with_whole_names(Words parts) {
  const size_t object = std::find(parts.begin() + 2, parts.end() - 1, "object") - parts.begin();
  const bool has_object = parts[0] == "model" && object < parts.size() - 1;
  if (has_object) join_name(parts, object + 1, parts.size() - 1);
  join_name(parts, 1, has_object ? object : parts.size() - 1);
  return parts;
}

Words split_key(std::string_view key) {
  Words parts;
  for (size_t dot = 0; dot != std::string_view::npos; key.remove_prefix(std::min(dot + 1, key.size()))) {
    dot = find_unquoted(key, '.');
    std::erase(parts.emplace_back(trim(key.substr(0, dot))), '"');
  }
  if (parts.size() < 4 ||
      !(parts[0] == "model" || parts[0] == "material" || parts[0] == "light" || parts[0] == "decal"))
    return parts;
  // These keys hold tables, whose own key comes after them.
  const auto holds_table = [&](const std::string& word) {
    return parts[0] == "material" ? word == map_set_key || word == "shader_args" || find_map_key(word)
                                  : parts[0] == "model" && word == "materials";
  };
  if (const auto table = std::find_if(parts.begin() + 2, parts.end() - 1, holds_table);
      table != parts.end() - 1) {
    const size_t at = table - parts.begin();
    join_name(parts, at + 1, parts.size());
    const std::string inner = parts.back();
    parts.pop_back();
    parts = with_whole_names(std::move(parts));
    parts.push_back(inner);
    return parts;
  }
  return with_whole_names(std::move(parts));
}

TomlNode override_value(const Override& change) {
  std::string text(trim(change.value));
  if (change.key == "render.size")
    std::replace_if(
        text.begin(), text.end(), [](char c) { return c == 'x' || c == 'X'; }, ',');
  // TOML wants a digit before the point.
  for (size_t i = 0; i < text.size() && text.find_first_not_of("0123456789.,-+eE[] ") == std::string::npos;
       ++i)
    if (text[i] == '.' && (i == 0 || !std::isdigit(static_cast<unsigned char>(text[i - 1]))))
      text.insert(i, 1, '0');
  auto node = parse_toml_value(text, change.place);
  if (!node && !text.empty()) node = parse_toml_value("[" + text + "]", change.place);
  if (!node) node = TomlNode{.kind = TomlNode::Kind::value, .origin = {change.place}, .value = change.value};
  node->origin.typed = change.value;
  return *node;
}

}  // namespace

Override parse_override(std::string_view assignment) {
  const size_t equals = find_unquoted(assignment, '=');
  if (equals == std::string_view::npos || equals == 0)
    throw UsageError("--set {}: expected KEY=VALUE, as in --set render.spp=64", assignment);
  return {std::string(trim(assignment.substr(0, equals))), std::string(assignment.substr(equals + 1)),
          "--set"};
}

void apply_override(const Override& change, SceneDescription& description) {
  const Words parts = split_key(change.key);
  constexpr size_t deepest_key = 8;
  if (parts.size() > deepest_key) throw UsageError("{}: {}: there is no such key", change.place, change.key);
  TomlNode node = override_value(change);
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    node.key = *part;
    node = TomlNode{.origin = {change.place}, .children = {node}};
  }
  try {
    merge_scene_tree(node, {}, description);
  } catch (const Error& error) {
    // A message about a table has not quoted the whole assignment yet.
    std::string_view text = error.what();
    if (text.find(change.key + " = ") != std::string_view::npos) throw UsageError("{}", text);
    text.remove_prefix(change.place.size());
    throw UsageError("{} {}={}{}", change.place, change.key, change.value, text);
  }
}

SceneDescription parse_scene_file(std::string_view text, const Path& file) {
  SceneDescription description;
  merge_scene_tree(parse_toml_file(text, file), file.parent_path(), description);
  return description;
}

bool is_scene_file(const Path& path) { return lowercase_extension(path) == ".toml"; }

void add_input(const Path& file, SceneDescription& description) {
  const std::string extension = lowercase_extension(file);
  if (is_kernel_file(file)) {
    Section& kernel = description.edit({SectionKind::kernel});
    kernel.values.erase("name");
    kernel.set("file", file);
  } else if (extension == ".hdr" || extension == ".exr") {
    description.clear_environment_source();
    description.edit({SectionKind::environment}).set("map", file);
  } else {
    description.add_model(file);
  }
}

SceneDescription describe_scene(const std::vector<Path>& inputs, const std::vector<Override>& overrides) {
  if (std::count_if(inputs.begin(), inputs.end(), is_scene_file) > 1)
    throw UsageError("give only one scene file; it can list many models");
  if (std::count_if(inputs.begin(), inputs.end(), is_kernel_file) > 1)
    throw UsageError("give only one kernel");
  SceneDescription description;
  if (const auto file = std::find_if(inputs.begin(), inputs.end(), is_scene_file); file != inputs.end())
    description = parse_scene_file(read_file(*file), *file);
  for (const Path& file : inputs)
    if (!is_scene_file(file)) add_input(file, description);
  for (const Override& change : overrides) apply_override(change, description);
  return description;
}

}  // namespace raykiln
