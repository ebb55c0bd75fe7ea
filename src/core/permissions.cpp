#include "core/permissions.h"

#include <atomic>

namespace raykiln {
namespace {

std::atomic<bool> granted_permissions[1];

}  // namespace

void set_permission(Permission permission, bool granted) { granted_permissions[int(permission)] = granted; }

bool is_granted(Permission permission) { return granted_permissions[int(permission)]; }

}  // namespace raykiln
