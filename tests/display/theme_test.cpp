#include "display/theme.h"

#include <gtest/gtest.h>
#include <imgui_internal.h>

#include "core/files.h"
#include "core/resources.h"

namespace raykiln::display {
namespace {

TEST(TheFallbackFont, HasEveryLetterThatTheViewersSourceHolds) {
  ImGui::CreateContext();
  apply_theme(1, "no-such-folder");
  int beyond_ascii = 0;
  for (const char* part : {"src/viewer", "src/document"})
    for (const auto& entry : fs::recursive_directory_iterator(data_folder() / part)) {
      const std::string text = entry.is_regular_file() ? read_file(entry) : "";
      unsigned letter = 0;
      for (const char* at = text.c_str(); *at != 0;) {
        at += ImTextCharFromUtf8(&letter, at, text.c_str() + text.size());
        if (letter < 128) continue;
        ++beyond_ascii;
        for (const ImFont* font : ImGui::GetIO().Fonts->Fonts)
          EXPECT_TRUE(font->FindGlyphNoFallback(ImWchar(letter)))
              << entry.path() << ": " << std::hex << letter;
      }
    }
  EXPECT_GT(beyond_ascii, 0);
  ImGui::DestroyContext();
}

}  // namespace
}  // namespace raykiln::display
