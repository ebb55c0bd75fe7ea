#include "compute/source/includes.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "compute/source/grid_use.h"
#include "compute/source/hidden_includes.h"
#include "compute/source/tokens.h"
#include "core/resources.h"
#include "core/text.h"
#include "platform/files.h"

namespace raykiln::compute {
namespace {

constexpr size_t max_include_depth = 64;
constexpr size_t max_expanded_bytes = 64 << 20;

struct SourceFile {
  enum class Origin { disk, built_in, memory };

  Origin origin;
  Path name;
  std::string text;

  std::string identity() const { return origin == Origin::disk ? weakly_canonical(name) : name; }
};

std::string with_plain_line_ends(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i)
    if (!text.substr(i).starts_with("\r\n")) result += text[i] == '\r' ? '\n' : text[i];
  return result;
}

std::string as_literal(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    result += c == '\n' || c == '\r' ? ' ' : c;
  }
  return result + '"';
}

/// Our header for one that kernels written for nvcc include, and that NVRTC lacks or has built in.
std::optional<std::string_view> nvrtc_stand_in(std::string_view name) {
  static const std::map<std::string_view, std::string_view> stand_ins = {
      {"float.h", "float.h"},
      {"cfloat", "float.h"},
      {"limits.h", "limits.h"},
      {"climits", "limits.h"},
      {"stdint.h", "stdint.h"},
      {"cstdint", "stdint.h"},
      {"math.h", "math.h"},
      {"cmath", "math.h"},
      {"stdio.h", "math.h"},
      {"cstdio", "math.h"},
      {"cuda.h", "math.h"},
      {"cuda_runtime.h", "math.h"},
      {"device_launch_parameters.h", "math.h"}};
  const auto found = stand_ins.find(name);
  return found == stand_ins.end() ? std::nullopt : std::optional(found->second);
}

bool is_pragma_once(const SourceLine& line) {
  return line.directive == "pragma" && !line.operands.empty() && line.operands[0].is("once");
}

/// Whether #ifndef X, #define X and their #endif enclose all of the file.
bool has_include_guard(const std::vector<SourceLine>& lines) {
  std::vector<const SourceLine*> code;
  for (const SourceLine& line : lines)
    if (!without_comments(line.tokens).empty()) code.push_back(&line);
  if (code.size() < 3 || code[0]->directive != "ifndef" || code[1]->directive != "define" ||
      code[0]->operands.empty() || code[1]->operands.empty() ||
      !code[0]->operands[0].is(code[1]->operands[0].text))
    return false;
  int depth = 0;
  for (const SourceLine* line : code) {
    depth += line->directive.starts_with("if") - (line->directive == "endif");
    if (depth == 1 && line->directive.starts_with("el")) return false;
    if (depth == 0) return line == code.back();
  }
  return false;
}

class IncludeExpander {
 public:
  IncludeExpander(Backend backend, bool drops_built_in)
      : backend_(backend), drops_built_in_(drops_built_in) {}

  ExpandedSource run(const ProgramSource& source) {
    result_.name = !source.resource.empty() ? "kernels/" + source.resource
                   : source.file.empty()    ? "<text>"
                                            : source.file.string();
    result_.is_built_in = !source.resource.empty();
    result_.runs_in_bands = source.wants_bands;
    if (source.confines_includes) confined_to_ = source.file.parent_path();
    try {
      add_defines(source.defines);
      add_file(open_main_file(source));
    } catch (const Error& error) {
      throw result_.failure(log::printable(error));
    }
    if (confined_to_) disable_hidden_includes(result_.text, toolkit_includes_);
    if (result_.runs_in_bands && backend_ == Backend::cuda)
      result_.text.insert(0, find_resource("kernels/compat/cuda_bands.h").value());
    return std::move(result_);
  }

 private:
  /// The conditional branches around a place, outermost first, each with a number of its own.
  using Branches = std::vector<int>;

  struct SingleFile {
    size_t number = 0;
    std::vector<Branches> included_in;
  };

  SourceFile open_main_file(const ProgramSource& source) {
    if (!source.resource.empty()) {
      if (auto file = open_built_in(result_.name)) return *file;
      throw Error("there is no such built-in file");
    }
    if (source.file.empty()) return {SourceFile::Origin::memory, result_.name, source.text};
    note_file(source.file);
    return {SourceFile::Origin::disk, source.file, read_file(source.file)};
  }

  void note_file(const Path& path) {
    if (std::find(result_.files.begin(), result_.files.end(), path) == result_.files.end())
      result_.files.push_back(path);
  }

  std::optional<SourceFile> open_built_in(const Path& path) {
    const std::string name = path.lexically_normal();
    auto text = name.starts_with("kernels/") ? find_resource(name) : std::nullopt;
    if (!text) return std::nullopt;
    if (const auto folder = resource_override_folder()) note_file(*folder / name);
    result_.built_in.push_back(name);
    return SourceFile{SourceFile::Origin::built_in, name, std::move(*text)};
  }

  std::optional<SourceFile> open_included(const SourceFile& parent, const Path& name, bool look_beside) {
    const Path beside = parent.name.parent_path() / name;
    const bool on_disk = look_beside && parent.origin == SourceFile::Origin::disk &&
                         !(confined_to_ && platform::is_on_other_computer(beside, *confined_to_));
    if (std::error_code ignored; on_disk && is_regular_file(beside, ignored)) {
      note_file(beside);
      if (confined_to_ && !lies_within(beside, *confined_to_)) return std::nullopt;
      return SourceFile{SourceFile::Origin::disk, beside, read_file(beside)};
    }
    if (look_beside && parent.origin == SourceFile::Origin::built_in)
      if (auto file = open_built_in(beside)) return file;
    auto file = open_built_in("kernels" / name);
    if (const auto stand_in = nvrtc_stand_in(name.string()); !file && stand_in && backend_ == Backend::cuda)
      file = open_built_in(Path("kernels/compat/nvrtc") / *stand_in);
    if (!file && on_disk) note_file(beside);
    return file;
  }

  void add_defines(const std::map<std::string, std::string>& defines) {
    result_.text += "#line 1 \"<defines>\"\n";
    for (const auto& [name, value] : defines) {
      if (name.starts_with('<')) {
        generated_[name] = value;
        continue;
      }
      note_words(tokenize(value));
      const Tokens tokens = tokenize(name);
      if (tokens[0].kind != Token::Kind::word || !(tokens.size() == 2 || tokens[1].is("(")))
        throw Error("\"{}\" cannot be the name of a define", name);
      std::string line = fmt::format("#define {} {}", name, value);
      std::replace(line.begin(), line.end(), '\n', ' ');
      if (trim(line).ends_with('\\') || !tokenize(line + "\nnext").rbegin()[1].is("next"))
        throw Error("the define {} = {} would run on into the next line", name, value);
      result_.text += line + '\n';
      if (reads_grid_rows(tokenize(value))) result_.runs_in_bands = false;
    }
  }

  void note_words(TokenSpan tokens) {
    for (const Token& token : tokens)
      if (token.kind == Token::Kind::word || token.is("##")) result_.words.emplace(token.text);
  }

  void mark_line(const SourceFile& file, int line) {
    result_.text += fmt::format("\n#line {} {}\n", line, as_literal(file.name.string()));
  }

  /// False if the compiler is sure to have seen the file on its way here.
  bool is_needed_here(SingleFile& file) const {
    for (const Branches& earlier : file.included_in)
      if (earlier.size() <= branches_.size() && std::equal(earlier.begin(), earlier.end(), branches_.begin()))
        return false;
    file.included_in.push_back(branches_);
    return true;
  }

  void add_file(const SourceFile& file) {
    if (file.text.find('\0') != std::string::npos)
      throw Error("{} is not UTF-8 text; if it is UTF-16, save it as UTF-8", file.name.string());
    if (result_.text.size() > max_expanded_bytes)
      throw Error("its includes come to more than {} MiB", max_expanded_bytes >> 20);
    const std::string text = with_plain_line_ends(without_byte_order_mark(file.text));
    const Tokens tokens = tokenize(text);
    const std::vector<SourceLine> lines = split_lines(tokens);
    if (open_files_.empty() || file.origin != SourceFile::Origin::built_in) note_words(tokens);
    // The prelude defines the names that are looked for.
    const bool is_prelude =
        file.origin == SourceFile::Origin::built_in && file.name.native().starts_with("kernels/compat/");
    if (result_.runs_in_bands && !is_prelude && reads_grid_rows(tokens)) result_.runs_in_bands = false;
    const bool once = std::any_of(lines.begin(), lines.end(), is_pragma_once);
    const bool guarded = has_include_guard(lines);
    if (once || guarded) {
      SingleFile& single =
          single_files_.try_emplace(file.identity(), SingleFile{single_files_.size()}).first->second;
      if (!is_needed_here(single)) return;
      if (once) result_.text += fmt::format("\n#ifndef RK_ONCE_{0}\n#define RK_ONCE_{0}", single.number);
    }
    open_files_.push_back(file.identity());
    add_lines(file, text, lines, guarded);
    open_files_.pop_back();
    result_.text += once ? "\n\n#endif\n" : "\n";
  }

  void add_lines(const SourceFile& file, std::string_view text, const std::vector<SourceLine>& lines,
                 bool guarded) {
    mark_line(file, 1);
    const size_t outer_branches = branches_.size();
    const char* begin = text.data();
    for (const SourceLine& line : lines) {
      const char* end = line.end.text.data() + line.end.text.size();
      const bool replaced = is_pragma_once(line) || (line.directive == "include" && add_include(file, line));
      if (!replaced) result_.text.append(begin, end);
      if (!replaced && line.directive == "include") result_.runs_in_bands = false;
      begin = end;

      const bool ends_branch = line.directive.starts_with("el") || line.directive == "endif";
      const bool begins_branch = line.directive.starts_with("el") || line.directive.starts_with("if");
      if (ends_branch && branches_.size() > outer_branches) branches_.pop_back();
      if (begins_branch && !std::exchange(guarded, false)) branches_.push_back(++branch_count_);
      // A compiler that skips a branch also skips the #line directives in it.
      if (replaced || ends_branch) mark_line(file, line.end.line + 1);
    }
    branches_.resize(outer_branches);
  }

  /// False leaves the line to the compiler.
  bool add_include(const SourceFile& parent, const SourceLine& line) {
    const Tokens operands = without_comments(line.operands);
    if (operands.empty()) return false;
    const std::string_view spelling(operands.front().text.begin(), operands.back().text.end());
    const bool quoted = spelling.starts_with('"');
    const size_t close = spelling.find(quoted ? '"' : '>', 1);
    if ((!quoted && !spelling.starts_with('<')) || close == std::string_view::npos) return false;
    std::string name(spelling.substr(1, close - 1));
    std::replace(name.begin(), name.end(), '\\', '/');

    if (name.starts_with("generated/") && parent.origin == SourceFile::Origin::built_in) {
      const std::string& text = generated_["<" + name + ">"];
      result_.text += text;
      result_.is_built_in &= text.empty();
      return true;
    }
    const auto file = open_included(parent, name, quoted);
    if (file && drops_built_in_ && file->origin == SourceFile::Origin::built_in) return true;
    if (!file && !confined_to_) return false;
    if (!file)
      add_confined_include(name, quoted);
    else if (open_files_.size() < max_include_depth &&
             std::count(open_files_.begin(), open_files_.end(), file->identity()) < 2)
      add_file(*file);
    else
      result_.text +=
          fmt::format("#error {} is included in a circle, or more than {} deep; add #pragma once to it",
                      as_literal(name), max_include_depth);
    return true;
  }

  /// A compiler would look for the name in the working folder, or take it as a whole path.
  void add_confined_include(const Path& name, bool quoted) {
    const bool is_toolkit_header = backend_ == Backend::cuda && !quoted && name.root_path().empty() &&
                                   std::count(name.begin(), name.end(), "..") == 0;
    if (is_toolkit_header) {
      toolkit_includes_.insert(result_.text.size());
      result_.text += fmt::format("#include <{}>", name.string());
      result_.runs_in_bands = false;
    } else {
      result_.text +=
          fmt::format("#error {} is not within the folder of the kernel; --trust lets it include any file",
                      as_literal(name.string()));
    }
  }

  Backend backend_;
  bool drops_built_in_;
  std::map<std::string, std::string> generated_;
  std::optional<Path> confined_to_;
  std::set<size_t> toolkit_includes_;  ///< Their offsets in the text.
  ExpandedSource result_;
  std::map<std::string, SingleFile> single_files_;
  std::vector<std::string> open_files_;
  Branches branches_;
  int branch_count_ = 0;
};

}  // namespace

ExpandedSource expand_includes(const ProgramSource& source, Backend backend) {
  return IncludeExpander(backend, false).run(source);
}

ExpandedSource expand_own_includes(const ProgramSource& source) {
  return IncludeExpander(Backend::opencl, true).run(source);
}

}  // namespace raykiln::compute
