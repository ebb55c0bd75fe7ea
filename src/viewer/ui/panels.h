#pragma once

#include "viewer/session.h"
#include "viewer/ui/viewport.h"

// The parts of the interface that keep no state of their own, a file for each.
namespace raykiln::viewer::ui {

// The sidebar's tabs. They draw into the present window, and need a scene.
void draw_render_tab(Session& session);
void draw_item_tab(Session& session);
void draw_camera_tab(Session& session);
void draw_world_tab(Session& session);
void draw_kernel_tab(Session& session);

/// Part of the item tab, for a model or for one of its objects.
void edit_subdivision(Session& session, const SectionId& item);

/// Returns its height.
float draw_menu_bar(Session& session);
void draw_status_bar(Session& session, vec2 corner, vec2 size);
void draw_timeline(Session& session, vec2 corner, vec2 size);
void draw_welcome(Session& session, const Viewport& viewport);

// These lie over the picture.
void draw_toolbar(Session& session, const Viewport& viewport);
void draw_statistics(Session& session, const Viewport& viewport);
/// Notices, progress, and whatever keeps the picture from being made.
void draw_messages(Session& session, const Viewport& viewport);

/// The sheet of keys, the question about unsaved edits, or a final render's progress, if one is due.
/// `key` is the one that was pressed for it, or 0.
void draw_dialogs(Session& session, int key);

}  // namespace raykiln::viewer::ui
