#include "platform/child_process.h"

#include <array>
#include <random>

#include "platform/windows/win32.h"

namespace raykiln::platform {
namespace {

class CreatedProcess final : public ChildProcess {
 public:
  CreatedProcess(OwnedHandle process, OwnedHandle input, OwnedHandle output)
      : process_(std::move(process)), input_(std::move(input)), output_(std::move(output)) {}
  ~CreatedProcess() override {
    TerminateProcess(process_.get(), 1);
    finish();
  }

  bool send(std::span<const std::byte> bytes) override {
    for (DWORD sent = 0; !bytes.empty(); bytes = bytes.subspan(sent))
      if (!WriteFile(input_.get(), bytes.data(), DWORD(std::min<size_t>(bytes.size(), 1 << 24)), &sent,
                     nullptr))
        return false;
    return true;
  }

  bool finish() override {
    input_.reset();
    WaitForSingleObject(process_.get(), INFINITE);
    DWORD status = 1;
    return GetExitCodeProcess(process_.get(), &status) && status == 0;
  }

  std::string messages() const override {
    std::string text(400, '\0');
    OVERLAPPED start{};
    DWORD count = 0;
    ReadFile(output_.get(), text.data(), DWORD(text.size()), &count, &start);
    return text.substr(0, count);
  }

 private:
  OwnedHandle process_, input_, output_;
};

/// The child inherits these two handles and no others. It has no console, so Ctrl-C does not reach it.
OwnedHandle create_process(const Path& program, const std::vector<std::string>& words,
                           std::array<HANDLE, 2> streams, std::error_code& failure) {
  std::wstring line;
  for (const std::string& word : words) line += to_utf16(quote_argument(word)) + L' ';
  for (HANDLE stream : streams) SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<std::byte> attributes(size);
  STARTUPINFOEXW start{.StartupInfo = {.cb = sizeof(start),
                                       .dwFlags = STARTF_USESTDHANDLES,
                                       .hStdInput = streams[0],
                                       .hStdOutput = streams[1],
                                       .hStdError = streams[1]},
                       .lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data())};
  InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size);
  UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, streams.data(),
                            sizeof(streams), nullptr, nullptr);
  PROCESS_INFORMATION created{};
  failure = failure_unless(CreateProcessW(to_utf16(program.native()).c_str(), line.data(), nullptr, nullptr,
                                          TRUE, EXTENDED_STARTUPINFO_PRESENT | CREATE_NO_WINDOW, nullptr,
                                          nullptr, &start.StartupInfo, &created));
  DeleteProcThreadAttributeList(start.lpAttributeList);
  const OwnedHandle thread(created.hThread);
  return OwnedHandle(created.hProcess);
}

}  // namespace

std::unique_ptr<ChildProcess> start_process(const std::vector<std::string>& words, std::error_code& failure) {
  const std::vector<Path> folders = program_folders();
  const Path name = words.at(0) + ".exe";
  const auto folder =
      std::ranges::find_if(folders, [&](const Path& in) { return is_regular_file(in / name, failure); });
  if (folder == folders.end()) {
    failure = make_error_code(std::errc::no_such_file_or_directory);
    return nullptr;
  }
  const Path log = fs::temp_directory_path(failure) / ("raykiln-" + std::to_string(std::random_device()()));
  OwnedHandle output = open_handle(log, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, FILE_FLAG_DELETE_ON_CLOSE);
  HANDLE reading = nullptr, writing = nullptr;
  if ((failure = failure_unless(output && CreatePipe(&reading, &writing, nullptr, 1 << 20)))) return nullptr;
  OwnedHandle theirs(reading), ours(writing);
  OwnedHandle process = create_process(*folder / name, words, {reading, output.get()}, failure);
  if (failure) return nullptr;
  return std::make_unique<CreatedProcess>(std::move(process), std::move(ours), std::move(output));
}

}  // namespace raykiln::platform
