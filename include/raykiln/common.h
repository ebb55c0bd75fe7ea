#pragma once

// What all of raykiln's libraries share: errors, the log, and how objects are held.
//
// Names are declared in raykiln_v1, which keeps their symbols apart from those of other versions. Write them
// as raykiln::NAME.

#include <functional>
#include <memory>
#include <stdexcept>
#include <string_view>

namespace raykiln_v1 {

/// Any call may throw this, or std::bad_alloc. The text names the file, key or parameter, and the cause.
/// Unless it is a DeviceError, the objects involved stay usable.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A kernel does not compile. The text holds the compiler's log.
class BuildError : public Error {
 public:
  using Error::Error;
};

/// The device or its driver failed. After a kernel has faulted, the device is lost to this process.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// The device has no room for what was asked. It stays usable.
class OutOfMemory : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

enum class LogLevel { info, warning, error };

/// The libraries print nothing. Their notes and warnings go to this callback, and are dropped while it is
/// empty, as it is at first. It is called from any thread, but never from two at once, and must not throw.
/// A message is UTF-8, with no control characters other than tabs and line breaks.
void set_log_callback(std::function<void(LogLevel, std::string_view message)> callback);

/// Such as "0.2.0": that of the library that is running.
const char* version();

/// The format of one number.
struct NumberType {
  enum class Kind { signed_integer, unsigned_integer, floating };

  Kind kind = Kind::floating;
  int bytes = 4;

  bool operator==(const NumberType&) const = default;
};

namespace detail {

/// Objects are handles, as std::shared_ptr is, but never empty: a copy, or a move, refers to the same thing.
/// Each keeps alive all that it needs, so they may be destroyed in any order.
template <class State>
class Handle {
 public:
  explicit Handle(std::shared_ptr<State> state) : state_(std::move(state)) {}
  Handle(const Handle&) = default;
  Handle& operator=(const Handle&) = default;

  friend const std::shared_ptr<State>& state_of(const Handle& handle) { return handle.state_; }

 protected:
  std::shared_ptr<State> state_;
};

}  // namespace detail
}  // namespace raykiln_v1

namespace raykiln {
using namespace raykiln_v1;
}
