// Text from a scene stays text. tests/viewer has the same for a copied command line.
#include <gmock/gmock.h>

#include "compute/source/includes.h"
#include "core/log.h"
#include "io/load_scene.h"
#include "scene/value.h"
#include "support/error_text.h"
#include "support/scratch_folder.h"
#include "support/system.h"

namespace raykiln {
namespace {

using testing::ElementsAre, testing::HasSubstr, testing::IsEmpty;

TEST(SceneText, CannotPutCodeIntoABuiltInKernel) {
  const ScratchFolder folder;
  const auto load = [&](const std::string& value, const Words& sets = {}) {
    return load_scene({folder.write("a.toml", "[ground]\n[kernel.defines]\nA = " + value)}, sets);
  };
  EXPECT_THAT(error_text([&] { load("'f(); int'"); }),
              HasSubstr("a.toml:3: kernel.defines.A = 'f(); int': a built-in kernel takes only numbers"));
  const auto notice = ElementsAre(HasSubstr("this scene changes the kernel's code"));
  EXPECT_THAT(load("2.5").warnings, notice);
  EXPECT_THAT(load("'f()'", {"kernel.file=" + folder.write("a.cl", "").string()}).warnings, notice);
  EXPECT_THAT(load("1", {"kernel.defines.A=f()"}).warnings, IsEmpty());
}

TEST(SceneText, StaysOnItsLineOfAKernel) {
  const auto expand = [](const compute::ProgramSource& source) {
    return expand_includes(source, compute::Backend::opencl).text;
  };
  for (const char* value : {"1 \\", "1 \\ ", "1 /* open"})
    EXPECT_THAT(error_text([&] { expand({.defines = {{"A", value}}}); }), HasSubstr("would run on")) << value;
  EXPECT_THAT(expand({.defines = {{"A", "\"/*\" -I /"}}}), HasSubstr("#define A \"/*\" -I /\n"));
  // No file can have such a name there.
  if (on_windows) return;
  const ScratchFolder folder;
  EXPECT_THAT(expand({.file = folder.write("a\"\r#b\n\\.cl", "")}), HasSubstr(R"(/a\" #b \\.cl")"));
}

TEST(SceneText, CannotSteerTheTerminal) {
  testing::internal::CaptureStderr();
  log::warning("{}", "caf\u00e9\x1b[2J\r{}%s\n");
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "warning: caf\u00e9\\x1B[2J\\x0D{}%s\\x0A\n");
}

TEST(SceneText, CannotForgeALineOrTurnItsDirection) {
  EXPECT_EQ(log::printable("a\u0085b\u009Bc\u202Ed\u2066e\u200Ff\u2028g\x9B"
                           "h"),
            R"(a\u0085b\u009Bc\u202Ed\u2066e\u200Ff\u2028g\x9Bh)");
  const std::string ordinary = "\u05E9\u05DC\u05D5\u05DD \u0645\u06CC\u200C\u0631\u0648\u0645 \U0001F3FA\t";
  EXPECT_EQ(log::printable(ordinary), ordinary);

  const ScratchFolder folder;
  const auto logged = [](const std::function<void()>& action) {
    try {
      action();
    } catch (const Error& error) {
      return log::printable(error);
    }
    return std::string();
  };
  EXPECT_THAT(logged([&] { load_scene({folder / "a\nerror: b.obj"}); }), HasSubstr("a\\x0Aerror: b.obj"));
  if (!on_windows) {
    EXPECT_THAT(logged([&] { load_scene({folder.write("a\nb.toml", "[x")}); }),
                testing::AllOf(HasSubstr("a\\x0Ab.toml:1"), testing::EndsWith("\n    [x")));
  }
  EXPECT_EQ(log::printable(compute::BuildError("a\nb", "one\ntwo\u202E", {}, false)),
            "a\\x0Ab does not compile:\none\ntwo\\u202E");
}

}  // namespace
}  // namespace raykiln
