#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "scene/value.h"

namespace raykiln {

/// The tables of a scene file, in the order in which they are saved.
enum class SectionKind {
  render,
  film,
  animation,
  camera,
  view,
  environment,
  sky,
  ground,
  model,
  object,  ///< Owned by a model.
  material,
  map,  ///< Owned by a material, and named as its key is: "normal_map".
  decal,
  light,
  kernel,
  defines,
  argument,  ///< Owned by a pass, or by nothing if it is for the whole kernel.
  pass,
};

/// Where something was given. It is for messages and for trust, so it takes no part in comparisons.
struct Origin {
  std::string place;                 ///< "FILE:LINE", or the option. Empty for an edit in the viewer.
  std::string typed;                 ///< The value as it was typed.
  std::shared_ptr<const Path> file;  ///< The scene file; null for what the user gave directly.

  bool in_file() const { return file != nullptr; }
  bool operator==(const Origin&) const { return true; }
};

struct Given {
  Value value;  ///< A path is absolute, or relative to the working folder.
  Origin origin;

  bool operator==(const Given&) const = default;
};

struct SectionId {
  SectionKind kind = SectionKind::render;
  std::string name;   ///< Empty where a scene has only one section of the kind. Passes count from "0".
  std::string owner;  ///< The name of the section that holds this one.

  bool operator==(const SectionId&) const = default;
};

/// One table, with only the keys that were given. `settings_of(id.kind)` lists those that it may have.
struct Section {
  SectionId id;
  std::map<std::string, Given, std::less<>> values;
  Origin origin;

  bool has(std::string_view key) const { return values.contains(key); }
  template <class T>
  T get(std::string_view key, T fallback = T()) const {
    const auto found = values.find(key);
    return found == values.end() ? fallback : from_value<T>(found->second.value);
  }
  template <class T>
  void set(const std::string& key, const T& value) {
    values[key] = {to_value(value), {}};
  }
  void set(const std::string& key, const Value& value) { values[key] = {value, {}}; }

  /// As `--set` spells it: "model.teapot.scale", or "model.teapot" for an empty key.
  std::string path(std::string_view key = {}) const;
  /// "FILE:LINE: model.teapot.scale = 0: " and the complaint, about the whole section if it lacks the key.
  std::string message(std::string_view key, std::string_view complaint) const;
  [[noreturn]] void fail(std::string_view key, std::string_view complaint) const {
    throw Error("{}", message(key, complaint));
  }

  bool operator==(const Section&) const = default;
};

/// A scene as its author gave it: no defaults, and no loaded data. Copies are cheap, so they serve as undo
/// steps. `SceneAssembler` turns one into a `Scene`.
class SceneDescription {
 public:
  /// By kind, and within a kind in the order in which they were added.
  std::vector<std::reference_wrapper<const Section>> sections() const;
  const Section* find(const SectionId& id) const;
  /// The section, or an empty one.
  const Section& get(const SectionId& id) const;
  std::vector<const Section*> all(SectionKind kind, std::string_view owner = {}) const;

  /// The section, added if need be. The reference lasts until the next one is added or removed.
  Section& edit(const SectionId& id);
  /// Adds a model, light or view, named `name` or, if that is taken, "name_2" and so on.
  Section& add(SectionKind kind, const std::string& name);
  /// Removes the section and those that it owns.
  void remove(const SectionId& id);
  void remove_if(const std::function<bool(const Section&)>& is_unwanted);

  /// The sections that this one holds: a model's objects, a material's maps or a pass's arguments.
  std::vector<const Section*> owned_by(const SectionId& id) const;

  Section& add_model(const Path& file);
  /// Removes the keys that a named camera supplies, and returns the camera's section.
  Section& clear_camera_placement();
  /// Leaves the environment with no colour, map, studio or sky, ready for one of them.
  void clear_environment_source();

  bool operator==(const SceneDescription& other) const;

 private:
  struct OfOneKind {
    std::vector<Section> sections;
    /// By owner and name. A scene that a script wrote may have very many.
    std::map<std::pair<std::string, std::string>, size_t> positions;
  };

  std::map<SectionKind, OfOneKind> kinds_;
};

}  // namespace raykiln
