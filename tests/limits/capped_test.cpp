#include <gmock/gmock.h>

#include <functional>

#include "compute/source/includes.h"
#include "core/parallel.h"
#include "io/load_scene.h"
#include "support/scratch_folder.h"
#include "support/system.h"

namespace raykiln {
namespace {

using namespace std::string_literals;

constexpr int cap_bytes = 400 << 20, cap_seconds = 10;
const std::string triangle_obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

/// `pattern` for each number below `count`, which stands for {0}. {1} is the next number.
std::string repeated(std::string_view pattern, size_t count) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}

std::string gltf(const std::string& contents) { return R"({"asset": {"version": "2.0"}, )" + contents + "}"; }

std::string collada(const std::string& library, const std::string& nodes) {
  return "<COLLADA><library_nodes>" + library +
         "</library_nodes><library_visual_scenes><visual_scene id='s'>" + nodes +
         "</visual_scene></library_visual_scenes><scene><instance_visual_scene url='#s'/></scene></COLLADA>";
}

/// Each input is read in a process of its own, with little memory and time. This program starts no threads
/// itself, so forking is safe.
class UnderCaps : public testing::Test {
 protected:
  [[noreturn]] static void say_capped(const std::function<std::string()>& work) {
    cap_this_process(cap_bytes, cap_seconds);
    limit_threads(2);
    try {
      std::fputs(work().c_str(), stderr);
    } catch (const Error& error) {
      std::fputs(error.what(), stderr);
    }
    std::_Exit(0);
  }

  static void expect_said(const std::function<std::string()>& work, const std::string& text) {
    EXPECT_EXIT(say_capped(work), testing::ExitedWithCode(0), testing::HasSubstr(text)) << text;
  }

  /// Loading must give `text` in its error, its warnings or its counts.
  void expect_loading(const std::string& name, std::string_view bytes, const std::string& text) const {
    const Path file = folder.write(name, bytes);
    const auto load = [&] {
      const Scene scene = load_scene({file});
      std::string said = fmt::format("{} objects, {} materials, {} lights", scene.objects.size(),
                                     scene.materials.size(), scene.lights.size());
      for (const std::string& warning : scene.warnings) said += "\n" + warning;
      return said;
    };
    expect_said(load, text);
  }

  ScratchFolder folder;
};

TEST_F(UnderCaps, Images) {
  expect_loading("a.toml", "render.size = [32769, 1]", "from 1 to 32768");
  expect_loading("a.hdr", "#?RADIANCE\n\n-Y 1 +X 32769\n", "32768 a side");
  expect_loading("a.hdr", "#?RADIANCE\n\n-Y 16384 +X 16385\n", "268435456 pixels");
  expect_loading("a.hdr", "#?RADIANCE\n\n-Y 16384 +X 16384\n\2\2", "a.hdr: the file is cut off");
  folder.write("a.ppm", "P6 30000 30000 255\n");
  folder.write("a.mtl", "newmtl a\nmap_Kd a.ppm\n");
  expect_loading("a.obj", "mtllib a.mtl\nusemtl a\n" + triangle_obj, "268435456 pixels");
}

TEST_F(UnderCaps, Triangles) {
  const auto sharing = [](size_t primitives, size_t vertices) {
    const std::string primitive = R"({{"attributes": {{"POSITION": 0}}}}, )";
    return gltf(fmt::format(R"("accessors": [{{"componentType": 5126, "type": "VEC3", "count": {}}}],
                               "meshes": [{{"primitives": [{}{{"mode": 0}}]}}])",
                            vertices, repeated(primitive, primitives)));
  };
  expect_loading("a.gltf", sharing(49, 1 << 24), "more than 268435456 triangles");
  expect_loading("a.gltf", sharing(1, (1 << 24) + 1), "the limit is 16777216");
  expect_loading("a.stl", std::string(80, ' ') + "\0\0\0\x7F"s, "the file is cut off");
  expect_loading("a.ply", "ply\nformat ascii 1.0\nelement vertex 4000000000\nproperty float x\nend_header\n",
                 "the file is cut off");
}

TEST_F(UnderCaps, Nodes) {
  const auto chain = [](const std::string& node, size_t count) {
    return gltf(R"("nodes": [)" + repeated(node, count) + "{}]");
  };
  expect_loading("a.gltf", chain(R"({{"children": [{1}]}}, )", 100'000), "more than 1024 deep");
  expect_loading("a.gltf", chain(R"({{"children": [{1}, {1}]}}, )", 60), "more than 8388608 nodes");
  expect_loading("a.gltf", chain(R"({{"children": [0]}}, )", 1), "form a loop");
  expect_loading("a.toml", repeated("a.", 100'000) + "a = 1",
                 "a.toml:1: keys are nested more than 1024 deep");
}

TEST_F(UnderCaps, NodesOfFbxAndDae) {
  const auto nested = [](size_t depth) { return repeated("<node>", depth) + repeated("</node>", depth); };
  expect_loading("a.dae", collada("", nested(1100)), "more than 1024 deep");
  expect_loading("a.dae", collada("", nested(200'000)), "more than 1024 deep");
  const std::string use = "<instance_node url='#a'/></node>";
  expect_loading("a.dae", collada("<node id='a'>" + use, "<node>" + use), "its nodes form a loop");
  const std::string twice = "<node id='a{0}'><instance_node url='#a{1}'/><instance_node url='#a{1}'/></node>";
  expect_loading("a.dae", collada(repeated(twice, 40), "<node><instance_node url='#a0'/></node>"),
                 "the limit for its size");
  expect_loading("a.fbx", repeated("A: {{\n", 200'000) + repeated("}}\n", 200'000), "more than 1024 deep");
}

TEST_F(UnderCaps, Includes) {
  const auto expand = [&](const char* name) {
    return [file = folder / name] { return expand_includes({.file = file}, compute::Backend::opencl).text; };
  };
  for (int i = 0; i < 66; ++i) {
    const std::string next = fmt::format("#include \"{}.h\"\n", i + 1);
    folder.write(fmt::format("deep/{}.h", i), next);
    if (i < 20) folder.write(fmt::format("wide/{}.h", i), next + next + "//" + std::string(100'000, 'x'));
  }
  expect_said(expand("deep/0.h"), "more than 64 deep");
  expect_said(expand("wide/0.h"), "more than 64 MiB");
}

TEST_F(UnderCaps, Subdivision) {
  folder.write("a.obj", triangle_obj);
  expect_loading("a.toml", "[[model]]\nfile = 'a.obj'\nsubdivide = 14",
                 "402653184 triangles, and there is room for");
  expect_loading("a.toml", "[[model]]\nfile = 'a.obj'\nsubdivide = 25", "from 0 to 24");
}

TEST_F(UnderCaps, UnpackedSize) {
  expect_loading("a.gltf", gltf(R"(
    "buffers": [{"uri": "data:,abcd", "byteLength": 4}],
    "bufferViews": [{"extensions": {"EXT_meshopt_compression":
      {"buffer": 0, "byteLength": 4, "mode": "ATTRIBUTES", "byteStride": 12, "count": 200000000}}}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}])"),
                 "more than 2147483648 bytes");

  // An archive of one deflated entry, "a", which declares 3 GiB.
  const std::string sizes = "\x14\0\0\0\x08\0"s + std::string(8, '\0') + "\2\0\0\0\0\0\0\xC0\1\0\0\0"s;
  expect_loading("a.3mf",
                 "PK\3\4" + sizes + "a\3\0"s + "PK\1\2\x14\0"s + sizes + std::string(14, '\0') + "a" +
                     "PK\5\6\0\0\0\0\1\0\1\0\x2F\0\0\0\x21\0\0\0\0\0"s,
                 "more than 2147483648 bytes");
}

// With a search through all earlier tables for each new one, these would take minutes.
TEST_F(UnderCaps, ASceneFileOfManyTablesLoads) {
  folder.write("a.obj", triangle_obj);
  expect_loading("a.toml",
                 repeated("[[model]]\nfile = 'a.obj'\nposition = [{0}, 0, 0]\nmaterial = 'm{0}'\n"
                          "[material.m{0}]\n[light.l{0}]\n",
                          20'000),
                 "20000 objects, 20000 materials, 20000 lights");
}

}  // namespace
}  // namespace raykiln
