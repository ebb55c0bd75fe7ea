#include "core/resources.h"
#include "document/settings.h"
#include "io/scene_file.h"
#include "scene_fixture.h"

namespace raykiln {
namespace {

Path manual_file() { return data_folder() / "docs/scene-file.md"; }

/// The pieces of `text` between each `begin` and the next `end`.
Words passages(const std::string& text, const std::string& begin, const std::string& end) {
  Words found;
  for (size_t at = text.find(begin); at != std::string::npos; at = text.find(begin, at)) {
    at += begin.size();
    found.push_back(text.substr(at, text.find(end, at) - at));
  }
  return found;
}

template <class Defaults>
std::string key_table(SectionKind kind) {
  std::string table = "| Key | Value | Default | Meaning |\n|---|---|---|---|\n";
  for (const Setting& setting : settings_of(kind)) {
    const std::string fallback = setting.default_text.empty()
                                     ? "`" + format_value(read_setting(setting, Defaults())) + "`"
                                     : std::string(setting.default_text);
    table += fmt::format("| `{}` | {} | {} | {} |\n", setting.key, setting.form.describe(), fallback,
                         setting.help);
  }
  return table;
}

TEST(Manual, ListsTheKeysAsTheTableOfSettingsHasThem) {
  using K = SectionKind;
  // A kernel's keys have no fields, so any type serves for their defaults.
  const std::pair<K, std::string (*)(K)> tables[] = {{K::render, key_table<RenderSettings>},
                                                     {K::film, key_table<FilmSettings>},
                                                     {K::animation, key_table<AnimationSettings>},
                                                     {K::camera, key_table<Camera>},
                                                     {K::environment, key_table<EnvironmentSettings>},
                                                     {K::sky, key_table<SkySettings>},
                                                     {K::ground, key_table<GroundSettings>},
                                                     {K::model, key_table<ModelSettings>},
                                                     {K::object, key_table<ObjectSettings>},
                                                     {K::material, key_table<Material>},
                                                     {K::map, key_table<MapSettings>},
                                                     {K::decal, key_table<DecalSettings>},
                                                     {K::light, key_table<Light>},
                                                     {K::kernel, key_table<Light>},
                                                     {K::argument, key_table<Light>}};
  const std::string manual = read_file(manual_file());
  std::string expected = manual;
  for (const auto& [kind, format_table] : tables) {
    const std::string marker = fmt::format("<!-- keys: {} -->\n", section_type(kind).key);
    ASSERT_THAT(expected, HasSubstr(marker));
    const size_t begin = expected.find(marker) + marker.size();
    expected.replace(begin, expected.find("<!-- end -->", begin) - begin, format_table(kind));
  }
  if (std::getenv("RAYKILN_UPDATE_DOCS")) write_file_atomically(manual_file(), expected);
  EXPECT_EQ(read_file(manual_file()), expected)
      << "RAYKILN_UPDATE_DOCS=1 build/test-scene rewrites the tables";
}

TEST(Manual, HasOnlyExamplesThatRead) {
  const Words examples = passages(read_file(manual_file()), "```toml\n", "```");
  EXPECT_GT(examples.size(), 3u);
  for (const std::string& example : examples)
    EXPECT_FALSE(parse_scene_file(example, "example.toml").sections().empty());

  const Words assignments = passages(read_file(data_folder() / "docs/command-line.md"), "\n--set ", " ");
  EXPECT_GT(assignments.size(), 3u);
  SceneDescription description = describe_scene({"teapot.obj"});
  for (const std::string& assignment : assignments) {
    const SceneDescription before = description;
    apply_override(parse_override(assignment), description);
    EXPECT_FALSE(description == before) << assignment;
  }
}

}  // namespace
}  // namespace raykiln
