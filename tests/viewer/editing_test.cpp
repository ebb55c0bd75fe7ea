
#include <random>

#include "editing_fixture.h"
#include "scene/transforms.h"
#include "viewer/edit/render_arguments.h"
#include "viewer/edit/selection.h"
#include "viewer/preferences.h"

namespace raykiln::viewer {
namespace {

using testing::AllOf, testing::HasSubstr;

TEST_F(Editing, UndoAndRedoCoverEveryEdit) {
  const Scene before = workspace.scene();
  edit_everything();
  const Scene after = workspace.scene();
  EXPECT_EQ(find_material(after, "red")->roughness, 0.125f);
  EXPECT_EQ(after.lights.size(), 1);
  EXPECT_TRUE(workspace.document().has_unsaved_edits());
  int steps = 0;
  for (; workspace.document().can_undo(); ++steps) step([&] { workspace.document().undo(); });
  EXPECT_EQ(steps, 7);
  expect_same_image(workspace.scene(), before);
  EXPECT_FALSE(workspace.document().has_unsaved_edits());
  while (workspace.document().can_redo()) step([&] { workspace.document().redo(); });
  expect_same_image(workspace.scene(), after);
}

TEST_F(Editing, AMaterialEditTouchesNothingElse) {
  const Scene before = workspace.scene();
  step([&] { workspace.edit(red).set("metallic", 1); });
  const Scene& after = workspace.scene();
  EXPECT_TRUE(after.objects == before.objects && after.environment == before.environment);
  EXPECT_FALSE(after.materials == before.materials);
}

TEST_F(Editing, ASavedSceneLoadsAlikeAndKeepsItsComments) {
  edit_everything();
  create_directory(folder / "elsewhere");
  for (const Path& file : {folder / "scene.toml", folder / "elsewhere/copy.toml"}) {
    workspace.save(file);
    EXPECT_FALSE(workspace.document().has_unsaved_edits());
    EXPECT_THAT(read_file(file),
                AllOf(HasSubstr("# On top."), HasSubstr("# Beside a key."), HasSubstr("# Above a table.")));
    expect_same_image(load({file}), workspace.scene());
  }
}

TEST_F(Editing, TheCommandLineGivesTheSceneWhateverItsNames) {
  folder.write("odd.mtl", "newmtl 100%s ##a'b.c\nKd 1 0 0\n");
  open(folder.write("it's $odd.obj",
                    "mtllib odd.mtl\nusemtl 100%s ##a'b.c\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
  step([&] {
    workspace.edit({SectionKind::material, workspace.scene().materials.at(0).name}).set("ior", 2);
  });
  step([&] { add_light(workspace, walls, LightType::rect); });
  const Words words = render_arguments(workspace.document()).value();
  std::vector<Override> overrides;
  for (size_t i = 2; i < words.size(); i += 2) overrides.push_back(parse_override(words[i]));
  expect_same_image(load({words[0]}, overrides), workspace.scene());

  // tests/windows has the same for cmd.exe.
  if (on_windows) return;
  const std::string line = "printf '%s\\n' " + shell_line(words) + " >" + shell_line({folder / "words"});
  ASSERT_EQ(std::system(line.c_str()), 0);
  std::string expected;
  for (const std::string& word : words) expected += word + "\n";
  EXPECT_EQ(read_file(folder / "words"), expected);
}

TEST_F(Editing, AFailedLoadOrEditKeepsTheScene) {
  const Scene before = workspace.scene();
  open(folder.write("broken.glb", "no model"));
  step([&] { workspace.add_file(folder / "missing.obj"); });
  ASSERT_EQ(notices.shown.size(), 2);
  EXPECT_THAT(notices.shown[0].text, HasSubstr("broken.glb"));
  EXPECT_THAT(notices.shown[1].text, HasSubstr("missing.obj"));
  expect_same_image(workspace.scene(), before);
  EXPECT_FALSE(workspace.document().has_unsaved_edits());
}

TEST_F(Editing, ChangedFilesAreReloadedAndEditsAreKept) {
  step([&] { workspace.edit(red).set("roughness", 0.125); });
  folder.write("scene.toml", text + "[film]\nexposure = 2\n");
  EXPECT_TRUE(comes_about([&] { return workspace.scene().film.exposure == 2; }));
  folder.write("cornell-box.mtl", read_file(folder / "cornell-box.mtl") + "\nnewmtl green\nKd 0 0 1\n");
  folder.write("cornell-box.obj", read_file(folder / "cornell-box.obj") + "\no more\nf 1 2 3\n");
  EXPECT_TRUE(comes_about([&] { return workspace.scene().objects.back().name == "more"; }));
  EXPECT_EQ(find_material(workspace.scene(), "red")->roughness, 0.125f);
}

TEST_F(Editing, SavingOverAHandEditThatCannotBeReadKeepsACopy) {
  const std::string broken = text + "[film\n";
  folder.write("scene.toml", broken);
  EXPECT_TRUE(comes_about([&] { return !notices.shown.empty(); }));
  workspace.save(folder / "scene.toml");
  EXPECT_EQ(read_file(folder / "scene.toml.bak"), broken);
  folder.write("scene.toml", broken + "[");
  workspace.save(folder / "scene.toml");
  EXPECT_EQ(read_file(folder / "scene.toml.bak"), broken);
  EXPECT_EQ(read_file(folder / "scene.toml.bak.2"), broken + "[");
}

TEST_F(Editing, SavingReplacesNoFileThatTheSceneReads) {
  const std::string materials = read_file(folder / "cornell-box.mtl");
  if (!make_link("cornell-box.mtl", folder / "link.toml"))
    create_hard_link(folder / "cornell-box.mtl", folder / "link.toml");
  EXPECT_THROW(workspace.save(folder / "link.toml"), Error);
  EXPECT_EQ(read_file(folder / "cornell-box.mtl"), materials);
}

TEST_F(Editing, TheCommandLineDoesNotVouchForAStrangersKernel) {
  folder.write("k.cl", "");
  open(folder.write("scene.toml", text + "[kernel]\nfile = 'k.cl'\n"));
  // No option takes a key out of a file, so the line would have to name the kernel itself.
  step([&] { workspace.edit({SectionKind::render}).values.clear(); });
  EXPECT_FALSE(render_arguments(workspace.document()));
  EXPECT_THAT(render_arguments(workspace.document(), {.covers_all = true}).value(),
              testing::Contains("--trust"));
}

TEST_F(Editing, TheGizmoWorksInTheWorldAndAboutThePivot) {
  const SectionId model{SectionKind::model, "cornell-box"};
  step([&] {
    workspace.edit(model).set("rotation", dvec3(20, 30, 40));
    workspace.edit(model).set("scale", 2);
  });
  for (const SectionId& item : {tall, model}) {
    const auto placement = [&] {
      return placement_of(workspace.assembly(), workspace.description(), item).value();
    };
    const auto corner = [&] {
      const Object& object = workspace.scene().objects[objects_of(workspace.assembly(), item)[0]];
      return transform_point(object.transform, object.mesh->positions[0]);
    };
    const dvec3 shift(0.5, -1, 2), axis(0, 0, 1), moved = corner() + shift;
    step([&] { workspace.edit(item) = moved_by(placement(), shift); });
    EXPECT_LT(distance(corner(), moved), 1e-6);
    const dvec3 pivot = placement().pivot, spun = pivot + turned(moved - pivot, axis, 0.7);
    step([&] { workspace.edit(item) = turned_by(placement(), axis, 0.7); });
    EXPECT_LT(distance(corner(), spun), 1e-5);
    const dvec3 grown = mix(placement().pivot, spun, 3.0);
    step([&] { workspace.edit(item) = scaled_by(placement(), dvec3(3)); });
    EXPECT_LT(distance(corner(), grown), 1e-5);
  }
}

TEST(Navigation, ZoomKeepsWhatIsUnderTheCursorAndOrbitItsDistanceAtAnyScale) {
  std::mt19937 random(1);
  const auto any = [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); };
  for (int trial = 0; trial < 200; ++trial) {
    const double size = std::pow(10, 4 * any());
    Camera camera{.position = dvec3(any(), any(), 3) * size, .target = dvec3(any(), any(), any()) * size};
    if (trial % 2) camera.orthographic_height = float(size);
    const double reach = distance(camera.position, camera.target);
    const dvec2 place(any(), any()), shift(any(), any());
    const dvec3 point = point_at(camera, place, reach);
    EXPECT_LT(distance(place_of(zoom(camera, place, std::exp(any()), size), point).value(), place), 1e-5);
    EXPECT_LT(distance(place_of(pan(camera, shift), point).value(), place + shift), 1e-5);
    const Camera turned_camera = orbit(camera, shift * 5.0);
    EXPECT_NEAR(distance(turned_camera.position, camera.target) / reach, 1, 1e-9);
    EXPECT_GT(camera_axes(turned_camera).up.y, 0);
  }
}

TEST(Preferences, AreRememberedAndSurviveDamage) {
  const ScratchFolder folder;
  Preferences preferences{.window_size = {800, 600}, .sidebar_width = 400, .denoises = false};
  preferences.add_recent("/a \"b\"/c d.glb");
  write_preferences(preferences, folder / "new/viewer.txt");
  EXPECT_TRUE(read_preferences(folder / "new/viewer.txt") == preferences);
  EXPECT_TRUE(read_preferences(folder.write("bad.txt", "window_width -4\ninterface_scale x\n\xff")) ==
              Preferences());
}

TEST_F(Editing, AMeteredExposureStaysWhileALightIsEdited) {
  open(folder.write("lit.gltf", R"({"asset": {"version": "2.0"},
    "nodes": [{"mesh": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}],
    "extensions": {"KHR_lights_punctual": {"lights": [{"name": "sun", "type": "directional", "intensity": 683}]}},
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5121, "type": "VEC3", "count": 3}],
    "bufferViews": [{"buffer": 0, "byteLength": 9}], "buffers": [{"uri": "data:;base64,AAAAAQAAAAEA"}]})"));
  const float metered = workspace.scene().film.exposure;
  EXPECT_LT(metered, -7);
  step([&] { workspace.edit({SectionKind::light, "sun"}).set("intensity", 20); });
  EXPECT_EQ(workspace.scene().film.exposure, metered);
  step([&] { add_light(workspace, walls, LightType::sun); });
  EXPECT_FLOAT_EQ(workspace.scene().lights.at(1).intensity, 2 * std::exp2(-metered));
}

}  // namespace
}  // namespace raykiln::viewer
