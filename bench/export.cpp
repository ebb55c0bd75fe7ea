#include "export.h"

#include <fmt/format.h>
#include <stb_image_write.h>

#include <glm/matrix.hpp>
#include <map>

#include "core/error.h"

namespace raykiln::bench {
namespace {

std::string json_list(dvec3 v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); }

template <class T>
void append_bytes(std::string& file, const T& value) {
  file.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

/// Empty where no triangle has that slot.
std::string ply_of(const Object& object, uint32_t slot) {
  const Mesh& mesh = *object.mesh;
  std::string faces, vertices;
  for (size_t i = 0; i < mesh.triangles.size(); ++i)
    if (mesh.slot_of(i) == slot) append_bytes(faces += '\3', mesh.triangles[i]);
  if (faces.empty()) return {};
  const glm::dmat3 for_normals = transpose(inverse(glm::dmat3(object.transform)));
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    append_bytes(vertices, vec3(object.transform * dvec4(mesh.positions[i], 1)));
    if (!mesh.normals.empty()) append_bytes(vertices, vec3(normalize(for_normals * dvec3(mesh.normals[i]))));
    if (!mesh.uvs[0].empty()) append_bytes(vertices, mesh.uvs[0][i]);
  }
  return fmt::format(
             "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\nproperty float y\n"
             "property float z\n{}{}element face {}\nproperty list uchar int vertex_indices\nend_header\n",
             mesh.positions.size(),
             mesh.normals.empty() ? "" : "property float nx\nproperty float ny\nproperty float nz\n",
             mesh.uvs[0].empty() ? "" : "property float u\nproperty float v\n", faces.size() / 13) +
         vertices + faces;
}

class Exporter {
 public:
  explicit Exporter(Path folder) : folder_(std::move(folder)) {}

  std::string material(const Material& m) {
    return fmt::format(
        R"({{"base_color": {}, "emission": {}, "metallic": {}, "roughness": {}, "specular": {}, "ior": {}, )"
        R"("transmission": {}, "cutoff": {}, "color_map": {}, "alpha_map": {}, "normal_map": {}, "roughness_map": {}, "metallic_map": {}}})",
        json_list(m.base_color), json_list(m.emission), m.metallic, m.roughness, m.specular, m.ior,
        m.transmission, m.alpha_cutoff, image_file(m, MapSlot::base_color),
        m.alpha_mode == AlphaMode::opaque ? "null" : image_file(m, MapSlot::alpha),
        image_file(m, MapSlot::normal), image_file(m, MapSlot::roughness), image_file(m, MapSlot::metallic));
  }

  std::vector<std::string> shapes(const Scene& scene) const {
    std::vector<std::string> entries;
    for (const Object& object : scene.objects)
      for (uint32_t slot = 0; slot < object.materials.size(); ++slot) {
        const std::string ply = ply_of(object, slot), name = fmt::format("{}.ply", entries.size());
        if (ply.empty()) continue;
        write_file_atomically(folder_ / name, ply);
        entries.push_back(fmt::format(R"({{"file": "{}", "material": {}, "flat": {}}})", name,
                                      object.materials[slot], object.mesh->normals.empty()));
      }
    return entries;
  }

 private:
  std::string image_file(const Material& material, MapSlot slot) {
    if (!material.map(slot).image) return "null";
    const auto* image = std::get_if<ByteImage>(&material.map(slot).image->tile(TextureImage::untiled));
    if (!image || material.map(slot).image->is_tiled())
      throw Error("only untiled 8-bit textures are exported");
    const auto [entry, is_new] = images_.try_emplace(image, fmt::format("{}.png", images_.size()));
    const Path file = folder_ / entry->second;
    if (is_new && !stbi_write_png(file.c_str(), image->size.x, image->size.y, 4, image->pixels.data(), 0))
      throw Error("cannot write {}", file.string());
    return '"' + entry->second + '"';
  }

  Path folder_;
  std::map<const ByteImage*, std::string> images_;
};

}  // namespace

void export_scene(const Scene& scene, const Path& folder) {
  if (scene.environment.map) throw Error("only an environment of one colour can be exported");
  create_directories(folder);
  Exporter exporter(folder);
  std::vector<std::string> materials, suns;
  for (const Material& material : scene.materials) materials.push_back(exporter.material(material));
  for (const Light& light : scene.lights) {
    if (light.type != LightType::sun) throw Error("of the lights, only suns can be exported");
    suns.push_back(fmt::format(R"({{"direction": {}, "irradiance": {}}})", json_list(light.direction),
                               json_list(light.color * light.intensity)));
  }
  const Camera& camera = scene.camera;
  write_file_atomically(
      folder / "scene.json",
      fmt::format(R"({{"size": [{}, {}], "bounces": {}, "position": {}, "target": {}, "up": {}, "fov": {}, )"
                  R"("environment": {}, "suns": [{}], "materials": [{}], "shapes": [{}]}})",
                  scene.render.size.x, scene.render.size.y, scene.render.bounces, json_list(camera.position),
                  json_list(camera.target), json_list(camera.up), camera.fov,
                  json_list(scene.environment.color * scene.environment.intensity), fmt::join(suns, ", "),
                  fmt::join(materials, ", "), fmt::join(exporter.shapes(scene), ", ")));
}

}  // namespace raykiln::bench
