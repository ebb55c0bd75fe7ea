#include "app/option_values.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/text.h"

namespace raykiln {
namespace {

constexpr int last_frame = 999'999, max_parts = 1 << 24;
constexpr FrameRange turntable_frames{1, 120};

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  return failure == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

Words split_at(std::string_view text, char separator) {
  Words words;
  for (size_t begin = 0, end = 0; end != std::string_view::npos; begin = end + 1) {
    end = text.find(separator, begin);
    words.emplace_back(trim(text.substr(begin, end - begin)));
  }
  return words;
}

/// What is no whole number becomes -1.
std::vector<int> split_whole_numbers(std::string_view text, char separator) {
  std::vector<int> numbers;
  for (const std::string& word : split_at(text, separator))
    numbers.push_back(parse_number<int>(word).value_or(-1));
  return numbers;
}

}  // namespace

int parse_count(const std::string& option, const std::string& text, int most) {
  const int count = parse_number<int>(text).value_or(0);
  if (count < 1 || count > most)
    throw UsageError("{} {}: expected a whole number from 1 to {}", option, text, most);
  return count;
}

double parse_positive(const std::string& option, const std::string& text, std::string_view what) {
  const double number = parse_number<double>(text).value_or(0);
  if (!(number > 0 && std::isfinite(number)))
    throw UsageError("{} {}: expected {} above 0", option, text, what);
  return number;
}

Words parse_list(const std::string& option, const std::string& text) {
  Words words = split_at(text, ',');
  if (std::ranges::count(words, "") > 0)
    throw UsageError("{} {}: expected names with commas between", option, text);
  return words;
}

Region parse_region(const std::string& text) {
  const std::vector<int> n = split_whole_numbers(text, ',');
  if (n.size() != 4 || n[0] < 0 || n[1] < 0 || n[2] < 1 || n[3] < 1)
    throw UsageError("--region {}: expected X,Y,W,H in whole pixels, with W and H above 0", text);
  return {{n[0], n[1]}, {n[2], n[3]}};
}

Part parse_part(const std::string& text) {
  const std::vector<int> n = split_whole_numbers(text, '/');
  if (n.size() != 2 || n[0] < 1 || n[0] > n[1] || n[1] > max_parts)
    throw UsageError("--part {}: expected I/N, with I from 1 to N", text);
  return {n[0], n[1]};
}

FrameRange parse_frames(const std::string& text) {
  const std::vector<int> n = split_whole_numbers(text, '-');
  if (n.size() > 2 || n[0] < 0 || n[0] > n.back() || n.back() > last_frame)
    throw UsageError("--frames {}: expected one frame, or A-B with A at most B, from 0 to {}", text,
                     last_frame);
  return {n[0], n.back()};
}

std::set<std::string> parse_aovs(const std::string& text) {
  const Words names = split_at(text, ',');
  for (const std::string& name : names)
    if (std::ranges::count(aov_names, name) == 0)
      throw UsageError("--aov {}: expected {}, or a list of them with commas", text,
                       fmt::join(aov_names, ", "));
  return {names.begin(), names.end()};
}

DenoiserChoice parse_denoiser(const std::string& text) {
  if (text == "auto") return DenoiserChoice::best;
  if (text == "oidn") return DenoiserChoice::oidn;
  if (text == "builtin") return DenoiserChoice::builtin;
  throw UsageError("--denoiser {}: expected auto, oidn or builtin", text);
}

void reconcile_render_options(Options& options) {
  SequenceSettings& sequence = options.render.sequence;
  if (sequence.turn != Turn::none && !sequence.frames) sequence.frames = turntable_frames;
  const bool has_exr = std::ranges::any_of(
      options.render.outputs, [](const Path& file) { return lowercase_extension(file) == ".exr"; });
  if (!options.render.aovs.empty() && !has_exr)
    throw UsageError("--aov: layers need an EXR file, as in -o picture.exr");
  if (options.render.part && !sequence.has_steps() && !has_exr)
    throw UsageError("--part {}/{}: a part needs an EXR file, as in -o part.exr", options.render.part->index,
                     options.render.part->count);
  if (options.render.checkpoint_interval && !options.render.checkpoint)
    throw UsageError("--checkpoint-interval: this needs --checkpoint FILE");
  const auto names_camera = [](const Override& change) { return change.key == "camera.name"; };
  if (!sequence.cameras.empty() && std::ranges::any_of(options.overrides, names_camera))
    throw UsageError("--cameras: this takes the place of --camera, so give only one of them");
  if (!sequence.views.empty() && !sequence.cameras.empty())
    throw UsageError("--views: this takes the place of --cameras, so give only one of them");
}

}  // namespace raykiln
