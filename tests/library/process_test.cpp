// The libraries leave their host's process alone. Drivers do not: PoCL and its LLVM install signal handlers,
// start a linker and print a count of compile errors. So without a device nothing at all may change, and with
// one, only what a driver does. tests/docs/install_test.cpp checks which functions the libraries import at
// all.
#include <dlfcn.h>
#include <pthread.h>
#include <raykiln/render.h>
#include <unistd.h>

#include <atomic>
#include <clocale>
#include <csignal>

#include "library/fixture.h"
#include "support/scratch_folder.h"

namespace host {
namespace {

std::atomic<int> forks = 0;

void count_forks() {
  static const int registered = pthread_atfork([] { ++forks; }, nullptr, nullptr);
  ASSERT_EQ(registered, 0);
  forks = 0;
}

std::vector<std::string> environment() {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable; ++variable) variables.emplace_back(*variable);
  return variables;
}

std::vector<void*> signal_handlers() {
  std::vector<void*> handlers;
  for (int signal = 1; signal < SIGRTMIN - 2; ++signal) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    handlers.push_back(reinterpret_cast<void*>(action.sa_handler));
  }
  return handlers;
}

/// What `action` prints on both streams.
std::string output_of(const std::function<void()>& action) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const std::string thrown = failure<std::exception>(action);
  std::string printed = testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr();
  EXPECT_EQ(thrown, "(nothing was thrown)");
  return printed;
}

/// Its second model draws a warning.
render::Scene load_awkward_scene(const raykiln::ScratchFolder& folder) {
  return render::Scene(
      {folder.write("a.stl", one_triangle_stl),
       folder.write("b.obj", "mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3\n")});
}

TEST(HostProcess, IsUntouchedByLoadingAScene) {
  const raykiln::ScratchFolder folder;
  const auto variables = environment();
  const auto handlers = signal_handlers();
  count_forks();
  EXPECT_EQ(output_of([&] { load_awkward_scene(folder); }), "");
  EXPECT_EQ(forks, 0);
  EXPECT_EQ(environment(), variables);
  EXPECT_EQ(signal_handlers(), handlers);
}

TEST(HostProcess, GetsTheLogWhenItAsks) {
  const raykiln::ScratchFolder folder;
  std::vector<std::string> warnings;
  set_log_callback([&](LogLevel level, std::string_view message) {
    if (level == LogLevel::warning) warnings.emplace_back(message);
  });
  EXPECT_EQ(output_of([&] { load_awkward_scene(folder).bounds(); }), "");
  set_log_callback({});
  EXPECT_THAT(warnings, testing::Contains(HasSubstr("absent.mtl")).Times(1));
}

using HostProcessWithDevice = OnEachDevice;
ON_EACH_DEVICE(HostProcessWithDevice);

TEST_P(HostProcessWithDevice, IsUntouchedButForTheDriver) {
  const raykiln::ScratchFolder folder;
  const auto work = [&] {
    Device own(id);
    own.launch(own.build_source(kernels).kernel("churn").set(0, own.create_buffer(4)).set(1, 1), one_thread);
    render::Session(load_awkward_scene(folder), id)
        .render({.size = {16, 16}, .spp = 2, .aovs = {"depth"}, .outputs = {folder / "a.exr"}});
  };
  // The drivers have started by now.
  const auto variables = environment();
  const std::string locale = std::setlocale(LC_ALL, nullptr);
  EXPECT_EQ(output_of(work), "");
  EXPECT_EQ(environment(), variables);
  EXPECT_EQ(std::setlocale(LC_ALL, nullptr), locale);
  for (void* handler : signal_handlers())
    if (Dl_info owner{}; dladdr(handler, &owner)) {
      EXPECT_THAT(owner.dli_fname, testing::Not(HasSubstr("libraykiln")));
    }
  // The driver's compiler has nothing left to do, so a child would be ours.
  count_forks();
  work();
  EXPECT_EQ(forks, 0);
}

}  // namespace
}  // namespace host
