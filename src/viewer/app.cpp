#include "viewer/app.h"

namespace raykiln::viewer {

App::App(const display::Window& window, const std::string& device, Trust trust)
    : workspace(notices, display::Window::wake, std::move(trust)),
      display(window, notices),
      session({device}, &display),
      comparison(window, notices),
      image_writing(display::Window::wake) {}

void App::select(std::optional<SectionId> item, std::string material) {
  selection.mask = item ? selection_mask_of(workspace.assembly(), *item) : SelectionMask();
  if (item != selection.item) click_action.reset();
  selection.item = std::move(item);
  selection.material = std::move(material);
  selection.keeps_tab = false;
  ++selection.changes;
}

bool App::denoises() const {
  // The view shows a kernel's own pixels, so its renders do too unless the scene says otherwise.
  return workspace.description()
      .get({SectionKind::render})
      .get("denoise", preferences.denoises && scene().kernel.is_path_tracer());
}

void App::set_denoising(bool is_on) {
  if (scene().kernel.is_path_tracer()) preferences.denoises = is_on;
  workspace.edit({SectionKind::render}).set("denoise", is_on);
}

FileSet App::inputs() const {
  FileSet files;
  files.add(workspace.files());
  files.add(kernel_files(scene().kernel));
  return files;
}

bool App::attempt(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const std::exception& error) {
    notices.error(error);
    return false;
  }
}

}  // namespace raykiln::viewer
