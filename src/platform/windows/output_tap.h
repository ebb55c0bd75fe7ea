#pragma once

namespace raykiln::platform {

/// Sends what other libraries print through a pipe, for the rest of the process's life. Each driver has a C
/// library of its own, which asks for standard output once, as it is loaded. So this must come before them.
void route_output_through_pipe();

}  // namespace raykiln::platform
