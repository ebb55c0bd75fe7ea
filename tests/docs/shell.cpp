#include "docs/shell.h"

#include <algorithm>
#include <cstdlib>
#include <regex>

#include "docs/page.h"
#include "support/scratch_folder.h"

namespace raykiln::docs {

std::string run_bash(const Path& folder, const std::string& script) {
  const ScratchFolder logs;
  const Path programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  logs.write("script", fmt::format("set -e\ncd '{}'\nPATH='{}':$PATH\n{}\n", folder.string(),
                                   programs.string(), script));
  if (std::system(fmt::format("cd '{}' && bash script >out 2>err", logs.path().string()).c_str()) != 0)
    throw Error("{}\nfailed: {}{}", script, read_file(logs / "out"), read_file(logs / "err"));
  return read_file(logs / "out");
}

Words split_commands(const std::string& script) {
  run_bash(".", "set -n\n" + script);
  std::string text = std::regex_replace(script, std::regex(R"(\\\n)"), " ");
  text = std::regex_replace(text, std::regex(R"((^|\s)#\s.*| [12]?[<>].*)"), "");
  Words commands = lines_of(std::regex_replace(text, std::regex(R"(( &&| \|\|?|;)\s+)"), "\n"));
  std::erase(commands, "");
  return commands;
}

std::vector<Words> expand_command(const Path& folder, const std::string& command) {
  // With no PATH, a substitution inside the command runs nothing either.
  const Words words = lines_of(run_bash(folder, "PATH=/nonexistent\nprintf '%s\\n' " + command));
  if (words[0] != "parallel") return {words};
  const auto separator = std::find(words.begin(), words.end(), ":::");
  std::vector<Words> commands;
  for (auto item = separator; item != words.end() && ++item != words.end();)
    for (std::string& word : commands.emplace_back(words.begin() + 1, separator))
      word = std::regex_replace(word, std::regex(R"(\{\})"), *item);
  return commands;
}

}  // namespace raykiln::docs
