// Path-traced spheres under a sky, in plain CUDA:  raykiln spheres.cu

struct Vec {
  float x, y, z;

  __device__ Vec operator+(Vec b) const { return {x + b.x, y + b.y, z + b.z}; }
  __device__ Vec operator-(Vec b) const { return {x - b.x, y - b.y, z - b.z}; }
  __device__ Vec operator*(Vec b) const { return {x * b.x, y * b.y, z * b.z}; }
  __device__ Vec operator*(float s) const { return {x * s, y * s, z * s}; }
};

__device__ Vec vec(float4 v) { return {v.x, v.y, v.z}; }
__device__ float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
__device__ Vec unit(Vec v) { return v * rsqrtf(dot(v, v) + 1e-20f); }

// O'Neill's PCG, with 32 bits of state.
__device__ float uniform(unsigned& state) {
  state = state * 747796405u + 2891336453u;
  const unsigned word = (state >> ((state >> 28) + 4) ^ state) * 277803737u;
  return ((word >> 22 ^ word) >> 8) / 16777216.0f;
}

__device__ Vec on_sphere(unsigned& state) {
  const float z = 2.0f * uniform(state) - 1.0f, angle = 6.2831853f * uniform(state),
              ring = sqrtf(1.0f - z * z);
  return {ring * cosf(angle), ring * sinf(angle), z};
}

struct Sphere {
  Vec centre;
  float radius;
  Vec color;
  bool is_metal;
};

// The distance along the ray, or a negative number.
__device__ float intersect(const Sphere& sphere, Vec origin, Vec direction) {
  const Vec to_centre = sphere.centre - origin;
  const float along = dot(to_centre, direction);
  const Vec aside = to_centre - direction * along;
  const float half_chord2 = sphere.radius * sphere.radius - dot(aside, aside);
  return half_chord2 < 0.0f ? -1.0f : along - sqrtf(half_chord2);
}

// Stochastic rounding, by `u` from 0 to 1. A sum that is rounded to nearest drifts over millions of samples.
__device__ float add(float sum, float term, float u) {
  return sum + (term + (u - 0.5f) * (nextafterf(sum, 2.0f * sum) - sum));
}

extern "C" __global__ void render(cudaSurfaceObject_t frame, int width, int height, int sample,
                                  float4* accumulator, float4 camera_position, float4 camera_right,
                                  float4 camera_up, float4 camera_forward, float camera_fov,
                                  float4 tint,      // = (0.8, 0.25, 0.08, 1) color
                                  float roughness,  // = 0.1 [0, 1]
                                  int bounces) {    // = 6 [0, 16]
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  const Sphere spheres[] = {{{0.0f, -100.7f, 0.0f}, 100.0f, {0.5f, 0.5f, 0.5f}, false},
                            {{-0.75f, 0.0f, 0.0f}, 0.7f, vec(tint), false},
                            {{0.75f, 0.0f, 0.0f}, 0.7f, {0.9f, 0.9f, 0.9f}, true}};

  unsigned state = (y * width + x) * 9781u + sample * 2654435761u;
  const float pixel_size = 2.0f * tanf(camera_fov * 3.1415927f / 360.0f) / height;
  const float right = (x + uniform(state) - 0.5f * width) * pixel_size;
  const float up = (0.5f * height - y - uniform(state)) * pixel_size;
  Vec origin = vec(camera_position);
  Vec direction = unit(vec(camera_forward) + vec(camera_right) * right + vec(camera_up) * up);

  Vec color{0.0f, 0.0f, 0.0f}, weight{1.0f, 1.0f, 1.0f};
  for (int bounce = 0; bounce <= bounces; ++bounce) {
    const Sphere* nearest = nullptr;
    float reach = 1e30f;
    for (const Sphere& sphere : spheres) {
      const float distance = intersect(sphere, origin, direction);
      if (distance > 0.0f && distance < reach) {
        nearest = &sphere;
        reach = distance;
      }
    }
    if (!nearest) {
      color = weight * (Vec{0.7f, 0.8f, 1.0f} - Vec{0.3f, 0.2f, 0.0f} * direction.y);
      break;
    }
    const Vec normal = unit(origin + direction * reach - nearest->centre);
    const Vec mirrored = direction - normal * (2.0f * dot(direction, normal));
    origin = nearest->centre + normal * (nearest->radius + 3e-4f);
    direction = unit(nearest->is_metal ? mirrored + on_sphere(state) * roughness : normal + on_sphere(state));
    if (dot(direction, normal) <= 0.0f) break;
    weight = weight * nearest->color;
  }

  const Vec earlier = vec(accumulator[y * width + x]);
  const float u = uniform(state);
  const Vec sum{add(earlier.x, color.x, u), add(earlier.y, color.y, u), add(earlier.z, color.z, u)};
  const Vec mean = sum * (1.0f / (sample + 1));
  accumulator[y * width + x] = make_float4(sum.x, sum.y, sum.z, 0.0f);
  surf2Dwrite(make_float4(mean.x, mean.y, mean.z, 1.0f), frame, x * sizeof(float4), y);
}
