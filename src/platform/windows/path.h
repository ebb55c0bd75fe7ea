#pragma once

#include <compare>
#include <filesystem>
#include <iomanip>
#include <string>
#include <string_view>
#include <utility>

// MinGW's std::filesystem knows no network shares, links or long paths, and throws on a name that is not
// UTF-8. So Windows has this part of it anew, under the standard's names.
namespace raykiln::fs {

/// As on Linux, it holds UTF-8 with forward slashes, which keeps stored paths the same on both systems. A
/// root is one element: "C:/", "C:", "/" or "//server/share/".
class path {
 public:
  class iterator;

  path() = default;
  path(std::string text);
  path(std::string_view text) : path(std::string(text)) {}
  path(const char* text) : path(std::string(text)) {}
  template <std::same_as<std::filesystem::path> Standard>
  path(const Standard& other) : path(other.string()) {}

  operator std::string() const { return text_; }
  operator std::filesystem::path() const { return text_; }
  const std::string& native() const { return text_; }
  std::string string() const { return text_; }
  std::string generic_string() const { return text_; }

  bool empty() const { return text_.empty(); }
  void clear() { text_.clear(); }
  bool is_absolute() const;
  bool is_relative() const { return !is_absolute(); }

  /// "C:" or "//server/share".
  path root_name() const;
  path root_path() const { return text_.substr(0, root_size()); }
  path relative_path() const;
  path parent_path() const;
  path filename() const;
  path stem() const;
  path extension() const;
  bool has_relative_path() const { return !relative_path().empty(); }
  bool has_parent_path() const { return !parent_path().empty(); }
  bool has_extension() const { return !extension().empty(); }

  path& operator/=(const path& tail);
  path& operator+=(const path& tail) { return *this = text_ + tail.text_; }
  path& replace_filename(const path& name);
  path& replace_extension(const path& given = {});

  path lexically_normal() const;
  path lexically_relative(const path& base) const;
  path lexically_proximate(const path& base) const;

  iterator begin() const;
  iterator end() const;

  friend path operator/(path head, const path& tail) { return head /= tail; }
  friend bool operator==(const path& a, const path& b) { return std::is_eq(a.compare(b)); }
  friend std::strong_ordering operator<=>(const path& a, const path& b) { return a.compare(b); }
  friend std::ostream& operator<<(std::ostream& out, const path& name) {
    return out << std::quoted(name.text_);
  }
  friend std::istream& operator>>(std::istream& in, path& name) {
    if (std::string text; in >> std::quoted(text)) name = text;
    return in;
  }

 private:
  size_t root_size() const;
  /// The element that begins at `start`, and where the next begins, which after the last is npos.
  std::pair<std::string_view, size_t> element_at(size_t start) const;
  std::strong_ordering compare(const path& other) const;

  std::string text_;
};

class path::iterator {
 public:
  using iterator_category = std::forward_iterator_tag;
  using difference_type = std::ptrdiff_t;
  using value_type = path;
  using reference = path;
  using pointer = void;

  iterator() = default;
  iterator(const path* whole, size_t start) : whole_(whole), start_(start) {}

  path operator*() const { return whole_->element_at(start_).first; }
  iterator& operator++() { return start_ = whole_->element_at(start_).second, *this; }
  iterator operator++(int) { return std::exchange(*this, ++iterator(*this)); }
  bool operator==(const iterator&) const = default;

 private:
  const path* whole_ = nullptr;
  size_t start_ = std::string::npos;
};

}  // namespace raykiln::fs
