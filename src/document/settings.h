#pragma once

#include <limits>
#include <optional>
#include <span>

#include "document/description.h"
#include "scene/scene.h"
#include "scene/section_settings.h"

// The one table of settings. The scene file, `--set`, the viewer's panels, saving and the reference page
// all follow it.
namespace raykiln {

enum class ValueType {
  flag,
  whole,
  real,
  text,  ///< A whole number may stand for its digits, as an index.
  file,
  choice,     ///< One of `choices`, as text.
  choices,    ///< `Words`, each one of `choices`.
  renames,    ///< A table of names, as `Words` in pairs.
  arguments,  ///< A table of numbers, as `Words` in pairs: a name, and its numbers in TOML's syntax.
};

enum class Widget {
  plain,  ///< What the type suggests: a check box, a list, a text field or a number to drag.
  slider,
  log_slider,
  color,
  length,  ///< A number to drag, at a speed that follows the scene's size.
  direction,
};

struct Range {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool excludes_low = false;
};

enum class ZeroRule { allowed, not_all, none };

/// The values that a key takes.
struct ValueForm {
  ValueType type = ValueType::real;
  int fewest = 1, most = 1;  ///< Items in the list.
  bool one_for_all = false;  ///< A single number may stand for the whole list.
  int row = 0;               ///< Above 0, it is any number of lists that have this many numbers.
  Range range;
  ZeroRule zeros = ZeroRule::allowed;
  Widget widget = Widget::plain;
  Range slider;  ///< The useful part of `range`.
  std::vector<std::string_view> choices;
  bool or_file = false;       ///< A path may stand in place of the numbers.
  bool may_be_empty = false;  ///< Of a path.
  bool is_output = false;     ///< The file is written, and not read.

  /// "3 numbers from 0 to 1".
  std::string describe() const;
  bool accepts(const Value& value) const;
  bool names_a_file(const Value& value) const;
  bool is_table() const { return type == ValueType::renames || type == ValueType::arguments; }
  /// In TOML's syntax.
  std::string format(const Value& value) const;
};

/// The struct that a section's keys are stored in.
using SettingTarget = std::variant<RenderSettings*, FilmSettings*, AnimationSettings*, Camera*,
                                   EnvironmentSettings*, SkySettings*, GroundSettings*, ModelSettings*,
                                   ObjectSettings*, Material*, MapSettings*, DecalSettings*, Light*>;

struct Setting {
  std::string_view key;
  ValueForm form;
  std::string_view help;
  /// The default in words, where that is no fixed value.
  std::string_view default_text;
  /// Both are null for a key with no field of its own, which the assembler reads from the section.
  Value (*read)(const Setting&, SettingTarget) = nullptr;
  void (*write)(const Setting&, SettingTarget, const Value&) = nullptr;
};

enum class SectionCount {
  one,     ///< [film]
  list,    ///< [[model]]
  by_name  ///< [material.NAME]
};

struct SectionType {
  SectionKind kind;
  std::string_view key;
  SectionCount count;
  std::optional<SectionKind> parent;
  std::vector<Setting> settings;  ///< None for `defines`, whose keys are free.
};

std::span<const SectionType> section_types();
inline const SectionType& section_type(SectionKind kind) { return section_types()[size_t(kind)]; }
inline std::span<const Setting> settings_of(SectionKind kind) { return section_type(kind).settings; }
const Setting* find_setting(SectionKind kind, std::string_view key);

/// The key that cannot be given beside this one, such as `focal_length` for `fov`; or nothing.
std::string_view alternative_key(SectionKind kind, std::string_view key);

/// Stores the keys that the section has, and leaves the other fields alone.
void apply_section(const Section& section, SettingTarget target);

/// `base` with the section's keys.
template <class T>
T resolve(const Section& section, T base = T()) {
  apply_section(section, &base);
  return base;
}

/// The value of a setting with a field, as `source` holds it.
template <class T>
Value read_setting(const Setting& setting, T source) {
  return setting.read(setting, &source);
}

}  // namespace raykiln
