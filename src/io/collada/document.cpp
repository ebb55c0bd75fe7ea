#include "io/collada/document.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/text.h"
#include "io/input_file.h"
#include "io/model/encodings.h"
#include "io/model/readers.h"

namespace raykiln::collada {
namespace {

std::optional<double> parse_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const char *end = word.data() + word.size(), *stop = std::from_chars(word.data(), end, value).ptr;
  if (stop == word.data()) return {};
  if (stop == end) return value;
  // Old Windows programs print "1.#INF" and "-1.#IND".
  if (*stop == '#') return NAN;
  // Some exporters follow the user's locale, and write a decimal comma.
  if (*stop != ',' || std::ranges::count(word, ',') > 1 || word.find('.') != std::string_view::npos)
    return {};
  std::string dotted(word);
  dotted[stop - word.data()] = '.';
  return parse_number(dotted);
}

}  // namespace

std::string_view attribute(Element element, const char* name) {
  return trim(element.attribute(name).value());
}

std::string_view text_of(Element element) { return trim(element.child_value()); }

std::string label_of(Element element) {
  return unicode_name(attribute(element, attribute(element, "name").empty() ? "id" : "name"));
}

Document::Document(std::string bytes, dcc::SceneGraph& graph)
    : graph_(graph), text_(without_signature(std::move(bytes))) {
  const pugi::xml_parse_result result =
      xml_.load_buffer(text_.data(), text_.size(), pugi::parse_default, pugi::encoding_utf8);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (!result && text_.rfind("</COLLADA>") == std::string::npos)
    throw Error("the file is cut off, or is not COLLADA: </COLLADA> is missing");
  if (!result)
    throw PlacedError(graph.builder.path(),
                      1 + std::ranges::count(std::string_view(text_).substr(0, result.offset), '\n'),
                      fmt::format("the XML is damaged: {}", lowercase(result.description())));
  if (name_of(root()) != "COLLADA") throw Error("it is not COLLADA, but XML that holds <{}>", root().name());
  index_elements();

  const Element asset = root().child("asset");
  const std::string_view tool = text_of(asset.child("contributor").child("authoring_tool"));
  is_from_blender_ = tool.starts_with("Blender");
  is_from_modern_blender_ = dcc::is_modern_blender(tool);
  const double unit = parse_number(attribute(asset.child("unit"), "meter")).value_or(1);
  if (std::isnormal(unit) && unit > 0) metres_per_unit_ = unit;
}

void Document::index_elements() {
  struct Indexer : pugi::xml_tree_walker {
    std::map<Key, Element>& ids;
    explicit Indexer(std::map<Key, Element>& all) : ids(all) {}

    bool for_each(Element& element) override {
      // A node's own elements lie a few levels below it.
      if (size_t(depth()) > limits::node_depth + 16) return false;
      const void* parent = element.parent().internal_object();
      if (const std::string_view id = attribute(element, "id"); !id.empty()) {
        ids.try_emplace({nullptr, name_of(element), id}, element);
        if (name_of(element) != "node") ids.try_emplace({parent, name_of(element), id}, element);
      }
      if (const std::string_view sid = attribute(element, "sid"); !sid.empty())
        ids.try_emplace({parent, "", sid}, element);
      return true;
    }
  } indexer(ids_);
  if (!root().traverse(indexer)) throw Error("its elements are nested more than {} deep", limits::node_depth);
}

Element Document::find(std::string_view name, std::string_view url, Element scope) const {
  if (url.starts_with('#')) url.remove_prefix(1);
  const std::string decoded = percent_decoded(url);
  for (const std::string_view id : {url, std::string_view(decoded)})
    for (const Element within : {scope, Element()})
      if (const auto found = ids_.find({within.internal_object(), name, id}); found != ids_.end())
        return found->second;
  return {};
}

Element Document::follow(Element from, const char* attribute_name, std::string_view name) const {
  const std::string_view url = attribute(from, attribute_name);
  const Element found = find(name, url);
  if (!found && from)
    graph_.warn_of("parts that are missing, or in other files, are left out", unicode_name(url));
  return found;
}

Element Document::find_sid(Element parent, std::string_view sid) const {
  const auto found = ids_.find({parent.internal_object(), "", sid});
  return found == ids_.end() ? Element() : found->second;
}

template <class Visit>
void Document::for_each_word(Element element, const Visit& visit) const {
  const auto is_blank = [](uint8_t letter) { return letter <= ' '; };
  // A comment splits the text.
  for (const Element part : element.children()) {
    const std::string_view text = part.value();
    graph_.budget.spend(text.size() / 2 + 1);
    for (auto at = text.begin(); (at = std::find_if_not(at, text.end(), is_blank)) != text.end();) {
      const auto end = std::find_if(at, text.end(), is_blank);
      visit(std::string_view(at, end));
      at = end;
    }
  }
}

std::vector<double> Document::numbers(Element element) const {
  std::vector<double> values;
  for_each_word(element, [&](std::string_view word) {
    const std::optional<double> value = parse_number(word);
    if (!value) fail(element, fmt::format("\"{}\" is no number", word.substr(0, 20)));
    values.push_back(*value);
  });
  return values;
}

double Document::number(Element element, double absent) const {
  if (text_of(element) == "true" || text_of(element) == "false") return text_of(element) == "true";
  const std::vector<double> values = numbers(element);
  return values.empty() ? absent : values[0];
}

std::vector<int32_t> Document::indices(Element element) const {
  std::vector<int32_t> values;
  for_each_word(element, [&](std::string_view word) {
    const char* end = word.data() + word.size();
    const auto [stop, error] =
        std::from_chars(word.data() + word.starts_with('+'), end, values.emplace_back());
    if (stop != end || error != std::errc())
      fail(element, fmt::format("\"{}\" is no index", word.substr(0, 20)));
  });
  return values;
}

Element Document::source_element(Element input) const {
  const Element found = find("source", attribute(input, "source"), input.parent().parent());
  if (!found) fail(input, fmt::format("there is no source \"{}\"", attribute(input, "source")));
  return found;
}

Source Document::source(Element input) {
  const Element element = source_element(input),
                accessor = element.child("technique_common").child("accessor");
  Element array = find("float_array", attribute(accessor, "source"), element);
  if (!array)
    array = element.child("float_array") ? element.child("float_array") : element.child("int_array");
  const auto [known, is_new] = arrays_.try_emplace(array);
  if (is_new) known->second = numbers(array);

  Source result{known->second};
  result.numbers =
      result.numbers.subspan(std::min<size_t>(accessor.attribute("offset").as_uint(), result.numbers.size()));
  result.stride = std::max(accessor.attribute("stride").as_uint(), 1u);
  result.count = result.numbers.size() / result.stride;
  graph_.budget.spend(result.numbers.size());
  return result;
}

std::vector<std::string_view> Document::names(Element input) const {
  std::vector<std::string_view> words;
  if (!input) return words;
  for (const Element array : source_element(input).children())
    if (name_of(array).ends_with("_array"))
      for_each_word(array, [&](std::string_view word) { words.push_back(word); });
  return words;
}

void Document::fail(Element element, std::string_view what) const {
  const std::string_view before =
      std::string_view(text_).substr(0, std::max<ptrdiff_t>(element.offset_debug(), 0));
  throw PlacedError(graph_.builder.path(), 1 + std::ranges::count(before, '\n'),
                    fmt::format("in <{}>, {}", element.name(), what));
}

Element find_extra(Element owner, const char* name) {
  for (const Element extra : owner.children("extra"))
    for (const Element technique : extra.children("technique")) {
      if (const Element found = technique.child(name)) return found;
      if (const Element found = technique.first_child().child(name)) return found;
    }
  return {};
}

dmat4 matrix_from_rows(std::span<const double> numbers) {
  dmat4 matrix(1);
  for (int i = 0; i < 12 && numbers.size() >= 12; ++i) matrix[i % 4][i / 4] = numbers[i];
  return matrix;
}

}  // namespace raykiln::collada
