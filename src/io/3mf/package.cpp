#include "io/3mf/package.h"

#include <charconv>

#include "core/files.h"
#include "io/3mf/xml.h"
#include "io/input_file.h"
#include "io/limits.h"

namespace raykiln::threemf {
namespace {

/// Collects the model parts that a .rels file names.
class RelationshipParser final : public XmlHandler {
 public:
  /// A relative target starts from the folder above "_rels".
  explicit RelationshipParser(const Path& file) : base_(file.parent_path().parent_path()) {}

  bool start(const Tag& tag) override {
    const std::string_view type = tag.text("Type");
    if (type.ends_with("/3dmodel"))
      models.push_back(part_key((base_ / tag.text("Target")).lexically_normal().string()));
    is_encrypted |= type.ends_with("/encryptedfile");
    return false;
  }

  std::vector<std::string> models;
  bool is_encrypted = false;

 private:
  Path base_;
};

/// Sets the root, and returns all the model parts. A part's extension need not be ".model".
std::set<std::string> find_model_parts(std::string_view bytes, UnpackedSize& unpacked, std::string& root) {
  std::set<std::string> present, models;
  UnpackedSize declared;
  size_t entries = 0;
  for (ArchiveReader file(bytes, unpacked); file.next();) {
    declared.add(file.declared_size());
    if (++entries > limits::archive_entries)
      throw Error("it holds more than {} files", limits::archive_entries);
    const std::string key = part_key(file.name());
    if (key.starts_with("__macosx/")) continue;
    present.insert(key);
    if (key.ends_with(".model")) models.insert(key);
    if (!key.ends_with(".rels")) continue;
    RelationshipParser parser(file.name());
    parse_xml(file, parser);
    if (parser.is_encrypted) throw Error("it is encrypted, with 3MF's secure content extension");
    models.insert(parser.models.begin(), parser.models.end());
    if (key == "_rels/.rels" && !parser.models.empty()) root = parser.models[0];
  }
  if (!present.contains(root)) root = "3d/3dmodel.model";
  if (!present.contains(root)) throw Error("its archive names no model");
  return models;
}

}  // namespace

std::string part_key(std::string_view name) {
  std::string plain;
  for (size_t i = 0; i < name.size(); ++i) {
    uint8_t byte = 0;
    const bool is_escape = name[i] == '%' && i + 2 < name.size() &&
                           std::from_chars(&name[i + 1], &name[i + 1] + 2, byte, 16).ptr == &name[i + 1] + 2;
    plain += is_escape ? char(byte) : name[i];
    i += is_escape ? 2 : 0;
  }
  return name_key(contained_name(plain));
}

// An archive is read in its stored order, so each step that depends on the last takes another pass.
Package read_package(std::string_view bytes) {
  Package package;
  UnpackedSize unpacked;
  const std::set<std::string> models = find_model_parts(bytes, unpacked, package.root);
  for (ArchiveReader file(bytes, unpacked); file.next();) {
    const std::string key = part_key(file.name());
    if (models.contains(key))
      package.models[key] = parse_model_part(file);
    else
      package.slicer.read(file);
  }

  std::set<std::string> textures;
  for (const auto& [key, part] : package.models)
    for (const auto& [id, texture] : part.textures) textures.insert(part_key(texture.part));
  if (textures.empty()) return package;
  for (ArchiveReader file(bytes, unpacked); file.next();)
    if (const std::string key = part_key(file.name()); textures.contains(key))
      package.textures[key] = file.read_rest();
  return package;
}

}  // namespace raykiln::threemf
