#include "viewer/crash_recovery.h"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "core/log.h"
#include "core/resources.h"
#include "display/display_loss.h"
#include "io/scene_writer.h"
#include "io/trust_file.h"

namespace raykiln::viewer {
namespace {

constexpr int stop_signals[] = {SIGTERM, SIGINT, SIGHUP};

std::atomic<CrashRecovery*> active_recovery = nullptr;
std::atomic<int> stop_signal = 0;
sem_t stop_request;
struct sigaction earlier_actions[std::size(stop_signals)];

void note_stop_signal(int signal) {
  stop_signal = signal;
  sem_post(&stop_request);
}

}  // namespace

CrashRecovery::CrashRecovery()
    : file_(config_folder() / fmt::format("rescued-{}-{}.toml", time(nullptr), getpid())) {
  active_recovery = this;
  display::set_display_loss_handler([] {
    log::write(log::Level::error, "the connection to the display was lost");
    if (CrashRecovery* active = active_recovery) active->write();
    _exit(1);
  });
  sem_init(&stop_request, 0, 0);
  signal_thread_ = std::thread([this] {
    TEMP_FAILURE_RETRY(sem_wait(&stop_request));
    if (stop_signal == 0) return;
    write();
    _exit(128 + stop_signal);
  });
  struct sigaction action = {};
  action.sa_handler = note_stop_signal;
  action.sa_flags = SA_RESTART;
  for (size_t i = 0; i < std::size(stop_signals); ++i) {
    sigaction(stop_signals[i], nullptr, &earlier_actions[i]);
    // nohup has SIGHUP ignored.
    if (earlier_actions[i].sa_handler != SIG_IGN) sigaction(stop_signals[i], &action, nullptr);
  }
}

CrashRecovery::~CrashRecovery() {
  if (std::uncaught_exceptions() > 0) write();
  for (size_t i = 0; i < std::size(stop_signals); ++i)
    sigaction(stop_signals[i], &earlier_actions[i], nullptr);
  sem_post(&stop_request);
  signal_thread_.join();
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
