#pragma once

#include "viewer/app.h"

namespace raykiln::viewer {

// Edits that take a file, a click or the clipboard. Those that ask return at once, and go on when answered.

/// Pictures and sets of maps go to what lies at `place`, from 0 to 1 in the image. Other files are opened.
void drop_files(App& app, const std::vector<Path>& files, std::optional<vec2> place);
void drop_material(App& app, const DraggedMaterial& dragged, vec2 place);
/// Gives it to the item, in place of `replaced` or of all, and selects that.
void give_material(App& app, const DraggedMaterial& material, const SectionId& item,
                   const std::string& replaced);

enum class PictureRole { texture, decal, background };
void use_picture(App& app, const DroppedPicture& picture, PictureRole role);

void ask_for_decal(App& app);
void ask_for_background(App& app);
/// For the selected light, or else a new one.
void ask_for_profile(App& app);
void begin_placing_decal(App& app, const SectionId& decal);
void begin_placing_highlight(App& app, const SectionId& light);
void focus_on(App& app, const Picked& picked);

/// A colour or a path. With none, the camera sees the environment.
void set_background(App& app, const std::optional<Value>& background);

/// That of the selection which the Item tab edits; or nothing.
std::string edited_material(const App& app);
/// What a new material takes the place of: that one on an object, and all on a model.
std::string replaced_material(const App& app);

}  // namespace raykiln::viewer
