// Shows a buffer or an image of a user's kernel, as large as fits the frame. Alpha is 0 around it.
#include <compat/prelude.h>

/// The item under this thread's pixel, or -1.
RK_INLINE int2 item_at(int2 frame_size, int2 size) {
  const float scale = fmax((float)size.x / (float)frame_size.x, (float)size.y / (float)frame_size.y);
  const float x = ((float)get_global_id(0) + 0.5f - 0.5f * (float)frame_size.x) * scale +
                  0.5f * (float)size.x,
              y = ((float)get_global_id(1) + 0.5f - 0.5f * (float)frame_size.y) * scale +
                  0.5f * (float)size.y;
  return x >= 0.0f && y >= 0.0f && x < (float)size.x && y < (float)size.y ? make_int2((int)x, (int)y)
                                                                          : make_int2(-1, -1);
}

/// Three channels from `first` on. The last one alone is grey.
RK_INLINE void show(write_only image2d_t frame, int2 frame_size, bool is_there, float3 values,
                    int channels_left) {
  const int2 pixel = make_int2(get_global_id(0), get_global_id(1));
  if (channels_left == 1) values = rk_splat3(values.x);
  if (pixel.x < frame_size.x && pixel.y < frame_size.y)
    write_imagef(frame, pixel, is_there ? rk_float4(values, 1.0f) : make_float4(0.0f, 0.0f, 0.0f, 0.0f));
}

/// `kind` is a NumberType::Kind. Not every device has doubles, so those are narrowed by their bits.
RK_INLINE float number_at(global const uchar* bytes, ulong index, int kind, int width) {
  ulong bits = 0;
  for (int i = 0; i < width; ++i) bits |= (ulong)bytes[index * width + i] << 8 * i;
  const int unused = 64 - 8 * width;
  if (kind < 2) return kind == 0 ? (float)((long)(bits << unused) >> unused) : (float)bits;
  if (width == 4) return as_float((uint)bits);
  const int exponent = (int)(bits >> 52 & 0x7ff), narrow = clamp(exponent - 1023 + 127, 0, 255);
  const bool has_digits = (narrow > 0 && narrow < 255) || exponent == 0x7ff;
  return as_float((uint)(bits >> 63) << 31 | (uint)narrow << 23 |
                  (has_digits ? (uint)(bits >> 29) & 0x7fffffu : 0u));
}

kernel void show_buffer(write_only image2d_t frame, int2 frame_size, int2 size, int first, int channels,
                        global const uchar* bytes, ulong items, int kind, int width) {
  const int2 item = item_at(frame_size, size);
  const ulong index = (ulong)item.y * size.x + item.x;
  const bool is_there = item.x >= 0 && index < items;
  float values[3] = {0.0f, 0.0f, 0.0f};
  for (int i = 0; i < 3; ++i)
    if (is_there && first + i < channels)
      values[i] = number_at(bytes, index * channels + first + i, kind, width);
  show(frame, frame_size, is_there, make_float3(values[0], values[1], values[2]), channels - first);
}

kernel void show_image(write_only image2d_t frame, int2 frame_size, int2 size, int first,
                       read_only image2d_t image, sampler_t image_sampler) {
  const int2 item = item_at(frame_size, size);
  float4 texel = read_imagef(image, image_sampler, convert_float2(item) + 0.5f);
  for (int i = 0; i < first; ++i) texel = make_float4(texel.y, texel.z, texel.w, 0.0f);
  show(frame, frame_size, item.x >= 0, rk_xyz(texel), 4 - first);
}
