kernel void render(write_only image2d_t frame, global float4* accumulator, int sample) {
  const int x = get_global_id(0);
  accumulator[x] += sample * (x + 1);
  write_imagef(frame, (int2)(x, 0), accumulator[x]);
}
