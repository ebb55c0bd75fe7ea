#include "io/scene_reader.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "core/text.h"
#include "document/map_keys.h"
#include "document/names.h"
#include "document/settings.h"
#include "platform/system.h"

namespace raykiln {
namespace {

using NodeKind = TomlNode::Kind;

[[noreturn]] void refuse_node(const TomlNode& node, const std::string& path, std::string_view complaint) {
  const bool is_header =
      node.kind != NodeKind::value && node.kind != NodeKind::unusable && !node.origin.typed.starts_with('{');
  throw Error("{}: {}{}: {}", node.origin.place, path, is_header ? "" : " = " + node.origin.typed, complaint);
}

void require_table(const TomlNode& node, const std::string& path) {
  if (node.kind == NodeKind::list)
    refuse_node(node, path, "there is only one, so write it with single brackets");
  if (node.kind != NodeKind::table) refuse_node(node, path, "expected a table of keys");
}

/// The sections that may stand in a section of this kind, or at the top.
std::vector<const SectionType*> inner_sections(std::optional<SectionKind> kind) {
  if (kind == SectionKind::pass) return {&section_type(SectionKind::argument)};
  std::vector<const SectionType*> types;
  for (const SectionType& type : section_types())
    if (type.parent == kind && type.kind != SectionKind::map) types.push_back(&type);
  return types;
}

const SectionType* find_inner_section(std::optional<SectionKind> kind, std::string_view key) {
  for (const SectionType* type : inner_sections(kind))
    if (type->key == key) return type;
  return nullptr;
}

/// Words from other renderers and spellings that no count of letters would match.
std::string_view usual_spelling(std::string_view key) {
  static const std::map<std::string_view, std::string_view> spellings = {
      {"samples", "spp"},       {"resolution", "size"},   {"width", "size"},         {"height", "size"},
      {"depth", "bounces"},     {"max_depth", "bounces"}, {"look_at", "target"},     {"lookat", "target"},
      {"eye", "position"},      {"location", "position"}, {"translate", "position"}, {"path", "file"},
      {"albedo", "base_color"}, {"colour", "color"},      {"strength", "intensity"}, {"position", "offset"}};
  const auto found = spellings.find(key);
  return found == spellings.end() ? key : found->second;
}

[[noreturn]] void refuse_unknown_key(const TomlNode& node, std::optional<SectionKind> kind,
                                     const std::string& path) {
  Words keys;
  if (kind)
    for (const Setting& setting : settings_of(*kind)) keys.emplace_back(setting.key);
  for (const SectionType* type : inner_sections(kind)) keys.emplace_back(type->key);
  if (kind == SectionKind::material) std::ranges::copy(map_key_names(), std::back_inserter(keys));
  const bool has_usual = std::find(keys.begin(), keys.end(), usual_spelling(node.key)) != keys.end();
  std::string hint = fmt::format("did you mean \"{}\"?",
                                 nearest_name(has_usual ? usual_spelling(node.key) : node.key, keys));
  if (!kind) {
    for (const SectionType* type : inner_sections({})) {
      if (!find_setting(type->kind, node.key) && !find_inner_section(type->kind, node.key)) continue;
      hint = fmt::format("did you mean \"{}.{}\"?", type->key, node.key);
      break;
    }
  }
  refuse_node(node, path, "there is no such key; " + hint);
}

bool is_identifier(std::string_view name) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) || c == '_'; };
  return !name.empty() && !std::isdigit(static_cast<unsigned char>(name[0])) &&
         std::all_of(name.begin(), name.end(), is_letter);
}

/// An option's text needs no quotes, even where it looks like a number.
std::optional<std::string> node_text(const TomlNode& node) {
  if (node.kind == NodeKind::table || node.kind == NodeKind::list) return std::nullopt;
  const auto* text = std::get_if<std::string>(&node.value);
  if (node.kind == NodeKind::value && text) return *text;
  if (node.is_integer || !node.origin.in_file()) return node.origin.typed;
  return std::nullopt;
}

/// "car-paint" for "car paint" and "car_paint".
std::string preset_spelling(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return c == ' ' || c == '_'; }, '-');
  return name.ends_with("aluminum") ? name.insert(name.size() - 2, "i") : name;
}

/// Whether the table says what a new model, decal or light is.
bool defines_item(const TomlNode& node) {
  return std::ranges::any_of(std::array{"file", "shape", "image", "type", "ies"},
                             [&](const char* key) { return node.find(key); });
}

/// The pairs of a table of names.
std::optional<Value> renames_of(const TomlNode& node) {
  Words pairs;
  for (const TomlNode& child : node.children) {
    const auto name = node_text(child);
    if (!name) return std::nullopt;
    pairs.insert(pairs.end(), {child.key, *name});
  }
  return node.kind == NodeKind::table ? std::optional<Value>(pairs) : std::nullopt;
}

/// The pairs of a table of numbers.
std::optional<Value> arguments_of(const TomlNode& node) {
  Words pairs;
  for (const TomlNode& child : node.children) {
    const bool is_flag = std::holds_alternative<bool>(child.value);
    if (child.kind != NodeKind::value || !is_identifier(child.key) ||
        !(is_flag || std::holds_alternative<Numbers>(child.value)))
      return std::nullopt;
    pairs.insert(pairs.end(),
                 {child.key,
                  format_value(is_flag ? Value(Numbers{double(std::get<bool>(child.value))}) : child.value)});
  }
  return node.kind == NodeKind::table ? std::optional<Value>(pairs) : std::nullopt;
}

class SceneReader {
 public:
  SceneReader(Path folder, SceneDescription& description)
      : folder_(std::move(folder)), description_(description) {}

  void read_root(const TomlNode& root) {
    if (const TomlNode* version = root.find("version"); version && version->value != Value(Numbers{1}))
      refuse_node(*version, "version", "expected the number 1, the only version that this raykiln reads");
    for (const TomlNode& node : root.children) {
      if (const SectionType* type = find_inner_section({}, node.key))
        read_sections(*type, node, {});
      else if (node.key != "version")
        refuse_unknown_key(node, {}, node.key);
    }
  }

 private:
  void read_sections(const SectionType& type, const TomlNode& node, const std::string& owner) {
    const SectionId id{type.kind, {}, owner};
    if (type.count == SectionCount::list) return read_list(type, node);
    if (type.count == SectionCount::one) return read_section(id, node);
    if (node.kind != NodeKind::table)
      refuse_node(node, Section{id}.path(),
                  fmt::format("expected tables by name, as in [{}]", Section{id}.path("NAME")));
    for (const TomlNode& child : node.children) {
      if (type.kind == SectionKind::argument)
        read_argument({type.kind, child.key, owner}, child);
      else if (child.kind != NodeKind::table)
        refuse_node(child, Section{id}.path(child.key),
                    fmt::format("expected a name first, as in {}.{}", Section{id}.path("NAME"), child.key));
      else
        read_section({type.kind, child.key, owner}, child);
    }
  }

  /// Takes [[light]], and also [light] for a single one and [light.NAME].
  void read_list(const SectionType& type, const TomlNode& node) {
    if (node.kind == NodeKind::list) {
      // Given names come first, so that a made-up name never takes one.
      std::set<std::string> given_names;
      for (const TomlNode& item : node.children)
        if (const TomlNode* name = item.find("name")) given_names.insert(node_text(*name).value_or(""));
      for (const TomlNode& item : node.children) read_section(new_item(type, item, given_names), item);
      return;
    }
    if (node.value == Value(Numbers{})) return;
    if (node.kind != NodeKind::table)
      refuse_node(node, node.key, fmt::format("expected tables, as in [[{}]]", Section{{type.kind}}.path()));
    const bool is_by_name =
        std::all_of(node.children.begin(), node.children.end(), [&](const TomlNode& child) {
          return child.kind == NodeKind::table && !find_inner_section(type.kind, child.key);
        });
    if (is_by_name) {
      for (const TomlNode& child : node.children) read_section(named_item(type, child), child);
      return;
    }
    const Words names = item_names(type.kind);
    if (node.origin.in_file() || (names.empty() && defines_item(node)))
      return read_section(new_item(type, node, {}), node);
    if (names.size() != 1)
      refuse_node(
          node, node.key,
          fmt::format("say which one, as in {}.{}",
                      Section{{type.kind, names.empty() ? "NAME" : names[0]}}.path(), node.children[0].key));
    read_section({type.kind, names[0]}, node);
  }

  Words item_names(SectionKind kind) const {
    Words names;
    for (const Section* section : description_.all(kind)) names.push_back(section->id.name);
    return names;
  }

  SectionId new_item(const SectionType& type, const TomlNode& item,
                     const std::set<std::string>& given_names) {
    if (type.kind == SectionKind::pass)
      return {type.kind, std::to_string(description_.all(type.kind).size())};
    const auto text_of = [&](const char* key, std::string_view fallback) {
      const TomlNode* child = item.find(key);
      return (child ? node_text(*child) : std::nullopt).value_or(std::string(fallback));
    };
    if (const TomlNode* name = item.find("name")) {
      SectionId id{type.kind, text_of("name", type.key)};
      if (const Section* earlier = description_.find(id))
        refuse_node(*name, Section{{type.kind}}.path("name"),
                    "that name is taken, at " + earlier->origin.place);
      return id;
    }
    const std::string base =
        type.kind == SectionKind::model
            ? resolve_path(text_of("file", lowercase(text_of("shape", "model")))).stem().string()
        : type.kind == SectionKind::decal ? resolve_path(text_of("image", "decal")).stem().string()
        : type.kind == SectionKind::light ? lowercase(text_of("type", "sun"))
                                          : std::string(type.key);
    SectionId id{type.kind, base};
    int& count = last_suffixes_.try_emplace({type.kind, base}, 1).first->second;
    while (description_.find(id) || given_names.contains(id.name))
      id.name = fmt::format("{}_{}", base, ++count);
    return id;
  }

  SectionId named_item(const SectionType& type, const TomlNode& item) {
    if (item.key.empty()) refuse_node(item, std::string(type.key), "the name is empty");
    SectionId id{type.kind, item.key};
    // A file's word is a name as it stands, which spares listing all the others for each of its tables.
    const bool is_plain_name =
        item.origin.in_file() && type.kind != SectionKind::pass && is_identifier(item.key);
    if (description_.find(id)) return id;
    const Words names = is_plain_name ? Words() : item_names(type.kind);
    if (const auto index = find_name_or_index(item.key, names)) return {type.kind, names[*index]};
    if (type.kind == SectionKind::pass) {
      if (item.key == std::to_string(names.size())) return id;
      refuse_node(item, Section{id}.path(), no_such("pass", item.key, names));
    }
    if ((type.kind == SectionKind::model || type.kind == SectionKind::decal) && !defines_item(item) &&
        !item.origin.in_file())
      refuse_node(item, Section{id}.path(), no_such(type.key, item.key, names));
    description_.edit(id).set("name", item.key);
    return id;
  }

  void read_argument(const SectionId& id, const TomlNode& node) {
    if (node.kind == NodeKind::table) {
      read_section(id, node);
    } else {
      TomlNode value = node;
      value.key = "value";
      if (const auto* flag = std::get_if<bool>(&node.value)) value.value = Numbers{*flag ? 1.0 : 0.0};
      if (!std::holds_alternative<Numbers>(value.value) || node.kind != NodeKind::value)
        refuse_node(
            node, Section{id}.path(),
            R"(expected numbers, true, false, { buffer = "FILE" }, { bytes = N } or { texture = "FILE" })");
      read_value(id, *find_setting(id.kind, "value"), value);
    }
    description_.edit(id).origin = node.origin;
  }

  void read_section(const SectionId& id, const TomlNode& node) {
    require_table(node, Section{id}.path());
    if (id.kind == SectionKind::sky && !node.origin.in_file() && !description_.find(id))
      description_.clear_environment_source();
    if (Section& section = description_.edit(id); section.origin.place.empty()) section.origin = node.origin;
    for (const TomlNode& child : node.children) {
      if (id.kind == SectionKind::defines)
        read_define(child);
      else if (const Setting* setting = find_setting(id.kind, child.key))
        read_value(id, *setting, child);
      else if (id.kind == SectionKind::material && (child.key == map_set_key || find_map_key(child.key)))
        read_map({SectionKind::map, child.key, id.name}, child);
      else if (const SectionType* inner = find_inner_section(id.kind, child.key))
        read_sections(*inner, child, id.name);
      else
        refuse_unknown_key(child, id.kind, Section{id}.path(child.key));
    }
  }

  /// A path alone is short for a table with that `file`.
  void read_map(const SectionId& id, const TomlNode& node) {
    if (node.kind == NodeKind::table) return read_section(id, node);
    if (!node_text(node))
      refuse_node(node, Section{id}.path(),
                  R"(expected a path in quotes, or a table such as { file = "a.png", scale = 2 })");
    TomlNode table{.origin = node.origin, .children = {node}};
    table.children[0].key = "file";
    read_section(id, table);
  }

  void read_define(const TomlNode& node) {
    Section& defines = description_.edit({SectionKind::defines});
    if (!is_identifier(node.key)) refuse_node(node, defines.path(node.key), "that is no name for a macro");
    std::optional<std::string> text = node_text(node);
    const auto* numbers = std::get_if<Numbers>(&node.value);
    if (node.kind == NodeKind::value && std::holds_alternative<bool>(node.value)) {
      text = std::get<bool>(node.value) ? "1" : "0";
    } else if (numbers && numbers->size() == 1 && !node.origin.typed.starts_with('[')) {
      text = node.origin.typed;
      std::erase(*text, '_');
    }
    if (!text || text->find_first_of("\r\n") != std::string::npos)
      refuse_node(node, defines.path(node.key), "expected a number, true, false or one line of text");
    defines.values[node.key] = {*text, node.origin};
  }

  void read_value(const SectionId& id, const Setting& setting, const TomlNode& node) {
    const ValueForm& form = setting.form;
    std::optional<Value> value;
    if (form.type == ValueType::text || form.type == ValueType::file) {
      value = node_text(node);
    } else if (form.type == ValueType::renames) {
      value = renames_of(node);
    } else if (form.type == ValueType::arguments) {
      value = arguments_of(node);
    } else if (form.or_file && node.kind == NodeKind::value &&
               std::holds_alternative<std::string>(node.value)) {
      value = node.value;
    } else if (node.kind == NodeKind::value && (node.row == 0 || node.row == form.row)) {
      value = node.value;
      if (const auto* word = std::get_if<std::string>(&node.value))
        value = form.type == ValueType::choices ? Value(Words{lowercase(*word)}) : Value(lowercase(*word));
    }
    if (const auto* word = value ? std::get_if<std::string>(&*value) : nullptr;
        word && setting.key == "preset") {
      value = preset_spelling(*word);
      if (!form.accepts(*value))
        refuse_node(node, Section{id}.path(node.key),
                    no_such("preset", *word, Words(form.choices.begin(), form.choices.end())));
    }
    if (!value || !form.accepts(*value)) {
      const bool takes_quotes =
          form.or_file ||
          (form.type != ValueType::flag && form.type != ValueType::whole && form.type != ValueType::real);
      const bool has_stray_quotes =
          !takes_quotes && node.origin.typed.find_first_of("\"'") != std::string::npos;
      refuse_node(node, Section{id}.path(node.key),
                  "expected " + form.describe() + (has_stray_quotes ? ", without quotes" : ""));
    }
    if (form.names_a_file(*value)) value = resolve_path(std::get<std::string>(*value)).string();
    if (!node.origin.in_file()) clear_conflicting_keys(id, node.key);
    if (form.is_table())
      value = with_renames(description_.get(id).get<Words>(node.key), std::get<Words>(*value));
    description_.edit(id).values[node.key] = {*value, node.origin};
  }

  /// So that `--env` works on a scene with a colour, `--camera` on one with a position, and so on.
  void clear_conflicting_keys(const SectionId& id, std::string_view key) {
    const auto clear = [&](std::initializer_list<const char*> others) {
      for (const char* other : others) description_.edit(id).values.erase(other);
    };
    description_.edit(id).values.erase(std::string(alternative_key(id.kind, key)));
    if (key == "material") clear({"materials"});
    if (id.kind == SectionKind::environment && (key == "color" || key == "map" || key == "studio"))
      description_.clear_environment_source();
    if (id.kind == SectionKind::camera && key == "name") description_.clear_camera_placement();
    if (id.kind == SectionKind::kernel && (key == "name" || key == "file")) clear({"name", "file"});
    if (id.kind == SectionKind::kernel && key == "name") {
      clear({"entry", "block", "grid", "threads", "once", "shared_bytes"});
      description_.remove_if([](const Section& section) {
        return section.id.kind > SectionKind::kernel && section.origin.in_file();
      });
    }
    if (id.kind == SectionKind::argument && (key == "value" || key == "buffer" || key.starts_with("bytes")))
      std::erase_if(description_.edit(id).values, [&](const auto& other) {
        const bool is_given_with_it =
            !other.second.origin.in_file() &&
            (other.first == "size" || other.first == "channels" || other.first == "srgb");
        return key == "value" || !(other.first == "keep" || other.first == "save" || is_given_with_it);
      });
    if (id.kind == SectionKind::material && (key == "shader" || key == "preset") &&
        description_.get(id).has("shader_args") &&
        description_.get(id).values.at("shader_args").origin.in_file())
      clear({"shader_args"});
    if (id.kind == SectionKind::argument && key == "texture")
      clear({"value", "buffer", "bytes", "bytes_per_pixel"});
  }

  Path resolve_path(std::string typed) const {
    const Path home = platform::home_folder();
    if (!home.empty() && Path(typed).native().starts_with("~/")) typed.replace(0, 1, home.native());
    // Only on Linux can a name hold a backslash.
    if (std::error_code ignored;
        Path(typed).native().find('\\') != std::string::npos && !exists(folder_ / typed, ignored))
      std::ranges::replace(typed, '\\', '/');
    return folder_ / typed;
  }

  Path folder_;
  SceneDescription& description_;
  std::map<std::pair<SectionKind, std::string>, int> last_suffixes_;
};

}  // namespace

void merge_scene_tree(const TomlNode& root, const Path& folder, SceneDescription& description) {
  SceneReader(folder, description).read_root(root);
}

}  // namespace raykiln
