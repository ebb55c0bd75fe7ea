#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace raykiln {

/// With each %XX of a URI replaced by its byte.
std::string percent_decoded(std::string_view text);

/// Empty if it is not valid. White space is skipped.
std::optional<std::string> decode_base64(std::string_view text);

}  // namespace raykiln
