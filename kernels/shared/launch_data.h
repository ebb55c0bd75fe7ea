#pragma once

#include <shared/camera_data.h>

// What a user's kernel is told beyond the scene.

typedef struct RK_ALIGNED {
  RkCamera last_camera;  ///< That of the launch before this one.
  int sample;
  uint has_moved;         ///< Whether the object records lead to another pose.
  uint objects;           ///< The count of those records; 0 unless the kernel uses them.
  uint triangles;         ///< Of all visible objects.
  uint shows_non_finite;  ///< If not, a sample that is NaN or infinite counts as black.
  uint unused[3];
} RkLaunch;

typedef struct RK_ALIGNED {
  /// To where a point was at the last launch: from where it is now or, if it `deforms`, from its last
  /// position in its mesh.
  float4 to_last[3];
  uint first_index;     ///< Of its triangles, as users count them.
  uint position_shift;  ///< From the index of a vertex to that of its last position.
  uint deforms;
  uint unused;
} RkObjectRecord;

/// The words of a guarded buffer that one thread looks at.
#define RK_GUARD_RUN 16

/// As RK_SCENE_BUFFERS. The counter is the low and high word of a count of samples.
#define RK_LAUNCH_BUFFERS(X)                                 \
  X(const RkObjectRecord, object_records, rk_object_records) \
  X(const float4, last_positions, rk_last_positions)         \
  X(uint, non_finite_counter, rk_non_finite_counter)
