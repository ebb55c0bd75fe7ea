#pragma once

#include <functional>
#include <memory>

namespace raykiln::platform {

/// Ctrl-C, and a request to end: SIGTERM or, on Windows, Ctrl-Break or the closing of the console. The values
/// are the exit statuses that say so.
enum class StopRequest { interrupt = 130, terminate = 143 };

/// From now on they go to `handler`, which may do only what a signal handler may.
void handle_stop_requests(void (*handler)(StopRequest));

/// While the result lives, they and the end of the user's session go to `act` instead, with an exit status.
/// It runs on a thread of its own, may do anything, and must end the process.
std::shared_ptr<void> intercept_stop_requests(std::function<void(int status)> act);

/// `handler` runs once, as a signal handler, before a crash ends this process.
void handle_crashes(void (*handler)());

}  // namespace raykiln::platform
