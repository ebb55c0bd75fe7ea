#include "yardstick.h"

#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "core/error.h"

namespace raykiln::bench {
namespace {

template <class T>
std::vector<T> read_items(const Path& file) {
  const std::string bytes = read_file(file);
  std::vector<T> items(bytes.size() / sizeof(T));
  std::memcpy(items.data(), bytes.data(), items.size() * sizeof(T));
  return items;
}

RaySet read_ray_set(const Path& folder, const std::string& name, const std::string& report) {
  struct Answer {
    float distance;
    int32_t triangle;
  };
  RaySet set{name};
  for (const auto& ray : read_items<std::array<vec4, 2>>(folder / (name + ".rays"))) {
    set.origins.push_back(ray[0]);
    set.directions.push_back(ray[1]);
  }
  for (const Answer& answer : read_items<Answer>(folder / (name + ".hits")))
    set.distances.push_back(answer.triangle < 0 ? -1 : answer.distance);
  const size_t line = report.find(name + " ");
  if (line == std::string::npos) throw Error("the yardstick gave no figure for {} rays", name);
  set.mrays_per_second = std::stod(report.substr(line + name.size()));
  return set;
}

}  // namespace

std::vector<vec3> world_corners(const Scene& scene) {
  std::vector<vec3> corners;
  for (const Object& object : scene.objects)
    for (const uvec3& triangle : object.mesh->triangles)
      for (int i = 0; i < 3; ++i)
        corners.emplace_back(object.transform * dvec4(object.mesh->positions[triangle[i]], 1));
  return corners;
}

Yardstick run_yardstick(const Path& program, const Scene& scene) {
  const Path folder = std::filesystem::temp_directory_path() / fmt::format("raykiln-bench-{}", getpid());
  create_directories(folder);
  const std::vector<vec3> corners = world_corners(scene);
  write_file_atomically(folder / "triangles",
                        {reinterpret_cast<const char*>(corners.data()), corners.size() * sizeof(vec3)});
  const dvec3 eye = scene.camera.position, target = scene.camera.target;
  const std::string command =
      fmt::format("'{0}' '{1}/triangles' '{1}' {2} {3} {4} {5} {6} {7} {8} > '{1}/report'", program.string(),
                  folder.string(), eye.x, eye.y, eye.z, target.x, target.y, target.z, scene.camera.fov);
  if (std::system(command.c_str()) != 0) throw Error("failed: {}", command);
  const std::string report = read_file(folder / "report");
  Yardstick yardstick{read_ray_set(folder, "primary", report), read_ray_set(folder, "diffuse", report),
                      read_ray_set(folder, "shadow", report)};
  remove_all(folder);
  return yardstick;
}

}  // namespace raykiln::bench
