#include <gmock/gmock.h>

#include "core/resources.h"
#include "core/text.h"
#include "running_viewer.h"
#include "support/devices.h"

namespace raykiln::viewer {
namespace {

using testing::HasSubstr;

/// The heights of sliders in the sidebar.
constexpr int metallic_row = 447, first_argument_row = 106;

class InAWindow : public DeviceTest {
 protected:
  static std::string device_id() { return device().info().id(); }

  void expect_stats_of_this_device() const {
    EXPECT_THAT(read_file(folder / "stats.json"), HasSubstr(device().info().name));
  }

  static std::string kernel_name() { return GetParam() == DeviceSlot::cuda ? "mine.cu" : "mine.cl"; }

  FloatImage render(Words words) {
    words.insert(words.begin(), {"render", "--device", device_id(), "--size", "24x24", "-o", "out.exr"});
    EXPECT_EQ(start_raykiln(folder, words)->wait(), 0) << read_file(folder / "log");
    return read_float_image(folder / "out.exr");
  }

  /// It paints the frame with `red`, a parameter as green, and a value from an included file as blue.
  void write_kernel(const std::string& red) {
    folder.write(kernel_name(), fmt::format(R"(#include <compat/prelude.h>
#include "blue.h"
kernel void render(write_only image2d_t frame, int width, int height,
                   float green) {{  // = 0 [0, 1]
  const int x = get_global_id(0), y = get_global_id(1);
  if (x < width && y < height) write_imagef(frame, make_int2(x, y), make_float4({}, green, BLUE, 1.0f));
}})",
                                            red));
  }

  static auto is_all(vec3 color) {
    return [color](const FloatImage& shot) { return distance(vec3(shot.pixels.back()), color) < 0.01f; };
  }

  static Path rescued_file(const RunningViewer& viewer) {
    const std::string log = viewer.log(), lead = "unsaved edits, is in ";
    if (log.find(lead) == std::string::npos) throw Error("no rescue file is named: {}", log);
    return trim(std::string_view(log).substr(log.find(lead) + lead.size()));
  }

  ScratchFolder folder;
};
RAYKILN_ON_EVERY_DEVICE(InAWindow);

TEST_P(InAWindow, SelectsEditsSavesAndResizes) {
  const std::string text = fmt::format(
      "# Mine.\n[render]\nsize = [100, 100]\nspp = 1\n[environment]\ncolor = 0\n[[model]]\nfile = \"{}\"\n"
      "[camera]\nposition = [0, 1, 3.9]\ntarget = [0, 1, 0]\n",
      (data_folder() / "assets/cornell-box.obj").string());
  folder.write("original.toml", text);
  RunningViewer viewer(folder,
                       {folder.write("scene.toml", text), "--device", device_id(), "--stats", "stats.json"});
  ASSERT_TRUE(viewer.shows([](const FloatImage&) { return true; })) << viewer.log();

  // Until the device has answered the click, there is no slider at that place.
  ASSERT_TRUE(eventually([&] {
    viewer.click(30, 300);
    viewer.send("sleep 0.5");
    viewer.type_value(metallic_row, "1");
    viewer.send("sleep 0.5");
    return viewer.has_unsaved_edits();
  }));
  viewer.send("key ctrl+z");
  EXPECT_TRUE(eventually([&] { return !viewer.has_unsaved_edits(); }));
  viewer.send("key ctrl+shift+z windowsize WINDOW 500 200");
  EXPECT_TRUE(viewer.shows([](const FloatImage& shot) { return shot.size == ivec2(200, 148); }));

  viewer.send("key ctrl+q sleep 0.5");
  ASSERT_FALSE(viewer.has_ended()) << "it must ask about the edit";
  viewer.send("key Return");
  ASSERT_EQ(viewer.exit_status(), 0) << viewer.log();
  expect_stats_of_this_device();
  EXPECT_THAT(read_file(folder / "stats.json"),
              HasSubstr(device().info().is_gpu ? "\"interop\"" : "\"interop\": \"copy\""));
  EXPECT_THAT(read_file(folder / "raykiln/viewer.txt"), HasSubstr("window_width 500"));
  EXPECT_THAT(read_file(folder / "scene.toml"), HasSubstr("# Mine."));

  const FloatImage saved = render({"scene.toml"});
  EXPECT_TRUE(saved.pixels == render({"original.toml", "--set", "material.red.metallic=1"}).pixels)
      << read_file(folder / "scene.toml");
  EXPECT_FALSE(saved.pixels == render({"original.toml"}).pixels);
}

TEST_P(InAWindow, RendersToAFileAsTheCommandDoes) {
  const Words scene{data_folder() / "scenes/cornell-box.toml", "--device", device_id(), "--size", "24x24"};
  const auto with = [&](Words words) {
    words.insert(words.begin(), scene.begin(), scene.end());
    return words;
  };
  RunningViewer viewer(folder, with({"--spp", "3"}), {}, "render_aovs 1\nrender_checkpoint 1\n");
  ASSERT_TRUE(viewer.shows([](const FloatImage&) { return true; })) << viewer.log();
  viewer.send("key shift+F12 sleep 0.5 type " + (folder / "final").string());
  viewer.send("key Return");
  ASSERT_TRUE(viewer.says("Wrote " + (folder / "final.exr").string())) << viewer.log();
  viewer.send("key ctrl+q");
  ASSERT_EQ(viewer.exit_status(), 0);

  const auto run = [&](Words words) {
    words = with(words);
    words.insert(words.begin(), "render");
    EXPECT_EQ(start_raykiln(folder, words)->wait(), 0) << read_file(folder / "log");
  };
  run({"--spp", "3", "--denoise", "--aov",
       "albedo,normal,depth,object,position,material,flow,cryptomatte,components,lights", "-o",
       "command.exr"});
  EXPECT_TRUE(read_file(folder / "final.exr") == read_file(folder / "command.exr"));
  run({"--spp", "4", "--aov", "lights", "--checkpoint", "final.ckpt", "-o", "more.exr"});
  EXPECT_THAT(read_file(folder / "log"), HasSubstr("resuming from final.ckpt, at 3 spp"));
}

TEST_P(InAWindow, OneSwitchDenoisesTheViewAndAllThatIsSaved) {
  const auto grain = [](const FloatImage& shot) {
    double sum = 0;
    for (size_t i = 1; i < shot.pixels.size(); ++i)
      sum += std::abs(std::min(shot.pixels[i].g, 1.f) - std::min(shot.pixels[i - 1].g, 1.f));
    return sum / double(shot.pixels.size());
  };
  folder.write("scene.toml",
               fmt::format("[render]\nspp = 1\n[environment]\ncolor = 0\n[[model]]\nfile = \"{}\"\n",
                           (data_folder() / "assets/cornell-box.obj").string()));
  RunningViewer viewer(folder, {"scene.toml", "--device", device_id()}, {}, "denoise 0\n");
  ASSERT_TRUE(viewer.shows([](const FloatImage&) { return true; })) << viewer.log();
  viewer.send("windowsize WINDOW 500 200");
  double noisy = 0;
  ASSERT_TRUE(viewer.shows([&](const FloatImage& shot) {
    noisy = grain(shot);
    return shot.size == ivec2(200, 148);
  }));
  const FloatImage plain = render({"scene.toml"});
  // The picture is finished by now, and is denoised all the same.
  viewer.send("key o");
  EXPECT_TRUE(viewer.shows([&](const FloatImage& shot) { return grain(shot) < noisy / 3; }));
  viewer.send("key ctrl+s sleep 0.5 key ctrl+q");
  ASSERT_EQ(viewer.exit_status(), 0) << viewer.log();
  const FloatImage saved = render({"scene.toml"});
  EXPECT_FALSE(saved.pixels == plain.pixels);
  EXPECT_TRUE(saved.pixels == render({"scene.toml", "--set", "render.denoise=false", "--denoise"}).pixels);
}

TEST_P(InAWindow, ReloadsAKernelAndKeepsTheLastGoodOne) {
  folder.write("blue.h", "#define BLUE 0.0f\n");
  write_kernel("1.0f");
  RunningViewer viewer(folder,
                       {kernel_name(), "--device", device_id(), "--spp", "1", "--stats", "stats.json"});
  ASSERT_TRUE(viewer.shows(is_all({1, 0, 0}))) << viewer.log();
  viewer.type_value(first_argument_row, "1");
  ASSERT_TRUE(viewer.shows(is_all({1, 1, 0})));

  write_kernel("no_such_name");
  EXPECT_TRUE(viewer.says(kernel_name() + ":6"));
  viewer.type_value(first_argument_row, "0.5");
  ASSERT_TRUE(viewer.shows(is_all({1, 0.5, 0})));

  write_kernel("0.0f");
  ASSERT_TRUE(viewer.shows(is_all({0, 0.5, 0})));
  folder.write("blue.h", "#define BLUE 1.0f\n");
  ASSERT_TRUE(viewer.shows(is_all({0, 0.5, 1})));
  viewer.send("key ctrl+q sleep 0.3 key d");
  EXPECT_EQ(viewer.exit_status(), 0);
  expect_stats_of_this_device();
}

TEST_P(InAWindow, KeepsPaintWhileDraggingAndShowsBuffers) {
  folder.write(kernel_name(), R"(#include <compat/prelude.h>
kernel void render(write_only image2d_t frame, int sample, float4 mouse,
                   global float4* ink) {  // = { bytes_per_pixel = 16, keep = true }
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= 16 || y >= 16) return;
  global float4* own = ink + (y * 16 + x);
  *own = make_float4(fmax(own->x, mouse.z), own->y + (sample == 0 ? 0.25f : 0.0f), 1.0f, 1.0f);
  write_imagef(frame, make_int2(x, y), make_float4(own->x, own->y, x == 0 ? sqrt(-own->w) : 0.0f, 1.0f));
  if (sample == 0) printf("hello from %d %d\n", x, y);
})");
  RunningViewer viewer(folder, {kernel_name(), "--device", device_id(), "--size", "16x16", "--stats",
                                "stats.json", "--set", "kernel.print_pixel=3,4"});
  ASSERT_TRUE(viewer.shows(is_all({0, 0.25, 0}))) << viewer.log();
  viewer.send(
      "mousemove --window WINDOW 100 300 mousedown 1 sleep 0.3 mousemove_relative 80 30 sleep 0.3 mouseup 1");
  // Green counts the restarts.
  ASSERT_TRUE(viewer.shows(is_all({1, 0.25, 0})));
  EXPECT_FALSE(viewer.has_unsaved_edits());
  viewer.send("key 6");
  ASSERT_TRUE(viewer.shows(is_all({1, 0.25, 1})));
  viewer.send("key 1 key F5");
  ASSERT_TRUE(viewer.shows([](const FloatImage& shot) {
    return shot.size == ivec2(16) && shot.pixels[0] == vec4(1, 0, 1, 1) && shot.pixels[1].x == 0;
  }));
  viewer.send("key ctrl+q");
  EXPECT_EQ(viewer.exit_status(), 0);
  EXPECT_THAT(read_file(folder / "stats.json"), HasSubstr("\"pixels\": 16"));
}

TEST_P(InAWindow, StartsANewKernelAndReloadsAShader) {
  const auto write_shader = [&](const char* color) {
    folder.write("color.h", fmt::format("#define COLOR make_float3({})\n", color));
  };
  write_shader("1.0f, 0.0f, 0.0f");
  folder.write("s.cl",
               "#include \"color.h\"\nvoid shade(const RkScene* scene, RkSurface* surface) { "
               "surface->emission = COLOR; }\n");
  folder.write("scene.toml", R"(camera = { position = [0, 0.5, 0.6], target = [0, 0.5, 0], fov = 10 }
      film.tonemap = "none"
      environment.color = 0
      render.spp = 1
      kernel.name = "normals"
      material.m = { shader = "s.cl", base_color = 0 }
      model = [{ shape = "box", material = "m" }])");
  RunningViewer viewer(folder, {"scene.toml", "--device", device_id(), "--trust"});
  ASSERT_TRUE(viewer.shows(is_all({0.5, 0.5, 1}))) << viewer.log();
  viewer.send("key ctrl+n sleep 0.5 key Return");
  ASSERT_TRUE(viewer.shows(is_all({1, 0, 0}))) << viewer.log();
  EXPECT_TRUE(exists(folder / "kernel.cl"));
  write_shader("no_such_name, 0.0f, 0.0f");
  EXPECT_TRUE(viewer.says("no_such_name"));
  write_shader("0.0f, 1.0f, 0.0f");
  ASSERT_TRUE(viewer.shows(is_all({0, 1, 0}))) << viewer.log();
  EXPECT_TRUE(viewer.says("Reloaded s.cl in"));
}

TEST_P(InAWindow, FramesTheViewAsAReferencePictureOfAnotherShape) {
  folder.write("scene.toml", R"(camera = { position = [1, 1.5, 2], target = [0, 0.5, 0] }
      render = { size = [48, 12], spp = 4 }
      film.tonemap = "none"
      kernel.name = "normals"
      model = [{ shape = "box" }])");
  const FloatImage reference = render({"scene.toml"});
  RunningViewer viewer(folder, {"scene.toml", "--device", device_id()});
  ASSERT_TRUE(viewer.shows([](const FloatImage&) { return true; })) << viewer.log();
  viewer.send("key shift+v sleep 0.5 type " + (folder / "out.exr").string());
  viewer.send("key Return");
  EXPECT_TRUE(viewer.shows([&](const FloatImage& shot) {
    return std::ranges::equal(shot.pixels, reference.pixels,
                              [](vec3 a, vec3 b) { return distance(a, b) < 0.02f; });
  })) << viewer.log();
}

TEST_P(InAWindow, LosesNoEditToAKernelThatFaults) {
  if (is_under_wine()) GTEST_SKIP() << no_crash_under_wine;
  if (device().info().is_gpu && !may_fault_a_gpu()) GTEST_SKIP() << gpu_faults_hint;
  // The device has two of GL's textures when it faults: the frame, and an input.
  folder.write("bad.cl", R"(#include <raykiln.h>
kernel void render(write_only image2d_t frame, global float4* accumulator, RK_SCENE,
                   int far,  // = 0 [0, 60]
                   read_only image2d_t photo, sampler_t photo_sampler) {
  accumulator[((ulong)1 << far) - 1] = read_imagef(photo, photo_sampler, make_float2(0.5f, 0.5f));
})");
  const std::string text = fmt::format("[kernel]\nfile = \"bad.cl\"\nargs.photo.texture = \"{}\"\n",
                                       (data_folder() / "assets/fluting.png").string());
  RunningViewer viewer(folder, {folder.write("scene.toml", text), "--device", device_id(), "--trust"});
  ASSERT_TRUE(viewer.shows([](const FloatImage&) { return true; })) << viewer.log();
  viewer.type_value(first_argument_row, "40");
  if (!device().info().is_gpu) {
    // There, a kernel's fault is the process's.
    EXPECT_NE(viewer.exit_status(), 0);
    EXPECT_THAT(viewer.log(), HasSubstr("crashed while it ran " + (folder / "bad.cl").string()));
    const Path rescued = rescued_file(viewer);
    EXPECT_THAT(read_file(rescued), HasSubstr("far = 40"));
    EXPECT_EQ(render({rescued, "--spp", "1", "--set", "kernel.args.far=0"}).size, ivec2(24));
    return;
  }
  ASSERT_TRUE(viewer.says("a kernel faulted on " + device().info().name)) << viewer.log();
  // Neither a shot nor the pixel under the mouse may be read from a texture that the dead device holds.
  viewer.send("mousemove --window WINDOW 100 600 key grave key ctrl+s key ctrl+q");
  EXPECT_EQ(viewer.exit_status(), 0) << viewer.log();
  EXPECT_THAT(read_file(folder / "scene.toml"), HasSubstr("far = 40"));
}

TEST_P(InAWindow, LeavesUnsavedEditsInAFileOnSigtermOrTheLossOfItsDisplay) {
  folder.write("blue.h", "#define BLUE 0.0f\n");
  write_kernel("1.0f");
  for (const bool loses_display : {false, true}) {
    if (loses_display && on_windows) break;
    RunningViewer viewer(folder, {kernel_name(), "--device", device_id(), "--spp", "1"});
    ASSERT_TRUE(viewer.shows(is_all({1, 0, 0}))) << viewer.log();
    viewer.type_value(first_argument_row, "1");
    ASSERT_TRUE(viewer.shows(is_all({1, 1, 0})));
    if (loses_display)
      viewer.send("windowkill WINDOW");
    else
      viewer.signal(Process::Request::terminate);
    EXPECT_EQ(viewer.exit_status(), loses_display ? 1 : 143);
    EXPECT_EQ(viewer.log().find("the display was lost") != std::string::npos, loses_display);
    EXPECT_TRUE(is_all({1, 1, 0})(render({rescued_file(viewer)})));
  }
}

TEST_P(InAWindow, AsksBeforeAScenesKernelRunsOnACpu) {
  folder.write("blue.h", "#define BLUE 0.0f\n");
  write_kernel("1.0f");
  const Words words{folder.write("scene.toml", fmt::format("kernel.file = '{}'", kernel_name())), "--device",
                    device_id(), "--spp", "1"};
  RunningViewer viewer(folder, words);
  if (!device().info().is_gpu) {
    ASSERT_TRUE(viewer.says("add --trust")) << viewer.log();
    // Saving the scene is no consent.
    viewer.send("sleep 0.5 key Escape sleep 0.3 key ctrl+s");
    ASSERT_TRUE(viewer.says("Saved")) << viewer.log();
    EXPECT_FALSE(exists(folder / "raykiln/trusted.txt"));
    viewer.send("key ctrl+t sleep 0.5 key t");
  }
  ASSERT_TRUE(viewer.shows(is_all({1, 0, 0}))) << viewer.log();
  EXPECT_TRUE(is_all({1, 0, 0})(render({"scene.toml"})));
}

TEST_P(InAWindow, NeitherOffersNorTakesATexturesNameForAnImage) {
  const std::string texture = "P6 1 1 255 abc";
  folder.write("crate.png", texture);
  folder.write("crate.mtl", "newmtl m\nmap_Kd crate.png\n");
  folder.write("crate.obj", "usemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  folder.write("blue.h", "#define BLUE 0.0f\n");
  write_kernel("1.0f");
  RunningViewer viewer(folder, {"crate.obj", kernel_name(), "--device", device_id(), "--spp", "1"});
  ASSERT_TRUE(viewer.shows(is_all({1, 0, 0}))) << viewer.log();
  viewer.send("key ctrl+shift+c");
  EXPECT_TRUE(viewer.says("-o " + (folder / "crate-render.png").string())) << viewer.log();
  viewer.send("key ctrl+e sleep 0.5 type crate.png");
  viewer.send("key Return sleep 0.5 key Return sleep 0.5 type other.png");
  viewer.send("key Return");
  EXPECT_TRUE(viewer.says("other.png")) << viewer.log();
  EXPECT_EQ(read_file(folder / "crate.png"), texture);
}

TEST(WithAFaultyDevice, TheViewerGoesOnToTheNextAndSaysWhy) {
  const ScratchFolder folder;
  folder.write("k.cl",
               "kernel void render(write_only image2d_t frame) {\n"
               "  write_imagef(frame, (int2)(get_global_id(0), get_global_id(1)), (float4)(1.0f));\n}\n");
  for (const char* fault : {"open", "build"}) {
    RunningViewer viewer(folder, {"k.cl", "--spp", "1"}, with_faulty_device(fault));
    ASSERT_TRUE(viewer.shows([](const FloatImage& shot) { return shot.pixels[0] == vec4(1); }))
        << viewer.log();
    EXPECT_THAT(viewer.log(), HasSubstr("opencl:0 (Faulty) cannot start, so opencl:1"));
  }
}

TEST(WithoutInput, TheViewerClosesByItselfOrSaysWhyItCannotOpen) {
  const ScratchFolder folder;
  ensure_display();
  EXPECT_EQ(start_raykiln(folder, {"--quit-after", "0.3", "--stats", "stats.json"})->wait(), 0);
  EXPECT_THAT(read_file(folder / "stats.json"), HasSubstr("\"frames\""));
  EXPECT_EQ(start_raykiln(folder, {"missing.glb", "--quit-after", "60"})->wait(), 1);
  EXPECT_THAT(read_file(folder / "log"), HasSubstr("missing.glb"));
  if (on_windows) return;
  EXPECT_EQ(start_raykiln(folder, {}, {"DISPLAY=", "WAYLAND_DISPLAY="})->wait(), 1);
  EXPECT_THAT(read_file(folder / "log"), HasSubstr("raykiln render"));
}

}  // namespace
}  // namespace raykiln::viewer
