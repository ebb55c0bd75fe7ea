#pragma once

#include <optional>
#include <string_view>

#include "scene/model.h"
#include "scene/value.h"

namespace raykiln {

template <class Part>
Words names_of(const std::vector<Part>& parts) {
  Words names;
  names.reserve(parts.size());
  for (const Part& part : parts) names.push_back(part.name);
  return names;
}

inline Words clip_names(const Model& model) {
  return model.animation ? names_of(model.animation->clips) : Words();
}

/// `"a", "b" and "c"`, cut short if there are many.
std::string list_names(const Words& names, std::string_view conjunction = "and");

/// The name with the fewest letters to change. `names` must not be empty.
const std::string& nearest_name(std::string_view typed, const Words& names);

/// For a name that is not among `names`: `there is no such light; did you mean "sun"?`
std::string no_such(std::string_view noun, std::string_view typed, const Words& names);

/// The position of `choice` among `names` or, failing that, the index that it spells.
std::optional<size_t> find_name_or_index(std::string_view choice, const Words& names);

/// Repeats become `NAME_2` and so on, and empty ones `fallback`.
Words made_unique(Words names, const std::string& fallback);

/// Both are lists of old and new names in pairs. Those of `more` replace or follow the others.
Words with_renames(Words pairs, const Words& more);

/// Names what the file left unnamed, and tells its objects, cameras and lights apart, so that a scene file
/// can refer to each. Materials of one name keep it, and are edited together.
void name_parts(Model& model, const std::string& stem);

}  // namespace raykiln
