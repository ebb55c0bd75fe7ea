#include "viewer/crash_notice.h"

#include <atomic>

#include "core/log.h"
#include "platform/files.h"
#include "platform/signals.h"
#include "platform/terminal.h"

namespace raykiln {
namespace {

/// All is made beforehand, since a signal handler cannot allocate.
struct CrashReport {
  std::string cause;
  CrashNotice::RecoveryFile recovery;
};

std::atomic<CrashReport*> crash_report = nullptr;

void write_crash_report() {
  const CrashReport* report = crash_report.exchange(nullptr);
  if (!report) return;
  platform::print_unbuffered(report->cause);
  const CrashNotice::RecoveryFile& recovery = report->recovery;
  std::error_code failure;
  const platform::OpenFile file(recovery.file, platform::OpenFile::Mode::write_new, failure);
  if (!failure && !file.write_at(0, recovery.contents)) platform::print_unbuffered(recovery.message);
}

}  // namespace

CrashNotice::CrashNotice(const Path& kernel, RecoveryFile recovery) {
  crash_report = new CrashReport{
      fmt::format(
          "error: raykiln crashed while it ran {}. The usual cause is an index outside a buffer or image\n",
          log::printable(kernel.string())),
      std::move(recovery)};
  platform::handle_crashes(write_crash_report);
}

CrashNotice::~CrashNotice() { delete crash_report.exchange(nullptr); }

}  // namespace raykiln
