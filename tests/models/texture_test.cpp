// How a model's pictures become its maps: depth, size and UDIM tiles.
#include "io/exr_file.h"
#include "io/file_cache.h"
#include "models/model_checks.h"

namespace raykiln {
namespace {

class Textures : public ModelTest {
 protected:
  /// A triangle in the UV square at each of `corners`.
  Model load_with(const std::string& statements, const std::vector<vec2>& corners = {{0, 0}},
                  std::optional<int> max_size = {}) const {
    folder.write("a.mtl", "newmtl m\n" + statements);
    std::string obj = "usemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\n";
    for (const vec2 at : corners)
      obj += fmt::format("vt {0} {1}\nvt {2} {1}\nvt {0} {3}\nf 1/-3 2/-2 3/-1\n", at.x, at.y, at.x + 1,
                         at.y + 1);
    return read_model(folder.write("a.obj", obj), {.max_texture_size = max_size});
  }

  template <class Pixels>
  static const Pixels& pixels_of(const Model& model, MapSlot slot, int tile = TextureImage::untiled) {
    return std::get<Pixels>(model.materials.at(0).map(slot).image->tiles.at(tile));
  }

  void write_red(const std::string& name, uint8_t red, int side = 1) const {
    folder.write(name, png_bytes(ByteImage(ivec2(side), {red, 0, 0, 255})));
  }

  void write_floats(const std::string& name, ivec2 size, vec3 color) const {
    FloatImage image(size, vec4(color, 1));
    vec4& first = image.pixels[0];
    write_exr(folder / name, size,
              {{"R", &first.x, sizeof first}, {"G", &first.y, sizeof first}, {"B", &first.z, sizeof first}},
              {});
  }
};

TEST_F(Textures, SixteenBitHeightsGiveAnEvenSlope) {
  // As bytes, this ramp would be flat but for a few steps.
  std::string pgm = "P2 64 1 65535\n";
  for (int x = 0; x < 64; ++x) pgm += fmt::format("{}\n", 30000 + 20 * x);
  folder.write("ramp.pgm", pgm);
  const Model model = load_with("bump ramp.pgm");
  const auto& normals = pixels_of<WordImage>(model, MapSlot::normal);
  for (int x = 1; x < 63; ++x)
    ASSERT_NEAR(2 * normalized(normals.at(x, 0)).x - 1, -0.01 * 64 * 20 / 65535, 2e-5) << x;
}

TEST_F(Textures, FloatsStayOnlyWhereTheyEmit) {
  write_floats("glow.exr", {1, 1}, {50, 0.5f, -1});
  write_floats("paint.exr", {1, 1}, {50, 0.5f, -1});
  write_floats("normal.exr", {1, 1}, {0.501f, 0.5f, 1});
  const Model model = load_with("map_Ke glow.exr\nmap_Kd paint.exr\nnorm normal.exr");
  EXPECT_EQ(pixels_of<FloatImage>(model, MapSlot::emission).pixels[0], vec4(50, 0.5f, 0, 1));
  EXPECT_TRUE(
      is_near(normalized(pixels_of<WordImage>(model, MapSlot::base_color).pixels[0]), {1, 0.73536, 0}, 2e-5));
  EXPECT_TRUE(
      is_near(normalized(pixels_of<WordImage>(model, MapSlot::normal).pixels[0]), {0.501, 0.5, 1}, 2e-5));
}

TEST_F(Textures, ALimitHalvesThemAsTheyAreReadAndKeepsTheirLight) {
  ByteImage stripes({8, 3}, u8vec4(255));
  for (size_t i = 0; i < stripes.pixels.size(); i += 2) stripes.pixels[i] = u8vec4(0);
  folder.write("stripes.png", png_bytes(stripes));
  write_floats("glow.exr", {16, 8}, vec3(3));
  const Model model = load_with("map_Kd stripes.png\nmap_Pr stripes.png\nmap_Ke glow.exr", {{0, 0}}, 5);
  EXPECT_EQ(pixels_of<ByteImage>(model, MapSlot::base_color).pixels,
            std::vector(8, u8vec4(188, 188, 188, 128)));
  EXPECT_EQ(pixels_of<ByteImage>(model, MapSlot::roughness).pixels, std::vector(8, u8vec4(128)));
  EXPECT_EQ(pixels_of<FloatImage>(model, MapSlot::emission).pixels, std::vector(8, vec4(3, 3, 3, 1)));
  EXPECT_EQ(FileCache(5).environment_map(folder / "glow.exr")->pixels, std::vector(8, vec4(3, 3, 3, 1)));
}

TEST_F(Textures, UdimTilesAreFoundUnderEachProgramsToken) {
  const std::array<std::string, 3> cases[] = {
      {"a.<UDIM>.png", "a.1001.png", "a.1013.png"},      {"b_<udim>.png", "b_1001.png", "b_1013.png"},
      {"c.%(UDIM)d.png", "c.1001.png", "c.1013.png"},    {"d.<UVTILE>.png", "d.u1_v1.png", "d.u3_v2.png"},
      {"e_u<u>_v<v>.png", "e_u0_v0.png", "e_u2_v1.png"}, {"f.1001.png", "f.1001.png", "f.1013.png"}};
  for (const auto& [pattern, first, other] : cases) {
    write_red(first, 10);
    write_red(other, 20, 2);
    const Model model =
        load_with(fmt::format("map_Kd {0}\nmap_Pr -imfchan r {0}", pattern), {{0, 0}, {2, 1}});
    EXPECT_THAT(model.warnings, IsEmpty()) << pattern;
    EXPECT_EQ(model.materials[0].map(MapSlot::base_color).image->tiles.size(), 2) << pattern;
    EXPECT_EQ(pixels_of<ByteImage>(model, MapSlot::base_color, 1001).at(0, 0).x, 10) << pattern;
    EXPECT_EQ(pixels_of<ByteImage>(model, MapSlot::roughness, 1013).at(1, 1).y, 20) << pattern;
    EXPECT_THAT(model.files, testing::Contains(folder / other));
  }
}

TEST_F(Textures, MissingUdimTilesGiveOneWarningAndAPlainSurface) {
  write_red("a.1001.png", 10);
  const Model model = load_with("map_Kd a.<UDIM>.png", {{0, 0}, {1, 0}, {2, 0}});
  EXPECT_THAT(model.warnings, ElementsAre(AllOf(HasSubstr("a.1002.png\" is missing"), HasSubstr("1 more"))));
  EXPECT_EQ(pixels_of<ByteImage>(model, MapSlot::base_color, 1003).at(0, 0), u8vec4(203, 203, 203, 255));
  const Model bare = load_with("map_Kd b.<UDIM>.png");
  EXPECT_THAT(bare.warnings, ElementsAre(HasSubstr("b.1001.png\" is missing")));
  EXPECT_EQ(bare.materials[0].map(MapSlot::base_color).image, nullptr);
}

TEST_F(Textures, APictureThatIsMerelyNumbered1001Repeats) {
  write_red("a.1001.png", 10);
  write_red("a.1002.png", 20);
  const Model model = load_with("map_Kd a.1001.png", {{0, 0}, {1, 0}, {0, 1}});
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_FALSE(model.materials[0].map(MapSlot::base_color).image->is_tiled());
}

}  // namespace
}  // namespace raykiln
