#pragma once

#include "document/assembler.h"

// The steps of SceneAssembler that remember nothing.
namespace raykiln {

/// Adds the models' objects, materials, cameras and lights.
void place_models(const SceneDescription& description, SceneFiles& files, const Trust& trust,
                  ModelEditor& editor, Assembly& assembly);

inline Id material_id(const Material& material, const PlacedModel& placed) {
  return make_id(material.name, make_id(placed.name));
}

struct ObjectSection {
  const Section* section;
  std::optional<size_t> object;  ///< Its index in the model; none if the model has no such object.
};

/// The sections of a model's objects, in their order.
std::vector<ObjectSection> object_sections(const SceneDescription& description, const PlacedModel& placed);

/// Adds a player for each animated model, with its objects and cameras.
void add_players(const SceneDescription& description, Assembly& assembly);
/// Gives the players their lights and materials, but for the values that the description gives.
void add_animated_lights_and_materials(const SceneDescription& description, Assembly& assembly);

/// Applies the material sections and the replacements, and drops the materials that no object uses.
void assign_materials(const SceneDescription& description, SceneFiles& files, Assembly& assembly);

/// What the defaults of a material go by.
struct MaterialUsers {
  dvec3 extents{0};  ///< Of the largest object that has it.
  bool have_uvs = true;
};

/// Applies the map sections that the material's `section` owns.
void assign_maps(const SceneDescription& description, const Section& section, SceneFiles& files,
                 const MaterialUsers& users, Material& material, Scene& scene);

/// Gives the material the shader of its section or its preset, with the arguments.
void assign_shader(const Section& section, SceneFiles& files, const MaterialUsers& users, Material& material,
                   Scene& scene);
/// The numbers that `shader_args` gives a parameter, if any.
std::optional<Numbers> shader_argument(const Section& section, std::string_view name);

void place_decals(const SceneDescription& description, SceneFiles& files, Assembly& assembly);

/// A file may keep a section for a part that its model has since lost, but an option is meant now.
void report_unmatched(const Section& section, const std::string& complaint, Scene& scene);
/// Each guess at a misspelt name looks at every name.
inline constexpr size_t max_guesses = 100;

/// All that choosing a device needs: it has no arguments or passes.
KernelSettings assemble_kernel_source(const SceneDescription& description, SceneFiles& files,
                                      const Trust& trust);
KernelSettings assemble_kernel(const SceneDescription& description, SceneFiles& files, const Trust& trust);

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
