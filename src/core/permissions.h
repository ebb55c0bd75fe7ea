#pragma once

// The engine also runs as a library, in a process that is another program's. Whatever affects the whole
// process is therefore off until its owner grants it.
namespace raykiln {

enum class Permission {
  global_thread_pools,  ///< To size a pool that all users of a library share, such as OpenEXR's.
};

void set_permission(Permission permission, bool granted);
bool is_granted(Permission permission);

}  // namespace raykiln
