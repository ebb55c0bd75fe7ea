#include "core/resources.h"
#include "custom/kernel_fixture.h"

namespace raykiln {
namespace {

class Editing : public KernelTest {};
RAYKILN_ON_EVERY_DEVICE(Editing);

constexpr const char* graded = R"(#include "part.h"
kernel void render(write_only image2d_t frame, int width, int height,
                   float gain) {  // = 2 [0, 10]
  const int x = get_global_id(0), y = get_global_id(1);
  if (x < width && y < height) write_imagef(frame, make_int2(x, y), make_float4(x, y, gain, PART));
})";

TEST_P(Editing, ANewArgumentSizeOrRegionNeedsNoCompiling) {
  folder.write("part.h", "#define PART 1");
  const auto scene = [&](const std::vector<std::string>& sets) {
    return load_kernel(graded, "render.size = [1, 1]", sets);
  };
  const auto renderer = make_custom_renderer(device(), scene({}));
  const double compile_seconds = renderer->stats().compile_seconds;
  EXPECT_THAT(draw(*renderer, scene({})), ElementsAre(vec4(0, 0, 2, 1)));

  const Scene changed = scene({"kernel.args.gain=5", "render.size=[5,4]"});
  EXPECT_TRUE(renderer->is_quick_change(changed));
  EXPECT_THAT(draw(*renderer, changed, SampleRange{{{3, 2}, {2, 1}}}, 1),
              ElementsAre(vec4(3, 2, 5, 1), vec4(4, 2, 5, 1)));
  EXPECT_EQ(renderer->stats().compile_seconds, compile_seconds);
  EXPECT_FALSE(renderer->is_quick_change(scene({"kernel.defines.A=1"})));
}

TEST_P(Editing, AReloadKeepsValuesAndTheLastGoodKernel) {
  const Path part = folder.write("part.h", "#define PART 1");
  const Scene scene = load_kernel(graded, "render.size = [1, 1]\nkernel.args.gain = 7");
  const auto renderer = make_custom_renderer(device(), scene, {.forgive_arguments = true});
  const auto reload = [&] { renderer->replace_program(device().build(renderer->source())); };
  // With RAYKILN_SOURCE_DIR set, the preludes are files too.
  std::vector<Path> files = renderer->files();
  if (const auto sources = resource_override_folder())
    std::erase_if(files, [&](const Path& file) { return file.string().starts_with(sources->string()); });
  EXPECT_THAT(files, ElementsAre(folder / "mine.cl", part));
  EXPECT_FALSE(renderer->is_live());

  folder.write("part.h", "#define PART 2");
  reload();
  EXPECT_THAT(draw(*renderer, scene), ElementsAre(vec4(0, 0, 7, 2)));

  folder.write("part.h", "\nnonsense here;");
  EXPECT_THAT(error_text(reload), HasSubstr("part.h:2"));
  write_kernel("kernel void render(write_only image2d_t frame, float gain, int unset) {}");
  EXPECT_THAT(error_text(reload), HasSubstr("'int unset' has no value"));
  EXPECT_THAT(draw(*renderer, scene), ElementsAre(vec4(0, 0, 7, 2)));

  write_kernel("kernel void render(write_only image2d_t frame) {}");
  reload();
  EXPECT_THAT(renderer->warnings(), testing::Contains(HasSubstr("no parameter 'gain'")));
  EXPECT_THAT(draw(*renderer, scene), ElementsAre(vec4(0)));
}

TEST_P(Editing, TexturesComeFromTheFactoryOnceAndAreGivenBack) {
  struct Counts {
    int made = 0, lent = 0, returned = 0;
  } counts;
  class Counting final : public compute::InteropResource<compute::Texture> {
   public:
    Counting(std::unique_ptr<compute::Texture> texture, Counts& counts)
        : texture_(std::move(texture)), counts_(counts) {
      ++counts.made;
    }

   private:
    compute::Texture& map_resource() override {
      ++counts_.lent;
      return *texture_;
    }
    void unmap_resource() noexcept override { ++counts_.returned; }

    std::unique_ptr<compute::Texture> texture_;
    Counts& counts_;
  };
  folder.write("one.raw", std::string("\0\0\x80\x3f", 4));
  const Scene scene =
      load_kernel("kernel void render(write_only image2d_t frame, read_only image1d_t t) {}",
                  "render.size = [1, 1]\nkernel.args.t = { texture = 'one.raw', size = [1] }");
  const auto renderer = make_custom_renderer(
      device(), scene,
      {.make_texture = [&](const compute::TextureShape& shape, std::span<const float> values) {
        EXPECT_THAT(std::vector(values.begin(), values.end()), ElementsAre(1));
        return std::make_unique<Counting>(device().create_texture(shape), counts);
      }});
  renderer->restart(scene, {{.size = {1, 1}}});
  EXPECT_EQ(counts.made, 0);
  draw(*renderer, scene);
  draw(*renderer, scene);
  EXPECT_EQ(ivec3(counts.made, counts.lent, counts.returned), ivec3(1, 2, 2));
}

}  // namespace
}  // namespace raykiln
