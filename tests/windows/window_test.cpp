#include <gmock/gmock.h>

#include "display/gui.h"
#include "platform/windows/win32.h"

// These two need windows.h first.
#include <shellapi.h>
#include <shlobj.h>

namespace raykiln {
namespace {

TEST(WindowsWindow, TakesDroppedFilesOfAnyName) {
  const display::Window window({.title = "drop here", .size = {64, 64}});
  display::Gui gui(window);
  const wchar_t names[] = L"C:\\\x6A21\x578B\\a b.glb\0\\\\server\\share\\c.obj\0";
  auto* drop = static_cast<DROPFILES*>(GlobalAlloc(GPTR, sizeof(DROPFILES) + sizeof(names)));
  *drop = {.pFiles = sizeof(DROPFILES), .fWide = TRUE};
  std::memcpy(drop + 1, names, sizeof(names));
  SendMessageW(FindWindowW(nullptr, L"drop here"), WM_DROPFILES, reinterpret_cast<WPARAM>(drop), 0);
  EXPECT_THAT(gui.input().take_dropped_files(),
              testing::ElementsAre("C:/模型/a b.glb", "//server/share/c.obj"));
}

}  // namespace
}  // namespace raykiln
