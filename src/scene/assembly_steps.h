#pragma once

#include "scene/assembler.h"

// The steps of SceneAssembler that remember nothing.
namespace raykiln {

/// Adds the models' objects, materials, cameras and lights.
void place_models(const SceneDescription& description, SceneFiles& files, Assembly& assembly);

/// The object that an object's section names.
std::optional<size_t> find_object(const Model& model, const Section& section);

/// Adds a player for each animated model, with its objects and cameras.
void add_players(const SceneDescription& description, Assembly& assembly);
/// Gives the players their lights, but for those that the description has placed.
void add_riding_lights(const SceneDescription& description, Assembly& assembly);

/// Applies the material sections and the replacements, and drops the materials that no object uses.
void assign_materials(const SceneDescription& description, Assembly& assembly);

KernelSettings assemble_kernel(const SceneDescription& description, SceneFiles& files);

/// Runs `load`, and blames a failure on the key that named the file.
template <class Load>
auto load_for(const Section& section, std::string_view key, const Load& load) {
  try {
    return load();
  } catch (const Error& error) {
    if (section.values.find(key)->second.origin.place.empty()) throw;
    section.fail(key, error.what());
  }
}

}  // namespace raykiln
