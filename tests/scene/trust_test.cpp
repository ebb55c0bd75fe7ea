#include "compute/source/shader.h"
#include "core/resources.h"
#include "io/array_files.h"
#include "io/scene_file.h"
#include "io/scene_writer.h"
#include "io/trust_file.h"
#include "scene_fixture.h"
#include "support/system.h"

namespace raykiln {
namespace {

/// `download/` is a stranger's, and `private/` is the user's own.
class Trusting : public testing::Test {
 protected:
  Trusting() {
    folder.write("private/secret.bin", {reinterpret_cast<const char*>(triangle), sizeof triangle});
    folder.write("private/photo.ppm", "P6 1 1 255 abc");
    folder.write("download/k.cl", "");
    create_directories(folder / "download/model");
  }

  Path scene(const std::string& text) const { return folder.write("download/scene.toml", text); }
  Scene load_obj(const std::string& library, const Trust& trust = {}) const {
    const std::string obj = "mtllib " + library + "\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    return load_scene({folder.write("download/model/a.obj", obj)}, {}, trust);
  }
  Scene load_textured(const std::string& texture, const Trust& trust = {}) const {
    folder.write("download/model/a.mtl", "newmtl m\nmap_Kd " + texture);
    return load_obj("a.mtl", trust);
  }
  static bool has_texture(const Scene& loaded) {
    return loaded.materials.at(0).map(MapSlot::base_color).image != nullptr;
  }
  static bool may_run(const std::vector<Path>& inputs, const Trust& trust = {}) {
    return load_scene(inputs, {}, trust).kernel.scene_without_consent.empty();
  }

  static constexpr float triangle[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
  const std::string names_kernel = "[kernel]\nfile = 'k.cl'\n";
  const Trust all{.covers_all = true};
  ScratchFolder folder;
};

TEST_F(Trusting, AKernelNeedsConsentUnlessTheUserNamesIt) {
  const Path file = scene(names_kernel), own = folder.write("private/mine.cl", "");
  EXPECT_EQ(load_scene({file}).kernel.scene_without_consent, file);
  EXPECT_TRUE(may_run({file}, all));
  EXPECT_TRUE(may_run({file}, {.folders = {real_folder_of(file)}}));
  EXPECT_FALSE(may_run({file}, {.folders = {canonical(folder.path())}})) << "only the folder itself";
  EXPECT_TRUE(may_run({file, folder / "download/k.cl"}));
  EXPECT_TRUE(may_run({file, own}));

  scene(names_kernel + "defines = { STEPS = 4, sin = 'evil()' }");
  EXPECT_TRUE(may_run({file, folder / "download/k.cl"}));
  EXPECT_FALSE(may_run({file, own})) << "a define is code too";
}

TEST_F(Trusting, AShaderNeedsTheSameConsentAsAKernel) {
  const std::string signature = "void shade(const RkScene* scene, RkSurface* surface) {}\n";
  folder.write("private/secret.h", "#define SECRET 1\n");
  folder.write("download/s.cl", "#include \"../private/secret.h\"\n" + signature);
  const std::string model = "model.a = { shape = 'box', material = 'm' }\n";
  const Path file = scene(model + "material.m.shader = 's.cl'");
  EXPECT_FALSE(may_run({file}));
  EXPECT_THAT(load_scene({file}).materials.at(0).shader->code,
              AllOf(HasSubstr("#error"), testing::Not(HasSubstr("SECRET"))));
  EXPECT_THAT(load_scene({file}, {}, all).materials.at(0).shader->code, HasSubstr("SECRET"));
  EXPECT_TRUE(may_run({file}, {.permits = all.permits_for(describe_scene({file}), file)}));
  EXPECT_TRUE(may_run({scene(model + "material.m.preset = 'marble'")}));
  folder.write("download/marble.cl", read_file(data_folder() / "kernels/examples/shaders/marble.cl"));
  EXPECT_TRUE(may_run({scene(model + "material.m.shader = 'marble.cl'")}));
}

TEST_F(Trusting, AStrangersSceneSavesOnlyNewFilesInItsOwnFolder) {
  const auto target = [&](const std::string& name, const Trust& trust = {}) {
    return load_scene({scene(names_kernel + "args.a = { bytes = 4, save = '" + name + "' }")}, {}, trust)
        .kernel.args.at("a")
        .save;
  };
  EXPECT_THAT(error_text([&] { target("../private/photo.ppm"); }), HasSubstr("outside the scene's folder"));
  EXPECT_NO_THROW(check_save_target(target("new.npy")));
  folder.write("download/old.png", "mine");
  EXPECT_THAT(error_text([&] { check_save_target(target("old.png")); }), HasSubstr("--trust"));
  EXPECT_THAT(error_text([&] { check_save_target(target(".profile")); }), HasSubstr("must end in"));
  EXPECT_NO_THROW(check_save_target(target("../private/photo.ppm", all)));
  folder.write("private/a.npy", "");
  EXPECT_THAT(error_text([&] { load_scene({scene(names_kernel + "args.a.texture = '../private/a.npy'")}); }),
              HasSubstr("outside the scene's folder"));
}

TEST_F(Trusting, BundledKernelsNeedNoneUnlessAStrangerSizesTheirBuffers) {
  const Path examples = data_folder() / "kernels/examples";
  EXPECT_TRUE(may_run({examples / "volume.toml"}));
  EXPECT_TRUE(may_run({examples / "blur.toml"}));
  const std::string text = "[kernel]\nfile = 'blur.cl'\n";
  const Path copy = folder.write("download/blur.cl", read_file(examples / "blur.cl"));
  EXPECT_TRUE(may_run({scene(text)}));
  EXPECT_FALSE(may_run({scene(text + "args.rows.bytes = 16")}));
  folder.write(copy, read_file(copy) + " ");
  EXPECT_FALSE(may_run({scene(text)}));
}

TEST_F(Trusting, AKernelGetsRawBytesOnlyFromTheScenesFolder) {
  std::vector<Path> names{"../private/secret.bin", folder / "private/secret.bin"};
  if (make_link(names[1], folder / "download/link.bin")) names.emplace_back("link.bin");
  for (const Path& name : names)
    for (const char* form : {"args.a.buffer = '{}'", "args.a = {{ texture = '{}', size = [9] }}",
                             "[[kernel.pass]]\nargs.a.buffer = '{}'"}) {
      const Path file = scene(names_kernel + fmt::format(fmt::runtime(form), name.string()));
      EXPECT_THAT(error_text([&] { load_scene({file}); }),
                  AllOf(HasSubstr(name.string()), HasSubstr("--trust")));
      EXPECT_NO_THROW(load_scene({file}, {}, all));
    }
  folder.write("download/data/own.bin", "1234");
  EXPECT_NO_THROW(load_scene({scene(names_kernel + "args.a.buffer = 'data/own.bin'")},
                             {"kernel.args.b.buffer=" + (folder / "private/secret.bin").string()}));
}

TEST_F(Trusting, AGltfBufferComesOnlyFromTheModelsFolder) {
  const auto load = [&](const std::string& uri, const Trust& trust = {}) {
    return load_scene({folder.write("download/model/a.gltf", R"({"asset": {"version": "2.0"},
      "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36, "uri": ")" +
                                                                 uri + "\"}]}")},
                      {}, trust);
  };
  create_directories(folder / "download/model");
  Words uris{"../../private/secret.bin", "../textures/beside.bin"};
  if (make_link(folder / "private", folder / "download/model/link")) uris.emplace_back("link/secret.bin");
  folder.write("download/textures/beside.bin", read_file(folder / "private/secret.bin"));
  for (const std::string& uri : uris) {
    EXPECT_THAT(error_text([&] { load(uri); }), AllOf(HasSubstr(uri), HasSubstr("--trust")));
    EXPECT_EQ(load(uri, all).objects.size(), 1);
  }
  for (const std::string& uri :
       {"file://" + (folder / "private/secret.bin").string(), std::string("%2E%2E/..\\\\PRIVATE/secret.bin")})
    EXPECT_THAT(error_text([&] { load(uri); }), HasSubstr("--trust"));
}

TEST_F(Trusting, ImagesAndMaterialsAlsoComeFromUsualFoldersBesideTheModel) {
  for (const std::string name : {"model/deep/a.ppm", "textures/b.ppm", "Maps/4k/c.ppm"}) {
    folder.write("download/" + name, "P6 1 1 255 abc");
    EXPECT_TRUE(has_texture(load_textured("../" + name))) << name;
  }
  folder.write("download/materials/a.mtl", "newmtl m\nmap_Kd ../textures/b.ppm");
  EXPECT_TRUE(has_texture(load_obj("../materials/a.mtl")));

  folder.write("download/holiday/d.ppm", "P6 1 1 255 abc");
  folder.write("download/e.ppm", "P6 1 1 255 abc");
  Words names{"../holiday/d.ppm", "../e.ppm", "../../private/photo.ppm"};
  if (make_link(folder / "private", folder / "download/tex")) names.emplace_back("../tex/photo.ppm");
  for (const std::string& name : names) {
    const Scene loaded = load_textured(name);
    EXPECT_FALSE(has_texture(loaded)) << name;
    EXPECT_THAT(loaded.warnings, ElementsAre(AllOf(HasSubstr(name), HasSubstr("--trust"))));
    EXPECT_TRUE(has_texture(load_textured(name, all)));
    EXPECT_TRUE(has_texture(load_textured(name, {.folders = {canonical(folder / "download/model")}})));
  }
  folder.write("private/b.mtl", "newmtl m\nKd 1 0 0");
  EXPECT_THAT(load_obj("../../private/b.mtl").warnings,
              ElementsAre(AllOf(HasSubstr("b.mtl"), HasSubstr("--trust"))));
}

TEST_F(Trusting, ASavedSceneKeepsWhatItHadAndGainsNothing) {
  load_textured("../../private/photo.ppm");
  const SceneDescription description =
      describe_scene({scene("model = [{ file = 'model/a.obj' }]\n" + names_kernel)});
  const Path copy = folder.write("private/copy.toml", format_scene_file(description, folder / "private"));
  const auto reload = [&](const Trust& when_saved) {
    return load_scene({copy}, {}, {.permits = when_saved.permits_for(description, copy)});
  };
  EXPECT_EQ(reload({}).kernel.scene_without_consent, copy);
  EXPECT_FALSE(has_texture(reload({})));
  EXPECT_EQ(reload(all).kernel.scene_without_consent, Path());
  EXPECT_TRUE(has_texture(reload(all)));

  const Trust saved{.permits = all.permits_for(description, copy)};
  EXPECT_FALSE(may_run({folder / "download/scene.toml"}, saved));
  EXPECT_TRUE(may_run({folder.write(copy, read_file(copy) + "[render]\nspp = 3\n")}, saved));
  folder.write("private/other.cl", "");
  EXPECT_FALSE(may_run({folder.write(copy, "kernel.file = 'other.cl'")}, saved));
}

TEST_F(Trusting, ConsentIsRememberedWhateverTheName) {
  const ScopedVariable settings(config_variable, folder.path());
  Trust trust;
  const Path odd = folder / "a \"b\"\nfolder \"/\"/scene.toml";
  trust_folder_of(odd, trust);
  remember_permits({{odd, "define A=\"\\ x"}}, trust);
  const Trust again = read_trust();
  EXPECT_THAT(again.folders, ElementsAre(real_folder_of(odd)));
  EXPECT_TRUE(again.permits == trust.permits);
  EXPECT_FALSE(again.covers_all);
}

}  // namespace
}  // namespace raykiln
