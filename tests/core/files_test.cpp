#include <fstream>

#include "core/files.h"

#include <gmock/gmock.h>

#include "core/temporary_files.h"
#include "support/error_text.h"
#include "support/scratch_folder.h"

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
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, WritesThroughALink) {
  const ScratchFolder folder;
  const Path file = folder.write("a.txt", "old");
  create_symlink(file, folder / "link");
  write_file_atomically(folder / "link", "new");
  EXPECT_TRUE(is_symlink(folder / "link"));
  EXPECT_EQ(read_file(file), "new");
}

TEST(Files, AreRecognisedUnderAnyName) {
  const ScratchFolder folder;
  const Path file = folder.write("in/a.txt", "a"), other = folder.write("inner/a.txt", "a");
  create_symlink(file, folder / "soft");
  create_hard_link(file, folder / "hard");
  create_symlink(other, folder / "in/out");
  FileSet files;
  files.add({folder / "soft", folder / "absent"});
  for (const char* name : {"in/a.txt", "hard", "inner/../in/a.txt"})
    EXPECT_TRUE(files.contains(folder / name)) << name;
  for (const char* name : {"inner/a.txt", "absent"}) EXPECT_FALSE(files.contains(folder / name)) << name;
  EXPECT_TRUE(lies_within(folder / "soft", folder / "in"));
  EXPECT_FALSE(lies_within(folder / "in/out", folder / "in"));
  EXPECT_FALSE(lies_within(other, folder / "in"));
}

TEST(TemporaryFiles, OfKilledProcessesGoAndOthersStay) {
  const ScratchFolder folder;
  const auto count = [&] { return std::distance(std::filesystem::directory_iterator(folder.path()), {}); };
  EXPECT_EXIT(
      {
        const AtomicFile temporary(folder / "a");
        const FileLock lock(folder / "a");
        raise(SIGKILL);
      },
      testing::KilledBySignal(SIGKILL), "");
  ASSERT_EQ(count(), 2);
  AtomicFile living(folder / "b");
  ASSERT_EQ(count(), 1);

  // Another machine's lock may not show here.
  const Path foreign = folder / ".raykiln-1@2.tmp", own = folder / ".raykiln-notes.txt";
  for (const Path& file : {foreign, own}) std::ofstream(file) << "text";
  remove_abandoned_files(folder.path());
  EXPECT_EQ(count(), 3);
  last_write_time(foreign, last_write_time(foreign) - std::chrono::hours(2));
  remove_abandoned_files(folder.path());
  living.publish();
  EXPECT_EQ(count(), 2);
  EXPECT_TRUE(exists(own) && exists(folder / "b"));
}

TEST(FileLock, HoldsUnderAnyNameWhileTheFileIsReplaced) {
  const ScratchFolder folder;
  create_symlink("a", folder / "link");
  {
    const FileLock lock(folder / "a"), other(folder / "b");
    EXPECT_THAT(error_text([&] { const FileLock second(folder / "link"); }), HasSubstr("link is in use"));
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
