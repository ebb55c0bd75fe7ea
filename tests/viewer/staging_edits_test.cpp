#include "editing_fixture.h"
#include "scene/framing.h"
#include "scene/transforms.h"
#include "support/error_text.h"
#include "viewer/edit/material_edits.h"
#include "viewer/edit/selection.h"

namespace raykiln::viewer {
namespace {

using testing::ElementsAre, testing::HasSubstr;

const SectionId shorter{SectionKind::object, "short", "cornell-box"}, perfume{SectionKind::model, "perfume"};

class Staging : public Editing {
 protected:
  /// Each test's edits must also be saved whole, and be undone whole.
  void TearDown() override {
    const Scene edited = workspace.scene();
    workspace.save(folder / "saved.toml");
    expect_same_image(load({folder / "saved.toml"}), edited);
    while (workspace.document().can_undo()) workspace.document().undo();
    settle();
    expect_same_image(load(workspace.opened_inputs()), workspace.scene());
  }
  /// Meshes and maps are compared by address, so only where maps lie is compared.
  static void expect_same_image(Scene a, Scene b) {
    for (Scene* scene : {&a, &b})
      for (Material& material : scene->materials)
        for (auto& map : material.maps) map.image = {};
    Editing::expect_same_image(a, b);
  }

  void open_perfume() { open(data_folder() / "assets/perfume.obj"); }
  Words materials(const SectionId& item) const { return materials_of(workspace.assembly(), item); }
  const Material& material(const SectionId& item) const {
    return *find_material(workspace.scene(), materials(item).at(0));
  }
  WorldBox bounds(const SectionId& item) const {
    WorldBox box;
    for (const size_t index : objects_of(workspace.assembly(), item))
      box.grow(object_bounds(workspace.scene().objects[index]));
    return box;
  }
  const Path logo = data_folder() / "assets/logo.png";
};

TEST_F(Staging, APresetChangesOneObjectAndTriedPresetsLeaveNoTrail) {
  const Words shared = materials(shorter);
  ASSERT_EQ(materials(tall), shared);
  for (const char* preset : {"chrome", "gold"}) step([&] { assign_preset(workspace, tall, preset); });
  EXPECT_EQ(material(tall).metallic, 1);
  EXPECT_EQ(materials(shorter), shared);
  EXPECT_FALSE(workspace.description().find({SectionKind::material, "chrome"}));
}

TEST_F(Staging, AnObjectsOwnMaterialStartsAsTheSharedOne) {
  const Material before = material(tall);
  std::string own;
  step([&] { own = make_material_own(workspace, tall, before.name); });
  EXPECT_EQ(material(tall).base_color, before.base_color);
  step([&] { workspace.edit({SectionKind::material, own}).set("metallic", 1); });
  EXPECT_EQ(material(tall).metallic, 1);
  EXPECT_EQ(material(shorter).metallic, 0);
  EXPECT_EQ(make_material_own(workspace, tall, own), own);
}

TEST_F(Staging, MaterialsAreCreatedDuplicatedRenamedAndPasted) {
  const vec3 color = material(red).base_color;
  const std::vector<size_t> walls_of_red = objects_of(workspace.assembly(), red);
  step([&] { assign_material(workspace, tall, duplicate_material(workspace, "red")); });
  step([&] { assign_material(workspace, shorter, create_material(workspace)); });
  step([&] { rename_material(workspace, "red", "brick wall"); });
  EXPECT_THAT(materials(tall), ElementsAre("red_2"));
  EXPECT_THAT(materials(shorter), ElementsAre("material"));
  EXPECT_EQ(material(tall).base_color, color);
  EXPECT_EQ(objects_of(workspace.assembly(), {SectionKind::material, "brick wall"}), walls_of_red);
  EXPECT_THAT(error_text([&] { rename_material(workspace, "red_2", "green"); }), HasSubstr("already"));

  const std::string copied = material_text(workspace, "brick wall");
  open_perfume();
  step([&] { assign_material(workspace, perfume, paste_material(workspace, copied)); });
  EXPECT_EQ(material(perfume).base_color, color);
  EXPECT_THAT(error_text([&] { paste_material(workspace, "hello"); }), HasSubstr("no material"));
}

TEST_F(Staging, DroppedPicturesBecomeMapsByTheirNames) {
  for (const char* name : {"Oak_1K_Color.png", "Oak_1K_NormalGL.png", "Oak_1K_Roughness.png"})
    copy_file(logo, folder / name);
  step([&] { set_maps(workspace, "green", {logo}); });
  step([&] {
    set_maps(workspace, "red",
             {folder / "Oak_1K_Color.png", folder / "Oak_1K_NormalGL.png", folder / "Oak_1K_Roughness.png"});
  });
  EXPECT_TRUE(material({SectionKind::material, "green"}).map(MapSlot::base_color).image);
  for (const MapSlot slot : {MapSlot::base_color, MapSlot::normal, MapSlot::roughness})
    EXPECT_TRUE(material(red).map(slot).image);
  EXPECT_EQ(material(red).base_color, vec3(1));
  step([&] { set_map(workspace, "red", "normal_map", {}); });
  EXPECT_FALSE(material(red).map(MapSlot::normal).image);
  EXPECT_TRUE(material(red).map(MapSlot::roughness).image);
}

TEST_F(Staging, AModelStandsUpSplitsAndIsDuplicatedWithItsDecal) {
  open_perfume();
  const WorldBox lying = bounds(perfume);
  step([&] { stand_upright(workspace, perfume); });
  const WorldBox standing = bounds(perfume);
  EXPECT_NEAR(standing.size().y, lying.size().z, 1e-6);
  EXPECT_NEAR(standing.low.y, lying.low.y, 1e-6);

  step([&] { workspace.edit(perfume).set("split", true); });
  const SectionId plinth{SectionKind::object, "perfume_1", "perfume"},
      cap{SectionKind::object, "perfume_4", "perfume"};
  EXPECT_NEAR(bounds(plinth).low.y, standing.low.y, 1e-6);
  const dvec3 top(bounds(cap).centre().x, standing.high.y, bounds(cap).centre().z);
  step([&] { add_decal(workspace, logo, {objects_of(workspace.assembly(), cap).at(0), top, {0, 1, 0}}); });
  SectionId copy;
  step([&] { copy = duplicate(workspace, cap); });
  step([&] { drop_to_ground(workspace, copy); });
  EXPECT_NEAR(bounds(copy).low.y, standing.low.y, 1e-6);
  EXPECT_LT(distance(bounds(copy).size(), bounds(cap).size()), 1e-6);
  ASSERT_EQ(workspace.assembly().decals.size(), 2);
  const Placement moved =
      *placement_of(workspace.assembly(), workspace.description(), {SectionKind::decal, "logo_2"});
  EXPECT_LT(distance(moved.pivot, top + bounds(copy).centre() - bounds(cap).centre()), 1e-6);
  step([&] { remove_item(workspace, copy); });
  EXPECT_EQ(workspace.assembly().decals.size(), 1);
}

TEST_F(Staging, ShapesStandOnTheFloorAndLeaveTheModelFree) {
  open_perfume();
  const WorldBox model = bounds(perfume);
  for (const BasicShape shape :
       {BasicShape::sphere, BasicShape::box, BasicShape::plane, BasicShape::backdrop}) {
    SectionId added;
    step([&] { added = add_shape(workspace, shape); });
    EXPECT_NEAR(bounds(added).low.y, model.low.y, 1e-4) << added.name;
  }
  EXPECT_GT(distance(bounds({SectionKind::model, "sphere"}).centre(), model.centre()), model.size().x / 2);
  EXPECT_GT(bounds({SectionKind::model, "backdrop"}).high.y, model.high.y);
}

TEST_F(Staging, ANewLightIsOutOfFrameAndAimedAndAClickPlacesItsHighlight) {
  open_perfume();
  const Camera camera = workspace.scene().camera;
  const double aspect = double(workspace.scene().render.size.x) / workspace.scene().render.size.y;
  SectionId id;
  for (const LightType type : {LightType::spot, LightType::rect}) {
    step([&] { id = add_light(workspace, walls, type, perfume); });
    const Light& light = workspace.scene().lights.back();
    EXPECT_GT(dot(dvec3(light.direction), normalize(bounds(perfume).centre() - light.position)), 0.9999);
    const std::optional<dvec2> place = place_of(camera, light.position);
    EXPECT_TRUE(!place || std::abs(place->x) > aspect || std::abs(place->y) > 1);
  }
  const SurfacePoint point{0, bounds(perfume).centre(), normalize(dvec3(0.3, 1, 1))};
  step([&] { place_highlight(workspace, id, point); });
  const dvec3 halfway = normalize(workspace.scene().lights.back().position - point.position) +
                        normalize(camera.position - point.position);
  EXPECT_LT(distance(normalize(halfway), point.normal), 1e-6);
}

TEST_F(Staging, AnOrbitInARoomStopsShortOfTheWallsAndComesBack) {
  Camera camera = workspace.scene().camera;
  camera.position = {0, 1.6, 0.9};
  camera.target = {0, 1.6, -0.9};
  workspace.move_camera(camera);
  const auto turn = [&](double step, int steps) {
    for (int i = 0; i < steps; ++i)
      workspace.move_camera(orbit_within(walls, workspace.scene(), {step, 0}, 1.8));
    return workspace.scene().camera.position;
  };
  const double side = std::abs(turn(0.06, 20).x);
  EXPECT_GT(side, 0.9);
  EXPECT_LT(side, 0.995);
  EXPECT_LT(distance(workspace.scene().camera.position, camera.target), 1.79);
  EXPECT_NEAR(distance(turn(-0.06, 8), camera.target), 1.8, 1e-6);
  workspace.document().commit();
}

}  // namespace
}  // namespace raykiln::viewer
