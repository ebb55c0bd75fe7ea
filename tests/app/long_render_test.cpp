
#include <glm/trigonometric.hpp>
#include <nlohmann/json.hpp>

#include "io/image_reader.h"
#include "long_render_fixture.h"
#include "session/film/metadata.h"

namespace raykiln {
namespace {

TEST_F(LongRender, WritesLayersAlphaAndTheCamera) {
  // The triangle covers the centre, and not the top corners.
  succeed({"render",   stored / "scene.toml",
           "--size",   "16x8",
           "--region", "0,0,12,8",
           "--seed",   "7",
           "--set",    "camera.position=0,0,24",
           "--set",    "film.transparent=true",
           "--aov",    "albedo,normal",
           "--aov",    "depth,object",
           "--tile",   "3",
           "-o",       "a.exr",
           "-o",       "a.png"});
  const size_t centre = 5 * 12 + 8;
  for (const auto& [channel, value] : {std::pair{"A", 1.0},
                                       {"albedo.R", 0.5},
                                       {"albedo.G", 0.25},
                                       {"albedo.B", 0.125},
                                       {"normal.X", 0},
                                       {"normal.Y", 0},
                                       {"normal.Z", 1},
                                       {"depth.Z", 24},
                                       {"object.id", 1}}) {
    EXPECT_NEAR(plane("a.exr", channel)[centre], value, 1e-4) << channel;
    EXPECT_EQ(plane("a.exr", channel)[0], 0) << channel;
  }
  EXPECT_THAT(plane("a.exr", "depth.Z"), testing::Each(testing::AnyOf(0, testing::FloatNear(24, 1e-4f))));
  const ByteImage png = decode_image(read_file(folder / "a.png"), "PNG");
  const std::vector<float> alpha = plane("a.exr", "A");
  for (size_t i = 0; i < alpha.size(); ++i) EXPECT_NEAR(png.pixels[i].w, 255 * alpha[i], 0.51);

  ImageMetadata found = metadata("a.exr");
  EXPECT_EQ(found["raykiln.samples"], "4");
  EXPECT_EQ(found["raykiln.seed"], "7");
  EXPECT_EQ(found["raykiln.version"], RAYKILN_VERSION);
  EXPECT_TRUE(image_has_metadata(folder / "a.png", "worldToCamera"));
  const auto transform = [&](const char* name, dvec3 point) {
    const auto numbers = read_numbers(found, name, 16, -1e9, 1e9, "a.exr");
    glm::dvec4 sum(0);
    for (int i = 0; i < 16; ++i) sum[i % 4] += numbers[i] * glm::dvec4(point, 1)[i / 4];
    return dvec3(sum) / sum.w;
  };
  EXPECT_LT(distance(transform("worldToCamera", {1, 2, 0}), dvec3(1, 2, 24)), 1e-5);
  const double top = 24 * std::tan(glm::radians(20.0));
  EXPECT_LT(distance(transform("worldToNDC", {top, top, 0}), dvec3(1, 0, 1.0 / 24)), 1e-5);
}

TEST_F(LongRender, MergesPartsIntoTheSingleRunsImageAndLayers) {
  succeed(box({"--spp", "7", "--aov", "albedo,depth", "-o", "one.exr"}));
  for (const std::string index : {"1", "2", "3"})
    succeed(box({"--spp", "7", "--aov", "albedo,depth", "--part", index + "/3", "-o", index + ".exr"}));
  succeed({"merge", "3.exr", "1.exr", "2.exr", "-o", "merged.exr"});
  expect_same("merged.exr", "one.exr", {"R", "G", "B", "A", "albedo.G", "depth.Z"});
  EXPECT_EQ(metadata("merged.exr"), metadata("one.exr"));

  succeed(box({"--spp", "7", "--denoiser", "builtin", "-o", "smooth.exr"}));
  EXPECT_THAT(
      succeed({"merge", "1.exr", "2.exr", "3.exr", "--denoiser", "builtin", "-o", "merged-smooth.exr"}),
      HasSubstr("denoising with the built-in denoiser"));
  EXPECT_THAT(plane("merged-smooth.exr", "G"),
              testing::Pointwise(testing::FloatNear(1e-3f), plane("smooth.exr", "G")));
  EXPECT_NE(plane("smooth.exr", "G"), plane("one.exr", "G"));

  succeed(box({"--spp", "7", "--seed", "1", "--part", "3/3", "-o", "foreign.exr"}));
  folder.write("cut.exr", read_file(folder / "3.exr").substr(0, file_size(folder / "3.exr") - 9));
  expect_refusal({"merge", "1.exr", "2.exr", "foreign.exr", "-o", "a.png"},
                 "foreign.exr is from another render");
  expect_refusal({"merge", "1.exr", "2.exr", "3.exr", "./1.exr", "-o", "a.png"}, "part 1/3 is given twice");
  expect_refusal({"merge", "1.exr", "3.exr", "-o", "a.png"}, "part 2 of 3 is missing");
  expect_refusal({"merge", "1.exr", "2.exr", "cut.exr", "-o", "a.png"}, "cut.exr: ");
  expect_refusal({"merge", "merged.exr", "-o", "a.png"}, "not a part");
  expect_refusal({"merge", "1.exr", "2.exr", "3.exr", "-o", "1.exr"}, "one of the parts");
  EXPECT_FALSE(exists(folder / "a.png"));
  succeed({"merge", "1.exr", "3.exr", "--partial", "-o", "merged.exr"});
  EXPECT_EQ(metadata("merged.partial.exr")["raykiln.samples"], "5");
}

TEST_F(LongRender, GoesOnAfterAKillAndASignalToTheImageOfAnUnbrokenRun) {
  const Words endless =
      box({"--spp", "9999999", "--checkpoint", "c", "--checkpoint-interval", "0.05", "-o", "a.exr"});
  uint64_t paths = 0;
  for (const auto signal : {Process::Request::kill, Process::Request::terminate}) {
    RunningProgram program(folder.path(), endless);
    program.await([&] { return exists(folder / "c") && saved_samples().total > paths; });
    program.send(signal);
    EXPECT_EQ(program.finish().status, signal == Process::Request::kill ? Process::killed : 143);
    ASSERT_GT(saved_samples().total, paths);
    paths = saved_samples().total;
  }
  EXPECT_EQ(metadata("a.exr")["raykiln.samples"], std::to_string(saved_samples().least));

  const std::string spp = std::to_string(saved_samples().most + 1);
  succeed(box({"--spp", spp, "--checkpoint", "c", "-o", "a.exr", "--stats", "s.json"}));
  EXPECT_EQ(nlohmann::json::parse(read_file(folder / "s.json"))["devices"][0]["paths"],
            saved_samples().total - paths);
  succeed(box({"--spp", spp, "-o", "unbroken.exr"}));
  EXPECT_EQ(read_file(folder / "a.exr"), read_file(folder / "unbroken.exr"));
}

TEST_F(LongRender, LeavesACheckpointAloneThatItCannotUseOrReplace) {
  succeed(box({"--spp", "1", "--checkpoint", "c", "-o", "a.png"}));
  const std::string saved = read_file(folder / "c");
  expect_refusal(box({"--bounces", "1", "--checkpoint", "c", "-o", "a.png"}),
                 "c: the checkpoint is from another scene");
  expect_refusal(box({"--checkpoint", "a.png", "-o", "b.png"}), "a.png: this is not a raykiln checkpoint");
  expect_refusal(box({"--checkpoint", "gone/c", "-o", "a.png"}), "cannot write gone/c");

  if (!on_windows) {
    // A limit on file sizes stands for a full disk.
    const Finished refused = run(box({"--checkpoint", "c", "-o", "a.png"}),
                                 {"prlimit", fmt::format("--fsize={}", saved.size() - 1)});
    EXPECT_EQ(refused.err, "error: cannot write c: File too large\n");
  }
  EXPECT_EQ(read_file(folder / "c"), saved);
}

TEST_F(LongRender, OpensTheStoredFilesOfVersion1) {
  copy_file(stored / "version-1.ckpt", folder / "c");
  succeed({"render", stored / "scene.toml", "--checkpoint", "c", "-o", "resumed.exr"});
  succeed({"merge", stored / "version-1-part-1.exr", stored / "version-1-part-2.exr", "-o", "merged.exr"});
  expect_same("merged.exr", "resumed.exr");
  EXPECT_NEAR(plane("merged.exr", "R")[5] / plane("merged.exr", "G")[5], 2, 1e-3);
  EXPECT_NEAR(plane("merged.exr", "depth.Z")[5], 4, 1e-4);
}

TEST_F(LongRender, GoesOnFromStoredFilesThatKnowNothingOfTheirTexturesFolders) {
  const Path scene = stored / "folders/c.obj";
  copy_file(stored / "folders/version-1.ckpt", folder / "c");
  EXPECT_THAT(succeed({"render", scene, "--size", "4x3", "--spp", "8", "--checkpoint", "c", "-o", "a.exr"}),
              HasSubstr("resuming from c, at 4 spp"));
  succeed({"render", scene, "--size", "4x3", "--spp", "4", "--part", "2/2", "-o", "2.exr"});
  succeed({"merge", stored / "folders/version-1-part-1.exr", "2.exr", "-o", "a.exr"});
  EXPECT_EQ(metadata("a.exr")["raykiln.samples"], "4");
}

TEST_F(LongRender, ATurntableKeepsALongModelInTheImage) {
  folder.write("plank.obj", "v -5 0 -1\nv 5 0 -1\nv 5 0 1\nv -5 0 1\nf 4 3 2 1\n");
  succeed({"render", "plank.obj", "--size", "48x24", "--spp", "1", "--kernel", "normals", "--turntable",
           "--frames", "0-7", "-o", "f#.exr"});
  for (int frame = 0; frame < 8; ++frame) {
    const FloatImage image = read_float_image(folder / fmt::format("f{}.exr", frame));
    const vec4 background = image.at(0, 0);
    const auto at_bottom = std::count(image.pixels.end() - 48, image.pixels.end(), background);
    EXPECT_GE(at_bottom, 46) << "a corner may touch the edge in frame " << frame;
    EXPECT_NE(image.at(24, 12), background) << frame;
  }
}

TEST_F(LongRender, RendersItsShareOfFramesAndSkipsCompleteOnes) {
  const Words turntable =
      box({"--spp", "2", "--turntable", "--frames", "0-3", "--skip-existing", "-o", "f##.exr"});
  Words share = turntable;
  share.insert(share.end(), {"--part", "1/2"});
  succeed(share);
  EXPECT_FALSE(exists(folder / "f01.exr"));
  write_image(folder / "f01.exr", FloatImage(ivec2(1)), {}, {{incomplete_mark, "true"}});
  const std::string log = succeed(turntable);
  EXPECT_THAT(log, testing::AllOf(HasSubstr("skipping 2 of 4"), HasSubstr("wrote f01.exr"),
                                  HasSubstr("wrote f03.exr")));

  folder.write(
      "views.toml",
      fmt::format("model = [{{ file = '{}' }}]\nenvironment = {{ color = [0, 0, 0] }}\n"
                  "view = [{{ name = 'front', position = [0, 1, 3.9], target = [0, 1, 0], fov = 38 }},\n"
                  "        {{ name = 'near', position = [0, 1, 2], target = [0, 1, 0] }}]\n",
                  (data_folder() / "assets/cornell-box.obj").string()));
  succeed({"render", "views.toml", "--size", "24x16", "--spp", "2", "--cameras", "1,front", "-o",
           "{camera}.exr"});
  expect_same("front.exr", "f00.exr");
  EXPECT_NE(plane("near.exr", "R"), plane("front.exr", "R"));
  EXPECT_NE(plane("f02.exr", "R"), plane("f00.exr", "R"));
  expect_refusal({"render", "views.toml", "--cameras", "all", "-o", "a.png"}, "needs {camera}", 2);
}

TEST_F(LongRender, GivesAKernelTheTimeOfEachFrame) {
  folder.write("clock.cl",
               "kernel void render(write_only image2d_t frame, float time) {\n"
               "  write_imagef(frame, (int2)(0, 0), (float4)(time));\n}\n");
  succeed(
      {"render", "clock.cl", "--size", "1x1", "--spp", "1", "--frames", "2-3", "--fps", "8", "-o", "#.exr"});
  EXPECT_EQ(plane("2.exr", "R")[0], 0.25f);
  EXPECT_EQ(plane("3.exr", "R")[0], 0.375f);
}

TEST_F(LongRender, ResumesAKernelWithItsImageAccumulatorAndBuffers) {
  // Each pixel depends on all three: `steps` counts launches, and the last column is written only once.
  folder.write(
      "count.cl",
      "kernel void render(write_only image2d_t frame, global float4* accumulator, global int* steps,\n"
      "                   int width, int sample) {\n"
      "  const int2 p = (int2)(get_global_id(0), get_global_id(1));\n"
      "  const int i = p.y * width + p.x;\n"
      "  accumulator[i].x += sample;\n"
      "  if (p.x < 3 || sample == 0)\n"
      "    write_imagef(frame, p, (float4)(accumulator[i].x, ++steps[i], p.x, 1));\n}\n");
  const auto count = [](int spp, Words more) {
    more.insert(more.begin(), {"render", "count.cl", "--size", "4x2", "--region", "1,1,3,1", "--spp",
                               std::to_string(spp), "--set", "kernel.args.steps.bytes_per_pixel=4"});
    return more;
  };
  succeed(count(3, {"--checkpoint", "c", "-o", "a.exr"}));
  EXPECT_THAT(succeed(count(10, {"--checkpoint", "c", "-o", "a.exr"})),
              HasSubstr("resuming from c, at 3 spp"));
  EXPECT_THAT(plane("a.exr", "R"), testing::ElementsAre(45, 45, 0));
  EXPECT_THAT(plane("a.exr", "G"), testing::ElementsAre(10, 10, 1));
  EXPECT_THAT(plane("a.exr", "B"), testing::ElementsAre(1, 2, 3));
  succeed(count(10, {"--checkpoint", "c", "-o", "again.exr"}));
  EXPECT_EQ(read_file(folder / "again.exr"), read_file(folder / "a.exr"));

  RunningProgram program(folder.path(), count(16'000'000, {"--checkpoint", "c", "--checkpoint-interval",
                                                           "0.05", "-o", "b.exr"}));
  program.await([&] { return saved_samples().least > 10; });
  program.send(Process::Request::terminate);
  EXPECT_EQ(program.finish().status, 143);
  const int samples = saved_samples().least + 1;
  succeed(count(samples, {"--checkpoint", "c", "-o", "b.exr"}));
  EXPECT_EQ(plane("b.exr", "G")[0], samples);

  folder.write("count.cl", read_file(folder / "count.cl") + "\n");
  expect_refusal(count(10, {"--checkpoint", "c", "-o", "a.exr"}), "the checkpoint is from another scene");
  expect_refusal(count(1, {"--denoise", "-o", "a.exr"}), "--denoise: this needs a scene", 2);
  expect_refusal(count(1, {"--aov", "depth", "-o", "a.exr"}), "--aov: this needs a scene", 2);
}

TEST_F(LongRender, OpensTheStoredCheckpointOfVersion2) {
  copy_file(stored / "version-2.ckpt", folder / "c");
  succeed({"render", stored / "sum.cl", "--size", "2x1", "--spp", "5", "--checkpoint", "c", "-o", "a.exr"});
  EXPECT_THAT(plane("a.exr", "R"), testing::ElementsAre(10, 20));
}

TEST_F(LongRender, MergesWithOpenImageDenoiseOnAMachineWithNoDevice) {
  if (!std::getenv("RAYKILN_OIDN")) GTEST_SKIP() << "RAYKILN_OIDN is not set";
  succeed(box({"--spp", "2", "--part", "1/1", "-o", "1.exr"}));
  const Finished merged =
      run({"merge", "1.exr", "--denoiser", "oidn", "-o", "a.png"},
          {"env", "OCL_ICD_VENDORS=" + (folder / "none").string(), "CUDA_VISIBLE_DEVICES="});
  EXPECT_EQ(merged.status, 0) << merged.err;
  EXPECT_THAT(merged.err, HasSubstr("denoising with Open Image Denoise"));
}

TEST_F(LongRender, GivesAKernelWithASceneLayersAndDenoising) {
  const auto render = [&](const std::string& file, Words more) {
    more.insert(more.begin(), {"render", cornell_box, "--size", "64x64", "--kernel", "ao", "-o", file});
    succeed(more);
  };
  render("truth.exr", {"--spp", "256", "--seed", "1"});
  render("noisy.exr", {"--spp", "4"});
  render("smooth.exr", {"--spp", "4", "--denoiser", "builtin", "--aov", "depth,albedo"});
  succeed(
      {"render", cornell_box, "--size", "64x64", "--spp", "4", "--aov", "depth,albedo", "-o", "path.exr"});
  expect_same("smooth.exr", "path.exr", {"depth.Z", "albedo.G"});

  const std::vector<float> truth = plane("truth.exr", "G");
  const auto error = [&](const Path& file) {
    const std::vector<float> values = plane(file, "G");
    double sum = 0;
    for (size_t i = 0; i < truth.size(); ++i) sum += std::pow(values[i] - truth[i], 2);
    return sum;
  };
  EXPECT_LT(error("smooth.exr"), error("noisy.exr") / 2);
  EXPECT_EQ(plane("smooth.exr", "R"), plane("smooth.exr", "G")) << "occlusion takes no colour from the walls";
}

TEST_F(LongRender, RefusesOptionsThatCannotWork) {
  const std::pair<Words, const char*> cases[] = {
      {{"--aov", "albedo,motion"}, "--aov albedo,motion: "},
      {{"--aov", "depth"}, "layers need an EXR file"},
      {{"--noise", "0"}, "--noise 0: "},
      {{"--part", "0/2"}, "--part 0/2: "},
      {{"--part", "3/2"}, "--part 3/2: "},
      {{"--part", "1/2"}, "a part needs an EXR file"},
      {{"--part", "1/9", "--spp", "8", "-o", "a.exr"}, "only 8 samples"},
      {{"--frames", "5-2"}, "--frames 5-2: "},
      {{"--frames", "1-2"}, "-o a.png: the name needs ####"},
      {{"--checkpoint", "./a.png"}, "the picture goes there"},
      {{"--kernel", "ao", "--noise", "0.1"}, "--noise: this needs the path tracer"},
  };
  for (auto [options, message] : cases) {
    options.insert(options.end(), {"-o", "a.png"});
    expect_refusal(box(options), message, 2);
  }
  EXPECT_TRUE(is_empty(folder.path()));
}

}  // namespace
}  // namespace raykiln
