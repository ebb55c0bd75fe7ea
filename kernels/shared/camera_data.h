#pragma once

#define RK_CAMERA_PERSPECTIVE 0
#define RK_CAMERA_ORTHOGRAPHIC 1

typedef struct RK_ALIGNED {
  RkFloat3 position;
  float lens_radius;
  RkFloat3 right;
  float half_width;  ///< Of the image, in the units of the kind's projection.
  RkFloat3 up;
  float half_height;
  RkFloat3 forward;
  float focus_distance;
  int width, height;       ///< In pixels.
  float shift_x, shift_y;  ///< Of the image's middle, in the units of `half_width`.
  uint kind;
  uint unused[3];
} RkCamera;
