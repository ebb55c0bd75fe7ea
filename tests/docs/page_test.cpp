#include "docs/page.h"

#include <gmock/gmock.h>

#include <set>

#include "core/resources.h"
#include "docs/shell.h"
#include "support/scratch_folder.h"

namespace raykiln::docs {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

TEST(Page, HasFencedAndIndentedBlocks) {
  const ScratchFolder folder;
  const Page page =
      read_page(folder.write("a.md", "# `<a.h>`, b-c\n\n    one\n\nText\n    more\n```sh\n# two\n```\n"));
  EXPECT_THAT(page.blocks, ElementsAre(FieldsAre("", "one\n", 3), FieldsAre("sh", "# two\n", 7)));
  EXPECT_THAT(page.anchors, ElementsAre("ah-b-c"));
}

TEST(Shell, SplitsAndExpandsWithoutRunning) {
  EXPECT_THAT(split_commands("a -o x-##.png \\\n-q && b >log\n# note\nc | d  # e && f\n"),
              ElementsAre("a -o x-##.png  -q", "b", "c", "d "));
  EXPECT_ANY_THROW(split_commands("a 'b\n"));
  EXPECT_THAT(expand_command(".", "parallel a 'b c' {}/2 ::: {1..2}"),
              ElementsAre(Words{"a", "b c", "1/2"}, Words{"a", "b c", "2/2"}));
}

TEST(Links, AllLeadSomewhereAndReachEveryPageAndImage) {
  std::set<Path> reached;
  for (const std::string& name : page_names()) {
    const Page page = read_page(data_folder() / name);
    for (const std::string& link : find_all(page.prose, R"re((?:\]\(|src=")([^)"\s]+))re")) {
      if (link.find("://") != std::string::npos) continue;
      SCOPED_TRACE(fmt::format("{} links to {}", name, link));
      const size_t hash = link.find('#');
      const Path target = hash == 0 ? page.file : page.file.parent_path() / link.substr(0, hash);
      EXPECT_TRUE(exists(target));
      if (hash != 0) reached.insert(target.lexically_normal());
      if (hash == std::string::npos || !exists(target)) continue;
      EXPECT_THAT(read_page(target).anchors, testing::Contains(link.substr(hash + 1)));
    }
  }
  for (const auto& entry : std::filesystem::recursive_directory_iterator(data_folder() / "docs"))
    EXPECT_TRUE(entry.is_directory() || reached.contains(entry.path()))
        << "nothing links to " << entry.path();
}

}  // namespace
}  // namespace raykiln::docs
