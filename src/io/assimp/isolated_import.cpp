// Forking beside other threads is safe here. The C library hands the child its allocator and streams
// unlocked, and no thread can hold a lock of Assimp's, since a process that may fork runs no
// importer itself.
#include "io/assimp/isolated_import.h"

#include <assimp/scene.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <assimp/Importer.hpp>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <memory>

#include "core/error.h"
#include "io/assimp/import.h"
#include "io/assimp/scene_transfer.h"
#include "io/limits.h"

namespace raykiln {
namespace {

/// The exit status of a child whose answer is a message, and not a scene.
constexpr int refused_status = 3;

struct ResourceLimits {
  size_t seconds, mib;
};

/// A limit that is lower already stays.
void lower_limit(int resource, rlim_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, value);
  setrlimit(resource, &limit);
}

void confine_child(ResourceLimits budget) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // A driver's handlers would tidy up the parent's files.
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGXCPU}) std::signal(signal, SIG_DFL);
  close(STDERR_FILENO);
  size_t other = 0, inherited_pages = 0;
  std::ifstream("/proc/self/statm") >> other >> other >> other >> other >> other >> inherited_pages;
  lower_limit(RLIMIT_DATA, inherited_pages * getpagesize() + (budget.mib << 20));
  lower_limit(RLIMIT_CPU, budget.seconds);
  lower_limit(RLIMIT_CORE, 0);
}

[[noreturn]] void import_and_exit(std::string_view bytes, const std::string& extension, ResourceLimits budget,
                                  std::FILE* answer) {
  confine_child(budget);
  try {
    Assimp::Importer importer;
    try {
      send_scene(import_in_process(importer, bytes, extension), answer);
    } catch (const std::bad_alloc&) {
      throw Error("reading it takes more memory than there is, or than the limit of {} MiB", budget.mib);
    }
    _exit(std::fflush(answer) == 0 ? 0 : 1);
  } catch (const std::exception& error) {
    std::rewind(answer);
    std::fwrite(error.what(), 1, std::strlen(error.what()) + 1, answer);
    _exit(std::fflush(answer) == 0 ? refused_status : 1);
  } catch (...) {
    _exit(1);
  }
}

}  // namespace

void import_in_isolation(std::string_view bytes, const std::string& extension, aiScene& scene) {
  const size_t mib = bytes.size() >> 20;
  const ResourceLimits budget{limits::import_seconds + limits::import_seconds_per_mib * mib,
                              limits::import_mib + limits::import_mib_a_mib * mib};
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> answer(
      fdopen(memfd_create("scene", MFD_CLOEXEC), "w+"), std::fclose);
  const pid_t child = answer ? fork() : -1;
  if (child < 0) throw Error("cannot start a process to read it: {}", std::strerror(errno));
  if (child == 0) import_and_exit(bytes, extension, budget, answer.get());

  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  std::rewind(answer.get());
  if (status == 0) return receive_scene(scene, answer.get());
  if (WIFEXITED(status) && WEXITSTATUS(status) == refused_status) {
    char message[1024] = {};
    std::fread(message, 1, sizeof message - 1, answer.get());
    throw Error("{}", message);
  }
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
    throw Error("the file is damaged: reading it takes more than {} seconds", budget.seconds);
  throw Error("the file is damaged, or its nodes form a loop: it crashes Assimp, which reads it");
}

}  // namespace raykiln
