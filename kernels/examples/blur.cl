// A Gaussian blur in two passes that share a buffer, in plain OpenCL C:  raykiln blur.toml

float gaussian(int offset, float radius) { return exp(-4.5f * offset * offset / (radius * radius + 1e-6f)); }

kernel void blur_rows(int width, int height, read_only image2d_t photo, sampler_t photo_sampler,
                      global float4* rows,
                      float radius) {  // = 24 [0, 100] pixels
  const int x = get_global_id(0), y = get_global_id(1);
  float4 sum = 0.0f;
  float total = 0.0f;
  for (int offset = -(int)radius; offset <= (int)radius; ++offset) {
    const float2 place = (float2)((x + offset + 0.5f) / width, (y + 0.5f) / height);
    sum += gaussian(offset, radius) * read_imagef(photo, photo_sampler, place);
    total += gaussian(offset, radius);
  }
  rows[y * width + x] = sum / total;
}

kernel void blur_columns(write_only image2d_t frame, int width, int height, global const float4* rows,
                         float radius) {
  const int x = get_global_id(0), y = get_global_id(1);
  float4 sum = 0.0f;
  float total = 0.0f;
  for (int offset = -(int)radius; offset <= (int)radius; ++offset) {
    sum += gaussian(offset, radius) * rows[clamp(y + offset, 0, height - 1) * width + x];
    total += gaussian(offset, radius);
  }
  write_imagef(frame, (int2)(x, y), sum / total);
}
