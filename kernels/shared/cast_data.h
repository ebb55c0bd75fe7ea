#pragma once

/// What entry/cast.cl tells of each ray, as RK_SURFACE_AOVS does.
#define RK_HIT_FIELDS(X)    \
  X(distance, float, "t")   \
  X(object, int, "id")      \
  X(triangle, int, "index") \
  X(material, int, "id")    \
  X(position, float, "X Y Z") X(normal, float, "X Y Z") X(barycentrics, float, "U V") X(uv, float, "U V")
