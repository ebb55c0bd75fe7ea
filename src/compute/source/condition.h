#pragma once

#include "compute/source/tokens.h"

namespace raykiln::compute {

/// The value of an #if whose macros are expanded. Words count as 0, and so does nonsense.
bool evaluate_condition(TokenSpan tokens);

}  // namespace raykiln::compute
