#pragma once

#include <gmock/gmock.h>

#include <array>
#include <string>
#include <vector>

#include "io/model_file.h"
#include "scene/scene.h"
#include "support/error_text.h"
#include "support/scratch_folder.h"

namespace raykiln {

using testing::AllOf, testing::ElementsAre, testing::HasSubstr, testing::IsEmpty;

/// Each test has a folder to write its files to.
class ModelTest : public testing::Test {
 protected:
  Model load(const std::string& name, std::string_view bytes) const {
    return read_model(folder.write(name, bytes));
  }
  std::string failure(const std::string& name, std::string_view bytes) const {
    return error_text([&] { load(name, bytes); });
  }

  /// The file's scene, with its animation at that time.
  Scene load_at(double time, const std::string& name, std::string_view bytes,
                const std::vector<std::string>& sets = {}) const;

  ScratchFolder folder;
};

testing::AssertionResult is_near(const dvec3& actual, const dvec3& expected, double tolerance = 1e-5);

using Corners = std::array<dvec3, 3>;
std::vector<Corners> world_triangles(const Model& model);
WorldBox world_box(const Model& model);
/// Of what shows, as it is posed.
WorldBox world_box(const Scene& scene);
/// Half the sum of the triangles' cross products: it shrinks if any faces the other way.
dvec3 facing_area(const Model& model);
double surface_area(const Model& model);

/// Everything that decides an image, as text.
std::string fingerprint(const Model& model);
/// Checks what scene/mesh.h promises.
testing::AssertionResult is_sound(const Model& model);

std::string png_bytes(const ByteImage& image);
inline u8vec4 first_texel(const TextureMap& map) { return map.image->bytes().pixels.at(0); }
std::string replaced(std::string text, std::string_view from, std::string_view to);

template <class T>
std::string raw_bytes(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

}  // namespace raykiln
