#include "compute/source/shader.h"
#include "io/scene_file.h"
#include "io/scene_writer.h"
#include "scene_fixture.h"

namespace raykiln {
namespace {

class ShaderKeys : public SceneFixture {
 protected:
  ShaderKeys() {
    folder.write(
        "s.cl",
        "\xef\xbb\xbfvoid shade(const RkScene* scene, RkSurface* surface,\r\n float veins, // = 3 [0, 10]\r\n"
        " float4 tint) { // = (1, 0, 0) color\r\n}");
  }
  const std::string shaded = cube + "[material.paint]\nshader = 's.cl'\n";
};

TEST_F(ShaderKeys, TakeDefaultsAndArgumentsAndSurviveSaving) {
  EXPECT_THAT(load(shaded).materials[0].shader_values, ElementsAre(Numbers{3}, Numbers{1, 0, 0, 1}));
  const std::string text = shaded + "shader_args = { tint = [0, 0.1, 1e-7], veins = -2 }";
  EXPECT_THAT(load(text, {"material.paint.shader_args.veins=5"}).materials[0].shader_values,
              ElementsAre(Numbers{5}, Numbers{0, 0.1, 1e-7, 1}));
  const SceneDescription description = describe_scene({scene_file(text)});
  EXPECT_EQ(load(format_scene_file(description, folder.path())).materials[0].shader_values,
            load(text).materials[0].shader_values);
}

TEST_F(ShaderKeys, APresetFitsItsObjectAndCanLoseItsShader) {
  const std::string checker = cube + "[material.paint]\npreset = 'checker'\n";
  EXPECT_THAT(load(checker).materials[0].shader_values[0], ElementsAre(0.25));
  EXPECT_EQ(load(checker + "shader = ''").materials[0].shader, nullptr);
}

TEST_F(ShaderKeys, NameWhatIsWrong) {
  EXPECT_THAT(refusal(shaded, {"material.paint.shader_args.vein=1"}), HasSubstr("veins"));
  EXPECT_THAT(load(shaded + "shader_args.vein = 1").warnings, testing::Contains(HasSubstr("veins")));
  EXPECT_THAT(refusal(shaded + "shader_args.veins = [1, 2]"),
              AllOf(HasSubstr("scene.toml:5"), HasSubstr("one number")));
  EXPECT_THAT(refusal(shaded + "shader_args.veins = 'many'"), HasSubstr("a table of numbers"));
  folder.write("s.cl", "void shade(RkSurface* surface) {}");
  EXPECT_THAT(refusal(shaded), HasSubstr("has no function `void shade("));
  folder.write("s.cl", "void shade(const RkScene* scene, RkSurface* surface, global float* table) {}");
  EXPECT_THAT(refusal(shaded), HasSubstr("'float* table' of a shader"));
}

}  // namespace

}  // namespace raykiln
