#pragma once

#include "viewer/app.h"

// What the File menu does. Those that ask for something return at once, and go on when it is answered.
namespace raykiln::viewer {

/// The scene's own file, or else the first that was opened.
Path main_file(App& app);

/// Does it now or, if there are unsaved edits, once the user has saved them or given them up.
void unless_edits_are_lost(App& app, std::function<void()> action);

/// A scene or models replace what is open. An environment map or a kernel joins it.
void open_files(App& app, const std::vector<Path>& files);
void ask_to_open(App& app);
void ask_to_add(App& app, const std::string& title, const Words& extensions);
void save_scene(App& app, const std::function<void()>& then = {});
void ask_to_save_scene(App& app, const std::function<void()>& then = {});

/// The image as it is in the window.
void ask_to_save_image(App& app);
/// The same, to the first free name of shot-0001.png and so on, in the working folder.
void save_numbered_shot(App& app);
/// Renders the picture in the render window.
void render_still(App& app);
/// The same, to a file, or to those of the kind that the render window has chosen.
void ask_to_render(App& app);
void ask_to_save_render(App& app);

/// Asks for a file beside the scene, or beside the last that was asked for this way.
void ask_for_file(App& app, const std::string& title, const Words& extensions,
                  std::function<void(const Path&)> then, bool takes_folder = false);

/// Keeps a small picture of the open scene, for the start screen.
void save_recent_thumbnail(App& app);

/// Whether the scene's folder may run kernels on a CPU device, and read files anywhere.
void ask_to_trust(App& app);
/// The `raykiln render` that gives the scene as it stands.
std::string render_command_line(App& app);

inline const Words model_extensions{".glb", ".gltf", ".obj", ".ply", ".stl", ".fbx", ".dae", ".3mf",
                                    ".zip", ".zae",  ".7z",  ".rar", ".tar", ".tgz", ".gz"};
inline const Words picture_extensions{".png", ".jpg", ".jpeg", ".webp", ".avif", ".tif", ".tiff",
                                      ".tga", ".bmp", ".psd",  ".exr",  ".hdr",  ".dds", ".ktx2"};
inline const Words environment_extensions{".hdr", ".exr"}, kernel_extensions{".cl", ".cu"};

}  // namespace raykiln::viewer
