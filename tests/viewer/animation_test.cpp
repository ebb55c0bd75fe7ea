#include <gmock/gmock.h>

#include "display/window.h"
#include "io/load_scene.h"
#include "support/devices.h"
#include "support/scratch_folder.h"
#include "support/system.h"
#include "viewer/draw/shared_vertices.h"
#include "viewer/edit/cage_edit.h"
#include "viewer/edit/navigation.h"
#include "viewer/edit/timeline.h"

namespace raykiln::viewer {
namespace {

/// A triangle and a camera, which both rise by 1 in the 2 seconds of a clip. The triangle's node doubles it.
Path write_lift(const ScratchFolder& folder) {
  const std::vector<float> numbers{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 0, 1, 0};
  folder.write("lift.bin", {reinterpret_cast<const char*>(numbers.data()), 4 * numbers.size()});
  return folder.write("lift.gltf", R"({"asset": {"version": "2.0"},
    "nodes": [{"children": [1, 2]}, {"name": "sheet", "mesh": 0, "scale": [2, 2, 2]}, {"camera": 0, "translation": [0, 0, 5]}],
    "cameras": [{"type": "perspective", "perspective": {"yfov": 1}}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "animations": [{"samplers": [{"input": 1, "output": 2}],
                    "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
    "buffers": [{"uri": "lift.bin", "byteLength": 68}], "bufferViews": [{"buffer": 0, "byteLength": 68}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
                  {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "type": "SCALAR", "count": 2},
                  {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "type": "VEC3", "count": 2}]})");
}

class Animating : public testing::Test {
 protected:
  void SetUp() override {
    workspace.open({write_lift(folder)});
    finish_edit();
  }
  void finish_edit() {
    workspace.document().commit();
    do workspace.update(1);
    while (workspace.is_busy());
  }
  const Object& sheet() const { return workspace.scene().objects[0]; }

  const SectionId model{SectionKind::model, "lift"}, object{SectionKind::object, "sheet", "lift"};
  ScratchFolder folder;
  Notices notices;
  Workspace workspace{notices, [] {}};
  Timeline timeline{workspace};
};

TEST_F(Animating, TheTimeIsNoEditButOutlastsOnesAndIsSaved) {
  timeline.go_to(1);
  EXPECT_FALSE(workspace.document().can_undo());
  workspace.edit(model).set("position", dvec3(3, 0, 0));
  finish_edit();
  EXPECT_EQ(dvec3(sheet().transform[3]), dvec3(3, 0.5, 0));
  timeline.step(100);
  EXPECT_EQ(workspace.scene().camera.position, dvec3(3, 1, 5));
  workspace.save(folder / "saved.toml");
  EXPECT_EQ(load_scene({folder / "saved.toml"}).objects[0].transform, sheet().transform);
}

TEST_F(Animating, AMovedCameraStopsRidingUntilItIsChosenAgain) {
  const Camera moved = orbit(workspace.scene().camera, {0.3, 0});
  workspace.move_camera(moved);
  timeline.go_to(1);
  EXPECT_EQ(workspace.scene().camera.position, moved.position);
  workspace.choose_camera(0);
  finish_edit();
  timeline.go_to(2);
  EXPECT_EQ(workspace.scene().camera.position, dvec3(0, 1, 5));
}

TEST_F(Animating, PlayingStartsAgainAtTheEndAndIsNeverBlurred) {
  workspace.edit({SectionKind::animation}).set("shutter", 0.5);
  finish_edit();
  timeline.go_to(2);
  timeline.toggle();
  timeline.advance(true);
  EXPECT_LT(workspace.scene().time, 2);
  EXPECT_EQ(workspace.scene().shutter, 0);
  timeline.toggle();
  EXPECT_EQ(workspace.scene().shutter, 0.5);
}

TEST_F(Animating, ACagePointGoesWhereItIsDraggedAndComesBackWithUndo) {
  workspace.edit(model).set("subdivide", 2);
  finish_edit();
  const std::vector<dvec3> before = cage_points(sheet());
  for (int drag = 0; drag < 2; ++drag) {
    workspace.edit(object).set("vertex_offsets", moved_cage_point(sheet(), 1, dvec3(0, 0, 1)));
    finish_edit();
  }
  EXPECT_THAT(cage_points(sheet()), testing::ElementsAre(before[0], before[1] + dvec3(0, 0, 2), before[2]));
  EXPECT_THAT(moved_cage_point(sheet(), 1, std::nullopt), testing::IsEmpty());
  workspace.save(folder / "saved.toml");
  EXPECT_THAT(read_file(folder / "saved.toml"), testing::HasSubstr("[1, 0, 0, 1]"));
  workspace.document().undo();
  finish_edit();
  EXPECT_EQ(cage_points(sheet())[1], before[1] + dvec3(0, 0, 1));
}

using OneVertexBuffer = DeviceTest;
RAYKILN_ON_EVERY_DEVICE(OneVertexBuffer);

TEST_P(OneVertexBuffer, GlSeesWhatTheKernelsWrote) {
  ensure_display();
  const display::Window window({.size = {64, 64}, .visible = false});
  const auto sharer = window.open_device(device().info());
  const ScratchFolder folder;
  Scene scene = load_scene({write_lift(folder)}, {"model.subdivide=1"});
  DeviceScene uploaded(*sharer, scene);
  SharedVertices vertices;
  for (const float height : {0.0f, 1.0f, 3.0f}) {
    scene.objects[0].pose.offsets = {{0, {0, 0, height}}, {1, {0, 0, height}}, {2, {0, 0, height}}};
    uploaded.update(scene);
    vertices.update(*sharer, &uploaded, scene, true);
    const Mesh& mesh = *scene.objects[0].mesh;
    ASSERT_TRUE(vertices.find(0, mesh));
    std::vector<vec4> drawn(mesh.positions.size());
    glBindBuffer(GL_ARRAY_BUFFER, vertices.name());
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, GLsizeiptr(drawn.size() * sizeof(vec4)), drawn.data());
    for (size_t i = 0; i < drawn.size(); ++i)
      EXPECT_LT(distance(vec3(drawn[i]), mesh.positions[i] + vec3(0, 0, height)), 1e-6);
    EXPECT_NEAR(uploaded.deformer()->bounds(0).high.z, height, 1e-6);
  }
}

}  // namespace
}  // namespace raykiln::viewer
