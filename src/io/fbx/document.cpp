#include "io/fbx/document.h"

#include <algorithm>
#include <cmath>

#include "io/dcc/lamp.h"
#include "io/input_file.h"

namespace raykiln::fbx {
namespace {

/// Binary files have "NAME\0\1Class", and text files "Class::NAME".
std::string entity_name(std::string_view stored) {
  if (const size_t end = stored.find(std::string_view("\0\1", 2)); end != std::string_view::npos)
    return unicode_name(stored.substr(0, end));
  if (const size_t colons = stored.find("::"); colons != std::string_view::npos)
    stored.remove_prefix(colons + 2);
  constexpr std::string_view quote = "&quot;";
  std::string name;
  for (size_t at; (at = stored.find(quote)) != std::string_view::npos;
       stored.remove_prefix(at + quote.size()))
    name.append(stored.substr(0, at)) += '"';
  return unicode_name(name.append(stored));
}

bool is_of_kind(const Link& link, std::string_view kind, std::string_view subkind) {
  return link.property.empty() && link.entity->kind == kind &&
         (subkind.empty() || link.entity->subkind == subkind);
}

}  // namespace

Properties::Properties(const Record& owner, const Properties* defaults) : defaults_(defaults) {
  for (const Record& property : owner["Properties70"].children) own_[property.text()] = &property;
}

const Record& Properties::find(std::string_view name) const {
  static const Record absent;
  const auto found = own_.find(name);
  return found != own_.end() ? *found->second : defaults_ ? defaults_->find(name) : absent;
}

dvec3 Properties::vector_of(const Record& property, dvec3 absent) {
  if (property.values.size() <= 4) return absent;
  const double first = property.number(4);
  return {first, property.number(5, first), property.number(6, first)};
}

std::vector<const Entity*> Entity::sources_of(std::string_view kind, std::string_view subkind) const {
  std::vector<const Entity*> found;
  for (const Link& link : sources)
    if (is_of_kind(link, kind, subkind)) found.push_back(link.entity);
  return found;
}

const Entity* Entity::source_of(std::string_view kind, std::string_view subkind) const {
  for (const Link& link : sources)
    if (is_of_kind(link, kind, subkind)) return link.entity;
  return nullptr;
}

Document::Document(std::string bytes, dcc::Budget& budget) {
  const bool is_binary = is_binary_fbx(bytes);
  bytes_ = is_binary ? std::move(bytes) : without_signature(std::move(bytes));
  file_ = is_binary ? parse_binary(bytes_, budget) : parse_text(bytes_);
  for (const char* name : {"Objects", "Connections"})
    if (!root()[name]) throw Error("the file is cut off, or is not FBX: it has no {}", name);

  const Record& header = root()["FBXHeaderExtension"];
  creator_ = (header["Creator"] ? header : root())["Creator"].text();
  constexpr int64_t old_ticks = 127;
  const Record& ticks = header["OtherFlags"]["TCDefinition"];
  if (ticks && header["FBXHeaderVersion"].integer() >= 1004 ? ticks.integer() != old_ticks
                                                            : version() >= 8000)
    ticks_per_second_ = 141120000;
  settings_ = {root()["GlobalSettings"] ? root()["GlobalSettings"] : root()["Objects"]["GlobalSettings"],
               nullptr};
  read_templates();
  read_entities();
}

void Document::read_templates() {
  for (const Record& type : root()["Definitions"].children)
    for (const Record& entry : type.children) {
      if (entry.name != "PropertyTemplate") continue;
      // Cameras and lights are of one type, and the file has a template for only one of them.
      const std::string_view name = entry.text();
      templates_.try_emplace(name.ends_with("FbxCamera")  ? "Camera"
                             : name.ends_with("FbxLight") ? "Light"
                                                          : type.text(),
                             entry, nullptr);
    }
}

const Properties* Document::template_for(const Entity& entity) const {
  const auto found = templates_.find(entity.kind == "NodeAttribute" ? entity.subkind : entity.kind);
  return found == templates_.end() ? nullptr : &found->second;
}

void Document::read_entities() {
  std::unordered_map<int64_t, Entity*> by_id;
  for (const Record& record : root()["Objects"].children) {
    if (record.values.size() < 2) continue;
    Entity& entity =
        entities_.emplace_back(Entity{&record, record.name, record.text(2), entity_name(record.text(1))});
    entity.properties = {record, template_for(entity)};
    by_id[record.integer()] = &entity;
  }
  // The scene's root has this id, and no record.
  by_id.erase(0);
  for (const Record& link : root()["Connections"].children) {
    const std::string_view form = link.text();
    if (form != "OO" && form != "OP") continue;
    const auto source = by_id.find(link.integer(1)), destination = by_id.find(link.integer(2));
    if (source == by_id.end() || destination == by_id.end()) continue;
    const std::string_view property = form == "OP" ? link.text(3) : "";
    destination->second->sources.push_back({source->second, property});
    source->second->destinations.push_back({destination->second, property});
  }
}

double Document::metres_per_unit() const {
  const double centimetres = settings_.number("UnitScaleFactor", 1);
  return 0.01 * (std::isnormal(centimetres) && centimetres > 0 ? centimetres : 1);
}

dmat4 Document::root_transform() const {
  dmat4 axes(0);
  int row = 0;
  for (const std::string key : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    const int64_t axis = settings_.integer(key, row);
    if (axis < 0 || axis > 2 || axes[int(axis)] != dvec4(0)) {
      axes = dmat4(1);
      break;
    }
    axes[int(axis)][row++] = settings_.number(key + "Sign") < 0 ? -1 : 1;
  }
  axes *= metres_per_unit();
  axes[3] = {0, 0, 0, 1};
  return axes;
}

bool Document::is_from_modern_blender() const { return dcc::is_modern_blender(creator_); }

}  // namespace raykiln::fbx
