#pragma once

#include <string>

#include "core/error.h"

namespace raykiln {

/// The message of the Error that `action` throws.
template <class Action>
std::string error_text(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

}  // namespace raykiln
