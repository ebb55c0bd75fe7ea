#pragma once

#include <string>
#include <string_view>

#include "core/files.h"

namespace raykiln {

/// The whole file. Refuses what a failed download leaves in its place: a Git LFS pointer or a web page.
std::string read_input(const Path& path);

/// `bytes` without a byte-order mark, and as UTF-8 where the mark names another Unicode encoding.
std::string without_signature(std::string bytes);

/// A name as composed UTF-8. Formats that declare no encoding often hold Windows-1252.
std::string unicode_name(std::string_view name, const char* other_encoding = "windows-1252");

/// Equal for names that differ only in letter case or in how their accents are stored.
std::string name_key(std::string_view name);

}  // namespace raykiln
