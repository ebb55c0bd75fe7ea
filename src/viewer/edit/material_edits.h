#pragma once

#include "viewer/edit/workspace.h"

namespace raykiln::viewer {

// Those that make a material return its name. An `item` is an object, a model, or a material, which stands
// for all its uses. Where `replaced` is given, only the item's parts of that material change.

/// The names of the item's materials, each once.
Words materials_of(const Assembly& assembly, const SectionId& item);
/// How many objects beyond the item's have this material.
size_t other_users(const Assembly& assembly, const SectionId& item, const std::string& name);

void assign_material(Workspace& workspace, const SectionId& item, const std::string& name,
                     const std::string& replaced = {});
/// A new material, for the item alone.
std::string assign_preset(Workspace& workspace, const SectionId& item, const std::string& preset,
                          const std::string& replaced = {});
/// Plain plastic, which no object has yet.
std::string create_material(Workspace& workspace);
std::string duplicate_material(Workspace& workspace, const std::string& name);
/// Gives the item a copy, if other objects have that material too.
std::string make_material_own(Workspace& workspace, const SectionId& item, const std::string& name);
void rename_material(Workspace& workspace, const std::string& name, const std::string& new_name);

/// As a scene file, for the clipboard.
std::string material_text(const Workspace& workspace, const std::string& name);
/// Adds the first material of such a text.
std::string paste_material(Workspace& workspace, const std::string& text);

/// `key` is such as "normal_map", or "maps". An empty path removes the map.
void set_map(Workspace& workspace, const std::string& material, std::string_view key, const Path& file,
             bool is_inverted = false);
/// Takes a folder, an archive or pictures, and goes by their names. One picture with no such name is a
/// colour.
void set_maps(Workspace& workspace, const std::string& material, const std::vector<Path>& files);

}  // namespace raykiln::viewer
