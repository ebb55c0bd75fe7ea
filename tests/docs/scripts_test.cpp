#include <gmock/gmock.h>

#include "core/resources.h"
#include "docs/shell.h"
#include "support/error_text.h"
#include "support/scratch_folder.h"

namespace raykiln::docs {
namespace {

using testing::AllOf, testing::HasSubstr, testing::Not;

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
