#include "viewer/rescue.h"

#include <unistd.h>

#include "core/log.h"
#include "io/scene_writer.h"
#include "viewer/preferences.h"

namespace raykiln::viewer {
namespace {

CrashNotice::Legacy legacy_of(const SceneDescription& description) {
  const Path folder = config_folder();
  std::error_code ignored;
  create_directories(folder, ignored);
  const Path file = folder / fmt::format("rescued-{}-{}.toml", time(nullptr), getpid());
  return {file, format_scene_file(description, folder),
          fmt::format("The scene, with its unsaved edits, is in {}\n", log::printable(file.string()))};
}

}  // namespace

void Rescue::prepare(const Document& document, const Path& kernel) {
  const bool has_edits = !kernel.empty() && document.has_unsaved_edits();
  if (kernel == kernel_ && (has_edits ? unsaved_ == document.description() : !unsaved_)) return;
  kernel_ = kernel;
  unsaved_ = has_edits ? std::optional(document.description()) : std::nullopt;
  if (kernel.empty())
    notice_.reset();
  else
    notice_.emplace(kernel, unsaved_ ? legacy_of(*unsaved_) : CrashNotice::Legacy());
}

}  // namespace raykiln::viewer
