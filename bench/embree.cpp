#include "core/error.h"
#include "yardstick.h"

#ifdef RAYKILN_EMBREE
#include <embree3/rtcore.h>

#include <glm/gtc/constants.hpp>
#include <glm/trigonometric.hpp>
#include <random>

#include "core/parallel.h"
#include "core/stopwatch.h"

namespace raykiln::bench {
namespace {

constexpr int rays_across = 1024, rays_down = 512;

class Embree {
 public:
  explicit Embree(const Scene& scene) : corners_(world_corners(scene)) {
    RTCGeometry mesh = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    auto* vertices = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(vec3),
                                             corners_.size());
    auto* indices = static_cast<uint32_t*>(rtcSetNewGeometryBuffer(
        mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(uvec3), corners_.size() / 3));
    std::ranges::copy(corners_, static_cast<vec3*>(vertices));
    std::iota(indices, indices + corners_.size(), 0);
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene_.get(), mesh);
    rtcReleaseGeometry(mesh);
    rtcSetSceneBuildQuality(scene_.get(), RTC_BUILD_QUALITY_HIGH);
    rtcCommitScene(scene_.get());
  }

  /// Fills in the set's answers and speed, the best of five runs, and returns the normals at the hits.
  std::vector<vec3> trace(RaySet& set, bool any_hit) const {
    std::vector<vec3> normals(set.origins.size());
    set.distances.resize(normals.size());
    for (int run = 0; run < 5; ++run) {
      const Stopwatch watch;
      parallel_ranges(normals.size(), 1024, [&](size_t begin, size_t end) {
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        for (size_t i = begin; i < end; ++i) {
          const vec4 from = set.origins[i], along = set.directions[i];
          RTCRayHit query{{from.x, from.y, from.z, 0, along.x, along.y, along.z, 0, along.w, ~0u}};
          any_hit ? rtcOccluded1(scene_.get(), &context, &query.ray)
                  : rtcIntersect1(scene_.get(), &context, &query);
          set.distances[i] = query.ray.tfar < along.w ? std::max(query.ray.tfar, 0.0f) : -1;
          normals[i] = {query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z};
        }
      });
      set.mrays_per_second = std::max(set.mrays_per_second, double(normals.size()) / watch.seconds() / 1e6);
    }
    return normals;
  }

 private:
  std::vector<vec3> corners_;
  std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device_{rtcNewDevice(nullptr), rtcReleaseDevice};
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene_{rtcNewScene(device_.get()), rtcReleaseScene};
};

RaySet camera_rays(const Camera& camera) {
  RaySet set{"primary"};
  const CameraAxes axes = camera_axes(camera);
  const double pixel = 2 * std::tan(glm::radians(camera.fov) / 2) / rays_down;
  for (int y = -rays_down / 2; y < rays_down / 2; ++y)
    for (int x = -rays_across / 2; x < rays_across / 2; ++x) {
      set.origins.emplace_back(camera.position, 0);
      set.directions.emplace_back(
          normalize(axes.forward + (axes.right * (x + 0.5) + axes.up * (y + 0.5)) * pixel), 1e30f);
    }
  return set;
}

/// A cosine-weighted bounce from each hit. Their number is cut to whole blocks.
RaySet bounced_rays(const RaySet& from, const std::vector<vec3>& normals, float gap, std::mt19937& random) {
  RaySet set{"diffuse"};
  std::normal_distribution<float> gauss;
  for (size_t i = 0; i < normals.size(); ++i) {
    if (from.distances[i] < 0) continue;
    const vec3 along(from.directions[i]), normal = faceforward(normalize(normals[i]), along, normals[i]);
    set.origins.emplace_back(vec3(from.origins[i]) + along * from.distances[i] + normal * gap, 0);
    set.directions.emplace_back(
        normalize(normal + normalize(vec3{gauss(random), gauss(random), gauss(random)})), 1e30f);
  }
  for (auto* rays : {&set.origins, &set.directions}) rays->resize(rays->size() / 128 * 128);
  return set;
}

}  // namespace

Yardstick run_embree(const Scene& scene) {
  const Embree embree(scene);
  const auto size = float(length(scene.bounds.size()));
  std::mt19937 random(1);
  Yardstick sets{camera_rays(scene.camera)};
  RaySet first = bounced_rays(sets.primary, embree.trace(sets.primary, false), 1e-4f * size, random);
  sets.shadow = {"shadow", first.origins, first.directions};
  for (vec4& direction : sets.shadow.directions) direction.w = size / 8;
  sets.diffuse = bounced_rays(first, embree.trace(first, false), 1e-4f * size, random);
  embree.trace(sets.diffuse, false);
  embree.trace(sets.shadow, true);
  return sets;
}

}  // namespace raykiln::bench

#else

raykiln::bench::Yardstick raykiln::bench::run_embree(const Scene&) {
  throw Error("this build has no Embree; install Embree 3 and configure with -DRAYKILN_EMBREE=ON");
}

#endif
