// What is done to the frame before and after a user's kernel.
#include <compat/prelude.h>

kernel void clear(write_only image2d_t frame, int2 size) {
  const int2 pixel = make_int2(get_global_id(0), get_global_id(1));
  if (pixel.x < size.x && pixel.y < size.y) write_imagef(frame, pixel, make_float4(0.0f, 0.0f, 0.0f, 0.0f));
}

kernel void crop(write_only image2d_t frame, int2 size, int2 corner, read_only image2d_t whole,
                 sampler_t whole_sampler) {
  const int2 pixel = make_int2(get_global_id(0), get_global_id(1));
  if (pixel.x < size.x && pixel.y < size.y)
    write_imagef(frame, pixel, read_imagef(whole, whole_sampler, convert_float2(corner + pixel) + 0.5f));
}

kernel void copy_positions(global const float4* source, global float4* target, uint count) {
  if (get_global_id(0) < count) target[get_global_id(0)] = source[get_global_id(0)];
}
