#include "platform/signals.h"

#include <atomic>
#include <csignal>
#include <future>
#include <mutex>
#include <thread>

#include "platform/windows/win32.h"

namespace raykiln::platform {
namespace {

std::atomic<void (*)(StopRequest)> stop_handler = nullptr;
std::atomic<void (*)()> crash_handler = nullptr;
std::atomic_flag is_crashing;
std::mutex interceptor_mutex;
std::function<void(int)> interceptor;

bool deliver(StopRequest request) {
  const std::lock_guard lock(interceptor_mutex);
  if (interceptor) interceptor(int(request));
  if (const auto handler = stop_handler.load()) handler(request);
  return stop_handler != nullptr;
}

BOOL WINAPI on_console_event(DWORD event) {
  if (!deliver(event == CTRL_C_EVENT ? StopRequest::interrupt : StopRequest::terminate)) return FALSE;
  // After any other event, Windows ends the process when this returns, or after five seconds.
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

void listen_to_console() {
  [[maybe_unused]] static const BOOL once = SetConsoleCtrlHandler(on_console_event, TRUE);
}

LRESULT CALLBACK on_window_message(HWND window, UINT message, WPARAM first, LPARAM second) {
  if (message == WM_ENDSESSION && first) deliver(StopRequest::terminate);
  // `taskkill` closes all of a program's windows, and this one must stay.
  return message == WM_CLOSE ? 0 : DefWindowProcW(window, message, first, second);
}

/// Only windows hear that the user signs out, or that the computer shuts down. This one is never shown.
class Interception {
 public:
  explicit Interception(std::function<void(int)> act) {
    set_interceptor(std::move(act));
    listen_to_console();
    std::promise<DWORD> started;
    auto id = started.get_future();
    thread_ = std::thread(pump_messages, std::move(started));
    thread_id_ = id.get();
  }

  ~Interception() {
    PostThreadMessageW(thread_id_, WM_QUIT, 0, 0);
    thread_.join();
    set_interceptor({});
  }

 private:
  static void set_interceptor(std::function<void(int)> act) {
    const std::lock_guard lock(interceptor_mutex);
    interceptor = std::move(act);
  }

  static void pump_messages(std::promise<DWORD> started) {
    const WNDCLASSW kind{.lpfnWndProc = on_window_message, .lpszClassName = L"raykiln-session"};
    RegisterClassW(&kind);
    HWND window = CreateWindowW(kind.lpszClassName, L"", 0, 0, 0, 0, 0, nullptr, nullptr, nullptr, nullptr);
    MSG message;
    // That makes the thread's queue.
    PeekMessageW(&message, nullptr, 0, 0, PM_NOREMOVE);
    started.set_value(GetCurrentThreadId());
    while (GetMessageW(&message, nullptr, 0, 0) > 0) DispatchMessageW(&message);
    DestroyWindow(window);
  }

  std::thread thread_;
  DWORD thread_id_ = 0;
};

void report_crash() {
  // Each of a CPU device's threads may fault, and none may end the process before the first is done.
  while (is_crashing.test_and_set()) Sleep(INFINITE);
  crash_handler.load()();
}

}  // namespace

void handle_stop_requests(void (*handler)(StopRequest)) {
  stop_handler = handler;
  listen_to_console();
}

std::shared_ptr<void> intercept_stop_requests(std::function<void(int)> act) {
  return std::make_shared<Interception>(std::move(act));
}

void handle_crashes(void (*handler)()) {
  crash_handler = handler;
  SetUnhandledExceptionFilter([](EXCEPTION_POINTERS*) -> LONG {
    report_crash();
    return EXCEPTION_EXECUTE_HANDLER;
  });
  std::signal(SIGABRT, [](int) { report_crash(); });
}

}  // namespace raykiln::platform
