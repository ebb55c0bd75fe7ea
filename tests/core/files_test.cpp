#include "core/files.h"

#include <gmock/gmock.h>

#include "core/temporary_files.h"
#include "platform/program.h"
#include "platform/system.h"
#include "support/error_text.h"
#include "support/scratch_folder.h"
#include "support/system.h"

namespace raykiln {
namespace {

using testing::HasSubstr;

TEST(Files, ReplacesAFileAndLeavesNothingBeside) {
  const ScratchFolder folder;
  const Path file = folder.write("a.txt", "old");
  check_writable(file);
  EXPECT_EQ(read_file(file), "old");
  write_file_atomically(file, "new");
  EXPECT_EQ(read_file(file), "new");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, WritesThroughALink) {
  const ScratchFolder folder;
  const Path file = folder.write("a.txt", "old");
  if (!make_link(file, folder / "link")) GTEST_SKIP() << "there are no links here";
  write_file_atomically(folder / "link", "new");
  EXPECT_TRUE(is_symlink(folder / "link"));
  EXPECT_EQ(read_file(file), "new");
}

TEST(Files, AreRecognisedUnderAnyName) {
  const ScratchFolder folder;
  const Path file = folder.write("in/a.txt", "a"), other = folder.write("inner/a.txt", "a");
  const bool has_links = make_link(file, folder / "soft");
  create_hard_link(file, folder / "hard");
  make_link(other, folder / "in/out");
  FileSet files;
  files.add({has_links ? folder / "soft" : file, folder / "absent"});
  for (const char* name : {"in/a.txt", "hard", "inner/../in/a.txt"})
    EXPECT_TRUE(files.contains(folder / name)) << name;
  for (const char* name : {"inner/a.txt", "absent"}) EXPECT_FALSE(files.contains(folder / name)) << name;
  EXPECT_TRUE(lies_within(has_links ? folder / "soft" : file, folder / "in"));
  EXPECT_FALSE(lies_within(folder / "in/out", folder / "in"));
  EXPECT_FALSE(lies_within(other, folder / "in"));
}

TEST(TemporaryFiles, OfKilledProcessesGoAndOthersStay) {
  // On Windows, the dying process runs this test anew, and must find the same folder.
  std::optional<ScratchFolder> made;
  const Path inherited = platform::environment_variable("RAYKILN_TEST_FOLDER");
  const Path folder = inherited.empty() ? made.emplace().path() : inherited;
  const ScopedVariable variable("RAYKILN_TEST_FOLDER", folder);
  const auto count = [&] { return std::distance(fs::directory_iterator(folder), {}); };
  EXPECT_EXIT(
      {
        const AtomicFile temporary(folder / "a");
        const FileLock lock(folder / "a");
        platform::exit_at_once(9);
      },
      testing::ExitedWithCode(9), "");
  ASSERT_EQ(count(), 2);
  AtomicFile living(folder / "b");
  ASSERT_EQ(count(), 1);

  // Another machine's lock may not show here.
  const Path foreign = folder / ".raykiln-1@2.tmp", own = folder / ".raykiln-notes.txt";
  for (const Path& file : {foreign, own}) append_to_file(file, "text");
  remove_abandoned_files(folder);
  EXPECT_EQ(count(), 3);
  last_write_time(foreign, last_write_time(foreign) - std::chrono::hours(2));
  remove_abandoned_files(folder);
  living.publish();
  EXPECT_EQ(count(), 2);
  EXPECT_TRUE(exists(own) && exists(folder / "b"));
}

TEST(FileLock, HoldsUnderAnyNameWhileTheFileIsReplaced) {
  const ScratchFolder folder;
  const std::string other_name = make_link("a", folder / "link") && !on_windows ? "link" : "./a";
  {
    const FileLock lock(folder / "a"), other(folder / "b");
    EXPECT_THAT(error_text([&] { const FileLock second(folder / other_name); }),
                HasSubstr(other_name + " is in use"));
    folder.write("a", "new");
    EXPECT_THROW(FileLock(folder / "a"), Error);
  }
  EXPECT_NO_THROW(FileLock(folder / "a"));
}

TEST(Files, ErrorsNameTheFileAndTheCause) {
  const ScratchFolder folder;
  EXPECT_THAT(error_text([&] { read_file(folder / "gone"); }), HasSubstr("gone: No such file"));
  EXPECT_THAT(error_text([&] { read_file(folder.path()); }), HasSubstr("Is a directory"));
  EXPECT_THAT(error_text([&] { check_writable(folder / "no/a.png"); }), HasSubstr("no/a.png: No such file"));
  EXPECT_THAT(error_text([&] { check_writable(folder.path()); }), HasSubstr("not a regular file"));
}

}  // namespace
}  // namespace raykiln
