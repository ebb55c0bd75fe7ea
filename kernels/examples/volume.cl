// A cloud from a 3D texture, lit by the sun, in plain OpenCL C:  raykiln volume.toml

#define STEPS 64
#define SUN_STEPS 8

// The texture fills the box from -HALF_SIZE to HALF_SIZE.
#define HALF_SIZE ((float3)(1.5f, 1.0f, 1.0f))

float density_at(read_only image3d_t cloud, sampler_t sampler, float3 p) {
  return read_imagef(cloud, sampler, (float4)(0.5f + 0.5f * p / HALF_SIZE, 0.0f)).x;
}

// Where a ray enters the box, and where it leaves it.
float2 span_in_box(float3 origin, float3 direction) {
  const float3 low = (-HALF_SIZE - origin) / direction, high = (HALF_SIZE - origin) / direction;
  const float3 enter = fmin(low, high), leave = fmax(low, high);
  return (float2)(fmax(fmax(enter.x, enter.y), fmax(enter.z, 0.0f)), fmin(fmin(leave.x, leave.y), leave.z));
}

kernel void render(write_only image2d_t frame, int width, int height, float4 camera_position,
                   float4 camera_right, float4 camera_up, float4 camera_forward, float camera_fov,
                   read_only image3d_t cloud, sampler_t cloud_sampler,
                   float thickness,     // = 12 [0.5, 50] log
                   float sun_angle,     // = 45 [0, 180] degrees above the right horizon
                   float4 sun_color) {  // = (1, 0.85, 0.65, 1) color
  const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  const float2 film =
      convert_float2(2 * pixel + 1 - (int2)(width, height)) / height * tan(radians(camera_fov) / 2);
  const float3 direction = normalize(camera_forward.xyz + film.x * camera_right.xyz - film.y * camera_up.xyz);
  const float3 sun = normalize((float3)(cos(radians(sun_angle)), sin(radians(sun_angle)), 0.5f));
  const float3 sky = mix((float3)(0.3f, 0.45f, 0.7f), (float3)(0.04f, 0.14f, 0.45f),
                         clamp(0.5f + 1.5f * direction.y, 0.0f, 1.0f));

  const float2 span = span_in_box(camera_position.xyz, direction);
  const float stride = (span.y - span.x) / STEPS, sun_stride = 0.8f / SUN_STEPS;
  float3 color = 0.0f;
  float clearness = 1.0f;
  for (int i = 0; i < STEPS && stride > 0.0f && clearness > 0.01f; ++i) {
    const float3 p = camera_position.xyz + (span.x + (i + 0.5f) * stride) * direction;
    const float opacity = 1.0f - exp(-thickness * stride * density_at(cloud, cloud_sampler, p));
    if (opacity < 1e-4f) continue;
    float depth = 0.0f;
    for (int j = 0; j < SUN_STEPS; ++j)
      depth += density_at(cloud, cloud_sampler, p + (j + 0.5f) * sun_stride * sun);
    // Light that scatters many times gets deeper than a straight ray does, hence the 0.4.
    const float3 light =
        0.9f * sun_color.xyz * exp(-0.4f * thickness * sun_stride * depth) + (float3)(0.15f, 0.2f, 0.3f);
    color += clearness * opacity * light;
    clearness *= 1.0f - opacity;
  }
  write_imagef(frame, pixel, (float4)(color + clearness * sky, 1.0f));
}
