#include "document/assembler.h"
#include "io/file_cache.h"
#include "io/scene_file.h"
#include "io/scene_writer.h"
#include "scene_fixture.h"

namespace raykiln {
namespace {

class SubdividedScene : public SceneFixture {
 protected:
  /// How far the surface reaches along (1, 1, 1), where the cube has a corner.
  static double corner_of(const Scene& scene) {
    double reach = 0;
    for (const vec3 p : scene.objects[0].mesh->positions)
      reach = std::max<double>(reach, (p.x + p.y + p.z) / 3);
    return reach;
  }
};

TEST_F(SubdividedScene, QuadsStayQuadsAndTouchingPartsAreOneSurface) {
  const Scene scene = load(cube + "subdivide = 1");
  ASSERT_EQ(scene.objects.size(), 1u);
  EXPECT_EQ(scene.objects[0].mesh->triangles.size(), 48u);
  EXPECT_EQ(scene.objects[0].mesh->positions.size(), 26u);
  EXPECT_NEAR(corner_of(scene), 5.0 / 9, 1e-6);
  EXPECT_EQ(load(cube).objects.size(), 2u);
  EXPECT_EQ(load(cube + "subdivide = 2\nscheme = 'loop'").objects[0].mesh->triangles.size(), 12u * 16);
}

TEST_F(SubdividedScene, FacesKeepTheirMaterials) {
  folder.write("cube.obj", std::string(cube_obj).insert(cube_obj.find("f 5 6"), "usemtl other\n"));
  const Scene scene = load(cube + "subdivide = 2");
  const Mesh& mesh = *scene.objects[0].mesh;
  for (size_t i = 0; i < mesh.triangles.size(); ++i) {
    const uvec3 corners = mesh.triangles[i];
    const vec3 centre = mesh.positions[corners.x] + mesh.positions[corners.y] + mesh.positions[corners.z];
    EXPECT_EQ(scene.materials[scene.objects[0].materials[mesh.slot_of(i)]].name,
              centre.z > std::max(std::abs(centre.x), std::abs(centre.y)) ? "other" : "paint");
  }
}

TEST_F(SubdividedScene, TagsAndAnglesMakeCreases) {
  EXPECT_NEAR(corner_of(load(cube + "subdivide = 3\ncrease_angle = 80")), 1, 1e-6);
  EXPECT_LT(corner_of(load(cube + "subdivide = 3\ncrease_angle = 90")), 0.6);
  EXPECT_EQ(load(cube + "subdivide = 1\nscheme = 'bilinear'").objects[0].mesh->positions.size(), 6u * 9);
  for (const char* tag : {"t corner 1/1/0 6 10\n", "t crease 3/1/0 2 6 7 10\nt crease 2/1/0 5 6 99\n"}) {
    folder.write("cube.obj", std::string(cube_obj) + tag + "t interpolateboundary 1/0/0 1\n");
    EXPECT_NEAR(corner_of(load(cube + "subdivide = 3")), 1, 1e-6) << tag;
  }
  folder.write("cube.obj", std::string(cube_obj) + "t crease 2/1/0 7 8 1\n");
  EXPECT_THAT(refusal(cube + "subdivide = 1"), AllOf(HasSubstr("cube.obj:19"), HasSubstr("from 0 to 7")));
}

TEST_F(SubdividedScene, TrianglesAreWeldedFirst) {
  std::string stl = "solid\n";
  const char* corners[] = {"0 0 0", "1 0 0", "0 1 0", "-0 0 1"};
  for (const ivec3 face : {ivec3(0, 2, 1), ivec3(0, 1, 3), ivec3(0, 3, 2), ivec3(1, 2, 3), ivec3(1, 1, 2)})
    stl += fmt::format("facet normal 0 0 0\nouter loop\nvertex {}\nvertex {}\nvertex {}\nendloop\nendfacet\n",
                       corners[face.x], corners[face.y], corners[face.z]);
  const Scene scene =
      load_scene({folder.write("a.stl", stl + "endsolid\n")}, {"model.subdivide=1", "model.scheme=loop"});
  EXPECT_EQ(scene.objects[0].mesh->triangles.size(), 16u);
  EXPECT_EQ(scene.objects[0].mesh->positions.size(), 10u);
}

TEST_F(SubdividedScene, OffsetsAreSavedAndLeaveTheMeshAndTheViewAlone) {
  const std::string plain = cube + "subdivide = 2\n", key = "[model.object.body]\nvertex_offsets = ";
  const std::string rows = "[\n  [6, 0, 0.5, 0],\n  [2, 1, 2, 3],\n]";
  FileCache files;
  SceneAssembler assembler(files);
  const Scene before = assembler.assemble(describe_scene({scene_file(plain)})).scene;
  const SceneDescription edited = describe_scene({scene_file(plain + key + rows)});
  const Scene after = assembler.assemble(edited).scene;
  EXPECT_EQ(after.objects[0].mesh, before.objects[0].mesh);
  EXPECT_EQ(after.camera, before.camera);
  EXPECT_THAT(after.objects[0].pose.offsets,
              ElementsAre(VertexOffset{6, {0, 0.5, 0}}, VertexOffset{2, {1, 2, 3}}));
  EXPECT_THAT(format_scene_file(edited, folder.path()), HasSubstr(key + rows));

  EXPECT_THAT(refusal(plain + key + "[[8, 0, 0, 1]]"), HasSubstr("the cage has no vertex 8"));
  EXPECT_THAT(refusal(plain + key + "[[1, 2], [3, 4]]"), HasSubstr("expected a list of lists of 4 numbers"));
  EXPECT_THAT(refusal(cube + "position = [[1, 2, 3]]"), HasSubstr("expected 3 numbers"));
  EXPECT_THAT(load(cube + key + rows).warnings, ElementsAre(HasSubstr("no effect while subdivide is 0")));
}

TEST_F(SubdividedScene, AHeightMapThatCannotApplySaysWhy) {
  folder.write("height.ppm", "P6 1 1 255 aaa");
  const std::string displaced = cube + "displacement = 'height.ppm'\n";
  EXPECT_THAT(load(displaced).warnings, ElementsAre(HasSubstr("no effect while subdivide is 0")));
  EXPECT_THAT(load(displaced + "subdivide = 1").warnings, ElementsAre(HasSubstr("no texture coordinates")));
  EXPECT_THAT(refusal(cube + "subdivide = 1\ndisplacement = 'no.png'"), HasSubstr("model.cube.displacement"));
}

}  // namespace
}  // namespace raykiln
