#include "viewer/rescue.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "core/log.h"
#include "io/scene_writer.h"
#include "viewer/preferences.h"

namespace raykiln::viewer {
namespace {

/// All is made beforehand, since a signal handler cannot allocate.
struct LastWords {
  std::string cause, file, scene, where;
};

std::atomic<LastWords*> last_words = nullptr;
std::atomic_flag is_crashing;

bool write_whole(int file, const std::string& text) {
  return write(file, text.data(), text.size()) == ssize_t(text.size());
}

void on_crash(int signal) {
  // Each of a CPU device's threads may fault, and none may end the process before the first has written.
  while (is_crashing.test_and_set()) pause();
  if (const LastWords* words = last_words.exchange(nullptr)) {
    write_whole(STDERR_FILENO, words->cause);
    if (!words->file.empty() &&
        write_whole(open(words->file.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666), words->scene))
      write_whole(STDERR_FILENO, words->where);
  }
  struct sigaction fatal = {};
  sigaction(signal, &fatal, nullptr);
  raise(signal);
}

}  // namespace

Rescue::~Rescue() { delete last_words.exchange(nullptr); }

void Rescue::prepare(const Document& document, const Path& kernel) {
  const bool has_edits = !kernel.empty() && document.has_unsaved_edits();
  if (kernel == kernel_ && (has_edits ? unsaved_ == document.description() : !unsaved_)) return;
  kernel_ = kernel;
  unsaved_ = has_edits ? std::optional(document.description()) : std::nullopt;
  delete last_words.exchange(nullptr);
  if (kernel.empty()) return;

  auto words = std::make_unique<LastWords>();
  words->cause = fmt::format(
      "error: raykiln crashed while it ran {}. The usual cause is an index outside a buffer or image\n",
      log::printable(kernel.string()));
  if (has_edits) {
    const Path folder = config_folder();
    std::error_code ignored;
    create_directories(folder, ignored);
    words->file = folder / fmt::format("rescued-{}-{}.toml", time(nullptr), getpid());
    words->scene = format_scene_file(document.description(), folder);
    words->where = fmt::format("The scene, with its unsaved edits, is in {}\n", log::printable(words->file));
  }
  last_words = words.release();
  struct sigaction action = {};
  action.sa_handler = on_crash;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGABRT}) sigaction(signal, &action, nullptr);
}

}  // namespace raykiln::viewer
