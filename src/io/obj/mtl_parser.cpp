// Rewrites each material in the one spelling that tinyobjloader reads rightly, and notes which keys it has.
#include "io/obj/mtl_parser.h"

#include <sstream>

#include "core/text.h"
#include "io/input_file.h"
#include "io/model/readers.h"
#include "io/obj/statements.h"

namespace raykiln::obj {
namespace {

enum class ValueKind { number, color, texture };

struct MtlKey {
  std::string_view spelling;
  ValueKind kind;
};

const MtlKey* find_mtl_key(const std::string& keyword) {
  static const std::map<std::string, MtlKey> keys = [] {
    std::map<std::string, MtlKey> table;
    for (const char* key :
         {"Ns", "Ni", "Nr", "d", "Tr", "illum", "Pr", "Pm", "Ps", "Pc", "Pcr", "aniso", "anisor"})
      table[lowercase(key)] = {key, ValueKind::number};
    for (const char* key : {"Ka", "Kd", "Ks", "Ke", "Tf"}) table[lowercase(key)] = {key, ValueKind::color};
    for (const char* key : {"map_Kd", "map_Ks", "map_Ke", "map_Ns", "map_d", "map_Pr", "map_Pm", "map_Ps",
                            "bump", "norm", "refl"})
      table[lowercase(key)] = {key, ValueKind::texture};
    for (const auto& [alias, key] :
         std::initializer_list<std::pair<const char*, const char*>>{{"kt", "tf"},
                                                                    {"map_bump", "bump"},
                                                                    {"map_norm", "norm"},
                                                                    {"map_normal", "norm"},
                                                                    {"map_kn", "norm"},
                                                                    {"map_opacity", "map_d"},
                                                                    {"map_refl", "refl"}})
      table[alias] = table[key];
    return table;
  }();
  const auto found = keys.find(keyword);
  return found == keys.end() ? nullptr : &found->second;
}

/// Moves up to `count` numbers from `rest` to `line`, and makes up for absent ones with `fallback`.
void move_option_numbers(std::string_view& rest, int count, std::string_view fallback, std::string& line) {
  for (int i = 0; i < count; ++i) {
    std::string_view after = rest;
    std::string number;
    const bool given = append_number(take_word(after), number) == NumberKind::finite;
    line += given ? number : fallback;
    if (given) rest = after;
  }
}

void move_range_option(std::string_view& rest, std::string& line) {
  move_option_numbers(rest, 1, " 0", line += " -mm");
  move_option_numbers(rest, 1, " 1", line);
}

/// Moves the option at the start of `rest` to `line`, if there is one.
bool move_texture_option(std::string_view& rest, std::string& line) {
  std::string_view after = rest;
  const std::string option = lowercase(take_word(after));
  std::string ignored;
  if (option == "-o" || option == "-s" || option == "-bm")
    move_option_numbers(after, option == "-bm" ? 1 : 3, option == "-o" ? " 0" : " 1", line += " " + option);
  else if (option == "-clamp" || option == "-imfchan")
    line += " " + option + " " + lowercase(take_word(after));
  else if (option == "-t")
    move_option_numbers(after, 3, " 0", line += " -t");
  else if (option == "-mm")
    move_range_option(after, line);
  else if (option == "-boost" || option == "-texres")
    move_option_numbers(after, 3, "", ignored);
  else if (option == "-blendu" || option == "-blendv" || option == "-cc" || option == "-type" ||
           option == "-colorspace")
    take_word(after);
  else
    return false;
  rest = after;
  return true;
}

/// Empty if no file is named. Options may stand on either side of the name.
std::string clean_texture(std::string_view rest, const Path& folder, FileFinder& finder) {
  std::string options;
  while (move_texture_option(rest, options)) {
  }
  rest = trim(rest);
  if (!finder.find(folder, rest)) rest = without_comment(rest);
  const char* name_end = rest.data();
  for (std::string_view tail = rest; !tail.empty();)
    if (!move_texture_option(tail, options) && !take_word(tail).empty()) name_end = tail.data();
  const std::string_view name(rest.data(), name_end - rest.data());
  finder.find(folder, name);  // It notes the file, even if no face uses the material.
  return name.empty() ? "" : fmt::format("{} {}", options, name);
}

/// Empty if there are none.
std::string clean_mtl_numbers(const Statement& statement, const MtlKey& key, const Path& path,
                              ModelBuilder& builder) {
  const auto fail = [&](const std::string& problem) {
    throw PlacedError(path, statement.line,
                      (statement.unterminated ? "the file is cut off: " : "") + problem);
  };
  std::string line;
  size_t count = 0;
  std::string_view rest = statement.arguments;
  for (std::string_view word; !(word = take_value(rest)).empty();) {
    const std::string lower = lowercase(word);
    if (lower == "-halo" || lower == "xyz") continue;
    const NumberKind kind = append_number(word, line);
    if (kind == NumberKind::not_finite || lower == "spectral") {
      builder.warn(fmt::format("{}:{}: \"{} {}\" is ignored", path.filename().string(), statement.line,
                               key.spelling, word));
      return "";
    }
    if (kind == NumberKind::invalid)
      fail(fmt::format("\"{}\" is not a number", unicode_name(word.substr(0, 40))));
    if (++count == (key.kind == ValueKind::color ? 3 : 1)) return line;
  }
  if (count == 2 || (count == 0 && statement.unterminated))
    fail(fmt::format("\"{}\" lacks a number", key.spelling));
  return line + line + line;
}

tinyobj::material_t load_clean_material(const std::string& statements) {
  std::istringstream stream("newmtl clean\n" + statements);
  std::map<std::string, int> names;
  std::vector<tinyobj::material_t> materials;
  std::string warnings, errors;
  tinyobj::LoadMtl(&names, &materials, &stream, &warnings, &errors);
  return materials.at(0);
}

}  // namespace

std::vector<MtlMaterial> read_mtl(const Path& path, ModelBuilder& builder) {
  const std::string text = without_signature(read_input(path));
  const bool from_blender = lowercase(trim(text).substr(0, 9)) == "# blender";
  std::vector<MtlMaterial> materials;
  std::vector<std::string> clean_texts;
  StatementReader reader(text);
  while (const Statement* statement = reader.next()) {
    if (statement->keyword.find('\0') != std::string::npos)
      throw PlacedError(path, statement->line, "binary data where text should be");
    if (statement->keyword == "newmtl") {
      materials.push_back({.name = unicode_name(statement->arguments),
                           .folder = path.parent_path(),
                           .from_blender = from_blender});
      clean_texts.emplace_back();
    }
    const MtlKey* key = find_mtl_key(statement->keyword);
    // The finder notes a map that is ignored too, so that no output replaces it.
    if (!key &&
        (statement->keyword.starts_with("map_") || statement->keyword == "disp" ||
         statement->keyword == "decal") &&
        statement->keyword != "map_aat" &&
        !clean_texture(statement->arguments, path.parent_path(), builder.finder).empty() &&
        !materials.empty())
      materials.back().unread.insert(unicode_name(statement->keyword.substr(0, 40)));
    if (!key || materials.empty()) continue;
    const std::string value = key->kind == ValueKind::texture
                                  ? clean_texture(statement->arguments, path.parent_path(), builder.finder)
                                  : clean_mtl_numbers(*statement, *key, path, builder);
    if (value.empty()) continue;
    materials.back().keys.emplace(key->spelling);
    clean_texts.back() += fmt::format("{}{}\n", key->spelling, value);
  }
  for (size_t i = 0; i < materials.size(); ++i) materials[i].values = load_clean_material(clean_texts[i]);
  return materials;
}

}  // namespace raykiln::obj
