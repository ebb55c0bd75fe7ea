#include <clocale>

#include "io/load_scene.h"
#include "models/model_checks.h"
#include "platform/system.h"
#include "support/archive_bytes.h"
#include "support/system.h"

namespace raykiln {
namespace {

using namespace std::string_literals;

const std::string archived_triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
const std::string archived_square = archived_triangle + "v 1 1 0\nf 2 4 3\n";
const std::string textured_triangle = "mtllib a.mtl\nusemtl m\n" + archived_triangle;

ArchiveEntry mtl_entry(const std::string& name, const std::string& texture) {
  return {name, "newmtl m\nmap_Kd " + texture + "\n"};
}
ArchiveEntry red_picture(const std::string& name) {
  return {name, png_bytes(ByteImage({1, 1}, {255, 0, 0, 255}))};
}

/// Archives are unpacked below the test's own folder, which must be empty again afterwards.
class Archive : public ModelTest {
 protected:
  Archive() { create_directories(temporary); }
  ~Archive() override { EXPECT_TRUE(is_empty(temporary)); }

  void expect_textured(const std::string& bytes, const std::string& name = "a.zip") const {
    const Model model = load(name, bytes);
    ASSERT_THAT(model.warnings, IsEmpty());
    EXPECT_EQ(first_texel(model.materials.at(0).map(MapSlot::base_color)), u8vec4(255, 0, 0, 255));
    // Reloading, checkpoints and the guard of inputs go by these.
    EXPECT_THAT(model.files, ElementsAre(folder / name));
    EXPECT_THAT(model.references, IsEmpty());
  }

  const Path temporary = folder / "tmp";

 private:
  ScopedVariable variable_{platform::temporary_folder_variable(), temporary};
};

TEST_F(Archive, AModelInASubfolderOfEachKindOfArchive) {
  const std::vector<ArchiveEntry> files{
      {"__MACOSX/x/._big.glb", "litter"},     {"x/._a.glb", "litter"},    {"x/y/a.obj", textured_triangle},
      mtl_entry("x/y/a.mtl", "../art/t.png"), red_picture("x/art/t.png"), {"license.txt", "CC0"}};
  expect_textured(archive_bytes(files), "a.ZIP");
  expect_textured(archive_bytes(files, "zip", "zip64"));
  expect_textured(archive_bytes(files), "a.zae");
  expect_textured(archive_bytes(files, "7zip"), "a.7z");
  expect_textured(archive_bytes(files, "ustar"), "a.tar");
}

TEST_F(Archive, AnInnerArchiveWhoseTexturesWereMovedAndConverted) {
  const std::string inner =
      archive_bytes({{"deep/a.obj", textured_triangle}, mtl_entry("deep/a.mtl", "C:\\art\\Wood.tga")});
  expect_textured(archive_bytes({{"source/model.zip", inner}, red_picture("textures/wood.png")}));
}

TEST_F(Archive, NamesInUtf8AndInCodePages) {
  const auto files = [](const std::string& reference, const std::string& name) {
    return std::vector{{"a.obj", textured_triangle}, mtl_entry("a.mtl", reference), red_picture(name)};
  };
  expect_textured(archive_bytes(files("bär.png", "b\x84r.png")));
  expect_textured(archive_bytes(files("\xC4\xBE.png", "\xC4\xBE.png")));
  expect_textured(archive_bytes(files("\x96\xD8.png", "\x96\xD8.png")));
  // The writer marks names as UTF-8 only in such a locale.
  auto locale = platform::use_utf8_locale();
  const std::string marked = archive_bytes(files("木.png", "木.png"));
  locale.reset();
  expect_textured(marked);
}

TEST_F(Archive, SaysWhichModelItTookAndTakesAnother) {
  const Path file = folder.write("pack.zip", archive_bytes({{"print/big.stl", std::string(999, ' ')},
                                                            {"a/small.obj", archived_triangle},
                                                            {"b/large.obj", archived_square}}));
  const Model model = read_model(file);
  EXPECT_EQ(surface_area(model), 1);
  EXPECT_THAT(model.members, ElementsAre("b/large.obj", "a/small.obj", "print/big.stl"));
  EXPECT_THAT(model.warnings, ElementsAre(AllOf(HasSubstr("\"b/large.obj\" was taken"),
                                                HasSubstr("--set \"model.pack.member=a/small.obj\""))));
  for (const char* choice : {"a/small.obj", "Small.obj", "1"}) {
    const Scene scene = load_scene({file}, {"model.pack.member="s + choice});
    EXPECT_EQ(scene.objects.at(0).mesh->triangles.size(), 1);
    EXPECT_THAT(scene.warnings, IsEmpty());
  }
  EXPECT_THAT(error_text([&] { load_scene({file}, {"model.pack.member=c.obj"}); }),
              HasSubstr("\"a/small.obj\""));
}

TEST_F(Archive, MessagesNameTheArchive) {
  EXPECT_THAT(failure("a.zip", archive_bytes({{"x/a.obj", "v 0 0 0\nf 1 2 3\n"}})),
              testing::StartsWith((folder / "a.zip/x/a.obj:2: ").string()));
  EXPECT_THAT(load("a.zip", archive_bytes({{"a.obj", textured_triangle}})).warnings,
              ElementsAre(testing::StartsWith((folder / "a.zip/a.obj: ").string())));
  EXPECT_THAT(failure("a.zip", archive_bytes({{"a.blend", "x"}})),
              AllOf(HasSubstr("no model"), HasSubstr("a.blend")));
  EXPECT_THAT(load("a.zip", archive_bytes({{"b.zip", "x"}, {"a.obj", archived_triangle}})).warnings,
              ElementsAre(HasSubstr("\"b.zip\" is left out")));
  const std::string whole = archive_bytes({{"a.obj", archived_triangle}});
  for (size_t size = 1; size < whole.size(); size += 13)
    EXPECT_THAT(failure("a.zip", whole.substr(0, size)), HasSubstr("cut off")) << size;
}

TEST_F(Archive, NothingIsWrittenOrReadOutside) {
  const Path secret = folder.write("private/t.png", red_picture("").bytes);
  for (const char* format : {"zip", "pax"}) {
    const Model model = load("a.zip", archive_bytes({{"../../up.txt", "x"},
                                                     {"..\\..\\back.txt", "x"},
                                                     {(folder / "absolute.txt").string(), "x"},
                                                     {"link", folder.path().string(), true},
                                                     {"link/through.txt", "x"},
                                                     {"t.png", secret.string(), true},
                                                     mtl_entry("a.mtl", secret.string()),
                                                     {"../a.obj", textured_triangle}},
                                                    format));
    EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("outside the model's folder")));
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 3);
  }
}

TEST_F(Archive, Limits) {
  std::string nested = archive_bytes({{"a.obj", archived_triangle}});
  for (int depth = 1; depth < 4; ++depth) nested = archive_bytes({{"a.zip", nested}});
  EXPECT_EQ(surface_area(load("a.zip", nested)), 0.5);
  EXPECT_THAT(failure("a.zip", archive_bytes({{"a.zip", nested}})), HasSubstr("nested more than 4 deep"));
  // One deflated entry that declares 3 GiB.
  const std::string sizes = "\x14\0\0\0\x08\0"s + std::string(8, '\0') + "\2\0\0\0\0\0\0\xC0\1\0\0\0"s;
  const std::string bomb = "PK\3\4" + sizes + "a\3\0"s + "PK\1\2\x14\0"s + sizes + std::string(14, '\0') +
                           "a" + "PK\5\6\0\0\0\0\1\0\1\0\x2F\0\0\0\x21\0\0\0\0\0"s;
  EXPECT_THAT(failure("a.zip", archive_bytes({{"a.obj", archived_triangle}, {"b.zip", bomb}})),
              HasSubstr("more than 2147483648 bytes"));
}

}  // namespace
}  // namespace raykiln
