#pragma once

#include "compute/source/tokens.h"

namespace raykiln::compute {

/// Whether the source may learn more about the rows of its launch than each thread's own place in the whole.
/// If not, it cannot tell a band of rows from the whole launch. In doubt, the answer is yes.
bool reads_grid_rows(TokenSpan source);

}  // namespace raykiln::compute
