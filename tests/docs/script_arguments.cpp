#include "docs/script_arguments.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/command_line.h"
#include "core/error.h"
#include "core/resources.h"
#include "docs/page.h"
#include "docs/shell.h"

namespace raykiln::docs {
namespace {

void parse_with_python(const std::string& script, const Words& arguments) {
  std::string command = "python3 -B tests/docs/parse_arguments.py " + script;
  for (const std::string& word : arguments) command += fmt::format(" '{}'", word);
  run_bash(data_folder(), command);
}

void check_listed(const std::string& word, const Words& listed) {
  if (std::ranges::find(listed, word) == listed.end())
    throw Error("{} is none of: {}", word, fmt::join(listed, " "));
}

void check_validate(const Words& arguments) {
  const std::string source = read_file(data_folder() / "bench/validate");
  check_listed(arguments.at(0), find_all(source, R"(([\w-]+)\) script=)"));
  const std::string script = find_all(source, " " + arguments[0] + R"(\) script=(\S+))").at(0);
  parse_with_python("bench/" + script, {arguments.begin() + 1, arguments.end()});
}

/// It takes the count of parts and the output, and passes the rest on to `raykiln render`.
void check_slurm(const Words& arguments) {
  Words words{"render", "--part", "1/" + arguments.at(0), "-o", arguments.at(1)};
  words.insert(words.end(), arguments.begin() + 2, arguments.end());
  parse_command_line(words);
}

void check_benchmark(const Path& program, const Words& arguments) {
  const std::string name = program.filename();
  run_bash(data_folder(), "command -v " + name);
  for (const std::string& word : arguments)
    if (word.starts_with('-'))
      check_listed(word, find_all(run_bash(data_folder(), name + " --help"), R"([ ,](--?\w[\w-]*))"));
}

/// The other shell scripts have no options, and their usage lines list their keywords.
void check_keywords(const std::string& script, const Words& arguments) {
  const Words usage = find_all(read_file(data_folder() / script), "# .*" + script + " (.*)");
  const Words keywords = usage.empty() ? Words() : find_all(usage[0], R"(([a-z][a-z-]*))");
  for (const std::string& word : arguments)
    if (!find_all(word, "^(-.*|[a-z-]+)$").empty()) check_listed(word, keywords);
}

}  // namespace

bool is_script(const std::string& word) {
  return word.starts_with("scripts/") || word.starts_with("bench/") ||
         word.starts_with("build/raykiln-bench");
}

void check_script(const std::string& script, const Words& arguments) {
  if (script.starts_with("build/")) return check_benchmark(script, arguments);
  if (!exists(data_folder() / script)) throw Error("there is no {}", script);
  if (script.ends_with(".py")) return parse_with_python(script, arguments);
  if (script.starts_with("scripts/test")) return parse_with_python("scripts/run_suites.py", arguments);
  if (script == "bench/validate") return check_validate(arguments);
  if (script == "scripts/render-on-slurm") return check_slurm(arguments);
  check_keywords(script, arguments);
}

}  // namespace raykiln::docs
