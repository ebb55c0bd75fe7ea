#include "test_scenes.h"

#include <map>
#include <utility>

namespace raykiln {

std::shared_ptr<Mesh> quad_mesh(vec3 centre, vec3 half_right, vec3 half_up) {
  auto mesh = std::make_shared<Mesh>();
  for (const vec2 corner : {vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, 1)}) {
    mesh->positions.push_back(centre + half_right * corner.x + half_up * corner.y);
    mesh->bounds.grow(mesh->positions.back());
    mesh->uvs[0].push_back(vec2(corner.x, -corner.y) * 0.5f + 0.5f);
    mesh->tangents.emplace_back(normalize(half_right), 1);
  }
  mesh->triangles = {{0, 1, 2}, {0, 2, 3}};
  return mesh;
}

std::shared_ptr<Mesh> box_mesh() {
  auto mesh = std::make_shared<Mesh>();
  mesh->bounds = {vec3(-1), vec3(1)};
  for (int corner = 0; corner < 8; ++corner) mesh->positions.push_back(mesh->bounds.corner(corner));
  for (const uvec4 face :
       {uvec4(0, 2, 3, 1), {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}})
    mesh->triangles.insert(mesh->triangles.end(), {{face.x, face.y, face.z}, {face.x, face.z, face.w}});
  return mesh;
}

std::shared_ptr<Mesh> sphere_mesh(int levels, bool smooth) {
  auto mesh = std::make_shared<Mesh>();
  mesh->positions = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
  mesh->triangles = {{0, 1, 2}, {1, 3, 2}, {3, 4, 2}, {4, 0, 2}, {1, 0, 5}, {3, 1, 5}, {4, 3, 5}, {0, 4, 5}};
  for (int level = 0; level < levels; ++level) {
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> middles;
    const auto middle = [&](uint32_t a, uint32_t b) {
      const auto [entry, is_new] = middles.try_emplace(std::minmax(a, b), mesh->positions.size());
      if (is_new) mesh->positions.push_back(normalize(mesh->positions[a] + mesh->positions[b]));
      return entry->second;
    };
    for (const uvec3 t : std::exchange(mesh->triangles, {})) {
      const uvec3 m{middle(t.x, t.y), middle(t.y, t.z), middle(t.z, t.x)};
      mesh->triangles.insert(mesh->triangles.end(), {{t.x, m.x, m.z}, {m.x, t.y, m.y}, {m.z, m.y, t.z}, m});
    }
  }
  if (smooth) mesh->normals = mesh->positions;
  mesh->bounds = {vec3(-1), vec3(1)};
  return mesh;
}

Material lambertian(vec3 color) { return {.base_color = color, .specular = 0}; }

Material emissive(vec3 radiance, vec3 color) {
  return {.base_color = color, .specular = 0, .emission = radiance};
}

Material glass(float roughness) { return {.base_color = vec3(1), .roughness = roughness, .transmission = 1}; }

Scene empty_scene() {
  Scene scene;
  scene.render.size = {16, 16};
  scene.environment.color = vec3(0);
  return scene;
}

void add_object(Scene& scene, std::shared_ptr<const Mesh> mesh, const Material& material,
                const dmat4& transform) {
  for (int corner = 0; corner < 8; ++corner)
    scene.bounds.grow(transform * dvec4(mesh->bounds.corner(corner), 1));
  scene.objects.push_back({"", std::move(mesh), transform, {uint32_t(scene.materials.size())}});
  scene.materials.push_back(material);
}

Scene floor_scene(const Material& material, double x, double z) {
  Scene scene = empty_scene();
  add_object(scene, quad_mesh({0, 0, 0}, {20, 0, 0}, {0, 0, -20}), material);
  scene.camera = {.position = {x, 0.1, z}, .target = {x, 0, z}, .fov = 0.1f};
  return scene;
}

std::shared_ptr<const LightProfile> even_profile() {
  static const auto profile = std::make_shared<const LightProfile>(
      LightProfile{std::vector<float>(size_t(LightProfile::rows) * LightProfile::columns, 1), 1});
  return profile;
}

Scene with_all_features(Scene scene) {
  Material unused = glass(0);
  unused.alpha_mode = AlphaMode::mask;
  unused.clearcoat = unused.dispersion = 1;
  unused.map(MapSlot::clearcoat).image = std::make_shared<TextureImage>(FloatImage(ivec2(1)));
  unused.derives_tangents = true;
  scene.lights.push_back({.type = LightType::point, .intensity = 0, .profile = even_profile()});
  if (scene.film.has_alpha()) {
    scene.render.has_light_layers = true;
    scene.lights.back().group = "key";
  }
  scene.materials.push_back(glass(0));
  scene.materials.back().thin_walled = true;
  scene.objects.push_back(
      {"", sphere_mesh(0, false), dmat4(1), {uint32_t(scene.materials.size())}, false, true});
  scene.materials.push_back(unused);
  return scene;
}

dmat4 moved(dvec3 offset, dvec3 scale) {
  return {{scale.x, 0, 0, 0}, {0, scale.y, 0, 0}, {0, 0, scale.z, 0}, {offset, 1}};
}

FloatImage resolve_image(compute::Device& device, Renderer& renderer, ivec2 size) {
  const auto frame = device.create_texture({.size = {size, 1}});
  renderer.present(*frame);
  FloatImage image(size);
  frame->read({&image.pixels[0].x, 4 * image.pixels.size()});
  return image;
}

FloatImage render_image(compute::Device& device, const Scene& scene, int samples, Scheduling scheduling) {
  // Kept from test to test, which saves loading the kernels and also tries the updating of scenes.
  static auto& tracers = *new std::map<std::pair<compute::Device*, Scheduling>, std::unique_ptr<PathTracer>>;
  auto& tracer = tracers[{&device, scheduling}];
  if (!tracer) tracer = std::make_unique<PathTracer>(device, scene, nullptr, scheduling);
  tracer->restart(scene, {{{0, 0}, scene.render.size}});
  const auto frame = device.create_texture({});
  while (tracer->samples() < samples) tracer->advance({1 << 22, samples}, *frame);
  return resolve_image(device, *tracer, scene.render.size);
}

vec4 mean_of(const FloatImage& image) {
  dvec4 sum(0);
  for (const vec4& pixel : image.pixels) sum += pixel;
  return sum / double(image.pixels.size());
}

double difference_between(const FloatImage& a, const FloatImage& b) {
  double sum = 0;
  for (size_t i = 0; i < a.pixels.size(); ++i)
    sum += dot(a.pixels[i] - b.pixels[i], a.pixels[i] - b.pixels[i]);
  return std::sqrt(sum / (4 * a.pixels.size()));
}

}  // namespace raykiln
