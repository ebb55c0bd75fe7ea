#pragma once

#include <fmt/core.h>

#include <stdexcept>

namespace raykiln {

/// A failure that the user can read: the text names the file, key or API call, and the cause.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// An Error that quotes lines of a file or of a compiler's log. The log keeps its line breaks, so pass any
/// name in it through log::printable.
class MultilineError : public Error {
 public:
  using Error::Error;
};

/// The command line itself is wrong.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace raykiln
