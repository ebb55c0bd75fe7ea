#pragma once

// What entry/aovs.cl is told.

/// The layers that it writes, as X(name, type, channels). Bit N of its `wanted` asks for the Nth.
#define RK_SURFACE_AOVS(X)  \
  X(albedo, float, "R G B") \
  X(normal, float, "X Y Z") \
  X(depth, float, "Z")      \
  X(object, int, "id") X(material, int, "id") X(position, float, "X Y Z") X(flow, float, "X Y")

/// The flow of a point that is behind the next camera, as in the Middlebury benchmark's files.
#define RK_UNKNOWN_FLOW 1e10f

/// How an object moves until the next frame.
typedef struct RK_ALIGNED {
  float4 to_next[3];
  uint deforms;       ///< If so, each of its vertices also has a shift, in the world.
  uint shift_offset;  ///< From the index of a vertex to that of its shift.
  uint unused[2];
} RkMotion;
