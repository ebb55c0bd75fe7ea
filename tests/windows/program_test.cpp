
#include "app/program_fixture.h"
#include "compute/binary_cache.h"
#include "platform/output_tap.h"
#include "platform/windows/win32.h"
#include "viewer/crash_notice.h"
#include "viewer/running_viewer.h"

namespace raykiln {
namespace {

using viewer::eventually;

/// The process's first window of that class.
HWND window_of(int process, const wchar_t* kind) {
  for (HWND window = nullptr; (window = FindWindowExW(nullptr, window, kind, nullptr));)
    if (DWORD owner = 0; GetWindowThreadProcessId(window, &owner) && int(owner) == process) return window;
  return nullptr;
}

class WindowsProgram : public ProgramFixture {
 protected:
  WindowsProgram() {
    folder.write("k.cl",
                 "kernel void render(write_only image2d_t frame) {\n"
                 "  write_imagef(frame, (int2)(get_global_id(0), get_global_id(1)), (float4)(0.5f));\n}\n");
  }
};

TEST_F(WindowsProgram, KeepsSettingsAndKernelsInTheUsualFolders) {
  EXPECT_EQ(viewer::start_raykiln(folder, {"k.cl", "--quit-after", "0.3"})->wait(), 0);
  EXPECT_TRUE(exists(folder / "raykiln/viewer.txt"));
  const ScopedVariable local("LOCALAPPDATA", folder / "Löcal"), chosen("RAYKILN_CACHE_DIR", "");
  compute::CacheEntry({"key"}).store({"binary"});
  EXPECT_FALSE(is_empty(folder / "Löcal/raykiln/kernels"));
}

TEST_F(WindowsProgram, ExpandsWildcardsAndWritesStatisticsToAStream) {
  for (const std::string part : {"1", "2"})
    run({"render", "k.cl", "--size", "8x8", "--spp", "2", "--part", part + "/2", "-o",
         "pärt" + part + ".exr"});
  folder.write("merge.cmd",
               fmt::format("\"{}\" merge p*.exr -o a.png", program_beside_this("raykiln").string()));
  const Path log = folder.write("log", "");
  EXPECT_EQ(Process({"cmd", "/c", "merge.cmd"}, {folder.path(), {}, log, log}).wait(), 0) << read_file(log);
  EXPECT_TRUE(exists(folder / "a.png"));
  EXPECT_THAT(
      run({"render", "k.cl", "--size", "8x8", "--spp", "1", "-o", "a.png", "--stats", "/dev/stdout"}).out,
      testing::StartsWith("{\n"));
}

TEST_F(WindowsProgram, GetsBackTheWordsThatItQuotesForCmd) {
  for (const std::string word : {"a b&c (x86)", R"(a\"b c"="d e"\)", "x,y=[1]"}) {
    const std::string line = fmt::format("cmd /c \"{} info {} 2>log\"",
                                         platform::quote_for_shell(program_beside_this("raykiln")).value(),
                                         platform::quote_for_shell("--" + word).value());
    STARTUPINFOW start{.cb = sizeof(start)};
    PROCESS_INFORMATION process{};
    ASSERT_TRUE(CreateProcessW(nullptr, platform::to_utf16(line).data(), nullptr, nullptr, FALSE, 0, nullptr,
                               platform::to_utf16(folder.path().native()).c_str(), &start, &process));
    WaitForSingleObject(process.hProcess, INFINITE);
    EXPECT_THAT(read_file(folder / "log"), HasSubstr("--" + word));
  }
}

TEST(WindowsShells, AreGivenNoWordThatEitherWouldRun) {
  for (const char* word : {"$(calc)", "%OS%", "a\"&calc", "a\";calc", "\"(calc)", "\u201D;calc", "a\ncalc"})
    EXPECT_EQ(platform::quote_for_shell(word), std::nullopt) << word;
}

TEST_F(WindowsProgram, AsksForTheFastGpuAndForTruePixels) {
  const std::wstring file = platform::to_utf16(program_beside_this("raykiln").native());
  HMODULE program = LoadLibraryExW(file.c_str(), nullptr, DONT_RESOLVE_DLL_REFERENCES);
  for (const char* name : {"NvOptimusEnablement", "AmdPowerXpressRequestHighPerformance"}) {
    const auto* value = static_cast<const DWORD*>(platform::find_symbol(program, name));
    EXPECT_TRUE(value && *value == 1) << name;
  }
  HRSRC manifest = FindResourceA(program, MAKEINTRESOURCEA(1), MAKEINTRESOURCEA(24));
  ASSERT_NE(manifest, nullptr);
  EXPECT_THAT(std::string(static_cast<const char*>(LoadResource(program, manifest)),
                          SizeofResource(program, manifest)),
              HasSubstr("PerMonitorV2"));
}

TEST_F(WindowsProgram, LeavesNoConsoleOfItsOwnBehindTheViewer) {
  const ScopedVariable settings(config_variable, folder.path());
  std::wstring line = platform::to_utf16(platform::quote_argument(program_beside_this("raykiln")));
  STARTUPINFOW start{.cb = sizeof(start)};
  PROCESS_INFORMATION process{};
  ASSERT_TRUE(CreateProcessW(nullptr, line.data(), nullptr, nullptr, FALSE, CREATE_NEW_CONSOLE, nullptr,
                             nullptr, &start, &process));
  EXPECT_TRUE(eventually([&] { return window_of(int(process.dwProcessId), L"GLFW30") != nullptr; }));
  // Asking needs a process that has no console itself.
  FreeConsole();
  EXPECT_FALSE(AttachConsole(process.dwProcessId));
  EXPECT_EQ(GetLastError(), ERROR_INVALID_HANDLE) << "which says that it has none";
  AttachConsole(ATTACH_PARENT_PROCESS);
  TerminateProcess(process.hProcess, 0);
  WaitForSingleObject(process.hProcess, INFINITE);
}

TEST_F(WindowsProgram, HearsThatTheUserSignsOut) {
  const auto viewer = viewer::start_raykiln(folder, {folder.write("scene.toml", "[ground]\n"), "--spp", "1"});
  HWND window = nullptr;
  ASSERT_TRUE(eventually([&] { return (window = window_of(viewer->id(), L"raykiln-session")); }));
  SendMessageW(window, WM_ENDSESSION, TRUE, 0);
  EXPECT_EQ(viewer->wait(), 143);
}

TEST(WindowsCrash, OfAnyThreadNamesTheKernelAndLeavesTheScene) {
  // The dying process runs this test anew, so the name cannot be random.
  const Path rescued = fs::temp_directory_path() / "raykiln-test-rescued.toml";
  remove(rescued);
  EXPECT_DEATH(
      {
        const CrashNotice notice("bad.cl", {rescued, "edits", "saved"});
        std::thread([] { RaiseException(EXCEPTION_ACCESS_VIOLATION, 0, 0, nullptr); }).join();
      },
      "crashed while it ran bad.cl");
  EXPECT_EQ(read_file(rescued), "edits");
  remove(rescued);
}

TEST(WindowsOutput, OfOtherLibrariesIsTapped) {
  std::string heard;
  {
    const auto tap = platform::tap_standard_output([&](std::string_view text) { heard += text; });
    DWORD written = 0;
    WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), "from a driver\r\n", 15, &written, nullptr);
  }
  EXPECT_EQ(heard, "from a driver\n");
}

}  // namespace
}  // namespace raykiln
