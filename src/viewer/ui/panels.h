#pragma once

#include "viewer/app.h"
#include "viewer/ui/viewport.h"

// The parts of the interface that keep no state of their own, a file for each.
namespace raykiln::viewer::ui {

// The sidebar's tabs. They draw into the present window, and need a scene.
void draw_render_tab(App& app);
void draw_item_tab(App& app);
void draw_library_tab(App& app);
void draw_camera_tab(App& app);
void draw_world_tab(App& app);
void draw_kernel_tab(App& app);

// Parts of the item tab.
void edit_subdivision(App& app, const SectionId& item);
/// For a model, an object or a material.
void edit_materials_of(App& app, const SectionId& item);
void edit_maps(App& app, const Material& material);
void edit_shader(App& app, const Material& material);

/// The widget of a kernel's or a shader's number. Returns whether it changed them.
bool edit_numbers(const KernelControl& control, Numbers& numbers);
std::string help_for(const KernelControl& control);
/// The lower part of the kernel tab: memory, times, debugging and comparing.
void draw_kernel_tools(App& app);

/// The presets by family. Returns the one that was pressed.
std::optional<std::string> choose_preset(App& app);

/// Outlines the lights and the selected decal, and returns the light under the mouse.
std::optional<SectionId> draw_markers(const App& app, const Viewport& viewport);

/// Returns its height.
float draw_menu_bar(App& app);
void draw_status_bar(App& app, vec2 corner, vec2 size);
void draw_timeline(App& app, vec2 corner, vec2 size);
void draw_welcome(App& app, const Viewport& viewport);

// These lie over the image.
void draw_toolbar(App& app, const Viewport& viewport);
void draw_statistics(App& app, const Viewport& viewport);
/// What a kernel has printed, and its count of NaNs.
void draw_kernel_overlays(App& app, const Viewport& viewport);
/// The wipe, and the plot of error.
void draw_comparison(App& app, const Viewport& viewport);
/// Notices, progress, and whatever keeps the image from being made.
void draw_messages(App& app, const Viewport& viewport);

/// The sheet of keys, or a question for the user, if one is due.
/// `key` is the one that was pressed for it, or 0.
void draw_dialogs(App& app, int key);

}  // namespace raykiln::viewer::ui
