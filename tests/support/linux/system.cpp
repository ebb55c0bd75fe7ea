#include "support/system.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace raykiln {

bool is_under_wine() { return false; }

void ScopedVariable::set(const std::string& value) const {
  value.empty() ? unsetenv(name_) : setenv(name_, value.c_str(), 1);
}

void cap_this_process(size_t bytes, int seconds) {
  const rlimit memory{bytes, bytes}, time{rlim_t(seconds), rlim_t(seconds)};
  setrlimit(RLIMIT_DATA, &memory);
  setrlimit(RLIMIT_CPU, &time);
}

void ensure_display() {
  if (const char* display = std::getenv("DISPLAY"); display && *display) return;
  int ends[2];
  if (pipe(ends) != 0) throw std::runtime_error("cannot make a pipe for Xvfb");
  const std::string write_end = std::to_string(ends[1]);
  if (fork() == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    execlp("Xvfb", "Xvfb", "-displayfd", write_end.c_str(), "-screen", "0", "1280x1024x24", "-nolisten",
           "tcp", "-noreset", nullptr);
    _exit(1);
  }
  close(ends[1]);
  std::string display = ":";
  for (char digit = 0; read(ends[0], &digit, 1) == 1 && digit != '\n';) display += digit;
  close(ends[0]);
  if (display == ":") throw std::runtime_error("Xvfb did not start; is the package xvfb installed?");
  setenv("DISPLAY", display.c_str(), 1);
}

std::string xdotool(const std::string& words) {
  FILE* answer = popen(("xdotool " + words).c_str(), "r");
  std::string line;
  for (int letter = 0; (letter = std::fgetc(answer)) != EOF && letter != '\n';) line += char(letter);
  pclose(answer);
  return line;
}

Process::Process(const std::vector<std::string>& words, const Setting& setting) {
  std::vector<std::string> line{"env", "-C", setting.folder};
  for (const std::string& variable : setting.variables)
    if (variable.ends_with("DISPLAY="))
      line.insert(line.end(), {"-u", variable.substr(0, variable.size() - 1)});
  std::ranges::remove_copy_if(setting.variables, std::back_inserter(line),
                              [](const std::string& variable) { return variable.ends_with("DISPLAY="); });
  line.insert(line.end(), words.begin(), words.end());
  std::vector<char*> arguments(line.size() + 1);
  std::ranges::transform(line, arguments.begin(), [](std::string& word) { return word.data(); });
  for (const Path& file : {setting.out, setting.err}) close(creat(file.c_str(), 0666));
  id_ = fork();
  if (id_ < 0) throw std::runtime_error("cannot start " + words[0]);
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(open(setting.out.c_str(), O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
  dup2(open(setting.err.c_str(), O_WRONLY | O_CLOEXEC), STDERR_FILENO);
  execvp("env", arguments.data());
  _exit(127);
}

std::string Process::x_window() const {
  return xdotool("search --onlyvisible --all --pid " + std::to_string(id_) + " --name raykiln");
}

void Process::send(Request request) {
  if (!has_ended()) kill(id_, std::array{SIGINT, SIGTERM, SIGKILL}[int(request)]);
}

std::optional<int> Process::status(bool waits) {
  if (int code = 0; !status_ && waitpid(id_, &code, waits ? 0 : WNOHANG) == id_)
    status_ = WIFEXITED(code) ? WEXITSTATUS(code) : -WTERMSIG(code);
  return status_;
}

}  // namespace raykiln
