#include <gmock/gmock.h>

#include <memory>

#include "core/resources.h"
#include "docs/page.h"
#include "docs/shell.h"
#include "support/scratch_folder.h"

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
              testing::HasSubstr("install your GPU's OpenCL driver, or pocl-opencl-icd"));
}

}  // namespace
}  // namespace raykiln::docs
