#include "core/files.h"

#include <gmock/gmock.h>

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

TEST(Files, ErrorsNameTheFileAndTheCause) {
  const ScratchFolder folder;
  EXPECT_THAT(error_text([&] { read_file(folder / "gone"); }), HasSubstr("gone: No such file"));
  EXPECT_THAT(error_text([&] { read_file(folder.path()); }), HasSubstr("Is a directory"));
  EXPECT_THAT(error_text([&] { check_writable(folder / "no/a.png"); }), HasSubstr("no/a.png: No such file"));
  EXPECT_THAT(error_text([&] { check_writable(folder.path()); }), HasSubstr("not a regular file"));
}

}  // namespace
}  // namespace raykiln
