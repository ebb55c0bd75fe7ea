#include "models/gltf_builder.h"

#include <nlohmann/json.hpp>

namespace raykiln {

GltfTest::GltfTest()
    : json_(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "buffers": [{}]})") {
  add_floats({0, 0, 0, 1, 0, 0, 0, 1, 0}, 3);
}

void GltfTest::set(const std::string& pointer, const std::string& json) {
  nlohmann::json document = nlohmann::json::parse(json_);
  document[nlohmann::json::json_pointer(pointer)] = nlohmann::json::parse(json);
  json_ = document.dump(1);
}

void GltfTest::set_material(const std::string& json) {
  set("/materials/0", json);
  set("/meshes/0/primitives/0/material", 0);
}

int GltfTest::add_view(std::string_view bytes) {
  set("/bufferViews/-",
      fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}}})", binary.size(), bytes.size()));
  binary.append(bytes).append(-bytes.size() % 4, '\0');
  set("/buffers/0/byteLength", int(binary.size()));
  return views_++;
}

int GltfTest::add_accessor(std::string_view bytes, int component_type, const std::string& type,
                           size_t count) {
  set("/accessors/-", fmt::format(R"({{"bufferView": {}, "componentType": {}, "type": "{}", "count": {}}})",
                                  add_view(bytes), component_type, type, count));
  return accessors_++;
}

int GltfTest::add_floats(const std::vector<float>& values, int components) {
  return add_accessor(raw_bytes(values), 5126, components == 16 ? "MAT4" : fmt::format("VEC{}", components),
                      values.size() / components);
}

void GltfTest::set_indices(const std::vector<uint16_t>& indices) {
  set("/meshes/0/primitives/0/indices", add_accessor(raw_bytes(indices), 5123, "SCALAR", indices.size()));
}

int GltfTest::add_texture(std::string_view encoded_image) {
  set("/images/-", fmt::format(R"({{"bufferView": {}}})", add_view(encoded_image)));
  set("/textures/-", fmt::format(R"({{"source": {}}})", textures_));
  return textures_++;
}

std::string GltfTest::glb() const {
  const auto word = [](size_t value) { return raw_bytes<uint32_t>({uint32_t(value)}); };
  const std::string text = json_ + std::string(-json_.size() % 4, ' ');
  const std::string chunks = word(text.size()) + "JSON" + text + word(binary.size()) + "BIN" + '\0' + binary;
  return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

std::string GltfTest::gltf(const std::string& uri) const {
  nlohmann::json document = nlohmann::json::parse(json_);
  document["buffers"][0]["uri"] = uri;
  return document.dump(1);
}

}  // namespace raykiln
