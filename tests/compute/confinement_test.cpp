#include <gmock/gmock.h>

#include "support/devices.h"
#include "support/error_text.h"
#include "support/scratch_folder.h"
#include "support/system.h"

namespace raykiln::compute {
namespace {

using testing::AllOf, testing::HasSubstr, testing::Not;

/// Runs in the folder of the private file, where compilers look too.
class ConfinedIncludes : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (GetParam() == Backend::cuda && why_no_cuda_compiler()) GTEST_SKIP() << *why_no_cuda_compiler();
    if (GetParam() == Backend::opencl && !slot_device(DeviceSlot::cpu)) GTEST_SKIP() << "no cpu device";
    current_path(folder.path());
  }
  void TearDown() override { current_path(first_folder); }

  /// Empty if it compiles.
  std::string complaint(const std::string& text, bool confines = true) const {
    const ProgramSource source{.file = folder.write("download/k.cl", text + "\n"),
                               .confines_includes = confines};
    try {
      if (GetParam() == Backend::cuda)
        compile_cuda(source);
      else
        slot_device(DeviceSlot::cpu)->build(source);
      return {};
    } catch (const BuildError& error) {
      return error.what();
    }
  }

  const Path first_folder = fs::current_path();
  ScratchFolder folder;
  const std::string secret = folder.write("secret.h", "#error LEAKED\n");
};
INSTANTIATE_TEST_SUITE_P(, ConfinedIncludes, testing::Values(Backend::opencl, Backend::cuda),
                         [](const auto& info) { return backend_name(info.param); });

TEST_P(ConfinedIncludes, ComeFromAnywhereWithinTheKernelsFolder) {
  folder.write("download/lib/a.h", "#include \"../b.h\"\n");
  folder.write("download/b.h", "#include <compat/prelude.h>\n");
  EXPECT_EQ(
      complaint("#include \"lib/a.h\"\n#if 0\n#include \"../secret.h\"\n#endif\n"
                "#ifdef __CUDACC__\n#include <cuda_fp16.h>\n#endif\nkernel void k(global int* embedded) {}"),
      "");
}

TEST_P(ConfinedIncludes, FromElsewhereAreNamedWithTheRemedy) {
  create_directories(folder / "download");
  std::vector<std::string> names{"../secret.h", secret};
  if (make_link(secret, folder / "download/link.h")) names.emplace_back("link.h");
  for (const std::string& name : names) {
    EXPECT_THAT(complaint("#include \"" + name + "\""),
                AllOf(HasSubstr(name), HasSubstr("--trust"), Not(HasSubstr("LEAKED"))));
    EXPECT_THAT(complaint("#include \"" + name + "\"", false), HasSubstr("LEAKED"));
  }
}

TEST_P(ConfinedIncludes, CannotBeSlippedPastToTheCompiler) {
  for (const char* form :
       {"#include <{}>", "#include \"secret.h\"", "#include <secret.h>", "#define F \"{}\"\n#include F",
        "#inc\\\nlude \"{}\"", "#inc\\ \nlude \"{}\"", "%:include \"{}\"", "?\?=include \"{}\"",
        "#inc?\?/\nlude \"{}\"", "#include_next \"{}\"", "# /**/ import \"{}\"",
        "#if 0\nR\"(\" /*)\"\n#endif\n#include \"{}\"\n// */"})
    EXPECT_THAT(complaint(fmt::format(fmt::runtime(form), secret)), Not(HasSubstr("LEAKED"))) << form;
}

}  // namespace
}  // namespace raykiln::compute
