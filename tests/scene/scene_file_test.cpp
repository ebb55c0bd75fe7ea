#include "io/scene_file.h"

#include <random>

#include "document/settings.h"
#include "io/image_writer.h"
#include "io/scene_writer.h"
#include "scene_fixture.h"

namespace raykiln {
namespace {

using SceneFile = SceneFixture;

TEST_F(SceneFile, HasTheDocumentedDefaults) {
  const Scene scene = load("");
  EXPECT_EQ(scene.render, (RenderSettings{{1280, 720}, 256, 8, 32, Caustics::automatic, 1, 0, 0}));
  EXPECT_EQ(scene.film, (FilmSettings{0, ToneMap::natural, false}));
  EXPECT_TRUE(scene.kernel.is_path_tracer());
  EXPECT_TRUE(scene.objects.empty());
  EXPECT_TRUE(scene.bounds.empty());
  EXPECT_THAT(scene.warnings, ElementsAre("the scene has no models"));
}

TEST_F(SceneFile, ReadsRenderFilmCameraAndLights) {
  const Scene scene = load(R"(version = 1
render = { size = [64, 32], spp = 3, bounces = 0, caustics = "paths", caustic_blur = 0.5, seed = 4294967295, clamp = 2.5 }
film = { exposure = -1, tonemap = "AgX", transparent = true }
camera = { position = [1, 2, 3], target = [0, 1, 0], fov = 30, aperture = 0.5 }
[[light]]
type = "spot"
blend = 0.5
[[light]]
type = "rect"
size = 2
color = 0.5
)");
  EXPECT_EQ(scene.render, (RenderSettings{{64, 32}, 3, 0, 32, Caustics::paths, 0.5f, 4294967295u, 2.5f}));
  EXPECT_EQ(scene.film, (FilmSettings{-1, ToneMap::agx, true}));
  EXPECT_EQ(scene.camera, (Camera{.position = {1, 2, 3}, .target = {0, 1, 0}, .fov = 30, .aperture = 0.5f}));
  EXPECT_THAT(
      without_ids(scene.lights),
      ElementsAre(Light{.name = "spot", .type = LightType::spot, .angle = 45, .blend = 0.5f},
                  Light{.name = "rect", .type = LightType::rect, .color = vec3(0.5f), .size = vec2(2)}));
}

TEST_F(SceneFile, IsTheSameAsWindowsSavesIt) {
  EXPECT_EQ(
      parse_scene_file("\xEF\xBB\xBF[render]\r\nspp = 7 # few\r\n[model]\r\nfile = 'sub\\a.obj'", "s.toml"),
      parse_scene_file("[render]\nspp = 7\n[[model]]\nfile = \"sub/a.obj\"\n", "s.toml"));
}

TEST_F(SceneFile, NamesThePlaceKeyAndValueOfAMistake) {
  const std::pair<const char*, const char*> cases[] = {
      {"[render]\n\nsp = 4", "scene.toml:3: render.sp = 4: there is no such key; did you mean \"spp\"?"},
      {"[rendr]\nspp = 4", "scene.toml:1: rendr: there is no such key; did you mean \"render\"?"},
      {"[[lights]]\n", "did you mean \"light\"?"},
      {"spp = 4", "did you mean \"render.spp\"?"},
      {"[material.a]\ncolor = 1", "did you mean \"base_color\"?"},
      {"[render]\r\nspp = 1.50 # é\r\n",
       "scene.toml:2: render.spp = 1.50: expected a whole number from 1 to"},
      {"[material]\n'é' = { roughness = 2e0 }", "material.é.roughness = 2e0: expected a number from 0 to 1"},
      {"[camera]\nposition = [1,\n  2]", "camera.position = [1, 2]: expected 3 numbers"},
      {"[camera]\nfov = nan", "camera.fov = nan: expected a number above 0"},
      {"[camera]\nup = [0, 0, 0]", "not all 0"},
      {"[camera]\nposition = [1, 1, 1]\ntarget = [1, 1, 1]",
       "scene.toml:3: camera.target = [1, 1, 1]: the camera has no"},
      {"[film]\ntonemap = 'filmic'", R"(= 'filmic': expected "natural", "neutral", "agx", "aces" or "none")"},
      {"[film]\nexposure = 0,5", "scene.toml:2: "},
      {"[film]\nexposure = '1'", "without quotes"},
      {"# \U0001F3FA\nmaterial = { 'é\u20AC' = { ior = 2 }, b = { ior = 'é\u20AC' }, 'ü' = {} }",
       "material.b.ior = 'é\u20AC': expected"},
      {"version =\u00A01", "no-break space"},
      {"[[render]]", "single brackets"},
      {"version = 2", "version = 2: expected the number 1"},
      {"[[model]]\nscale = 2", "scene.toml:1: model.model: it needs a file"},
      {"[[model]]\nfile = 'gone.obj'", "scene.toml:2: model.gone.file = 'gone.obj': cannot read"},
      {"[[model]]\nfile = 'cube.obj'\nsubdivide = 20",
       "subdivide = 20: that would make 13194139533312 triangles"},
      {"[[model]]\nfile = 'cube.obj'\nmaterial = 'pant'", "no such material; did you mean \"paint\"?"},
      {"[[light]]\nname = 'a'\n[[light]]\nname = 'a'", "scene.toml:4: light.name = 'a': that name is taken"},
      {"[environment]\nmap = 'a.hdr'\nsky = {}", "either a map or a sky"},
      {"[kernel.args]\nn = 'three'", "kernel.args.n = 'three': expected numbers"},
      {"[kernel.args]\nn = { bytes = 4, normalized = true }", "it cannot go with bytes"},
      {"[kernel.defines]\n'A B' = 1", "no name for a macro"},
      {"\xFF\xFE[", "save the file as UTF-8"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(refusal(text), HasSubstr(message));
}

TEST_F(SceneFile, ReadsAKernelWithArgumentsAndPasses) {
  folder.write("k.cl", "// no #include <raykiln.h>\nkernel void render() {}");
  const float smoke[] = {1, 2, 3, 4, 5, 6};
  folder.write("smoke.raw", {reinterpret_cast<const char*>(smoke), sizeof smoke});
  write_image(folder / "a.exr", FloatImage({2, 1}, vec4(0.25f)));
  const Scene scene = load(R"([kernel]
file = "k.cl"
block = [8, 4]
defines = { STEPS = 1_000, HALF = 0.50, FAST = true, TYPE = "float" }
[kernel.args]
tint = [1, 0.5, 0, 1]
on = true
points = { buffer = "smoke.raw" }
scratch = { bytes_per_pixel = 16 }
photo = { texture = "a.exr", filter = "nearest", normalized = false }
smoke = { texture = "smoke.raw", size = [3, 1, 2], wrap = ["clamp", "mirror", "border"] }
[[kernel.pass]]
entry = "first"
grid = 5
args = { on = false }
[[kernel.pass]]
shared_bytes = 64
)");
  const KernelSettings& kernel = scene.kernel;
  EXPECT_TRUE(kernel.plain);
  EXPECT_EQ(scene.film.tonemap, ToneMap::none);
  EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("runs a kernel of its own")));
  EXPECT_EQ(kernel.defines, (std::map<std::string, std::string>{
                                {"STEPS", "1000"}, {"HALF", "0.50"}, {"FAST", "1"}, {"TYPE", "float"}}));
  EXPECT_THAT(std::get<NumberArgument>(kernel.args.at("tint").value).values, ElementsAre(1, 0.5, 0, 1));
  EXPECT_EQ(kernel.args.at("on").typed, "true");
  EXPECT_THAT(kernel.args.at("on").place, HasSubstr("scene.toml:7"));
  EXPECT_EQ(std::get<BufferArgument>(kernel.args.at("points").value).contents->size(), sizeof smoke);
  EXPECT_EQ(std::get<BufferArgument>(kernel.args.at("scratch").value).bytes_per_pixel, 16u);
  const auto& photo = std::get<TextureArgument>(kernel.args.at("photo").value);
  EXPECT_EQ(kernel.args.at("photo").options.linear_filter, false);
  EXPECT_EQ(kernel.args.at("photo").options.normalized, false);
  EXPECT_EQ(photo.texels->values, std::vector<float>(8, 0.25f));
  const auto& volume = std::get<TextureArgument>(kernel.args.at("smoke").value);
  EXPECT_EQ(kernel.args.at("smoke").options.wrap, (std::array{Wrap::clamp, Wrap::mirror, Wrap::border}));
  EXPECT_THAT(volume.texels->values, testing::ElementsAreArray(smoke));
  EXPECT_THAT(
      kernel.passes,
      ElementsAre(
          KernelPass{"first", ivec3(8, 4, 1), ivec3(5, 1, 1), {}, false, 0, {{"on", {NumberArgument{{0}}}}}},
          KernelPass{"render", ivec3(8, 4, 1), {}, {}, false, 64}));
  EXPECT_THAT(refusal("kernel.args.t = { texture = 'smoke.raw', size = 5 }"), HasSubstr("has 24 bytes, but"));
}

TEST_F(SceneFile, ToneMapsAKernelThatUsesTheHeader) {
  const Scene scene = load_scene({folder.write("k.cu", "#include <raykiln.h>\n")});
  EXPECT_FALSE(scene.kernel.plain);
  EXPECT_EQ(scene.film.tonemap, ToneMap::natural);
  EXPECT_TRUE(scene.warnings.empty());
}

using SetOption = SceneFixture;

TEST_F(SetOption, ReachesEveryKindOfSection) {
  const Scene scene =
      load(cube + "material = 'Mat.001'\n[material.'Mat.001']\n[[light]]\n[[light]]\n",
           {"render.size=40x30", "camera.position=[0,1,4]", "camera.target=0,.5,-.5", "film.tonemap=aces",
            "model.cube.scale=2", "material.Mat.001.roughness=.125", "light.sun_2.intensity=7",
            "light.0.angle=2", "light.lamp.type=point", "model.cube.object.door.visible=false",
            "kernel.args.steps=64", "kernel.defines.A=b c"});
  EXPECT_EQ(scene.render.size, ivec2(40, 30));
  EXPECT_EQ(scene.camera.position, dvec3(0, 1, 4));
  EXPECT_EQ(scene.camera.target, dvec3(0, 0.5, -0.5));
  EXPECT_EQ(scene.film.tonemap, ToneMap::aces);
  EXPECT_EQ(scene.bounds.high, dvec3(2));
  EXPECT_EQ(scene.materials.at(0).roughness, 0.125f);
  EXPECT_THAT(without_ids(scene.lights),
              ElementsAre(Light{.name = "sun", .angle = 2}, Light{.name = "sun_2", .intensity = 7},
                          Light{.name = "lamp", .type = LightType::point}));
  EXPECT_FALSE(scene.objects.at(1).visible);
  EXPECT_THAT(std::get<NumberArgument>(scene.kernel.args.at("steps").value).values, ElementsAre(64));
  EXPECT_EQ(scene.kernel.defines.at("A"), "b c");
}

TEST_F(SetOption, ReplacesWhatItCannotStandBeside) {
  const Path map = folder / "sky.exr";
  write_image(map, FloatImage({2, 1}, vec4(1)));
  const Environment lit = load("[environment]\ncolor = 0", {"environment.map=" + map.string()}).environment;
  EXPECT_EQ(lit.color, vec3(1));
  EXPECT_EQ(lit.map->size, ivec2(2, 1));
  EXPECT_EQ(load("[environment]\nsky = {}", {"environment.color=0.5"}).environment, Environment{vec3(0.5f)});
  const std::string cameras = "[camera]\nposition = [9, 9, 9]\n[[view]]\nname = 'top'\nposition = [0, 5, 0]";
  EXPECT_EQ(load(cameras).camera.position, dvec3(9));
  EXPECT_EQ(load(cameras, {"camera.name=top"}).camera.position, dvec3(0, 5, 0));
  EXPECT_EQ(load(cameras, {"camera.name=0"}).camera.position, dvec3(0, 5, 0));
  EXPECT_EQ(load("[kernel]\nfile = 'k.cl'\nargs.n = 1", {"kernel.name=ao"}).kernel, KernelSettings{"ao"});
}

TEST_F(SetOption, QuotesAMistake) {
  const std::pair<const char*, const char*> cases[] = {
      {"render.spp=lots", "--set: render.spp = lots: expected a whole number"},
      {"render.spp", "--set render.spp: expected KEY=VALUE"},
      {"rendr.spp=4", "--set rendr.spp=4: rendr: there is no such key; did you mean \"render\"?"},
      {"model.cub.scale=2",
       "--set model.cub.scale=2: model.cub: there is no such model; did you mean \"cube\"?"},
      {"material.pant.roughness=1", "did you mean \"paint\"?"},
      {"model.cube.object.dor.visible=false", "did you mean \"door\"?"},
      {"light.key.intensity=2", "there is no light to choose from"},
      {"light..type=spot", "light: the name is empty"},
      {"camera.name=side", "camera.name = side: there is no camera"},
      {"model.cube.scale=[1,0,1]", "model.cube.scale = [1,0,1]: expected 1 or 3 numbers, none of them 0"},
  };
  for (const auto& [assignment, message] : cases)
    EXPECT_THAT(refusal(cube, {assignment}), HasSubstr(message));
}

Value random_value(const ValueForm& form, const Path& folder, std::mt19937& random) {
  const auto choice = [&] { return std::string(form.choices[random() % form.choices.size()]); };
  if (form.type == ValueType::flag) return random() % 2 == 0;
  if (form.type == ValueType::text) return std::string("a \"b\"\\\té");
  if (form.type == ValueType::file) return (folder / "sub folder/file.bin").string();
  if (form.type == ValueType::choice) return choice();
  if (form.type == ValueType::choices) return Words{choice(), choice()};
  if (form.type == ValueType::renames) return Words{"a b", "é", "c.d", "e"};
  if (form.type == ValueType::arguments) return Words{"a", "0.1", "b_2", "[1, -2]"};
  std::uniform_real_distribution<double> number(std::max(form.range.low, -1e6),
                                                std::min(form.range.high, 1e6));
  Numbers numbers(form.most);
  for (double& item : numbers)
    item = form.type == ValueType::whole ? std::ceil(number(random)) : number(random);
  return numbers;
}

TEST_F(SceneFile, IsNotSavedWithANameThatItCouldNotReadBack) {
  SceneDescription latin, unicode;
  latin.add_model("/scene/caf\xE9.obj");
  unicode.add_model("/scene/caf\u00E9.obj");
  EXPECT_THAT(error_text([&] { format_for_saving(latin, "/scene"); }),
              HasSubstr("rename this first: file = \"caf\uFFFD.obj\""));
  EXPECT_THAT(format_for_saving(unicode, "/scene"), HasSubstr("file = \"caf\u00E9.obj\""));
}

TEST_F(SceneFile, ReadsBackEveryKeyAsItWasSaved) {
  std::mt19937 random(5);
  using K = SectionKind;
  const SectionId ids[] = {{K::render},
                           {K::film},
                           {K::camera},
                           {K::view, "a view"},
                           {K::environment},
                           {K::sky},
                           {K::ground},
                           {K::model, "a.b"},
                           {K::object, "Cube.001", "a.b"},
                           {K::material, "é x"},
                           {K::map, "normal_map", "é x"},
                           {K::decal, "logo"},
                           {K::light, "key"},
                           {K::kernel},
                           {K::argument, "n"},
                           {K::argument, "n", "0"},
                           {K::pass, "0"}};
  for (int round = 0; round < 10; ++round) {
    SceneDescription description;
    for (const SectionId& id : ids) {
      Section& section = description.edit(id);
      for (const Setting& setting : settings_of(id.kind)) {
        const std::string key(setting.key);
        if (key == "name" && section_type(id.kind).count == SectionCount::list)
          section.set(key, id.name);
        else if (key != "value")
          section.set(key, random_value(setting.form, folder.path(), random));
      }
    }
    description.edit({K::argument, "n", "0"}).values = {{"value", {Numbers{0.1, -2}}}};
    description.edit({K::defines}).set("A", "1.0f");
    const std::string text = format_scene_file(description, folder.path());
    EXPECT_THAT(text, HasSubstr("file = \"sub folder/file.bin\""));
    EXPECT_TRUE(parse_scene_file(text, folder / "saved.toml") == description) << text;
  }
}

}  // namespace
}  // namespace raykiln
