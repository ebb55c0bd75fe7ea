#include "io/3mf/xml.h"

#include <expat.h>

#include <algorithm>
#include <charconv>
#include <exception>

#include "core/parallel.h"
#include "core/text.h"
#include "io/image/srgb.h"
#include "io/limits.h"

namespace raykiln::threemf {
namespace {

template <class Number, class... Base>
bool parse_whole(std::string_view text, Number& value, Base... base) {
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return failure == std::errc() && end == text.data() + text.size();
}

std::string_view without_plus(std::string_view text) { return text.substr(text.starts_with('+')); }

class XmlParser {
 public:
  XmlParser(XmlHandler& handler, std::string name) : handler_(handler), name_(std::move(name)) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* tag, const char** attributes) {
          guard(self, [&](XmlParser& parser) { parser.start(tag, attributes); });
        },
        [](void* self, const char*) { guard(self, [](XmlParser& parser) { parser.end(); }); });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int size) {
      guard(self, [&](XmlParser& parser) {
        if (parser.wants_text_) parser.text_.append(text, size);
      });
    });
    // 3MF forbids them, and their entities could expand without bounds.
    XML_SetStartDoctypeDeclHandler(parser_.get(), [](void* self, const char*, const char*, const char*, int) {
      guard(self, [](XmlParser&) { throw Error("3MF allows no DOCTYPE"); });
    });
  }

  void feed(std::string_view block, bool is_last) {
    bytes_without_tag_ += block.size();
    if (bytes_without_tag_ > limits::xml_element_bytes)
      fail(fmt::format("an element has more than {} bytes", limits::xml_element_bytes));
    if (XML_Parse(parser_.get(), block.data(), int(block.size()), is_last) == XML_STATUS_OK) return;
    if (failure_) std::rethrow_exception(failure_);
    fail(is_last ? "the XML is cut off" : XML_ErrorString(XML_GetErrorCode(parser_.get())));
  }

 private:
  [[noreturn]] void fail(std::string_view problem) const {
    throw Error("{}:{}: {}", name_, XML_GetCurrentLineNumber(parser_.get()), problem);
  }

  /// No exception may pass through Expat.
  template <class Action>
  static void guard(void* self, const Action& action) {
    XmlParser& parser = *static_cast<XmlParser*>(self);
    if (parser.failure_) return;
    try {
      try {
        action(parser);
      } catch (const Error& error) {
        parser.fail(error.what());
      }
    } catch (...) {
      parser.failure_ = std::current_exception();
      XML_StopParser(parser.parser_.get(), XML_FALSE);
    }
  }

  void start(const char* name, const char** attributes) {
    if (open_.size() > limits::node_depth)
      throw Error("elements are nested more than {} deep", limits::node_depth);
    bytes_without_tag_ = 0;
    open_.emplace_back(Tag::local_name(name));
    wants_text_ = handler_.start(Tag(open_.back(), open_[open_.size() - 2], attributes));
    text_.clear();
  }

  void end() {
    if (wants_text_) handler_.text(trim(text_));
    wants_text_ = false;
    open_.pop_back();
  }

  XmlHandler& handler_;
  std::string name_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr), XML_ParserFree};
  std::vector<std::string> open_{""};
  std::string text_;
  bool wants_text_ = false;
  size_t bytes_without_tag_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

uint32_t parse_index(std::string_view text) {
  uint32_t value = 0;
  if (!(parse_whole(text, value) || parse_whole(without_plus(trim(text)), value)) || value >> 31)
    throw Error("\"{}\" is not an index", text.substr(0, 40));
  return value;
}

double parse_number(std::string_view text) {
  double value = 0;
  if (parse_whole(text, value)) return value;
  // Some exporters follow their machine's locale.
  std::string plain(without_plus(trim(text)));
  std::replace(plain.begin(), plain.end(), ',', '.');
  if (!parse_whole(plain, value)) throw Error("\"{}\" is not a number", text.substr(0, 40));
  return value;
}

std::optional<vec4> parse_color(std::string_view text) {
  text = trim(text);
  uint32_t bits = 0;
  if (!text.starts_with('#') || (text.size() != 7 && text.size() != 9) ||
      !parse_whole(text.substr(1), bits, 16))
    return {};
  if (text.size() == 7) bits = bits << 8 | 255;
  return decode_srgb(vec4(bits >> 24, bits >> 16 & 255, bits >> 8 & 255, bits & 255) / 255.0f);
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  while (!(text = trim(text)).empty()) {
    words.push_back(text.substr(0, text.find_first_of(" \t\r\n")));
    text.remove_prefix(words.back().size());
  }
  return words;
}

void Tag::fail_as_absent(std::string_view attribute) const {
  throw Error("<{}> lacks \"{}\"", name, attribute);
}

std::string_view Tag::text(std::string_view attribute) const {
  for (const char** pair = attributes_; *pair; pair += 2)
    if (local_name(pair[0]) == attribute) return pair[1];
  return "";
}

std::optional<uint32_t> Tag::find_index(std::string_view attribute) const {
  const std::string_view value = text(attribute);
  return value.empty() ? std::nullopt : std::optional(parse_index(value));
}

uint32_t Tag::index(std::string_view attribute) const {
  const std::optional<uint32_t> value = find_index(attribute);
  if (!value) fail_as_absent(attribute);
  return *value;
}

double Tag::number(std::string_view attribute, std::optional<double> fallback) const {
  const std::string_view value = text(attribute);
  if (!value.empty()) return parse_number(value);
  if (!fallback) fail_as_absent(attribute);
  return *fallback;
}

std::vector<double> Tag::numbers(std::string_view attribute) const {
  std::vector<double> values;
  for (const std::string_view word : split_words(text(attribute))) values.push_back(parse_number(word));
  return values;
}

std::vector<uint32_t> Tag::indices(std::string_view attribute) const {
  std::vector<uint32_t> values;
  for (const std::string_view word : split_words(text(attribute))) values.push_back(parse_index(word));
  return values;
}

vec4 Tag::color(std::string_view attribute, std::optional<vec4> fallback) const {
  const std::string_view value = text(attribute);
  const std::optional<vec4> color = value.empty() ? fallback : parse_color(value);
  if (!color && value.empty()) fail_as_absent(attribute);
  if (!color) throw Error("\"{}\" is not a colour such as #FF8000", value.substr(0, 40));
  return *color;
}

void parse_xml(ArchiveReader& file, XmlHandler& handler) {
  constexpr size_t block_bytes = 1 << 20;
  XmlParser parser(handler, file.name());
  std::string block, next;
  // The next block is unpacked while this one is parsed.
  for (file.read_block(block, block_bytes); !block.empty(); std::swap(block, next))
    parallel_invoke([&] { parser.feed(block, false); }, [&] { file.read_block(next, block_bytes); });
  parser.feed("", true);
}

}  // namespace raykiln::threemf
