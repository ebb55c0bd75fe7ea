#pragma once

#include <map>
#include <pugixml.hpp>
#include <span>

#include "io/dcc/scene_graph.h"

namespace raykiln::collada {

using Element = pugi::xml_node;

inline std::string_view name_of(Element element) { return element.name(); }
/// Without the white space around it. Empty if it is absent.
std::string_view attribute(Element element, const char* name);
std::string_view text_of(Element element);
/// What users know it by: its name, or else its id.
std::string label_of(Element element);

/// The numbers of a <source>, as its accessor groups them.
struct Source {
  std::span<const double> numbers;
  size_t count = 0, stride = 1;

  /// `absent` for a component that the items lack.
  double at(size_t item, size_t component, double absent = 0) const {
    return component < stride ? numbers[item * stride + component] : absent;
  }
};

class Document {
 public:
  Document(std::string bytes, dcc::SceneGraph& graph);

  Element root() const { return xml_.document_element(); }
  bool is_from_modern_blender() const { return is_from_modern_blender_; }
  bool is_from_blender() const { return is_from_blender_; }
  double metres_per_unit() const { return metres_per_unit_; }

  /// The element of that name that `url` or an id means. Null if there is none. Exporters repeat ids, so a
  /// child of `scope` goes first.
  Element find(std::string_view name, std::string_view url, Element scope = {}) const;
  /// The same, for an attribute of `from`. It warns if there is none.
  Element follow(Element from, const char* attribute_name, std::string_view name) const;
  /// The child of `parent` that has this sid.
  Element find_sid(Element parent, std::string_view sid) const;

  std::vector<double> numbers(Element element) const;
  /// The first of its numbers, or `absent`.
  double number(Element element, double absent) const;
  std::vector<int32_t> indices(Element element) const;

  /// The <source> of an <input>. Throws if there is none.
  Element source_element(Element input) const;
  Source source(Element input);
  std::vector<std::string_view> names(Element input) const;

  [[noreturn]] void fail(Element element, std::string_view what) const;

 private:
  void index_elements();
  template <class Visit>
  void for_each_word(Element element, const Visit& visit) const;

  using Key = std::tuple<const void*, std::string_view, std::string_view>;

  dcc::SceneGraph& graph_;
  std::string text_;
  pugi::xml_document xml_;
  bool is_from_blender_ = false, is_from_modern_blender_ = false;
  double metres_per_unit_ = 1;
  std::map<Key, Element> ids_;  ///< By scope or null, name and id. A sid has an empty name.
  std::map<Element, std::vector<double>> arrays_;
};

/// The first child <input> of that semantic.
inline Element input_of(Element parent, const char* semantic) {
  return parent.find_child_by_attribute("input", "semantic", semantic);
}

/// The first element of that name in any <extra><technique> of `owner`, or one level deeper.
Element find_extra(Element owner, const char* name);

/// From sixteen numbers, row by row.
dmat4 matrix_from_rows(std::span<const double> numbers);

}  // namespace raykiln::collada
