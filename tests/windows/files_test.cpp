#include <future>

#include "app/long_render_fixture.h"
#include "core/temporary_files.h"
#include "io/image_reader.h"
#include "io/load_scene.h"
#include "io/scene_file.h"
#include "io/scene_writer.h"
#include "platform/windows/win32.h"
#include "support/archive_bytes.h"
#include "support/error_text.h"

namespace raykiln {
namespace {

using testing::AllOf, testing::ElementsAre, testing::IsEmpty;

const std::string textured_obj = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n";

std::string as_typed(const Path& file) {
  std::string text = file;
  std::ranges::replace(text, '/', '\\');
  return text;
}

class WindowsFiles : public LongRender {
 protected:
  static Path write_model(const Path& place, const std::string& texture = "t.ppm") {
    create_directories(place);
    write_file_atomically(place / "t.ppm", "P6 1 1 255 abc");
    write_file_atomically(place / "a.mtl", "newmtl m\nmap_Kd " + texture);
    write_file_atomically(place / "a.obj", textured_obj);
    return place / "a.obj";
  }

  /// packaging/windows/run-in-wine makes these two.
  const Path drive = "D:/" / folder.path().filename(), share = "//server/share" / folder.path().filename();

  void TearDown() override {
    if (is_under_wine()) remove_all(drive), remove_all(share);
  }
};

TEST_F(WindowsFiles, MayHaveAnyLettersAndAnyLengthOnAnyDrive) {
  std::vector<Path> roots{folder.path()};
  if (is_under_wine()) roots.insert(roots.end(), {drive, share});
  for (Path place : roots) {
    for (int depth = 0; depth < 6; ++depth)
      place /= "Größe модель 模型 🙂 & (100%) with many more letters in it";
    ASSERT_GT(platform::to_utf16(place.native()).size(), 300);
    const auto named = [&](const char* name) { return as_typed(place / name); };
    const Words job{
        "render",       as_typed(write_model(place)), "--size", "8x8", "--spp", "1", "--checkpoint",
        named("ç.ckpt")};
    for (const char* output : {"图.exr", "图.png"}) {
      Words words = job;
      words.insert(words.end(), {"-o", named(output), "--stats", named("ß.json")});
      EXPECT_THAT(succeed(words), AllOf(HasSubstr(output), testing::Not(HasSubstr("warning"))));
      EXPECT_EQ(read_float_image(place / output).size, ivec2(8));
    }
    EXPECT_EQ(ExrReader(place / "图.exr").size(), ivec2(8));
    // Windows' own name for it, so that a wrong encoding cannot cancel out.
    EXPECT_NE(GetFileAttributesW((platform::system_name(place) + L"\\\x56FE.png").c_str()),
              INVALID_FILE_ATTRIBUTES);
  }
}

TEST_F(WindowsFiles, AreTheSameInAnyCase) {
  const Path model = write_model(folder / "Model");
  // Wine does not tell the case that the disk has.
  if (!is_under_wine()) {
    EXPECT_TRUE(lies_within(folder / "MODEL/A.OBJ", folder / "Model"));
  }
  expect_refusal({"render", model, "-o", "MODEL\\T.PPM"}, "the scene reads it");
  EXPECT_THAT(run({"info", "/" / model.relative_path()}).out, HasSubstr("riangles"));
  expect_refusal({"render", model, "-o", "a:b.png"}, "cannot write");
  expect_refusal({"render", model, "-o", "what?.png"}, "cannot write");
}

TEST_F(WindowsFiles, AreNamedInScenesAsLinuxReadsThem) {
  const Path model = write_model(folder / "models");
  const auto saved_in = [&](const Path& place) {
    return format_scene_file(describe_scene({as_typed(model)}), place);
  };
  EXPECT_THAT(saved_in(folder / "scenes"), HasSubstr("file = \"../models/a.obj\""));
  EXPECT_THAT(saved_in("Q:/scenes"), HasSubstr("file = \"" + canonical(model).string() + '"'));
}

TEST_F(WindowsFiles, AreFoundByTheirWholeNamesInUris) {
  const Path texture = folder.write("far/only-here.ppm", "P6 1 1 255 abc");
  EXPECT_THAT(
      load_scene({write_model(folder / "model", "/" + texture.string())}, {}, {.covers_all = true}).warnings,
      IsEmpty());
}

TEST_F(WindowsFiles, ThatAnotherProgramHoldsAreReplacedOnceFreeOrSavedBeside) {
  const Path file = folder.write("a.png", "old");
  const auto hold = [&] {
    return platform::open_handle(file, GENERIC_READ, OPEN_EXISTING, 0, FILE_SHARE_READ);
  };
  auto held = hold();
  expect_refusal(box({"--spp", "9999999", "-o", "a.png"}), "a.png: another program has it open");
  EXPECT_THAT(error_text([&] { write_file_atomically(file, "new"); }),
              HasSubstr("are in " + written_file(folder / "a.new.png").string()));
  EXPECT_EQ(read_file(file), "old");
  EXPECT_EQ(read_file(folder / "a.new.png"), "new");

  auto saving = std::async(std::launch::async, write_file_atomically, file, "newer");
  EXPECT_EQ(saving.wait_for(std::chrono::milliseconds(200)), std::future_status::timeout);
  held.reset();
  saving.get();
  EXPECT_EQ(read_file(file), "newer");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);
}

TEST_F(WindowsFiles, InAnArchiveLeadToNoDrive) {
  const Path outside = folder / "escaped.obj";
  const Path archive =
      folder.write("a.zip", archive_bytes({{outside.string(), textured_obj}, {"x:stream.obj", ""}}));
  EXPECT_EQ(load_scene({archive}).objects.size(), 1);
  EXPECT_FALSE(exists(outside));
}

TEST_F(WindowsFiles, OnAnotherComputerNeedConsent) {
  if (!is_under_wine()) GTEST_SKIP() << "there is no share";
  const Path remote = write_model(share);
  const Path scene = folder.write("scene.toml", fmt::format("model = [{{ file = '{}' }}]", as_typed(remote)));
  const Trust all{.covers_all = true};
  EXPECT_THAT(error_text([&] { load_scene({scene}); }),
              AllOf(HasSubstr("another computer"), HasSubstr("--trust")));
  EXPECT_THAT(files_of(describe_scene({scene})), IsEmpty());
  EXPECT_THAT(load_scene({scene}, {}, all).warnings, IsEmpty());
  EXPECT_NO_THROW(load_scene({scene}, {}, {.permits = Trust().permits_for(describe_scene({remote}), scene)}));
  EXPECT_THAT(Trust().permits_for(describe_scene({scene}), scene), IsEmpty());
  copy_file(scene, share / "scene.toml");
  EXPECT_NO_THROW(load_scene({share / "scene.toml"}));

  // Had the name been looked up, the warning would say that the file is there.
  copy_file(share / "t.ppm", share / "far.ppm");
  const Path local = write_model(folder / "local", as_typed(share / "far.ppm"));
  EXPECT_THAT(load_scene({local}).warnings, ElementsAre(HasSubstr("is missing")));
  EXPECT_THAT(load_scene({local}, {}, all).warnings, IsEmpty());
}

}  // namespace
}  // namespace raykiln
