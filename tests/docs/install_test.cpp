#include <gmock/gmock.h>

#include <memory>

#include "core/resources.h"
#include "docs/page.h"
#include "docs/shell.h"
#include "io/image_reader.h"
#include "support/scratch_folder.h"
#include "support/system.h"

namespace raykiln::docs {
namespace {

/// A tree from `cmake --install`, moved afterwards. scripts/check-install tries one with the checkout gone.
class Installed : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    folder = std::make_unique<ScratchFolder>();
    // The script of packaging/ alone, because the top one would replace the build's install_manifest.txt.
    bash(R"(program=$(command -v raykiln)
            cmake --install "${program%/*}/packaging" --prefix "$PWD/first" && mv first 'my prefix')");
  }
  static void TearDownTestSuite() { folder.reset(); }

  static std::string bash(const std::string& script) {
    return run_bash(folder->path(), "PATH=\"$PWD/my prefix/bin:$PATH\" share='my prefix/share'\n" + script);
  }

  /// What Bash offers at the end of this line.
  static Words completions(const std::string& line) {
    return lines_of(bash(fmt::format(R"(set +e; source "$share/bash-completion/completions/raykiln"
      COMP_WORDS=(raykiln {}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
      _raykiln raykiln "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
      for word in "${{COMPREPLY[@]}}"; do echo "$word"; done)",
                                     line)));
  }

  /// Of two images' values as their files hold them, from 0 to 1.
  static double mean_difference(const char* name, const char* other_name) {
    const FloatImage a = read_float_image(*folder / name, false),
                     b = read_float_image(*folder / other_name, false);
    if (a.size != b.size) return 1;
    double sum = 0;
    for (size_t i = 0; i < a.pixels.size(); ++i) sum += max_component(vec3(abs(a.pixels[i] - b.pixels[i])));
    return sum / double(a.pixels.size());
  }

  static inline std::unique_ptr<ScratchFolder> folder;
};

TEST_F(Installed, HasEveryFileOfItsScenesAndExamples) {
  const std::string reports = bash(R"(for scene in "$share"/raykiln/{scenes,kernels/examples}/*.toml; do
                                        raykiln info "$scene" --json; done)");
  EXPECT_GE(find_all(reports, R"(("triangles"))").size(), 6);
  // A missing texture is only a warning.
  for (const std::string& warning : find_all(reports, R"("warnings": \[\n(.*\n.*))"))
    EXPECT_THAT(warning, testing::EndsWith("which is code\"\n  ]"));
}

TEST_F(Installed, HasEveryOptionInItsManualPageAndItsCompletion) {
  const std::string manual = bash(R"(zcat "$share/man/man1/raykiln.1.gz" | tr -d '\\')");
  EXPECT_THAT(manual, testing::HasSubstr("raykiln " RAYKILN_VERSION));
  for (const std::string command : {"view", "render", "merge", "info", "devices"}) {
    const Words options = find_all(bash("raykiln " + command + " --help"), R"(\n  (?:-\w,)?(--[\w-]+))");
    ASSERT_GT(options.size(), 1);
    EXPECT_EQ(completions(command + " -"), options);
    const std::string section = manual.substr(manual.find(".SS raykiln " + command));
    EXPECT_EQ(find_all(section.substr(0, section.find("\n.S")), R"(\n\.B (?:-\w, )?(--[\w-]+))"), options);
  }
}

TEST_F(Installed, CompletesCommandsValuesAndFiles) {
  EXPECT_EQ(completions("ren"), Words{"render"});
  EXPECT_EQ(completions("a.glb --quit"), Words{"--quit-after"});
  EXPECT_EQ(completions("render --denoise my"), Words{"my prefix"});
  EXPECT_EQ(completions("render -o my"), Words{"my prefix"});
  EXPECT_EQ(completions("render --spp my"), Words{});
  for (const std::string option : {"--device", "--denoiser", "--aov", "--kernel"}) {
    const std::string help = bash("raykiln render --help | grep -e '" + option + " '");
    Words values = completions("render " + option + " ''");
    std::erase(values, "my prefix");
    EXPECT_GT(values.size(), 2);
    for (const std::string& value : values) EXPECT_THAT(help, testing::HasSubstr(" " + value));
  }
}

TEST_F(Installed, HasTheIconOfItsDesktopEntry) {
  EXPECT_THAT(bash(R"(icon=$(sed -n 's/^Icon=//p' "$share/applications/raykiln.desktop")
                      cat "$share/icons/hicolor/scalable/apps/$icon.svg")"),
              testing::StartsWith("<svg"));
}

TEST_F(Installed, SaysWhatToInstallWhereThereIsNoDevice) {
  EXPECT_THAT(bash(R"(unset OCL_ICD_FILENAMES; export OCL_ICD_VENDORS=$PWD CUDA_VISIBLE_DEVICES=
                      ! raykiln render "$share/raykiln/scenes/cornell-box.toml" -o a.png 2>&1)"),
              testing::HasSubstr("install your GPU's OpenCL driver, or the package pocl-opencl-icd"));
}

TEST_F(Installed, HasALibraryThatItsExamplesBuildAndRunWith) {
  ensure_display();
  bash(R"(cmake -S "$share/raykiln/examples" -B examples -G Ninja -DCMAKE_PREFIX_PATH="$PWD/my prefix" \
            -DCMAKE_CXX_FLAGS='-Wall -Wextra -Wpedantic -Werror'
          cmake --build examples)");
  const std::string linked = bash("ldd examples/render-scene");
  EXPECT_THAT(linked, testing::HasSubstr("my prefix/lib/libraykiln-render.so"));
  EXPECT_THAT(find_all(linked, R"(\s(lib(?:GL|OpenGL|EGL|glfw|X11|xcb|wayland)\S*))"), testing::IsEmpty());

  bash(R"(model=$share/raykiln/assets/cornell-box.obj
          examples/render-scene "$model" box.png render.size=64x48
          raykiln render "$model" --size 64x48 --spp 32 -o box-reference.png)");
  EXPECT_EQ(mean_difference("box.png", "box-reference.png"), 0);

  EXPECT_THAT(bash(R"(kernel=$share/raykiln/kernels/examples/sdf.cl
                      examples/gl-kernel "$kernel" 1 sdf.ppm
                      raykiln render "$kernel" --size 640x360 --spp 1 -o sdf-reference.png)"),
              testing::ContainsRegex("the texture is (shared|copied, because .)"));
  // GL and raykiln each round to 8 bits in their own way.
  EXPECT_LT(mean_difference("sdf.ppm", "sdf-reference.png"), 1.0 / 255);

  bash("examples/gl-vertices auto 1 first.ppm && examples/gl-vertices auto 30 later.ppm");
  const FloatImage ripples = read_float_image(*folder / "first.ppm", false);
  const auto points =
      std::ranges::count_if(ripples.pixels, [](vec4 color) { return std::abs(color.g - 0.5f) < 0.01f; });
  EXPECT_GT(points, 256 * 256 / 2);
  EXPECT_GT(mean_difference("first.ppm", "later.ppm"), 0.02);
}

TEST_F(Installed, HasHeadersThatTheManualsCodeCompilesWith) {
  std::string source =
      "#include <raykiln/d3d11.h>\n#include <raykiln/gl.h>\n#include <raykiln/render.h>\n#include <GL/gl.h>\n"
      "#include <cstdio>\nextern ID3D11Device* direct3d;\nextern ID3D11Buffer* vertex_buffer;\n";
  int blocks = 0;
  for (const char* page : {"docs/library.md", "docs/windows.md"})
    for (const Block& block : read_page(data_folder() / page).blocks)
      if (block.language == "cpp") source += fmt::format("void block_{}() {{\n{}}}\n", ++blocks, block.text);
  EXPECT_GT(blocks, 0);
  folder->write("manual.cpp", source);
  EXPECT_NO_THROW(bash("c++ -std=c++20 -fsyntax-only -I 'my prefix/include' manual.cpp"));
  for (const std::string& header : find_all(bash("cat 'my prefix'/include/raykiln/*"), R"(\n#include (\S+))"))
    EXPECT_THAT(header, testing::MatchesRegex(R"(<[a-z_]+>|"raykiln/[a-z]+\.h")"));
}

TEST_F(Installed, HasLibrariesThatCannotChangeTheirHostsProcess) {
  const auto imports = [](const std::string& library) {
    const std::string symbols = bash("nm -D --undefined-only 'my prefix'/lib/libraykiln-" + library + ".so");
    EXPECT_THAT(symbols, testing::HasSubstr(" memcpy"));
    return find_all(
        symbols,
        R"( (v?fork|posix_spawnp?|system|popen|signal|sigaction|(?:set|put|unset)env|setlocale|mallopt|)"
        R"(chdir|umask|_?exit|_Exit|stdout|stderr|puts|(?:__)?printf(?:_chk)?|perror|_ZSt4c(?:out|err|log))[@\n])");
  };
  EXPECT_THAT(imports("compute"), testing::IsEmpty());
  EXPECT_THAT(imports("gl"), testing::IsEmpty());
  EXPECT_THAT(imports("render"), testing::IsEmpty());
}

}  // namespace
}  // namespace raykiln::docs
