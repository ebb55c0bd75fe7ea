#include "render/custom/declarations.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <charconv>

#include "compute/source/tokens.h"
#include "core/error.h"
#include "core/text.h"

namespace raykiln {
namespace {

/// An inline table of TOML, whose values are words, whole numbers or lists of those.
class InlineTable {
 public:
  InlineTable(std::string_view comment, std::string place) : comment_(comment), place_(std::move(place)) {
    const compute::Tokens tokens =
        compute::tokenize(comment.substr(std::min(comment.find('{'), comment.size())));
    if (!tokens[0].is("{")) return;
    const size_t close = compute::closing_bracket(tokens, 0);
    if (close >= tokens.size()) fail("expected a closing }");
    std::vector<std::string_view>* items = nullptr;
    for (size_t i = 1; i < close; ++i) {
      if (tokens[i + 1].is("="))
        items = &values_[tokens[i++].text];
      else if (!items)
        fail("expected keys and values, as in { bytes = 16 }");
      else if (!tokens[i].is(",") && !tokens[i].is("[") && !tokens[i].is("]"))
        items->push_back(tokens[i].text);
    }
  }

  /// The index of its value among the choices.
  std::optional<int> take_choice(std::string_view key, const std::vector<std::string_view>& choices) {
    const auto node = values_.extract(key);
    if (!node) return std::nullopt;
    const auto found = std::ranges::find(choices, node.mapped().size() == 1 ? node.mapped()[0] : "");
    if (found == choices.end()) fail(fmt::format("{} takes {}", key, fmt::join(choices, " or ")));
    return int(found - choices.begin());
  }
  std::optional<bool> take_flag(std::string_view key, std::string_view no = "false",
                                std::string_view yes = "true") {
    const auto choice = take_choice(key, {no, yes});
    return choice ? std::optional(*choice == 1) : std::nullopt;
  }

  std::optional<ivec3> take_numbers(std::string_view key, size_t fewest, size_t most) {
    const auto node = values_.extract(key);
    if (!node) return std::nullopt;
    ivec3 numbers(1);
    bool is_good = node.mapped().size() >= fewest && node.mapped().size() <= most;
    for (int i = 0; is_good && i < int(node.mapped().size()); ++i) {
      std::string text(node.mapped()[i]);
      std::erase(text, '_');
      const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), numbers[i]);
      is_good = failure == std::errc() && *end == '\0' && numbers[i] > 0;
    }
    if (!is_good)
      fail(fmt::format("{} takes {}{} whole number{} above 0", key, fewest < most ? "up to " : "", most,
                       most > 1 ? "s" : ""));
    return numbers;
  }
  size_t take_count(std::string_view key) { return take_numbers(key, 1, 1).value_or(ivec3(0)).x; }

  void refuse_the_rest(std::string_view known) const {
    if (!values_.empty())
      fail(fmt::format("there is no key {} here; it takes {}", values_.begin()->first, known));
  }
  [[noreturn]] void fail(std::string_view complaint) const {
    throw Error("{}: in the comment \"{}\": {}", place_, comment_, complaint);
  }

 private:
  std::string_view comment_;
  std::string place_;
  std::map<std::string_view, std::vector<std::string_view>> values_;
};

}  // namespace

std::optional<KernelArgument> declared_argument(const compute::Parameter& parameter) {
  const std::string_view comment = parameter.comment;
  const bool is_table = comment.starts_with('=') && trim(comment.substr(1)).starts_with('{');
  if (parameter.kind == compute::ParameterKind::number || !is_table) return std::nullopt;
  InlineTable table(comment, parameter.place);
  KernelArgument argument{
      .value = std::monostate(), .place = parameter.place, .typed = std::string(trim(comment.substr(1)))};
  const BufferArgument buffer{.bytes = table.take_count("bytes"),
                              .bytes_per_pixel = table.take_count("bytes_per_pixel")};
  if (buffer.bytes > 0 && buffer.bytes_per_pixel > 0) table.fail("bytes cannot go with bytes_per_pixel");
  if (buffer != BufferArgument()) argument.value = buffer;
  MemoryOptions& options = argument.options;
  options.keeps = table.take_flag("keep");
  options.normalized = table.take_flag("normalized");
  options.linear_filter = table.take_flag("filter", R"("nearest")", R"("linear")");
  options.size = table.take_numbers("size", 2, 2);
  if (const auto wrap =
          table.take_choice("wrap", {R"("repeat")", R"("clamp")", R"("mirror")", R"("border")"}))
    options.wrap.emplace().fill(Wrap(*wrap));
  table.refuse_the_rest("bytes, bytes_per_pixel, size, keep, filter, wrap and normalized");
  return argument;
}

std::vector<KernelPass> declared_passes(const std::vector<compute::Signature>& signatures,
                                        const KernelPass& shared) {
  std::vector<KernelPass> passes;
  for (const compute::Signature& signature : signatures) {
    if (!signature.comment.starts_with("@pass")) continue;
    InlineTable table(signature.comment, signature.place);
    KernelPass& pass = passes.emplace_back(shared);
    pass.entry = signature.entry;
    const auto threads = table.take_numbers("threads", 1, 3), block = table.take_numbers("block", 1, 3);
    // A key of [kernel] changes the count of a pass that has one, and leaves those over the picture alone.
    pass.threads = threads && shared.threads ? shared.threads : threads;
    if (threads) pass.grid.reset();
    if (!pass.block) pass.block = block;
    pass.once |= table.take_flag("once").value_or(false);
    pass.shared_bytes = std::max(pass.shared_bytes, table.take_count("shared_bytes"));
    table.refuse_the_rest("threads, block, once and shared_bytes");
  }
  return passes;
}

}  // namespace raykiln
