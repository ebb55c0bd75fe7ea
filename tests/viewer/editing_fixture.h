#pragma once

#include <gmock/gmock.h>

#include <thread>

#include "core/resources.h"
#include "io/file_cache.h"
#include "support/scratch_folder.h"
#include "support/system.h"
#include "viewer/edit/light_edits.h"
#include "viewer/edit/navigation.h"
#include "viewer/edit/workspace.h"

namespace raykiln::viewer {

inline const SectionId red{SectionKind::material, "red"}, tall{SectionKind::object, "tall", "cornell-box"};

class Editing : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* name : {"cornell-box.obj", "cornell-box.mtl"})
      copy_file(data_folder() / "assets" / name, folder / name);
    open(folder.write("scene.toml", text));
  }

  void settle() {
    do workspace.update(1);
    while (workspace.is_busy());
  }
  void open(const Path& file) {
    workspace.open({file});
    settle();
  }
  void step(const std::function<void()>& edit) {
    edit();
    workspace.document().commit();
    settle();
  }
  /// Returns whether it came about within a generous time.
  bool comes_about(const std::function<bool()>& condition) {
    for (const Stopwatch watch; !condition() && watch.seconds() < 20;
         std::this_thread::sleep_for(std::chrono::milliseconds(10)))
      settle();
    return condition();
  }
  void edit_everything() {
    step([&] { workspace.edit(red).set("roughness", 0.125); });
    step([&] { workspace.edit(tall).set("offset", dvec3(0.1, 0.2, 0.3)); });
    step([&] { workspace.set_visible({SectionKind::object, "short", "cornell-box"}, false); });
    step([&] { add_light(workspace, walls, LightType::spot); });
    step([&] { workspace.move_camera(orbit(workspace.scene().camera, {0.3, 0.1})); });
    step([&] { workspace.save_view(); });
    step([&] { workspace.edit({SectionKind::film}).set("exposure", 1.5); });
  }

  /// Meshes and maps are compared by address, so they are left out.
  static void expect_same_image(const Scene& a, const Scene& b) {
    EXPECT_TRUE(a.render == b.render && a.film == b.film && a.lights == b.lights &&
                a.materials == b.materials);
    EXPECT_TRUE(a.camera == b.camera);
    ASSERT_EQ(a.objects.size(), b.objects.size());
    for (size_t i = 0; i < a.objects.size(); ++i)
      EXPECT_TRUE(a.objects[i].transform == b.objects[i].transform &&
                  a.objects[i].visible == b.objects[i].visible);
  }
  static Scene load(const std::vector<Path>& inputs, const std::vector<Override>& overrides = {}) {
    FileCache files;
    return SceneAssembler(files).assemble(describe_scene(inputs, overrides)).scene;
  }

  const std::string text =
      "# On top.\n[render]\nspp = 4  # Beside a key.\n\n# Above a table.\n[[model]]\nfile = "
      "\"cornell-box.obj\"\n";
  ScratchFolder folder;
  Notices notices;
  Walls walls;
  Workspace workspace{notices, {}};
};

}  // namespace raykiln::viewer
