#include <cmath>
#include <random>

#include "io/obj/obj_parser.h"
#include "models/model_checks.h"

namespace raykiln {
namespace {

const std::string clean_obj =
    "v 0 0 0\nv 1.5 0 0\nv 1.5 2.25 0\nv 0 2.25 0.5\nvt 0 0\nvt 0.5 0\nvt 0.5 1\nvn 0 0 1\n"
    "mtllib Caf\u00e9 set.mtl\no lid\nusemtl cr\u00e8me paint\nf 1/1/1 2/2/1 3/3/1\nf 1 3 4\n";
const std::string clean_mtl =
    "newmtl cr\u00e8me paint\nKd 0.5 0.5 0.5\nNs 10.5\nmap_Kd -s 2.5 1 1 Maps/f\u00fcr wood.png\n";
const std::string unit_triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

class Obj : public ModelTest {
 protected:
  Obj() { folder.write("Maps/f\u00fcr wood.png", png_bytes(ByteImage({1, 1}, {9, 8, 7, 255}))); }

  std::string dump(const std::string& obj, const std::string& mtl) const {
    folder.write("Caf\u00e9 set.mtl", mtl);
    return fingerprint(load("a.obj", obj));
  }
};

/// The texts here use only letters that Latin-1 has too.
std::string as_latin1(const std::string& text) {
  return replaced(replaced(replaced(text + "#\u00e9\u00e8\u00fc\n", "\u00e9", "\xE9"), "\u00e8", "\xE8"),
                  "\u00fc", "\xFC");
}

std::string as_utf16(const std::string& text) {
  std::string wide = "\xFF\xFE";
  for (const char letter : as_latin1(text)) (wide += letter) += '\0';
  return wide;
}

TEST_F(Obj, TheCleanFileIsReadRightly) {
  folder.write("Caf\u00e9 set.mtl", clean_mtl);
  const Model model = load("a.obj", clean_obj);
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_EQ(model.files.size(), 3);
  EXPECT_EQ(model.objects.at(0).name, "lid");
  EXPECT_EQ(world_triangles(model).at(1), (Corners{dvec3(0), {1.5, 2.25, 0}, {0, 2.25, 0.5}}));
  EXPECT_EQ(model.objects[0].mesh->uvs[0][1], vec2(0.5, 1));
  EXPECT_EQ(model.materials.at(0).name, "cr\u00e8me paint");
  EXPECT_EQ(model.materials[0].map(MapSlot::base_color).image->bytes().pixels[0], u8vec4(9, 8, 7, 255));
}

TEST_F(Obj, HowTheTextIsSavedDoesNotMatter) {
  using Text = const std::string&;
  const std::vector<std::string (*)(Text)> savers{
      [](Text t) { return "\xEF\xBB\xBF" + t; },
      [](Text t) { return replaced(t, "\n", "\r\n"); },
      [](Text t) { return replaced(t, "\n", "\r"); },
      [](Text t) { return replaced(t, "\n", " \t\n\n\t "); },
      [](Text t) { return replaced(t, "\n", " # in C:\\models\\\n"); },
      [](Text t) { return t.substr(0, t.size() - 1); },
      [](Text t) { return replaced(t, " 0", "\t0"); },
      [](Text t) { return replaced(t, " 0", "\u00a00"); },
      [](Text t) { return replaced(t, " 0", " \\\r\n  0"); },
      [](Text t) { return replaced(t, ".5", ",5"); },
      [](Text t) { return replaced(t, " 0.5", " +5E-1"); },
      [](Text t) { return replaced(t, "\u00e8", "e\u0300"); },
      as_latin1,
      as_utf16};
  const std::string expected = dump(clean_obj, clean_mtl);
  for (size_t i = 0; i < savers.size(); ++i) {
    EXPECT_EQ(dump(savers[i](clean_obj), clean_mtl), expected) << i;
    EXPECT_EQ(dump(clean_obj, savers[i](clean_mtl)), expected) << i;
  }
}

TEST_F(Obj, OtherSpellingsMeanTheSame) {
  using Change = std::pair<const char*, const char*>;
  const std::string expected = dump(clean_obj, clean_mtl);
  for (const auto& [from, to] : {Change{"f 1 3 4", "f -4 -2 -1"},
                                 {"3/3/1", "-2/-1/-1"},
                                 {"f 1 3 4", "F 1// 3// 4//"},
                                 {"v ", "V "},
                                 {"v 0 0 0", "v 0, 0, 0"},
                                 {"v 0 0 0", "v 0 0 0 1#w"},
                                 {"usemtl cr", "UseMtl CR"},
                                 {"mtllib Caf", "MTLLIB C:\\Users\\me\\caf"},
                                 {"Caf\u00e9 set.mtl", "\"Caf\u00e9 set.mtl\""},
                                 {" set.mtl", "\\ set.mtl"}})
    EXPECT_EQ(dump(replaced(clean_obj, from, to), clean_mtl), expected) << to;
  for (const auto& [from, to] : {Change{"Kd 0.5 0.5 0.5", "kd 0.5"},
                                 {"map_Kd", "MAP_KD"},
                                 {"Maps/", ".\\\\maps\\\\"},
                                 {".png", ".PNG"},
                                 {"Maps/", "D:\\Art work\\Maps\\"},
                                 {"Maps/", "/home/me/Maps/"},
                                 {"-s 2.5 1 1", "-s 2.5"},
                                 {"-s", "-blendu off -mm 0 1 -t 0 -S"},
                                 {".png", ".png -clamp off"}})
    EXPECT_EQ(dump(clean_obj, replaced(clean_mtl, from, to)), expected) << to;
}

TEST_F(Obj, ObjectsAndGroupsAreNamedAndSmoothingFollowsItsGroups) {
  const std::string roof = "v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\n";
  EXPECT_THAT(load("a.obj", roof + "f 1 2 3\nf 2 1 4\n").objects[0].mesh->normals, IsEmpty());
  EXPECT_THAT(load("a.obj", roof + "s 1\ns off\nf 1 2 3\nf 2 1 4\n").objects[0].mesh->normals, IsEmpty());
  EXPECT_TRUE(is_near(load("a.obj", roof + "s 1\nf 1 2 3\ns 2\nf 2 1 4\n").objects[0].mesh->normals.at(0),
                      normalize(dvec3(1, 1, 0))));

  const Model model = load(
      "a.obj", roof + "s 1\nf 1 2 3\no house\ng east side\nf 1 2 4\ng west\nf 1 3 4\ng east side\nf 2 3 4\n");
  ASSERT_EQ(model.objects.size(), 3);
  EXPECT_EQ(model.objects[0].name, "a");
  EXPECT_EQ(model.objects[1].name, "house/east side");
  EXPECT_EQ(model.objects[1].mesh->triangles.size(), 2);

  const Model smooth = load("a.obj", roof + "s 1\ng one\nf 1 2 3\ng two\nf 3 1 1\nf 2 1 4\n");
  EXPECT_TRUE(is_near(smooth.objects[0].mesh->normals.at(0), {0, 1, 0}));
}

TEST_F(Obj, VertexColoursAreSrgbAndShowUndimmed) {
  for (const char* colour : {"1 0.50196 0", "255 128 0"}) {
    const Model model = load("a.obj", fmt::format("v 0 0 0\nv 1 0 0 {}\nv 0 1 0\nf 1 2 3\n", colour));
    EXPECT_EQ(model.objects[0].mesh->colors.at(0), vec4(1));
    EXPECT_TRUE(is_near(vec3(model.objects[0].mesh->colors[1]), {1, 0.21586, 0}));
    EXPECT_EQ(model.materials[0].base_color, vec3(1));
  }
}

TEST_F(Obj, SurveyCoordinatesKeepTheirMillimetres) {
  const Model model = load(
      "a.obj",
      "v 500000.001 5400000.002 300\nv 500001.003 5400000.002 300\nv 500000.001 5400001.007 300\nf 1 2 3\n");
  EXPECT_TRUE(is_near(world_triangles(model)[0][2], {500000.001, 5400001.007, 300}, 1e-6));
}

TEST_F(Obj, RandomConcavePolygonsAreCoveredOnce) {
  std::mt19937 random(2);
  for (int round = 0; round < 40; ++round) {
    // A band between two jagged arcs, which no corner sees the whole of.
    const int steps = round == 0 ? 400 : 8 + int(random() % 30), first = int(random() % steps);
    std::vector<dvec2> outline;
    for (int i = 0; i < 2 * steps; ++i) {
      const double angle = 5.0 * (i < steps ? i : 2 * steps - 1 - i) / steps,
                   radius = (i < steps ? 5 : 1) + double(random() % 300) / 100;
      outline.emplace_back(radius * std::cos(angle), radius * std::sin(angle));
    }
    std::string text, face = "f";
    double area = 0;
    for (int i = 0; i < 2 * steps; ++i) {
      const dvec2 a = outline[i], b = outline[(i + 1) % outline.size()];
      area += (a.x * b.y - a.y * b.x) / 2;
      text += fmt::format(fmt::runtime(round % 2 ? "v {0} {1} 0\n" : "v 0 {1} {0}\n"), a.x, a.y);
      face += fmt::format(" {}", 1 + (i + first) % outline.size());
    }
    const Model model = load("a.obj", text + face + "\n");
    EXPECT_NEAR(surface_area(model), area, 1e-3) << round;
    EXPECT_TRUE(is_near(facing_area(model), round % 2 ? dvec3(0, 0, area) : dvec3(-area, 0, 0), 1e-3))
        << round;
  }
}

TEST_F(Obj, DartsAndHolesStayOpen) {
  EXPECT_DOUBLE_EQ(surface_area(load("a.obj", "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 4 0\nf 1 2 3 4\n")), 6);
  EXPECT_DOUBLE_EQ(
      surface_area(load(
          "a.obj",
          "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nv 1 1 0\nv 2 1 0\nv 2 2 0\nv 1 2 0\nf 1 2 3 4 1 5 8 7 6 5\n")),
      8);
}

TEST_F(Obj, FaultsHaveFileLineAndCause) {
  using Fault = std::pair<const char*, const char*>;
  for (const auto& [tail, message] :
       {Fault{"f 1 2 4\n", "a.obj:4: vertex index 4 is out of range; there are 3"},
        {"f 0 1 2\n", "a.obj:4: vertex index 0 is out of range"},
        {"f 1 \\\n2 3\nf -1 -2 -4\n", "a.obj:6: vertex index -4 is out of range"},
        {"f 1 2 99999999999\n", "a.obj:4: index 99999999999 is out of range"},
        {"vn 0 0 1\nf 1//1 2//1 3//2\n", "a.obj:5: normal index 2 is out of range"},
        {"vt 0 0\nf 1/1 2/5 3/1\n", "a.obj:5: texture coordinate index 5 is out of range"},
        {"f 1 2 three\n", "a.obj:4: \"three\" is not a corner"},
        {"v 1,234.5 0 0\n", "a.obj:4: \"1,234.5\" is not a number"},
        {"v 1 2\n", "a.obj:4: \"v\" has 2 of 3 numbers"},
        {"f 1 2 3\nf 1 2", "a.obj:5: the file is cut off"},
        {"vt 0 0\nf 1/1 2/1 3/", "a.obj:5: the file is cut off"},
        {"f 1 2 3\nv 1 2 0.", "a.obj:5: the file is cut off"},
        {"l 1 2\n", "a.obj: the file has no triangles"}})
    EXPECT_THAT(failure("a.obj", unit_triangle + tail), HasSubstr(message));
}

TEST_F(Obj, FailedDownloadsAreNamed) {
  EXPECT_THAT(failure("a.obj", "version https://git-lfs.github.com/spec/v1\n"),
              HasSubstr("a.obj: this is a Git LFS pointer"));
  EXPECT_THAT(failure("a.obj", "\n\n<!DOCTYPE html>\n<html>"), HasSubstr("a.obj: this is a web page"));
  EXPECT_THAT(failure("a.obj", ""), HasSubstr("a.obj: the file is empty"));
  EXPECT_THAT(failure("a.obj", unit_triangle + std::string(99, '\0')),
              HasSubstr("a.obj:4: the file is cut off"));
}

TEST_F(Obj, WhatCannotBeShownIsAWarning) {
  const std::string face = unit_triangle + "f 1 2 3\n";
  EXPECT_THAT(load("a.obj", face + "l 1 2\nf 1 2\n").warnings, ElementsAre(HasSubstr("points and lines")));
  EXPECT_THAT(load("a.obj", face + "v 1.#QNAN 0 0\nv -nan 0 0\nf 1 2 4\nf 1 2 5\n").warnings,
              ElementsAre(HasSubstr("skipped: 2")));
  EXPECT_THAT(load("a.obj", face + "f 1//1 2//2 3//3\n").warnings,
              ElementsAre(HasSubstr("faces name normals")));
  const Model model = load("a.obj", "mtllib gone.mtl\nusemtl red\n" + face + "usemtl blue\nf 3 2 1\n");
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("\"gone.mtl\" is missing")));
  EXPECT_THAT(model.materials, ElementsAre(Material{.name = "red"}, Material{.name = "blue"}));
}

TEST(ObjParser, WhereTheFileIsSplitDoesNotMatter) {
  std::string text;
  for (int i = 0; i < 50; ++i)
    text += fmt::format("v {} 0 0\r\nv 0 \\\r\n1 0\r\nv 0 0 1\r\nvt 0 0\r\nf -3/-1 -2/-1 \\\r\n{}/1\r\n", i,
                        3 * i + 3);
  const auto corners = [&](size_t block_bytes) {
    std::vector<PolygonCorner> all;
    for (const obj::FaceBlock& block : obj::parse_obj(text, "a.obj", block_bytes).blocks)
      all.insert(all.end(), block.corners.begin(), block.corners.end());
    return all;
  };
  EXPECT_EQ(corners(text.size()).at(147), (PolygonCorner{147, 49}));
  for (size_t bytes = 1; bytes < 70; bytes += 3) {
    EXPECT_EQ(corners(bytes), corners(text.size())) << bytes;
    EXPECT_THAT(error_text([&] { obj::parse_obj(text + "f 1 2 0\nf x\n", "a.obj", bytes); }),
                HasSubstr("a.obj:351: "));
  }
}

TEST_F(Obj, AnyDamageGivesASoundModelOrAnError) {
  constexpr std::string_view letters = "0123456789-/\\#,.e \n\rfvs\xFF";
  std::mt19937 random(3);
  int loaded = 0;
  for (int round = 0; round < 200; ++round) {
    std::string obj = "s 1\n" + clean_obj + "f 1 2 3 4 2\n",
                mtl = clean_mtl + "bump -bm 2 Maps/f\u00fcr wood.png\n";
    for (std::string* text : {&obj, &obj, &mtl})
      (*text)[random() % text->size()] = letters[random() % letters.size()];
    folder.write("Caf\u00e9 set.mtl", mtl);
    error_text([&] {
      EXPECT_TRUE(is_sound(load("a.obj", obj))) << obj;
      ++loaded;
    });
  }
  EXPECT_GT(loaded, 10);
}

}  // namespace
}  // namespace raykiln
