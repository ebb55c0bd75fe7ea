#include "compute/source/includes.h"
#include "compute/source/signatures.h"
#include "custom/kernel_fixture.h"
#include "render/custom/kernel_devices.h"
#include "render/custom/launch_plan.h"

namespace raykiln {
namespace {

using Widget = KernelControl::Widget;
constexpr auto opencl = compute::Backend::opencl;

std::vector<compute::Signature> signatures_with(const std::string& parameters) {
  return read_signatures(
      expand_includes({.text = "kernel void render(\n" + parameters + "\n) {}"}, opencl).text, opencl);
}

KernelControl control_of(const std::string& parameter) {
  return read_control(signatures_with(parameter).at(0).parameters.at(0));
}

std::string refusal(const std::string& parameters, const std::string& arguments = "") {
  const ScratchFolder folder;
  folder.write("four.raw", std::string(16, '\0'));
  FileCache files;
  const Scene scene = SceneAssembler(files)
                          .assemble(parse_scene_file("[kernel.args]\n" + arguments, folder / "s.toml"))
                          .scene;
  return error_text([&] { plan_launches(signatures_with(parameters), scene.kernel, opencl, false); });
}

TEST(Controls, CommentsGiveDefaultsRangesAndWidgets) {
  const KernelControl scale = control_of("float scale // = 4 [0.1, 20] log, in metres");
  EXPECT_THAT(scale.default_value, ElementsAre(4));
  EXPECT_EQ(scale.range, (std::array{0.1, 20.0}));
  EXPECT_TRUE(scale.logarithmic);
  EXPECT_EQ(scale.description, "in metres");

  const std::tuple<const char*, Widget, std::vector<double>> cases[] = {
      {"float a //=.5f[0,1]", Widget::slider, {0.5}},
      {"float4 a /* = (1, 0.5, 0.2, 1) color */", Widget::color, {1, 0.5, 0.2, 1}},
      {"float4 a // = (float4)(1, 2, 3, 4)", Widget::drag, {1, 2, 3, 4}},
      {"float2 a // = [1, 2] [0, 4]", Widget::slider, {1, 2}},
      {"int2 a // = -3 colorful", Widget::drag, {-3, -3}},
      {"uint a // = 0xffu - the mask", Widget::drag, {255}},
      {"int a // = true", Widget::checkbox, {1}},
      {"int a // = 0 [0, 1]", Widget::checkbox, {0}},
      {"float a // = 1 checkbox", Widget::checkbox, {1}},
      {"float a // = 2 [metres]", Widget::drag, {2}},
      {"float a // [0, 9]", Widget::slider, {}},
      {"float a // as in y = 2", Widget::drag, {}},
      {"global float* a // = anything", Widget::buffer_file, {}},
      {"image2d_t a", Widget::texture_file, {}}};
  for (const auto& [parameter, widget, value] : cases) {
    EXPECT_EQ(control_of(parameter).widget, widget) << parameter;
    EXPECT_EQ(control_of(parameter).default_value, value) << parameter;
  }
}

TEST(Controls, ACommentThatWouldBeMisreadIsRefused) {
  for (const char* parameter : {"float a // = 0,5", "float a // = 1/3", "float a // = 2 * M_PI",
                                "float a // = PI", "float a // =", "float a // = 3x", "float4 a // = (1, 2",
                                "float4 a // = (1, 2)", "float2 a // = 1, 2", "int a // = 2.5",
                                "uint a // = -1", "float a // = 1 [5, 2]", "float a // = 1 [0; 2]"})
    EXPECT_THAT(error_text([&] { control_of(parameter); }),
                AllOf(HasSubstr("<text>:2: parameter '"), HasSubstr("expected")))
        << parameter;
}

TEST(LaunchPlan, EveryMismatchIsNamedWithItsPlace) {
  const std::array<const char*, 3> cases[] = {
      {"float scale", "", "<text>:2: parameter 'float scale' has no value"},
      {"global int* items", "", "'int* items' has no value: set kernel.args.items to { buffer"},
      {"float scale", "sclae = 2",
       "s.toml:2: kernel.args.sclae = 2: the kernel has no parameter 'sclae' to set; it has scale"},
      {"int count", "count = 2.50",
       "s.toml:2: kernel.args.count = 2.50: parameter 'int count' (<text>:2) takes one whole number"},
      {"int count", "count = 2147483648", "from -2147483648 to 2147483647"},
      {"uint count", "count = -1", "from 0 to 4294967295"},
      {"float big // = 1e39", "", "to 3.4e38"},
      {"float4 tint", "tint = [1, 2, 3]", "takes 4 numbers"},
      {"float scale", "scale = { bytes = 4 }", "takes one number"},
      {"global float4* items", "items = 3", "takes { buffer"},
      {"global float4* items", "items = { bytes = 20 }", "items of 16 bytes, and 20 bytes"},
      {"image2d_t t", "t = { texture = 'four.raw', size = [4] }", "takes a 2D texture, and this one is 1D"},
      {"image1d_t t", "t = { texture = 'four.raw', size = [4], wrap = 'repeat', normalized = false }",
       "normalized"},
      {"image2d_t t", "t = { texture = 'four.raw', size = [2, 2], wrap = ['repeat', 'clamp'] }",
       "a wrap for each axis"},
      {"int width", "width = 3", "'width' is filled in by raykiln"},
      {"float width", "", "'float width' is filled in by raykiln, so it must be int"},
      {"sampler_t photo_sampler", "", "belongs to no texture"},
      {"local float* scratch", "", "kernel.shared_bytes"},
      {"int rk_mine", "", "reserved"},
      {"Thing thing", "", "'Thing thing' has a type that raykiln cannot fill"},
      {"read_only image2d_t rk_last_out", "", "refers to 'out', which is no buffer, texture or image"}};
  for (const auto& [parameter, argument, message] : cases)
    EXPECT_THAT(refusal(std::string("write_only image2d_t frame, ") + parameter, argument),
                HasSubstr(message));
  EXPECT_THAT(refusal("image2d_t frame"), HasSubstr("must be a write_only image2d_t"));
  EXPECT_THAT(refusal("int width"), HasSubstr("no parameter 'frame'"));
}

TEST(LaunchPlan, AValueFromTheCommandLineIsQuoted) {
  SceneDescription description;
  apply_override(parse_override("kernel.args.radius=[1,2]"), description);
  FileCache files;
  const KernelSettings kernel = SceneAssembler(files).assemble(description).scene.kernel;
  EXPECT_THAT(error_text([&] { plan_launches(signatures_with("float radius"), kernel, opencl, false); }),
              HasSubstr("kernel.args.radius = [1,2]"));
}

TEST(KernelDevices, APlainKernelGetsItsOwnBackEndOrAMessage) {
  EXPECT_EQ(choose_devices_for({.file = "a.cl", .plain = true}, "auto").at(0).backend, opencl);
  EXPECT_EQ(choose_devices_for({.file = "a.cu"}, "opencl").at(0).backend, opencl);
  EXPECT_THAT(error_text([] { choose_devices_for({.file = "a.CU", .plain = true}, "opencl"); }),
              AllOf(HasSubstr("a.CU"), HasSubstr("only under CUDA")));
}

}  // namespace
}  // namespace raykiln
