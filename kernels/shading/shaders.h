#pragma once

// The scene's material shaders. A program that calls rk_surface includes this, or <raykiln.h>.
#if RK_HAS_SHADERS && !defined(RK_READS_SHADED)
#include <raykiln.h>

#include <generated/shaders.h>
#endif
