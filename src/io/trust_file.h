#pragma once

#include "document/trust.h"

// The user's consent, kept from run to run in trusted.txt in the configuration folder.
namespace raykiln {

/// What the file holds, and everything if `covers_all`.
Trust read_trust(bool covers_all = false);

/// Each adds to `trust` and to the file. If the file cannot be written, they warn.
void trust_folder_of(const Path& file, Trust& trust);
void remember_permits(const std::set<Permit>& permits, Trust& trust);

}  // namespace raykiln
