#include <bit>
#include <random>

#include "render/path/queue_tracer.h"
#include "support/devices.h"
#include "test_scenes.h"

namespace raykiln {
namespace {

struct Rays {
  std::vector<vec4> origins, directions;

  void add(dvec3 origin, dvec3 direction, float reach = 1e30f) {
    origins.emplace_back(origin, 0);
    directions.emplace_back(normalize(direction), reach);
  }
};

/// Distances, negative for a miss, and whether anything lies within reach.
struct Answers {
  std::vector<float> distances;
  std::vector<bool> blocked;
};

constexpr const char* plain_trace_source = R"(
#include <geometry/bundle.h>
kernel void trace(RK_SCENE, global const float4* origins, global const float4* directions, global float4* hits,
                  global float4* sums, int count) {
  RkScene scene = RK_OPEN_SCENE;
  const int i = get_global_id(0);
  if (i >= count) return;
  const RkHit hit = rk_closest_hit(&scene, rk_ray(rk_xyz(origins[i]), rk_xyz(directions[i]), RK_FAR));
  hits[i] = make_float4(hit.distance, hit.u, hit.v, as_float(hit.primitive));
  sums[i].x = rk_occluded(&scene, rk_ray(rk_xyz(origins[i]), rk_xyz(directions[i]), directions[i].w)) ? 0.0f : 1.0f;
}
kernel void trace_bundles(RK_SCENE, global const float4* origins, global const float4* directions, global float4* hits,
                          global float4* sums, int count) {
  RkScene scene = RK_OPEN_SCENE;
  const int first = get_global_id(0) * RK_BUNDLE, end = min(first + RK_BUNDLE, count);
  RkBundle bundle;
  bundle.count = 0;
  for (int i = first; i < end; ++i) rk_add_ray(&scene, &bundle, rk_ray(rk_xyz(origins[i]), rk_xyz(directions[i]), RK_FAR));
  rk_find_closest(&scene, &bundle, 0);
  bundle.count = 0;
  for (int i = first; i < end; ++i) {
    const RkHit hit = bundle.traversals[i - first].hit;
    hits[i] = make_float4(hit.distance, hit.u, hit.v, as_float(hit.primitive));
    rk_add_ray(&scene, &bundle, rk_ray(rk_xyz(origins[i]), rk_xyz(directions[i]), directions[i].w));
  }
  rk_find_any(&scene, &bundle);
  for (int i = first; i < end; ++i) sums[i].x = rk_shadow_transmittance(bundle.traversals + (i - first)).x;
})";

class Traversal : public DeviceTest {
 protected:
  /// By one ray a thread, by bundles, and by the wavefront's queue.
  static std::vector<Answers> trace(const Scene& scene, const Rays& rays) {
    const DeviceScene uploaded(device(), scene);
    const uint32_t count = rays.origins.size();
    const auto origins = device().upload(rays.origins), directions = device().upload(rays.directions);
    const auto hits = device().create_buffer(count * sizeof(vec4)),
               sums = device().create_buffer(count * sizeof(vec4));
    const auto collect = [&] {
      Answers answers;
      for (const vec4 hit : hits->read<vec4>())
        answers.distances.push_back(std::bit_cast<uint32_t>(hit.w) == RK_NONE ? -1 : hit.x);
      for (const vec4 sum : sums->read<vec4>()) answers.blocked.push_back(sum.x == 0);
      hits->clear();
      sums->clear();
      return answers;
    };

    const auto program =
        device().build({.text = plain_trace_source, .defines = uploaded.defines(), .fast_math = true});
    const std::array plain{program->kernel("trace"), program->kernel("trace_bundles")};
    const QueueTracer queued(*uploaded.programs(), uploaded.defines());
    for (auto* kernel : {plain[0].get(), plain[1].get(), queued.bounces.get()}) {
      uploaded.bind(*kernel);
      kernel->set("origins", *origins);
      kernel->set("directions", *directions);
      kernel->set("hits", *hits);
    }
    std::vector<Answers> all;
    for (const auto& kernel : plain) {
      kernel->set("sums", *sums);
      kernel->set("count", int(count));
      device().launch(*kernel, {.threads = {count, 1, 1}, .block = ivec3(32, 1, 1)});
      all.push_back(collect());
    }

    std::vector<vec4> lights;
    for (uint32_t i = 0; i < count; ++i) lights.emplace_back(1, 1, 1, std::bit_cast<float>(i));
    const auto light_buffer = device().upload(lights),
               instances = device().create_buffer(count * sizeof(uint32_t));
    const auto sizes = device().upload(std::array{RkQueueSizes{count, 0, count, 0}});
    uploaded.bind(*queued.shadows);
    queued.bounces->set("hit_instances", *instances);
    queued.shadows->set("shadow_origins", *origins);
    queued.shadows->set("shadow_directions", *directions);
    queued.shadows->set("shadow_lights", *light_buffer);
    for (const char* name :
         {"sums", "layer_sums", "backdrop_sums", "shadow_low_splits", "shadow_high_splits"})
      queued.shadows->set(name, *sums);
    for (auto* kernel : {queued.bounces.get(), queued.shadows.get()}) {
      kernel->set("sizes", *sizes);
      kernel->set("step", 0);
      device().launch(*kernel, persistent_shape(*kernel, count));
    }
    all.push_back(collect());
    return all;
  }

  void expect_brute_force_answers(const Scene& scene) {
    std::vector<std::array<dvec3, 3>> triangles;
    for (const Object& object : scene.objects)
      for (const uvec3 corners : object.mesh->triangles) {
        const auto place = [&](uint32_t i) {
          return dvec3(object.transform * dvec4(object.mesh->positions[i], 1));
        };
        if (object.visible) triangles.push_back({place(corners.x), place(corners.y), place(corners.z)});
      }
    Rays rays;
    for (int i = 0; i < 1500; ++i) {
      const dvec3 origin = point() * 1.5;
      rays.add(origin, i % 10 == 0 ? dvec3(i % 3 == 0, i % 3 == 1, i % 3 == 2) : point() * 0.7 - origin,
               1.2f);
    }
    const auto all_answers = trace(scene, rays);
    int hits = 0;
    for (size_t i = 0; i < rays.origins.size(); ++i) {
      const double nearest = brute_force(triangles, rays.origins[i], rays.directions[i]);
      hits += nearest > 0;
      for (const Answers& answers : all_answers) {
        ASSERT_NEAR(answers.distances[i], nearest, 2e-4) << "ray " << i;
        ASSERT_EQ(answers.blocked[i], nearest > 0 && nearest < 1.2f) << "ray " << i;
      }
    }
    EXPECT_GT(hits, 300);
    EXPECT_LT(hits, 1450);
  }

  /// Moeller and Trumbore, in double precision.
  static double brute_force(const std::vector<std::array<dvec3, 3>>& triangles, dvec3 origin,
                            dvec3 direction) {
    double nearest = -1;
    for (const auto& [a, b, c] : triangles) {
      const dvec3 p = cross(direction, c - a), q = cross(origin - a, b - a);
      const dvec3 tuv = dvec3(dot(c - a, q), dot(origin - a, p), dot(direction, q)) / dot(b - a, p);
      if (tuv.x > 0 && tuv.y >= 0 && tuv.z >= 0 && tuv.y + tuv.z <= 1 && (nearest < 0 || tuv.x < nearest))
        nearest = tuv.x;
    }
    return nearest;
  }

  dvec3 point() { return {unit_(random_), unit_(random_), unit_(random_)}; }

  std::shared_ptr<Mesh> soup(uint32_t count) {
    auto mesh = std::make_shared<Mesh>();
    for (uint32_t i = 0; i < count; ++i) {
      const dvec3 corner = point();
      mesh->positions.insert(mesh->positions.end(),
                             {corner, corner + point() * 0.2, corner + point() * (i % 8 ? 0.2 : 2)});
      mesh->triangles.emplace_back(3 * i, 3 * i + 1, 3 * i + 2);
    }
    mesh->bounds = {vec3(-3), vec3(3)};
    return mesh;
  }

 private:
  std::mt19937 random_{3};
  std::uniform_real_distribution<double> unit_{-1, 1};
};
RAYKILN_ON_EVERY_CODE_PATH(Traversal);

TEST_P(Traversal, MatchesBruteForce) {
  Scene scene = empty_scene();
  add_object(scene, soup(400), {});
  expect_brute_force_answers(scene);
}

TEST_P(Traversal, MatchesBruteForceAmongInstances) {
  Scene scene = empty_scene();
  add_object(scene, soup(60), {});
  const auto shared = soup(20);
  for (int i = 0; i < 20; ++i)
    add_object(scene, shared, {}, {{point(), 0}, {point(), 0}, {point(), 0}, {point(), 1}});
  scene.objects[3].visible = false;
  add_object(scene, shared, {}, moved({0, 0.3, 0}, {1, 0, 1}));
  expect_brute_force_answers(with_all_features(scene));
}

TEST_P(Traversal, TheQueueFindsTheSameFaceWhereManyTie) {
  // Each layer ties with its neighbours but not with theirs, so the order of the tests decides.
  Scene scene = empty_scene();
  const auto clutter = soup(200);
  for (int layer = 0; layer < 6; ++layer) {
    add_object(scene, sphere_mesh(3, false), {}, moved({0, 0, 0}, dvec3(2 + 2e-5 * layer)));
    add_object(scene, clutter, {}, moved(point() * 0.3, dvec3(0.3)));
  }
  Rays rays;
  for (int i = 0; i < 3000; ++i) rays.add(point(), point());
  const auto answers = trace(scene, rays);
  EXPECT_GT(std::ranges::count_if(answers[0].distances, [](float distance) { return distance > 1; }), 1000);
  EXPECT_EQ(answers.back().distances, answers[0].distances);
}

TEST_P(Traversal, FindsNoCrackAtEdgesOrVertices) {
  const auto sphere = sphere_mesh(3, false);
  for (const double scale : {1e-4, 1.0, 1e5}) {
    Scene scene = empty_scene();
    add_object(scene, sphere, {}, moved(dvec3(3, -2, 1) * scale, dvec3(scale)));
    Rays rays;
    for (const uvec3 corners : sphere->triangles)
      for (int i = 0; i < 24; ++i) {
        const dvec3 a = sphere->positions[corners[i % 3]], b = sphere->positions[corners[(i + 1) % 3]];
        const dvec3 inside = i % 2 ? point() * 0.5 : dvec3(0);
        rays.add((inside + dvec3(3, -2, 1)) * scale, mix(a, b, i < 9 ? 0 : std::abs(point().x)) - inside);
      }
    for (const Answers& answers : trace(scene, rays)) {
      EXPECT_EQ(std::count(answers.distances.begin(), answers.distances.end(), -1.0f), 0) << scale;
      EXPECT_EQ(std::count(answers.blocked.begin(), answers.blocked.end(), false), 0) << scale;
    }
  }
}

TEST_P(Traversal, MissesInAnEmptySceneAndWithRaysThatAreNotFinite) {
  Rays rays;
  rays.add({0, 0, 0}, {0, 0, 0});
  rays.add({INFINITY, 0, 0}, {1, 0, 0});
  Scene scene = empty_scene();
  add_object(scene, sphere_mesh(1, false), {});
  for (const Answers& answers : trace(scene, rays)) EXPECT_EQ(answers.distances, std::vector<float>(2, -1));
  rays.add({0, 0, -1}, {0, 0, 1});
  for (const Answers& answers : trace(empty_scene(), rays))
    EXPECT_EQ(answers.distances, std::vector<float>(3, -1));
}

}  // namespace
}  // namespace raykiln
