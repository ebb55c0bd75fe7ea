#include "compute/source/signatures.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "compute/source/preprocessor.h"
#include "core/text.h"

namespace raykiln::compute {
namespace {

using Words = std::vector<std::string_view>;

constexpr std::string_view opencl_macros =
    "#define __OPENCL_VERSION__ 120\n#define __OPENCL_C_VERSION__ 120\n#define __IMAGE_SUPPORT__ 1\n"
    "#define CL_VERSION_1_0 100\n#define CL_VERSION_1_1 110\n#define CL_VERSION_1_2 120\n#define "
    "__ENDIAN_LITTLE__ 1\n";
constexpr std::string_view cuda_macros =
    "#define __CUDACC__ 1\n#define __CUDACC_RTC__ 1\n#define __cplusplus 201703L\n";

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::find(choices.begin(), choices.end(), word) != choices.end();
}

bool has_any(const Words& words, std::initializer_list<std::string_view> choices) {
  return std::find_first_of(words.begin(), words.end(), choices.begin(), choices.end()) != words.end();
}

bool is_attribute(const Token& token) {
  return is_one_of(token.text, {"__attribute__", "__attribute", "__launch_bounds__", "__maxnreg__",
                                "__cluster_dims__", "__align__", "alignas"});
}

bool is_qualifier(std::string_view word, Backend backend) {
  if (is_one_of(word, {"const", "volatile", "restrict", "__restrict", "__restrict__", "struct", "union",
                       "enum", "std", "::", "__grid_constant__", "read_only", "write_only"}))
    return true;
  if (word.starts_with("__")) word.remove_prefix(2);
  return backend == Backend::opencl &&
         is_one_of(word, {"global", "constant", "local", "private", "read_only", "write_only", "read_write"});
}

NumberType number_type(std::string_view name) {
  using enum NumberType::Kind;
  static const std::map<std::string_view, NumberType> scalars = {{"bool", {unsigned_integer, 1, 1}},
                                                                 {"char", {signed_integer, 1, 1}},
                                                                 {"uchar", {unsigned_integer, 1, 1}},
                                                                 {"short", {signed_integer, 2, 1}},
                                                                 {"ushort", {unsigned_integer, 2, 1}},
                                                                 {"int", {signed_integer, 4, 1}},
                                                                 {"uint", {unsigned_integer, 4, 1}},
                                                                 {"long", {signed_integer, 8, 1}},
                                                                 {"ulong", {unsigned_integer, 8, 1}},
                                                                 {"longlong", {signed_integer, 8, 1}},
                                                                 {"ulonglong", {unsigned_integer, 8, 1}},
                                                                 {"size_t", {unsigned_integer, 8, 1}},
                                                                 {"float", {floating, 4, 1}},
                                                                 {"double", {floating, 8, 1}}};
  const size_t digits = std::min(name.find_first_of("0123456789"), name.size());
  const auto scalar = scalars.find(name.substr(0, digits));
  if (scalar == scalars.end() || !is_one_of(name.substr(digits), {"", "1", "2", "3", "4", "8", "16"}))
    return {};
  NumberType type = scalar->second;
  if (digits < name.size()) type.components = std::stoi(std::string(name.substr(digits)));
  return type;
}

/// One name for a type that C spells in several words: "ushort" for `unsigned short int`.
std::string type_name(const Words& words) {
  const std::string sign = has_any(words, {"unsigned"}) ? "u" : "";
  for (const char* size : {"char", "short", "long", "int"})
    if (has_any(words, {size})) return sign + size;
  if (has_any(words, {"signed", "unsigned"})) return sign + "int";
  std::string name;
  for (const std::string_view word : words) name += word;
  return name;
}

std::string place_of(const Token& token) { return fmt::format("{}:{}", token.file, token.line); }

template <class Declaration>
void add_comment(Declaration& declaration, const Token& comment) {
  std::string_view text = comment.text.substr(2);
  if (comment.text.starts_with("/*") && text.ends_with("*/")) text.remove_suffix(2);
  text.remove_prefix(std::min(text.find_first_not_of("/*!<"), text.size()));  // Doxygen's marks.
  if (!declaration.comment.empty()) declaration.comment += ' ';
  declaration.comment += trim(text);
}

class SignatureReader {
 public:
  SignatureReader(Tokens tokens, Backend backend) : tokens_(std::move(tokens)), backend_(backend) {}

  std::vector<Signature> read() {
    for (size_t i = 0; i < tokens_.size(); ++i) {
      const Token& token = tokens_[i];
      if (token.is("typedef") || token.is("using")) {
        read_alias(i);
      } else if (backend_ == Backend::cuda ? token.is("__global__")
                                           : token.is("kernel") || token.is("__kernel")) {
        i = read_entry(i);
      } else if (token.is("{") && i > 0 && tokens_[i - 1].is(")")) {
        i = closing_bracket(tokens_, i);
      }
    }
    return std::move(signatures_);
  }

 private:
  Words resolve_aliases(const Words& words) const {
    Words resolved;
    for (const std::string_view word : words) {
      const auto alias = aliases_.find(word);
      if (alias == aliases_.end())
        resolved.push_back(word);
      else
        resolved.insert(resolved.end(), alias->second.begin(), alias->second.end());
    }
    return resolved;
  }

  void read_alias(size_t start) {
    Words words;
    for (size_t i = start + 1; i < tokens_.size() && !tokens_[i].is(";"); ++i) {
      if (is_one_of(tokens_[i].text, {"{", "(", "[", ","})) return;
      if (tokens_[i].kind != Token::Kind::comment) words.push_back(tokens_[i].text);
    }
    if (words.size() > 2 && words[1] == "=")
      aliases_[words[0]] = resolve_aliases({words.begin() + 2, words.end()});
    else if (words.size() > 1 && tokens_[start].is("typedef"))
      aliases_[words.back()] = resolve_aliases({words.begin(), words.end() - 1});
  }

  /// Returns the index of the last token that it used.
  size_t read_entry(size_t start) {
    const Token* name = &tokens_[start];
    size_t open = start + 1;
    for (; open < tokens_.size() && !(tokens_[open].is("(") && !is_attribute(*name)); ++open) {
      if (tokens_[open].is("("))
        open = closing_bracket(tokens_, open);
      else if (tokens_[open].kind == Token::Kind::word)
        name = &tokens_[open];
    }
    const size_t close = closing_bracket(tokens_, open);
    size_t body = close;
    while (body < tokens_.size() && !tokens_[body].is("{") && !tokens_[body].is(";")) ++body;
    if (body >= tokens_.size() || tokens_[body].is(";")) return body;

    Signature signature{std::string(name->text), place_of(*name),
                        read_parameters(TokenSpan(tokens_).subspan(open + 1, close - open - 1))};
    size_t first = start;
    while (first > 0 &&
           (tokens_[first - 1].kind == Token::Kind::word || tokens_[first - 1].kind == Token::Kind::quoted))
      --first;
    if (first > 0 && tokens_[first - 1].kind == Token::Kind::comment)
      add_comment(signature, tokens_[first - 1]);
    // The last parameter's comment stands after the bracket, or even after the brace.
    for (size_t i = close + 1; i <= body + 1 && i < tokens_.size() && !signature.parameters.empty(); ++i)
      if (tokens_[i].kind == Token::Kind::comment && !tokens_[i].starts_line &&
          tokens_[i].line == tokens_[close].line)
        add_comment(signature.parameters.back(), tokens_[i]);
    signatures_.push_back(std::move(signature));
    return closing_bracket(tokens_, body);
  }

  std::vector<Parameter> read_parameters(TokenSpan list) const {
    std::vector<Parameter> parameters;
    for (const TokenSpan part : split_at_commas(list)) {
      const Tokens code = without_comments(part);
      if (code.empty() || (code.size() == 1 && code[0].is("void"))) break;
      Parameter parameter = read_declaration(code);
      bool leads = true;
      for (size_t i = 0; i < part.size(); ++i) {
        const Token& token = part[i];
        if (token.kind != Token::Kind::comment) {
          leads = false;
        } else if (token.starts_line) {
          // Alone on its line, it is a heading or a parameter that was commented out.
          if (i + 1 < part.size() && !part[i + 1].starts_line && token.text.starts_with("/*"))
            add_comment(parameter, token);
        } else if (!leads) {
          add_comment(parameter, token);
        } else if (!parameters.empty()) {
          add_comment(parameters.back(), token);
        }
      }
      parameters.push_back(std::move(parameter));
    }
    return parameters;
  }

  Parameter read_declaration(const Tokens& code) const {
    Parameter parameter{.place = place_of(code.back())};
    Words words;
    int pointers = 0;
    for (size_t i = 0; i < code.size() && !code[i].is("="); ++i) {
      if (is_attribute(code[i])) {
        i = closing_bracket(code, i + 1);
      } else if (code[i].is("[")) {
        ++pointers;
        i = closing_bracket(code, i);
      } else {
        words.push_back(code[i].text);
      }
    }
    if (words.size() > 1 && words.back() != "*") {
      parameter.name = words.back();
      words.pop_back();
    }
    words = resolve_aliases(words);
    parameter.is_const = has_any({words.begin(), std::find(words.begin(), words.end(), "*")},
                                 {"const", "constant", "__constant"});
    pointers += std::erase(words, "*");
    const bool is_local = has_any(words, {"local", "__local"});
    const bool is_written = has_any(words, {"write_only", "__write_only", "read_write", "__read_write"});
    std::erase_if(words, [&](std::string_view word) { return is_qualifier(word, backend_); });

    const std::string type = type_name(words);
    parameter.type = type + std::string(pointers, '*');
    parameter.number = number_type(type);
    if (pointers > 0) {
      parameter.kind = is_local ? ParameterKind::local_memory : ParameterKind::buffer;
    } else if (is_one_of(type, {"image1d_t", "image2d_t", "image3d_t"})) {
      parameter.kind = is_written ? ParameterKind::written_image : ParameterKind::texture;
      parameter.dimensions = type[5] - '0';
    } else if (type == "cudaSurfaceObject_t") {
      parameter.kind = ParameterKind::written_image;
    } else if (type == "cudaTextureObject_t") {
      parameter.kind = ParameterKind::texture;
    } else if (type == "sampler_t") {
      parameter.kind = ParameterKind::sampler;
    } else if (parameter.number.components > 0) {
      parameter.kind = ParameterKind::number;
    }
    return parameter;
  }

  Tokens tokens_;
  Backend backend_;
  std::map<std::string_view, Words> aliases_ = {
      {"int8_t", {"char"}}, {"uint8_t", {"uchar"}}, {"int16_t", {"short"}}, {"uint16_t", {"ushort"}},
      {"int32_t", {"int"}}, {"uint32_t", {"uint"}}, {"int64_t", {"long"}},  {"uint64_t", {"ulong"}}};
  std::vector<Signature> signatures_;
};

}  // namespace

std::vector<Signature> read_signatures(std::string_view source, Backend backend,
                                       std::string_view predefined) {
  // The CUDA prelude defines these away, but they say what a function or a parameter is.
  Preprocessor preprocessor(backend == Backend::cuda ? Words{"__global__", "read_only", "write_only"}
                                                     : Words{});
  preprocessor.run(backend == Backend::cuda ? cuda_macros : opencl_macros);
  preprocessor.run(predefined);
  return SignatureReader(preprocessor.run(source), backend).read();
}

}  // namespace raykiln::compute
