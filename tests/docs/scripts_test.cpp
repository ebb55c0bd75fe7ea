#include <gmock/gmock.h>

#include "core/resources.h"
#include "docs/script_arguments.h"
#include "docs/shell.h"
#include "support/error_text.h"
#include "support/scratch_folder.h"

namespace raykiln::docs {
namespace {

using testing::AllOf, testing::HasSubstr, testing::Not;

TEST(Scripts, AreCheckedAgainstTheirOwnOptions) {
  struct Case {
    std::string script;
    Words right, wrong;
  };
  // Most of the wrong options are right for another script in the same folder.
  const std::vector<Case> cases = {
      {"bench/viewer.py", {"SCENES", "--slow"}, {"SCENES", "--kills", "3"}},
      {"bench/viewer.py", {"SCENES", "--only", "sponza"}, {"SCENES", "--only", "kitchen"}},
      {"bench/validate", {"jobs", "kills", "a.toml", "--kills", "3"}, {"jobs", "kills", "a.toml", "--slow"}},
      {"bench/validate", {"large-scenes", "a.toml"}, {"scenes", "a.toml"}},
      {"build/raykiln-bench", {"a.toml", "--ao", "a.cl"}, {"a.toml", "--spp", "4"}},
      {"scripts/test", {"--own-display", "--gtest_filter=A"}, {"--quick"}},
      {"scripts/render-on-slurm", {"2", "a.exr", "a.toml", "--spp", "4"}, {"2", "a.exr", "a.toml", "--json"}},
      {"scripts/check-kernels", {"oclgrind"}, {"valgrind"}},
      {"scripts/package", {}, {"--own-display"}}};
  for (const auto& [script, right, wrong] : cases) {
    EXPECT_NO_THROW(check_script(script, right)) << script;
    EXPECT_ANY_THROW(check_script(script, wrong)) << script;
  }
  EXPECT_ANY_THROW(check_script("scripts/absent", {}));
}

TEST(Scripts, DrawTheManualsPlotFromItsFigures) {
  const ScratchFolder folder;
  run_bash(folder.path(),
           fmt::format("python3 -B '{}/bench/plot.py' --output a.svg", data_folder().string()));
  EXPECT_EQ(read_file(folder / "a.svg"), read_file(data_folder() / "docs/images/efficiency.svg"))
      << "run python3 bench/plot.py";
}

TEST(Scripts, StopOnAReleaseThatIsTooOld) {
  const ScratchFolder folder;
  const auto check = [&](const std::string& release) {
    folder.write("os-release", "PRETTY_NAME='This One'\n" + release);
    run_bash(folder.path(),
             fmt::format("source '{}/scripts/setup.sh'\ncheck_release os-release", data_folder().string()));
  };
  for (const char* release : {"ID=debian\nVERSION_ID=12", "ID=debian\nVERSION_ID=13", "ID=debian",
                              "ID=ubuntu\nVERSION_ID=24.04\nUBUNTU_CODENAME=noble", "ID=fedora\nVERSION_ID=9",
                              "ID=linuxmint\nVERSION_ID=22\nUBUNTU_CODENAME=noble"})
    EXPECT_NO_THROW(check(release)) << release;
  for (const char* release : {"ID=debian\nVERSION_ID=11", "ID=ubuntu\nVERSION_ID=\"22.04\"",
                              "ID=linuxmint\nVERSION_ID=21.3\nUBUNTU_CODENAME=jammy"})
    EXPECT_THAT(error_text([&] { check(release); }),
                AllOf(HasSubstr("This One is too old"), HasSubstr("Ubuntu 24.04")));
}

TEST(Scripts, GiveSlurmsMergeJobTheAccountAndPartitionOfTheParts) {
  const ScratchFolder folder;
  permissions(folder.write("sbatch", "#!/bin/sh\necho \"$*\" >call\necho 7\n"),
              std::filesystem::perms::owner_all);
  for (const std::string shared :
       {"--account=lab --partition=gpu", "-A lab -pgpu", "--account lab -p gpu --qos long"}) {
    run_bash(folder.path(),
             fmt::format("PATH=$PWD:$PATH SBATCH_FLAGS='--gres=gpu:1 {} -t 60' MERGE_SBATCH_FLAGS=--mem=9G "
                         "'{}/scripts/render-on-slurm' 2 a.exr scene.toml",
                         shared, data_folder().string()));
    EXPECT_THAT(read_file(folder / "call"),
                AllOf(HasSubstr("raykiln-merge"), HasSubstr(shared + " --mem=9G /dev/stdin"),
                      Not(HasSubstr("--gres"))));
  }
}

}  // namespace
}  // namespace raykiln::docs
