#pragma once

#include <string>
#include <string_view>

namespace raykiln {

/// 32 hexadecimal digits that stand for the bytes. Stored files hold these, so they never change.
std::string digest(std::string_view bytes);

}  // namespace raykiln
