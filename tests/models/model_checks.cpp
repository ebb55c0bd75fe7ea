#include "models/model_checks.h"

#include <stb_image_write.h>

#include <cmath>

#include "io/load_scene.h"
#include "scene/tight_bounds.h"
#include "support/sound_mesh.h"

namespace raykiln {
namespace {

std::string vector_text(const dvec3& v) {
  return fmt::format("({:.6g} {:.6g} {:.6g})", v.x + 0, v.y + 0, v.z + 0);
}

std::string material_text(const Material& m) {
  std::string text = fmt::format("{} {} {} {} {} {} {} {}", m.name, vector_text(m.base_color),
                                 vector_text(m.emission), vector_text(m.specular_color * m.specular),
                                 m.roughness, m.metallic, m.alpha, m.transmission);
  for (const TextureMap& map : m.maps)
    if (map.image)
      text += vector_text(map.image->bytes().pixels[0]) + vector_text(map.u_row) + vector_text(map.v_row);
  return text;
}

}  // namespace

Scene ModelTest::load_at(double time, const std::string& name, std::string_view bytes,
                         const std::vector<std::string>& sets) const {
  Scene scene = load_scene({folder.write(name, bytes)}, sets);
  // A sequence and the viewer come from other times.
  for (const double moment : {1.0, 0.0, time}) set_time(scene, moment);
  return scene;
}

testing::AssertionResult is_near(const dvec3& actual, const dvec3& expected, double tolerance) {
  if (distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << vector_text(actual) << " is not " << vector_text(expected);
}

std::vector<Corners> world_triangles(const Model& model) {
  std::vector<Corners> triangles;
  for (const Object& object : model.objects)
    for (const uvec3 triangle : object.mesh->triangles) {
      Corners& corners = triangles.emplace_back();
      for (int i = 0; i < 3; ++i)
        corners[i] = object.transform * dvec4(object.mesh->positions[triangle[i]], 1);
    }
  return triangles;
}

WorldBox world_box(const Model& model) {
  WorldBox box;
  for (const Corners& corners : world_triangles(model))
    for (const dvec3& corner : corners) box.grow(corner);
  return box;
}

WorldBox world_box(const Scene& scene) {
  WorldBox box;
  for (const Object& object : scene.objects) grow_to_hold(object, box);
  return box;
}

dvec3 facing_area(const Model& model) {
  dvec3 sum(0);
  for (const Corners& c : world_triangles(model)) sum += cross(c[1] - c[0], c[2] - c[0]) / 2.0;
  return sum;
}

double surface_area(const Model& model) {
  double sum = 0;
  for (const Corners& c : world_triangles(model)) sum += length(cross(c[1] - c[0], c[2] - c[0])) / 2;
  return sum;
}

std::string fingerprint(const Model& model) {
  std::string text = fmt::format("{} warnings\n", model.warnings.size());
  for (const Object& object : model.objects) {
    const Mesh& mesh = *object.mesh;
    text += object.name + "\n";
    for (size_t t = 0; t < mesh.triangles.size(); ++t) {
      for (int corner = 0; corner < 3; ++corner) {
        const uint32_t i = mesh.triangles[t][corner];
        text += vector_text(object.transform * dvec4(mesh.positions[i], 1));
        if (!mesh.normals.empty()) text += vector_text(mesh.normals[i]);
        if (!mesh.uvs[0].empty()) text += vector_text(vec3(mesh.uvs[0][i], 0));
        if (!mesh.colors.empty()) text += vector_text(mesh.colors[i]);
      }
      text += material_text(model.materials[object.materials[mesh.slot_of(t)]]) + "\n";
    }
  }
  return text;
}

testing::AssertionResult is_sound(const Model& model) {
  for (const Object& object : model.objects) {
    if (!is_sound_mesh(*object.mesh, object.materials.size()))
      return testing::AssertionFailure() << "bad mesh in " << object.name;
    for (const uint32_t material : object.materials)
      if (material >= model.materials.size())
        return testing::AssertionFailure() << "bad material in " << object.name;
  }
  return testing::AssertionResult(!model.objects.empty());
}

std::string png_bytes(const ByteImage& image) {
  std::string bytes;
  stbi_write_png_to_func(
      [](void* to, void* data, int size) {
        static_cast<std::string*>(to)->append(static_cast<char*>(data), size);
      },
      &bytes, image.size.x, image.size.y, 4, image.pixels.data(), 0);
  return bytes;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  EXPECT_THAT(text, HasSubstr(std::string(from)));
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

}  // namespace raykiln
