#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "program_fixture.h"

namespace raykiln {
namespace {

using CommandLine = ProgramFixture;

TEST_F(CommandLine, PrintsItsVersion) {
  const Finished version = run({"--version"});
  EXPECT_EQ(version.status, 0);
  EXPECT_EQ(version.out, "raykiln " RAYKILN_VERSION "\n");
}

TEST_F(CommandLine, HasEveryOptionInTheManual) {
  const std::string manual = read_file(data_folder() / "docs/command-line.md");
  for (const char* command : {"view", "render", "merge", "info", "devices"}) {
    std::istringstream help(run({command, "--help"}).out);
    int options = 0;
    for (std::string word; help >> word;) {
      if (word.find("--") == std::string::npos) continue;
      EXPECT_THAT(manual, HasSubstr(word.substr(word.find("--"), word.find('`') - word.find("--"))));
      ++options;
    }
    EXPECT_GT(options, 1) << command;
  }
}

TEST_F(CommandLine, GivesStatus2AndQuotesAWrongOption) {
  const std::pair<Words, const char*> cases[] = {
      {{"--spp", "many"}, "--spp many: "},
      {{"--spp=-4"}, "--spp -4: "},
      {{"--size", "640"}, "--size 640: "},
      {{"--size", "0x10"}, "--size 0x10: "},
      {{"--time", "1,5"}, "--time 1,5: "},
      {{"--threads", "0"}, "--threads 0: "},
      {{"--region", "1,2,3"}, "--region 1,2,3: "},
      {{"--size", "8x8", "--region", "4,0,5,8"}, "--region 4,0,5,8: it reaches outside the picture"},
      {{"--device", "metal"}, "--device metal: "},
      {{"--kernel", "phong"}, "--kernel phong: "},
      {{"--set", "camera.fow=3"}, "did you mean \"fov\"?"},
      {{"--bounce", "3"}, "--bounce: there is no such option; did you mean --bounces?"},
      {{"--json"}, "an option of `raykiln compare` and `raykiln info`"},
      {{"-o", "b.gif"}, "-o b.gif: "},
      {{"--seed"}, "--seed"},
      {{cornell_box}, "only one scene file"},
  };
  for (const auto& [mistake, message] : cases) {
    Words words{"render", cornell_box, "-o", "a.png"};
    words.insert(words.end(), mistake.begin(), mistake.end());
    const Finished refused = run(words);
    EXPECT_EQ(refused.status, 2) << message;
    EXPECT_THAT(refused.err, HasSubstr(message));
  }
  EXPECT_THAT(run({"render", cornell_box}).err, HasSubstr("-o picture.png"));
  EXPECT_THAT(run({"rendr", cornell_box}).err, HasSubstr("did you mean \"render\"?"));
  EXPECT_TRUE(is_empty(folder.path()));
}

TEST_F(CommandLine, GivesStatus1AndOneMessageForBadInputAndHarmsNothing) {
  folder.write("a.png", "old");
  folder.write("sky.exr", "old");
  folder.write("empty.obj", "# nothing\n");
  folder.write("typo.toml", "[film]\nexposur = 1\n");
  const std::pair<Words, const char*> cases[] = {
      {{"gone.glb"}, "gone.glb"},
      {{"empty.obj"}, "empty.obj"},
      {{"typo.toml"}, "typo.toml:2: film.exposur = 1"},
      {{cornell_box, "--env", "gone.hdr"}, "--env gone.hdr"},
      {{cornell_box, "--camera", "3"}, "--camera 3"},
      {{cornell_box, "--device", "opencl:99"}, "--device opencl:99"},
      {{cornell_box, "-o", "gone/b.png"}, "cannot write gone/b.png"},
      {{cornell_box, "--stats", "gone/s.json"}, "cannot write gone/s.json"},
      {{cornell_box, "--env", "sky.exr", "-o", "./sky.exr"}, "the scene reads it"},
  };
  for (const auto& [input, message] : cases) {
    Words words{"render", "-o", "a.png"};
    words.insert(words.end(), input.begin(), input.end());
    const Finished failed = run(words);
    EXPECT_EQ(failed.status, 1) << message;
    EXPECT_THAT(failed.err, testing::AllOf(testing::StartsWith("error: "), HasSubstr(message)));
    EXPECT_EQ(std::count(failed.err.begin(), failed.err.end(), '\n'), 1) << failed.err;
  }
  EXPECT_EQ(read_file(folder / "a.png") + read_file(folder / "sky.exr"), "oldold");
}

TEST_F(CommandLine, DescribesAScene) {
  const auto info = nlohmann::json::parse(
      run({"info", "--set", "model.cornell-box.scale=2", cornell_box, "--json", "--set=camera.fov=20"}).out);
  EXPECT_EQ(info["triangles"], 38);
  EXPECT_EQ(info["bounds"], R"({"min": [-2, 0, -2], "max": [2, 4, 2]})"_json);
  EXPECT_EQ(info["camera"]["fov"], 20);
  EXPECT_EQ(info["materials"].size(), 4u);
  EXPECT_THAT(run({"info", cornell_box}).out, HasSubstr("\"red\": base_color = [0.63, 0.06, 0.05]"));
}

TEST_F(CommandLine, LoadsEveryBundledSceneWithoutWarnings) {
  for (const char* name : {"cornell-box", "materials", "kiln"})
    EXPECT_EQ(nlohmann::json::parse(run({"info", "--json", bundled(name)}).out)["warnings"], "[]"_json)
        << name;
}

TEST_F(CommandLine, AccountsForBothBackEnds) {
  const auto list = nlohmann::json::parse(run({"devices", "--json"}).out);
  std::set<std::string> backends;
  for (const char* part : {"devices", "missing"})
    for (const auto& entry : list[part]) backends.insert(entry["backend"].get<std::string>());
  EXPECT_THAT(backends, testing::ElementsAre("cuda", "opencl"));
  EXPECT_THAT(run({"devices"}).out, HasSubstr(list["devices"].at(0)["name"].get<std::string>()));
}

}  // namespace
}  // namespace raykiln
