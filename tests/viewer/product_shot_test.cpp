// Follows docs/product-shot.md, with nothing but the window.
#include <gmock/gmock.h>

#include "core/resources.h"
#include "io/exr_file.h"
#include "running_viewer.h"
#include "support/devices.h"

namespace raykiln::viewer {
namespace {

/// Places in a window of 720 x 860.
constexpr int library_tab = 467, light_tab = 517, tab_row = 304, first_outliner_row = 70;

class AProductShot : public DeviceTest {
 protected:
  void click(int x, int y) {
    viewer->send(fmt::format("mousemove --window WINDOW {} {} sleep 0.1 click 1 sleep 0.2", x, y));
  }
  void answer(const std::string& keys, const Path& file) {
    viewer->send(fmt::format("key {} sleep 0.5 type {}", keys, file.string()));
    viewer->send("key Return sleep 0.3");
  }
  /// Saves the scene until it shows that the last step has been taken.
  void await_edit(const std::string& text) {
    const auto is_saved = [&] {
      viewer->send("key ctrl+s sleep 0.2");
      return viewer->has_ended() || read_file(folder / "shot.toml").find(text) != std::string::npos;
    };
    if (!eventually(is_saved) || viewer->has_ended())
      throw Error("no {} in:\n{}\n{}", text, read_file(folder / "shot.toml"), viewer->log());
  }
  /// Turns the wheel so often over the library, and clicks a thumbnail.
  void give_preset(int part, int turns, ivec2 place, const std::string& name) {
    click(480, first_outliner_row + 20 * part);
    click(library_tab, tab_row);
    for (int turn = 0; turn < turns; ++turn)
      viewer->send("mousemove --window WINDOW 550 600 sleep 0.05 click 5 sleep 0.05");
    click(place.x, place.y);
    await_edit(fmt::format("perfume_{}]\nmaterial = \"{}\"", part, name));
  }
  std::vector<float> plane(const std::string& channel) {
    ExrReader reader(folder / "layers.exr");
    std::vector<float> values(size_t(side) * side);
    reader.read({{channel, values.data()}});
    return values;
  }

  static constexpr int side = 64;
  ScratchFolder folder;
  std::optional<RunningViewer> viewer;
};
RAYKILN_ON_EVERY_DEVICE(AProductShot);

TEST_P(AProductShot, IsMadeFromABareModelInTheWindowAlone) {
  // With neither photons nor training, fewer kernels are compiled.
  viewer.emplace(folder,
                 Words{data_folder() / "assets/perfume.obj", "--device", device().info().id(), "--size",
                       "64x64", "--spp", "3", "--set", "render.caustics=paths"},
                 is_under_wine() ? Words{with_stand_in_ffmpeg(folder.path())} : Words{},
                 "window_height 860\nrender_aovs 1\nrender_frames 3\n");
  ASSERT_TRUE(viewer->shows([](const FloatImage&) { return true; })) << viewer->log();
  answer("ctrl+shift+s", folder / "shot.toml");
  ASSERT_TRUE(viewer->says("Saved"));

  // Paused, the viewer launches none of the kernels that the steps on the way would need.
  viewer->send("key p");
  click(480, first_outliner_row);
  viewer->send("key u");
  await_edit("rotation = [-90, 0, 0]");
  click(68, 14);
  click(100, 232);
  await_edit("split = true");
  viewer->send("key Home sleep 0.5");
  answer("ctrl+l", data_folder() / "assets/logo.png");
  click(195, 440);
  await_edit("object = \"perfume_2\"");

  give_preset(4, 0, {448, 422}, "gold");
  give_preset(2, 8, {448, 444}, "glass");
  give_preset(3, 0, {548, 672}, "whisky");
  give_preset(1, 8, {548, 472}, "walnut");
  click(light_tab, tab_row);
  click(515, 687);
  await_edit("background = 1");
  click(528, 739);
  await_edit("[ground]");
  viewer->send("key l");
  await_edit("softbox");

  viewer->send("key F12");
  ASSERT_TRUE(viewer->says("Rendered in")) << viewer->log();
  for (const char* name : {"picture.png", "layers.exr"}) {
    answer("ctrl+s", folder / name);
    ASSERT_TRUE(viewer->says("Wrote " + (folder / name).string())) << viewer->log();
  }
  click(451, 451);
  click(570, 581);
  viewer->send("sleep 0.5 type " + (folder / "spin.mp4").string());
  viewer->send("key Return");
  ASSERT_TRUE(viewer->says("spin.mp4: 3 frames")) << viewer->log();

  const ByteImage picture = decode_image(read_file(folder / "picture.png"), "PNG");
  EXPECT_EQ(picture.at(0, 0), u8vec4(255));
  const auto count_pixels = [&](auto passes) { return std::ranges::count_if(picture.pixels, passes); };
  EXPECT_GT(count_pixels([](ivec4 amber) { return amber.r > 180 && amber.r > 2 * amber.b; }), 50);
  EXPECT_GT(count_pixels([](ivec4 wood) { return wood.r < 180 && wood.r > wood.b + 30; }), 200);
  const std::vector<float> light = plane("light_other.R"), transmitted = plane("transmission.R");
  EXPECT_GT(std::ranges::count_if(light, [](float value) { return value > 0.01f; }), 200);
  EXPECT_GT(std::ranges::count_if(transmitted, [](float value) { return value > 0.1f; }), 100);
  EXPECT_THAT(ExrReader(folder / "layers.exr").metadata()["cryptomatte/be359d6/manifest"],
              testing::HasSubstr("whisky"));
}

}  // namespace
}  // namespace raykiln::viewer
