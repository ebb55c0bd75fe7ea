#include "viewer/crash_recovery.h"

#include <atomic>

#include "core/log.h"
#include "core/resources.h"
#include "io/scene_writer.h"
#include "io/trust_file.h"
#include "platform/display_loss.h"
#include "platform/program.h"
#include "platform/signals.h"
#include "platform/system.h"

namespace raykiln::viewer {
namespace {

std::atomic<CrashRecovery*> active_recovery = nullptr;

}  // namespace

CrashRecovery::CrashRecovery()
    : file_(config_folder() / fmt::format("rescued-{}-{}.toml", time(nullptr), platform::process_id())) {
  active_recovery = this;
  platform::set_display_loss_handler([] {
    log::write(log::Level::error, "the connection to the display was lost");
    if (CrashRecovery* active = active_recovery) active->write();
    platform::exit_at_once(1);
  });
  interception_ = platform::intercept_stop_requests([this](int status) {
    write();
    platform::exit_at_once(status);
  });
}

CrashRecovery::~CrashRecovery() {
  if (std::uncaught_exceptions() > 0) write();
  interception_.reset();
  active_recovery = nullptr;
}

void CrashRecovery::prepare(Workspace& workspace, bool is_camera_moving) {
  const Document& document = workspace.document();
  const Path& kernel = workspace.scene().kernel.file;
  // Formatting a scene with thousands of lights takes longer than a frame.
  if (is_camera_moving && kernel == kernel_) return;
  const bool has_edits = document.has_unsaved_edits();
  const std::lock_guard lock(mutex_);
  if (kernel == kernel_ && (has_edits ? unsaved_ == document.description() : !unsaved_)) return;
  kernel_ = kernel;
  unsaved_ = has_edits ? std::optional(document.description()) : std::nullopt;
  trust_ = workspace.trust();
  if (kernel.empty()) return notice_.reset();
  // A crashed process can only write what is ready.
  CrashNotice::RecoveryFile recovery;
  if (unsaved_) {
    std::error_code ignored;
    create_directories(file_.parent_path(), ignored);
    workspace.permit_copy(file_);
    recovery = {file_, format_scene_file(*unsaved_, file_.parent_path()), message() + "\n"};
  }
  notice_.emplace(kernel, std::move(recovery));
}

void CrashRecovery::write() {
  const std::lock_guard lock(mutex_);
  if (!unsaved_) return;
  try {
    create_directories(file_.parent_path());
    write_file_atomically(file_, format_scene_file(*unsaved_, file_.parent_path()));
    remember_permits(trust_.permits_for(*unsaved_, file_), trust_);
    fmt::print(stderr, "{}\n", message());
  } catch (const std::exception& error) {
    log::error(error);
  }
}

std::string CrashRecovery::message() const {
  return "The scene, with its unsaved edits, is in " + log::printable(file_.string());
}

}  // namespace raykiln::viewer
