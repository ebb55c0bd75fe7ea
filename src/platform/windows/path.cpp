#include "platform/windows/path.h"

#include <algorithm>
#include <vector>

namespace raykiln::fs {
namespace {

constexpr size_t npos = std::string::npos;

bool begins_with_drive(std::string_view text) {
  return text.size() >= 2 && text[1] == ':' && std::isalpha(static_cast<unsigned char>(text[0]));
}

size_t root_name_size(std::string_view text) {
  if (begins_with_drive(text)) return 2;
  if (text.size() < 3 || !text.starts_with("//") || text[2] == '/') return 0;
  const size_t share = text.find_first_not_of('/', text.find('/', 2));
  return std::min(text.find('/', share), text.size());
}

}  // namespace

path::path(std::string text) : text_(std::move(text)) {
  std::ranges::replace(text_, '\\', '/');
  // The prefixes of long paths, which every call to Windows gets anew.
  if (text_.starts_with("//?/UNC/"))
    text_.erase(2, 6);
  else if (text_.starts_with("//?/") && begins_with_drive(text_.substr(4)))
    text_.erase(0, 4);
}

size_t path::root_size() const {
  const size_t name = root_name_size(text_);
  return name + (text_[name] == '/');
}

std::pair<std::string_view, size_t> path::element_at(size_t start) const {
  const std::string_view text = text_;
  if (const size_t root = start == 0 ? root_size() : 0; root > 0)
    return {text.substr(0, root), text.find_first_not_of('/', root)};
  const size_t end = text.find('/', start);
  // A final slash is followed by an empty element.
  return {text.substr(start, end - start),
          end == npos ? npos : std::min(text.find_first_not_of('/', end), text.size())};
}

std::strong_ordering path::compare(const path& other) const {
  size_t mine = empty() ? npos : 0, theirs = other.empty() ? npos : 0;
  while (mine != npos && theirs != npos) {
    const auto a = element_at(mine), b = other.element_at(theirs);
    if (a.first != b.first) return a.first <=> b.first;
    mine = a.second, theirs = b.second;
  }
  return (mine != npos) <=> (theirs != npos);
}

path::iterator path::begin() const { return {this, empty() ? npos : 0}; }
path::iterator path::end() const { return {this, npos}; }

bool path::is_absolute() const { return root_size() > 2; }

path path::root_name() const { return text_.substr(0, root_name_size(text_)); }

path path::relative_path() const {
  return text_.substr(std::min(text_.find_first_not_of('/', root_size()), text_.size()));
}

path path::filename() const { return text_.substr(std::max(text_.rfind('/') + 1, root_size())); }

path path::parent_path() const {
  size_t end = text_.size() - filename().text_.size();
  while (end > root_size() && text_[end - 1] == '/') --end;
  return text_.substr(0, end);
}

path path::extension() const {
  const std::string name = filename().text_;
  const size_t dot = name.rfind('.');
  return dot == npos || dot == 0 || name == ".." ? "" : name.substr(dot);
}

path path::stem() const {
  const std::string name = filename().text_;
  return name.substr(0, name.size() - extension().text_.size());
}

path& path::operator/=(const path& tail) {
  if (root_name_size(tail.text_) > 0) return *this = tail;
  if (tail.text_.starts_with('/')) return *this = root_name().text_ + tail.text_;
  const bool is_bare_drive = text_.size() == 2 && begins_with_drive(text_);
  text_ += (empty() || text_.ends_with('/') || is_bare_drive ? "" : "/") + tail.text_;
  return *this;
}

path& path::replace_filename(const path& name) {
  text_.resize(text_.size() - filename().text_.size());
  return *this /= name;
}

path& path::replace_extension(const path& given) {
  text_.resize(text_.size() - extension().text_.size());
  text_ += (given.empty() || given.text_.starts_with('.') ? "" : ".") + given.text_;
  return *this;
}

path path::lexically_normal() const {
  if (empty()) return {};
  std::vector<std::string> kept;
  bool names_folder = false;
  auto element = begin();
  for (std::advance(element, root_size() > 0); element != end(); ++element) {
    const std::string name = *element;
    names_folder = name.empty() || name == "." || name == "..";
    if (name == ".." && !kept.empty() && kept.back() != "..")
      kept.pop_back();
    else if (!names_folder || (name == ".." && !root_path().text_.ends_with('/')))
      kept.push_back(name);
  }
  std::string normal = root_path();
  for (const std::string& name : kept) normal += name + '/';
  if (!kept.empty() && (!names_folder || kept.back() == "..")) normal.pop_back();
  return normal.empty() ? "." : normal;
}

path path::lexically_relative(const path& base) const {
  if (root_path() != base.root_path()) return {};
  auto [mine, theirs] = std::mismatch(begin(), end(), base.begin(), base.end());
  int ups = 0;
  for (; theirs != base.end(); ++theirs) ups += *theirs == ".." ? -1 : *theirs != "." && *theirs != "";
  if (ups < 0) return {};
  path way;
  while (ups-- > 0) way /= "..";
  for (; mine != end(); ++mine) way /= *mine;
  return way.empty() ? "." : way;
}

path path::lexically_proximate(const path& base) const {
  const path way = lexically_relative(base);
  return way.empty() ? *this : way;
}

}  // namespace raykiln::fs
