#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/vectors.h"
#include "io/archive/archive_reader.h"

// Streams XML through Expat. A tree of a large mesh would take several times the mesh's memory.
namespace raykiln::threemf {

/// A start tag. Names are without their prefixes, and values throw an Error if they have the wrong form.
class Tag {
 public:
  Tag(std::string_view name, std::string_view parent, const char** attributes)
      : name(name), parent(parent), attributes_(attributes) {}

  std::string_view name, parent;

  /// Empty if it is absent.
  std::string_view text(std::string_view attribute) const;
  std::optional<uint32_t> find_index(std::string_view attribute) const;
  uint32_t index(std::string_view attribute) const;
  double number(std::string_view attribute, std::optional<double> fallback = {}) const;
  std::vector<double> numbers(std::string_view attribute) const;
  std::vector<uint32_t> indices(std::string_view attribute) const;
  /// Linear, from "#RRGGBB" or "#RRGGBBAA".
  vec4 color(std::string_view attribute, std::optional<vec4> fallback = {}) const;

  /// Calls `visit(name, value)` for each attribute.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const char** pair = attributes_; *pair; pair += 2) visit(local_name(pair[0]), pair[1]);
  }

  static std::string_view local_name(const char* name) {
    const char* end = name;
    for (; *end; ++end)
      if (*end == ':') name = end + 1;
    return {name, size_t(end - name)};
  }

 private:
  [[noreturn]] void fail_as_absent(std::string_view attribute) const;

  const char** attributes_;
};

uint32_t parse_index(std::string_view text);
double parse_number(std::string_view text);
/// Linear, from sRGB as "#RRGGBB" or "#RRGGBBAA".
std::optional<vec4> parse_color(std::string_view text);
std::vector<std::string_view> split_words(std::string_view text);

class XmlHandler {
 public:
  virtual ~XmlHandler() = default;
  /// True asks for the element's text.
  virtual bool start(const Tag& tag) = 0;
  virtual void text(std::string_view /*text*/) {}
};

/// Parses the archive's current file. Errors name it and the line.
void parse_xml(ArchiveReader& file, XmlHandler& handler);

}  // namespace raykiln::threemf
