// Nothing is lost, and nothing runs unasked.
#include <nlohmann/json.hpp>

#include "io/image_reader.h"
#include "io/whole_image.h"
#include "program_fixture.h"

namespace raykiln {
namespace {

using testing::AllOf, testing::Not;

/// A plain kernel spares these tests the path tracer's compile, where they need no more.
class Safety : public ProgramFixture {
 protected:
  Safety() {
    folder.write("k.cl",
                 "kernel void render(write_only image2d_t frame) {\n"
                 "  write_imagef(frame, (int2)(get_global_id(0), get_global_id(1)), (float4)(0.5f));\n}\n");
    folder.write("crate.obj",
                 "mtllib crate.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\nusemtl b\nf "
                 "3/1 2/1 1/1\n");
  }

  static Words render(Words words) {
    words.insert(words.begin(), {"render", "--device", "cpu", "--size", "8x8", "--spp", "2"});
    return words;
  }
  void expect_refusal(const Words& words, const char* message, int status = 1) const {
    const Finished refused = run(words);
    EXPECT_EQ(refused.status, status) << refused.err;
    EXPECT_THAT(refused.err, HasSubstr(message));
  }
  std::string succeed(const Words& words) const {
    const Finished finished = run(words);
    EXPECT_EQ(finished.status, 0) << finished.err;
    return finished.err;
  }
};

TEST_F(Safety, NoOutputReplacesAFileOfTheScene) {
  const std::string texture = "P6 1 1 255 abc";
  for (const char* name : {"crate.png", "unused.png", "height.png", "f2.png", "table.ppm"})
    folder.write(name, texture);
  folder.write(
      "crate.mtl",
      "newmtl a\nmap_Kd crate.png\ndisp height.png\nnewmtl b\nmap_Kd f2.png\nnewmtl c\nmap_Kd unused.png\n");
  folder.write("includer.cl", "#include \"table.ppm\"\n");
  if (!make_link("crate.png", folder / "soft.png"))
    create_hard_link(folder / "crate.png", folder / "soft.png");
  create_hard_link(folder / "crate.png", folder / "hard.png");
  for (const Words& words : std::vector<Words>{{"-o", "crate.png"},
                                               {"-o", "soft.png"},
                                               {"-o", "hard.png"},
                                               {"-o", "unused.png"},
                                               {"-o", "height.png"},
                                               {"--frames", "1-3", "-o", "f#.png"},
                                               {"-o", "a.png", "--stats", "crate.mtl"},
                                               {"-o", "a.png", "--checkpoint", "crate.mtl"},
                                               {"includer.cl", "-o", "table.ppm"}}) {
    Words all = render({"crate.obj"});
    all.insert(all.end(), words.begin(), words.end());
    expect_refusal(all, "the scene reads it");
  }
  EXPECT_EQ(read_file(folder / "crate.png"), texture);
  EXPECT_FALSE(exists(folder / "f1.png"));
}

TEST_F(Safety, AClosedStreamIsNotTakenByAFile) {
  if (on_windows) GTEST_SKIP() << "it needs a POSIX shell";
  // Each line of the log would go to whichever image is open at that moment.
  EXPECT_EQ(run_in_shell(render({"k.cl", "--frames", "1-300", "-o", "#.ppm"}), "<&- >&- 2>&-").status, 0);
  for (int frame = 1; frame <= 300; ++frame)
    ASSERT_TRUE(is_whole_image_file(folder / fmt::format("{}.ppm", frame), {8, 8})) << frame;
  EXPECT_EQ(run_in_shell({"info", "k.cl"}, ">&-").status, 1);
}

TEST_F(Safety, SkipsOnlyAWholeImageOfTheJobsSize) {
  for (const std::string extension : {".png", ".jpg", ".exr", ".hdr", ".ppm"}) {
    const auto name = [&](int frame) { return fmt::format("{}{}", frame, extension); };
    const Words job = render({"k.cl", "--frames", "1-5", "--skip-existing", "-o", "#" + extension});
    succeed(job);
    const std::string whole = read_file(folder / name(1));
    folder.write(name(2), whole.substr(0, whole.size() - 3));
    folder.write(name(3), "notes");
    folder.write(name(4), "");
    succeed(render({"k.cl", "--size", "8x16", "-o", name(5)}));
    EXPECT_THAT(succeed(job), HasSubstr("skipping 1 of 5")) << extension;
    for (int frame = 2; frame <= 5; ++frame) EXPECT_EQ(read_float_image(folder / name(frame)).size, ivec2(8));
  }
  const Words part = render({"k.cl", "--part", "1/2", "--skip-existing", "-o", "1.exr"});
  EXPECT_THAT(succeed(part), HasSubstr("wrote"));
  EXPECT_THAT(succeed(part), HasSubstr("skipping"));
  EXPECT_THAT(succeed(render({"k.cl", "--skip-existing", "-o", "1.exr"})), HasSubstr("wrote"));
}

TEST_F(Safety, NoTwoImagesOfAJobShareAName) {
  folder.write("views.toml",
               "view = [{ name = 'in/out', position = [0, 0, 1], target = [0, 0, 0] },\n"
               "        { name = 'in_out', position = [0, 0, 2], target = [0, 0, 0] },\n"
               "        { name = 'in_out1', position = [0, 0, 3], target = [0, 0, 0] }]");
  create_directory(folder / "take #1");
  succeed(
      render({"views.toml", "k.cl", "--cameras", "all", "--frames", "7", "-o", "take #1/{camera}-#.png"}));
  for (const char* name : {"in_out-7.png", "in_out_2-7.png", "in_out1-7.png"})
    EXPECT_TRUE(exists(folder / "take #1" / name)) << name;
  expect_refusal(
      render({"views.toml", "k.cl", "--cameras", "all", "--frames", "1-11", "-o", "{camera}#.png"}),
      "in_out11.png: two pictures", 2);
  expect_refusal(render({"k.cl", "--frames", "1-2", "-o", "take #1/a.png"}), "needs ####", 2);
}

TEST_F(Safety, StatisticsGoToAStreamAfterWhatItHolds) {
  if (on_windows) GTEST_SKIP() << "it needs a POSIX shell";
  const Words words = render({"k.cl", "-o", "a.png", "--stats", "/dev/stdout"});
  EXPECT_EQ(nlohmann::json::parse(run_in_shell(words, "| cat").out)["spp"], 2);
  for (const auto& [stream, redirection] : {std::pair{"/dev/stdout", ">>log"}, {"/dev/fd/3", "3>>log"}}) {
    folder.write("log", "earlier\n");
    run_in_shell(render({"k.cl", "-o", "a.png", "--stats", stream}), redirection);
    EXPECT_THAT(read_file(folder / "log"), testing::StartsWith("earlier\n{")) << stream;
  }
}

TEST_F(Safety, ACheckpointServesOneRenderAtATime) {
  const Words quick = render({cornell_box, "--checkpoint", "c", "-o", "a.png"});
  RunningProgram first(folder.path(),
                       render({cornell_box, "--spp", "9999999", "--checkpoint", "c", "-o", "b.png"}));
  first.await_message("rendering");
  expect_refusal(quick, "c is in use by another render");
  first.send(Process::Request::kill);
  first.finish();
  succeed(quick);
  for (const auto& entry : fs::directory_iterator(folder.path()))
    EXPECT_THAT(entry.path().filename().string(), Not(testing::StartsWith(".")));
}

TEST_F(Safety, CheckpointsAndPartsNoticeSwappedTexturesAndOtherFilms) {
  folder.write("crate.mtl", "newmtl a\nmap_Kd a/t.ppm\nnewmtl b\nmap_Kd b/t.ppm\n");
  const auto write_textures = [&](const char* first, const char* second) {
    folder.write(Path(first) / "t.ppm", "P6 1 1 255 abc");
    folder.write(Path(second) / "t.ppm", "P6 1 1 255 xyz");
  };
  const Words resumable = render({"crate.obj", "--checkpoint", "c", "-o", "a.png"});
  write_textures("a", "b");
  succeed(resumable);
  succeed(render({"crate.obj", "--part", "1/2", "-o", "1.exr"}));
  for (const std::string film : {"exposure=1", "tonemap=agx"}) {
    succeed(render({"crate.obj", "--part", "2/2", "--set", "film." + film, "-o", "2.exr"}));
    expect_refusal({"merge", "1.exr", "2.exr", "-o", "a.png"}, ("its film." + film.substr(0, 7)).c_str());
  }
  write_textures("b", "a");
  expect_refusal(resumable, "from another scene");
  succeed(render({"crate.obj", "--part", "2/2", "-o", "2.exr"}));
  expect_refusal({"merge", "1.exr", "2.exr", "-o", "a.png"}, "the scene or its settings differ");
}

TEST_F(Safety, AnIncompleteImageReplacesNoPart) {
  succeed(render({"k.cl", "-o", "a.exr"}));
  succeed(render({"k.cl", "--part", "1/2", "-o", "a.partial.exr"}));
  const std::string part = read_file(folder / "a.partial.exr");
  EXPECT_THAT(succeed({"merge", "a.partial.exr", "--partial", "-o", "a.exr"}),
              HasSubstr("a.partial.partial.exr"));
  EXPECT_EQ(read_file(folder / "a.partial.exr"), part);
}

TEST_F(Safety, AScenesKernelWaitsForConsent) {
  if (on_windows) GTEST_SKIP() << "it needs a POSIX shell";
  folder.write("scene.toml", "kernel.file = 'k.cl'");
  const Words words = render({"scene.toml", "-q", "-o", "a.png"});
  const auto answer = [&](const char* reply) {
    // `script` gives the command a terminal.
    return run(words, {"sh", "-c", fmt::format("echo {} | script -qec \"$*\" /dev/null", reply), "sh"});
  };
  const Finished piped = run(words, {"sh", "-c", "echo y | \"$@\"", "sh"}), declined = answer("n");
  EXPECT_EQ(piped.status, 1);
  EXPECT_THAT(piped.err, AllOf(HasSubstr("scene.toml"), HasSubstr("--trust")));
  EXPECT_EQ(declined.status, 1);
  EXPECT_THAT(declined.out, HasSubstr("[y/N]"));
  EXPECT_FALSE(exists(folder / "a.png"));

  succeed(render({"scene.toml", "--trust", "-o", "a.png"}));
  succeed(render({"scene.toml", "--kernel", "k.cl", "-o", "a.png"}));
  EXPECT_EQ(run(words).status, 1) << "only an answer is remembered";
  EXPECT_EQ(answer("y").status, 0);
  succeed(words);
}

}  // namespace
}  // namespace raykiln
