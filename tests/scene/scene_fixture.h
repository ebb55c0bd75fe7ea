#pragma once

#include <gmock/gmock.h>

#include "io/load_scene.h"
#include "support/error_text.h"
#include "support/scratch_folder.h"

namespace raykiln {

using testing::AllOf, testing::ElementsAre, testing::HasSubstr;

/// A cube from -1 to 1 with the material "paint". Its front is the object "door".
inline constexpr std::string_view cube_obj = R"(mtllib cube.mtl
v -1 -1 -1
v 1 -1 -1
v 1 1 -1
v -1 1 -1
v -1 -1 1
v 1 -1 1
v 1 1 1
v -1 1 1
o body
usemtl paint
f 1 4 3 2
f 1 2 6 5
f 4 8 7 3
f 1 5 8 4
f 2 3 7 6
o door
f 5 6 7 8
)";

class SceneFixture : public testing::Test {
 protected:
  SceneFixture() {
    folder.write("cube.obj", cube_obj);
    folder.write("cube.mtl", "newmtl paint\nKd 0.1 0.2 0.3\nPr 0.25\n");
  }

  Path scene_file(std::string_view text) const { return folder.write("scene.toml", text); }
  Scene load(std::string_view text, const std::vector<std::string>& sets = {}) const {
    return load_scene({scene_file(text)}, sets);
  }
  std::string refusal(std::string_view text, const std::vector<std::string>& sets = {}) const {
    return error_text([&] { load(text, sets); });
  }

  ScratchFolder folder;
  const std::string cube = "[[model]]\nfile = 'cube.obj'\n";
};

/// To compare with values that a test spells out.
template <class Item>
std::vector<Item> without_ids(std::vector<Item> items) {
  for (Item& item : items) item.id = 0;
  return items;
}

inline testing::AssertionResult is_near(const dvec3& found, const dvec3& expected, double tolerance = 1e-6) {
  if (length(found - expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << found.x << ", " << found.y << ", " << found.z;
}

}  // namespace raykiln
