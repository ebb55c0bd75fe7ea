#include "viewer/session.h"

namespace raykiln::viewer {

Session::Session(const display::Window& window, const std::string& device, Trust trust)
    : workspace(notices, display::Window::wake, std::move(trust)),
      engine(window, device, notices, display::Window::wake),
      image_writing(display::Window::wake) {}

void Session::select(std::optional<SectionId> item, std::string material) {
  selection.marks = item ? marks_of(workspace.assembly(), *item) : Marks();
  selection.item = std::move(item);
  selection.material = std::move(material);
  ++selection.changes;
}

FileSet Session::inputs() const {
  FileSet files;
  files.add(workspace.files());
  files.add(kernel_files(scene().kernel));
  return files;
}

bool Session::attempt(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const std::exception& error) {
    notices.error(error);
    return false;
  }
}

}  // namespace raykiln::viewer
