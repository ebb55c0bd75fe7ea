#pragma once

// The loaded scene, for kernels and material shaders of your own. docs/kernel-reference.md lists what keeps
// working in every later release; other names that begin with rk_, RK_ or Rk are the program's own.

#include <api/film.h>
#include <api/light_points.h>
#include <api/light_rays.h>
#include <api/motion.h>
#include <api/noise.h>
#include <api/scene.h>
#include <api/transport.h>
#include <api/triangles.h>
#include <api/view.h>

// It comes last, since shaders use all of the above.
#include <shading/shaders.h>
