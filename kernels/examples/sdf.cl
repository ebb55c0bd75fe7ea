// Sphere tracing (Hart 1996) of a signed distance field, in plain OpenCL C:  raykiln sdf.cl

#define FLOOR_HEIGHT -1.0f

float smooth_min(float a, float b, float width) {
  const float overlap = fmax(width - fabs(a - b), 0.0f);
  return fmin(a, b) - overlap * overlap / (4.0f * width + 1e-9f);
}

// A ring that three balls melt into. `shape` holds the width of the blend, and the time.
float sculpture(float3 p, float2 shape) {
  const float3 tilted = (float3)(p.x, 0.6f * p.y + 0.8f * p.z, 0.8f * p.y - 0.6f * p.z);
  float nearest = length((float2)(length(tilted.xz) - 0.85f, tilted.y)) - 0.14f;
  for (int i = 0; i < 3; ++i) {
    const float angle = 0.6f * shape.y + 2.094f * i + 0.5f;
    const float3 centre = (float3)(cos(angle), 0.0f, sin(angle)) * (0.6f + 0.25f * sin(shape.y + 2.0f * i));
    nearest = smooth_min(nearest, distance(tilted, centre) - 0.3f, shape.x);
  }
  return nearest;
}

float3 sculpture_normal(float3 p, float2 shape) {
  const float2 h = (float2)(1e-3f, 0.0f);
  return normalize(
      (float3)(sculpture(p + h.xyy, shape), sculpture(p + h.yxy, shape), sculpture(p + h.yyx, shape)) -
      sculpture(p, shape));
}

// The distance along the ray, or infinity.
float march(float3 origin, float3 direction, float2 shape) {
  float t = 0.0f;
  for (int i = 0; i < 128 && t < 100.0f; ++i) {
    const float gap = sculpture(origin + t * direction, shape);
    if (gap < 2e-4f * t) return t;
    t += gap;
  }
  return INFINITY;
}

// The closer that a ray to the sun passes the sculpture, the deeper it lies in the penumbra.
float sunlight(float3 origin, float3 sun, float2 shape) {
  float light = 1.0f;
  for (float t = 0.03f; t < 4.0f && light > 0.0f;) {
    const float gap = sculpture(origin + t * sun, shape);
    light = fmin(light, 10.0f * gap / t);
    t += clamp(gap, 0.02f, 0.2f);
  }
  return smoothstep(0.0f, 1.0f, light);
}

float3 sky(float3 direction) {
  return mix((float3)(0.62f, 0.68f, 0.75f), (float3)(0.16f, 0.3f, 0.6f), sqrt(fmax(direction.y, 0.0f)));
}

kernel void render(write_only image2d_t frame, int width, int height, float time, float4 camera_position,
                   float4 camera_right, float4 camera_up, float4 camera_forward, float camera_fov,
                   float blend,    // = 0.35 [0, 1]
                   float4 glaze,   // = (0.8, 0.2, 0.04, 1) color
                   int shadows) {  // = true
  const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  const float2 film =
      (convert_float2(2 * pixel + 1 - (int2)(width, height))) / height * tan(radians(camera_fov) / 2);
  const float3 origin = camera_position.xyz;
  const float3 direction = normalize(camera_forward.xyz + film.x * camera_right.xyz - film.y * camera_up.xyz);
  const float2 shape = (float2)(blend, time);

  const float to_sculpture = march(origin, direction, shape),
              to_floor = (FLOOR_HEIGHT - origin.y) / direction.y;
  const bool on_floor = to_floor > 0.0f && to_floor < to_sculpture;
  const float t = on_floor ? to_floor : to_sculpture;
  float3 color = sky(direction);
  if (t < 1e4f) {
    const float3 p = origin + t * direction, sun = normalize((float3)(-0.6f, 0.7f, 0.5f));
    const float3 normal = on_floor ? (float3)(0.0f, 1.0f, 0.0f) : sculpture_normal(p, shape);
    const float3 mirrored = direction - 2.0f * dot(direction, normal) * normal;
    const float3 paint = on_floor ? (float3)((int)(floor(p.x) + floor(p.z)) & 1 ? 0.3f : 0.42f) : glaze.xyz;
    const float lit = fmax(dot(normal, sun), 0.0f) * (shadows ? sunlight(p, sun, shape) : 1.0f);
    const float openness = clamp(0.4f + sculpture(p + 0.3f * normal, shape) * 2.0f, 0.0f, 1.0f);
    float3 shaded = paint * (lit * (float3)(1.0f, 0.9f, 0.75f) + 0.6f * openness * sky(normal));
    if (!on_floor) {
      const float fresnel = 0.04f + 0.96f * pown(1.0f + dot(direction, normal), 5);
      shaded += fresnel * openness * sky(mirrored) + lit * pown(fmax(dot(mirrored, sun), 0.0f), 80);
    }
    color = mix(color, shaded, exp(-0.003f * t * t));
  }
  write_imagef(frame, pixel, (float4)(color, 1.0f));
}
