#include "viewer/ui/file_dialog.h"

#include <GLFW/glfw3.h>

#include <algorithm>

#include "core/text.h"
#include "platform/system.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

bool suits(const FileRequest& request, const Path& file) {
  return request.extensions.empty() ||
         std::count(request.extensions.begin(), request.extensions.end(), lowercase_extension(file));
}

Path home_folder() {
  const Path home = platform::home_folder();
  return home.empty() ? "/" : home;
}

std::string size_text(uintmax_t bytes) {
  return bytes < 1'000'000 ? fmt::format("{:.0f} kB", std::ceil(double(bytes) / 1e3))
                           : fmt::format("{:.1f} MB", double(bytes) / 1e6);
}

}  // namespace

void FileDialog::start(const FileRequest& request) {
  is_open_ = wants_focus_ = true;
  warned_about_.clear();
  enter(request.is_saving ? request.start.parent_path() : request.start, request);
  name_ = request.is_saving ? request.start.filename().string() : "";
}

void FileDialog::enter(const Path& folder, const FileRequest& request) {
  folder_ = (folder / "x").lexically_normal().parent_path();
  entries_.clear();
  std::error_code failure, ignored;
  for (fs::directory_iterator next(folder_, failure), end; next != end; next.increment(failure)) {
    const Entry entry{next->path().filename().string(), next->is_directory(ignored),
                      next->file_size(ignored)};
    if (!entry.name.starts_with('.') && (entry.is_folder || suits(request, entry.name)))
      entries_.push_back(entry);
  }
  complaint_ = failure ? failure.message() : "";
  std::sort(entries_.begin(), entries_.end(), [](const Entry& a, const Entry& b) {
    return std::pair(!a.is_folder, lowercase(a.name)) < std::pair(!b.is_folder, lowercase(b.name));
  });
}

bool FileDialog::draw_entries(const FileRequest& request) {
  bool is_chosen = false;
  std::optional<Path> next_folder;
  ImGui::PushStyleColor(ImGuiCol_ChildBg, display::bar_color);
  ImGui::BeginChild("entries", {0, std::min(scaled(320), ImGui::GetIO().DisplaySize.y / 2)}, false,
                    ImGuiWindowFlags_AlwaysUseWindowPadding);
  ImGuiListClipper clipper;
  clipper.Begin(int(entries_.size()));
  while (clipper.Step())
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const Entry& entry = entries_[i];
      ImGui::PushID(i);
      if (list_row(entry.name + (entry.is_folder ? "/" : ""), entry.name == name_,
                   ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_DontClosePopups,
                   entry.is_folder ? "" : size_text(entry.bytes))) {
        const bool is_double = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
        if (entry.is_folder && is_double) next_folder = folder_ / entry.name;
        if (!entry.is_folder || !request.is_saving) name_ = entry.name;
        is_chosen = !entry.is_folder && is_double;
      }
      ImGui::PopID();
    }
  if (next_folder) {
    ImGui::SetScrollY(0);
    enter(*next_folder, request);
    if (!request.is_saving) name_.clear();
  }
  ImGui::EndChild();
  ImGui::PopStyleColor();
  return is_chosen;
}

std::optional<Path> FileDialog::accept(App& app, const FileRequest& request) {
  wants_focus_ = true;
  if (name_.empty())
    return request.takes_folder && !map_files_in(folder_).empty() ? std::optional(folder_) : std::nullopt;
  // Windows' "Copy as path" adds quotation marks.
  const bool is_quoted = name_.size() > 2 && name_.starts_with('"') && name_.ends_with('"');
  const std::string typed = Path(is_quoted ? name_.substr(1, name_.size() - 2) : name_);
  Path file = typed.starts_with("~/") ? home_folder() / typed.substr(2) : folder_ / typed;
  file = file.lexically_normal();
  std::error_code missing;
  if (is_directory(file, missing)) {
    if (request.takes_folder && !map_files_in(file).empty()) return file;
    enter(file, request);
    name_.clear();
    return std::nullopt;
  }
  if (request.is_saving && !suits(request, file)) file += request.extensions.at(0);
  const bool is_there = exists(file, missing);
  if (!request.is_saving && !is_there) {
    complaint_ = "There is no " + file.string();
  } else if (request.is_saving && app.inputs().contains(file) &&
             !(is_scene_file(file) && equivalent(file, app.workspace.document().stored().file, missing))) {
    complaint_ = "The scene reads " + file.filename().string() + ", so choose another name.";
  } else if (request.is_saving && is_there && std::exchange(warned_about_, file) != file) {
    complaint_ = file.filename().string() + " exists. Save again to replace it.";
  } else {
    return file;
  }
  return std::nullopt;
}

void FileDialog::draw(App& app, int key) {
  if (!app.file_request) return;
  const FileRequest request = *app.file_request;
  if (!is_open_) start(request);
  if (!begin_dialog("file", request.title, 620)) return;
  if (ImGui::Button("Up")) enter(folder_.parent_path(), request);
  ImGui::SameLine(0, scaled(3));
  if (ImGui::Button("Home")) enter(home_folder(), request);
  if (const std::vector<Path> drives = platform::drives(); !drives.empty()) {
    ImGui::SameLine(0, scaled(3));
    ImGui::SetNextItemWidth(scaled(80));
    if (ImGui::BeginCombo("##drive", "Drive")) {
      for (const Path& drive : drives)
        if (ImGui::Selectable(drive.root_name().string().c_str())) enter(drive, request);
      ImGui::EndCombo();
    }
  }
  ImGui::SameLine();
  text(folder_.string(), display::label_color);
  bool is_accepted = draw_entries(request);

  if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-FLT_MIN);
  is_accepted |= text_field("##name", name_, "A name, or a whole path",
                            ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  if (!complaint_.empty()) wrapped_text(complaint_, display::warning_color);
  ImGui::Spacing();
  const auto pressed = button_row({request.is_saving ? "Save" : "Open", "Cancel"}, 0);
  const std::optional<Path> file = is_accepted || pressed == 0u ? accept(app, request) : std::nullopt;
  if (file || pressed == 1u || key == GLFW_KEY_ESCAPE) {
    app.file_request.reset();
    is_open_ = false;
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
  if (file) app.attempt([&] { request.then(*file); });
}

}  // namespace raykiln::viewer::ui
