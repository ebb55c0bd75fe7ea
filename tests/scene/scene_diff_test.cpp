#include "scene/scene_diff.h"

#include "document/assembler.h"
#include "io/file_cache.h"
#include "scene_fixture.h"

namespace raykiln {
namespace {

using testing::IsEmpty;

class SceneDiffs : public SceneFixture {
 protected:
  Scene assemble(const std::string& text) {
    return SceneAssembler(files).assemble(parse_scene_file(fixed + text, folder / "scene.toml")).scene;
  }
  SceneDiff diff(const std::string& before, const std::string& after) {
    return {assemble(before), assemble(after)};
  }

  FileCache files;
  const std::string fixed = "camera = { position = [0, 0, 9], target = [0, 0, 0] }\n";
  const std::string a = cube + "name = 'a'\n", b = cube + "name = 'b'\nscale = 0.5\n";
};

TEST_F(SceneDiffs, FollowObjectsByIdThroughRemovingAddingAndMoving) {
  EXPECT_FALSE(diff(a + b, a + b).changes_radiance());

  const SceneDiff removal = diff(a + b, b);
  EXPECT_THAT(removal.objects.removed, ElementsAre(0, 1));
  EXPECT_THAT(removal.objects.changed, IsEmpty());
  EXPECT_EQ(removal.objects.earlier_index(1), 3);

  const SceneDiff addition = diff(b, a + b);
  EXPECT_THAT(addition.objects.added, ElementsAre(0, 1));
  EXPECT_EQ(addition.objects.earlier_index(0), ListDiff::none);

  const SceneDiff move = diff(a + b, a + b + "[model.object.door]\noffset = [0, 0.1, 0]\n");
  EXPECT_THAT(move.objects.changed, ElementsAre(3));
  EXPECT_TRUE(move.objects.keeps_indices());
  EXPECT_FALSE(move.changes_light_sources());
}

TEST_F(SceneDiffs, TellTheLightsOnlyOfMaterialsThatEmit) {
  const std::string rough = "[material.paint]\nroughness = 1\n", lamp = "[material.paint]\nemission = 2\n";
  EXPECT_THAT(diff(a, a + rough).materials.changed, ElementsAre(0));
  EXPECT_FALSE(diff(a, a + rough).changes_light_sources());
  EXPECT_TRUE(diff(a, a + lamp).emitters);
  EXPECT_TRUE(diff(a + lamp, a).emitters);
  EXPECT_TRUE(diff(a + b + lamp, a + lamp).emitters);
}

TEST_F(SceneDiffs, FollowLightsAndTellTheViewFromTheLight) {
  const std::string key = "[[light]]\nname = 'key'\ntype = 'sun'\n",
                    rim = "[[light]]\nname = 'rim'\ntype = 'sun'\n";
  const SceneDiff removal = diff(a + key + rim, a + rim);
  EXPECT_THAT(removal.lights.removed, ElementsAre(0));
  EXPECT_THAT(removal.lights.changed, IsEmpty());

  const SceneDiff view = diff(a, a + "[render]\nsize = [4, 4]\nspp = 2\n[film]\nexposure = 1\n");
  EXPECT_TRUE(view.size && view.sample_count);
  EXPECT_FALSE(view.changes_radiance());
  EXPECT_TRUE(diff(a, a + "[render]\nbounces = 1\n").changes_radiance());
}

}  // namespace
}  // namespace raykiln
