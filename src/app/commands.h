#pragma once

#include "app/options.h"

// Each returns the exit status, or throws.
namespace raykiln {

int view_command(const Options& options);
int render_command(const Options& options);
int merge_command(const Options& options);
int compare_command(const Options& options);
int info_command(const Options& options);
int devices_command(const Options& options);

}  // namespace raykiln
