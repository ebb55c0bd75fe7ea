#include "platform/windows/path.h"

#include <gtest/gtest.h>

#include <random>

namespace raykiln::fs {
namespace {

template <class Path>
std::vector<std::string> answers(const Path& a, const Path& b) {
  std::vector<std::string> all{a.parent_path(),
                               a.filename(),
                               a.stem(),
                               a.extension(),
                               a.relative_path(),
                               a / b,
                               a.lexically_normal(),
                               a.lexically_relative(b),
                               Path(a).replace_filename("n"),
                               Path(a).replace_extension("e"),
                               a == b ? "same" : "other"};
  if (a.root_path() == b.root_path()) all.emplace_back(a < b ? "less" : "not less");
  for (const Path& element : a) all.push_back(element);
  return all;
}

TEST(WindowsPath, AgreesWithTheStandardsWhereThereIsNoDrive) {
  std::mt19937 random(1);
  const auto some_name = [&] {
    std::string text = random() % 3 == 0 ? "/" : "";
    for (auto left = random() % 5; left > 0; --left)
      text += std::array{"a", "a-", "b.c", ".d", ".", "..", "e.f.g", "\xFF"}[random() % 8] +
              std::string(left > 1 || random() % 4 == 0 ? "/" : "");
    return text;
  };
  for (int round = 0; round < 5000; ++round) {
    const std::string a = some_name(), b = some_name();
    ASSERT_EQ(answers<path>(a, b), answers<std::filesystem::path>(a, b)) << a << " and " << b;
  }
}

TEST(WindowsPath, KnowsDrivesAndShares) {
  for (const auto& [typed, root] : {std::pair{R"(C:\a\..\..\b)", "C:/"},
                                    {R"(\\server\share\a\..\..\b)", "//server/share/"},
                                    {R"(\\?\C:\a\..\b)", "C:/"},
                                    {R"(\\?\UNC\server\share\.\b)", "//server/share/"}}) {
    const path whole(typed);
    EXPECT_TRUE(whole.is_absolute());
    EXPECT_EQ(*whole.begin(), root);
    EXPECT_EQ(whole.lexically_normal().string(), root + std::string("b"));
    EXPECT_EQ(path(root).parent_path(), root);
    EXPECT_EQ("D:/x" / whole, whole);
    EXPECT_EQ(whole / "/y", root + std::string("y"));
    EXPECT_EQ(whole.lexically_relative("D:/"), "");
  }
  for (const path name : {"C:", "C:a", "/a", "a"}) EXPECT_TRUE(name.is_relative()) << name;
  EXPECT_EQ(path("C:a").filename(), "a");
  EXPECT_EQ(path("//server/share") / "a", "//server/share/a");
}

}  // namespace
}  // namespace raykiln::fs
