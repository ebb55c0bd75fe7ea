#include "viewer/crash_notice.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "core/log.h"

namespace raykiln {
namespace {

/// All is made beforehand, since a signal handler cannot allocate.
struct CrashReport {
  pid_t process = 0;  ///< A forked child's crash is not the kernel's doing.
  std::string cause;
  CrashNotice::RecoveryFile recovery;
};

std::atomic<CrashReport*> crash_report = nullptr;
std::atomic_flag is_crashing;

bool write_whole(int file, const std::string& text) {
  return write(file, text.data(), text.size()) == ssize_t(text.size());
}

void on_crash(int signal) {
  // Each of a CPU device's threads may fault, and none may end the process before the first has written.
  while (is_crashing.test_and_set()) pause();
  if (const CrashReport* words = crash_report.exchange(nullptr); words && words->process == getpid()) {
    write_whole(STDERR_FILENO, words->cause);
    const CrashNotice::RecoveryFile& recovery = words->recovery;
    if (!recovery.file.empty() &&
        write_whole(open(recovery.file.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666), recovery.contents))
      write_whole(STDERR_FILENO, recovery.message);
  }
  struct sigaction fatal = {};
  sigaction(signal, &fatal, nullptr);
  raise(signal);
}

}  // namespace

CrashNotice::CrashNotice(const Path& kernel, RecoveryFile recovery) {
  crash_report = new CrashReport{
      getpid(),
      fmt::format(
          "error: raykiln crashed while it ran {}. The usual cause is an index outside a buffer or image\n",
          log::printable(kernel.string())),
      std::move(recovery)};
  struct sigaction action = {};
  action.sa_handler = on_crash;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGABRT}) sigaction(signal, &action, nullptr);
}

CrashNotice::~CrashNotice() { delete crash_report.exchange(nullptr); }

}  // namespace raykiln
