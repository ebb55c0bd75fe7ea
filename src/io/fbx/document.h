#pragma once

#include <deque>
#include <unordered_map>

#include "core/vectors.h"
#include "io/fbx/records.h"

namespace raykiln::fbx {

/// The entries of a Properties70 record, over those of a template.
class Properties {
 public:
  Properties() = default;
  Properties(const Record& owner, const Properties* defaults);

  /// The values start at index 4.
  const Record& find(std::string_view name) const;
  bool has_own(std::string_view name) const { return own_.contains(name); }
  const std::unordered_map<std::string_view, const Record*>& own() const { return own_; }

  double number(std::string_view name, double absent = 0) const { return find(name).number(4, absent); }
  int64_t integer(std::string_view name, int64_t absent = 0) const { return find(name).integer(4, absent); }
  dvec3 vector(std::string_view name, dvec3 absent = dvec3(0)) const { return vector_of(find(name), absent); }
  std::string_view text(std::string_view name) const { return find(name).text(4); }

  /// One number stands for all three.
  static dvec3 vector_of(const Record& property, dvec3 absent);

 private:
  std::unordered_map<std::string_view, const Record*> own_;
  const Properties* defaults_ = nullptr;
};

struct Entity;

struct Link {
  const Entity* entity;
  std::string_view property;  ///< Of the destination. Empty for a link to the whole of it.
};

/// An entry of the Objects record.
struct Entity {
  const Record* record = nullptr;
  std::string_view kind, subkind;  ///< Such as Geometry and Mesh.
  std::string name;
  Properties properties;
  std::vector<Link> sources, destinations;  ///< In the file's order.

  const Record& operator[](std::string_view child) const { return (*record)[child]; }
  /// An empty `subkind` stands for any.
  std::vector<const Entity*> sources_of(std::string_view kind, std::string_view subkind = {}) const;
  /// The first of those, or null.
  const Entity* source_of(std::string_view kind, std::string_view subkind = {}) const;
};

class Document {
 public:
  Document(std::string bytes, dcc::Budget& budget);
  Document(const Document&) = delete;

  const Record& root() const { return file_.root; }
  int64_t version() const { return file_.version; }
  const std::deque<Entity>& entities() const { return entities_; }
  const Properties& settings() const { return settings_; }

  double metres_per_unit() const;
  /// From the file's axes and unit to Y up and metres.
  dmat4 root_transform() const;
  double seconds(int64_t ticks) const { return double(ticks) / ticks_per_second_; }

  bool is_from_blender() const { return creator_.starts_with("Blender"); }
  bool is_from_modern_blender() const;

 private:
  void read_templates();
  void read_entities();
  const Properties* template_for(const Entity& entity) const;

  std::string bytes_;
  RecordFile file_;
  std::string_view creator_;
  double ticks_per_second_ = 46186158000;
  Properties settings_;
  std::unordered_map<std::string_view, Properties> templates_;
  std::deque<Entity> entities_;
};

}  // namespace raykiln::fbx
