#pragma once

#include "app/options.h"

// The values of options. Each function throws a UsageError that quotes the option and its value.
namespace raykiln {

int parse_count(const std::string& option, const std::string& text, int most);
/// `what` is such as "a number of seconds".
double parse_positive(const std::string& option, const std::string& text, std::string_view what);
Words parse_list(const std::string& option, const std::string& text);

Region parse_region(const std::string& text);
Part parse_part(const std::string& text);
FrameRange parse_frames(const std::string& text);
std::set<std::string> parse_aovs(const std::string& text);
DenoiserChoice parse_denoiser(const std::string& text);

/// Throws where options need or exclude one another, and fills in what follows from them.
void reconcile_render_options(Options& options);

}  // namespace raykiln
