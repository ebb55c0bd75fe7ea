#pragma once

#include <memory>
#include <vector>

#include "platform/windows/path.h"

// The standard's operations that raykiln uses, for paths of any length. Links and junctions are followed.
namespace raykiln::fs {

using std::filesystem::file_status, std::filesystem::file_time_type, std::filesystem::filesystem_error;

/// The optional last argument of every operation. Without it, a failure throws filesystem_error.
class Failure {
 public:
  Failure() = default;
  Failure(std::error_code& code) : code_(&code) { code.clear(); }

  void report(std::error_code code, const path& about) const;
  /// A missing file is an answer to a question about its kind, and so does not throw.
  void note_absence(std::error_code code) const;

 private:
  std::error_code* code_ = nullptr;
};

file_status status(const path& name, Failure failure = {});
file_status symlink_status(const path& name, Failure failure = {});
inline bool exists(const path& name, Failure failure = {}) { return exists(status(name, failure)); }
inline bool is_directory(const path& name, Failure failure = {}) {
  return is_directory(status(name, failure));
}
inline bool is_regular_file(const path& name, Failure failure = {}) {
  return is_regular_file(status(name, failure));
}
inline bool is_symlink(const path& name, Failure failure = {}) {
  return is_symlink(symlink_status(name, failure));
}
bool is_empty(const path& name, Failure failure = {});
bool equivalent(const path& a, const path& b, Failure failure = {});
uintmax_t file_size(const path& name, Failure failure = {});
file_time_type last_write_time(const path& name, Failure failure = {});
void last_write_time(const path& name, file_time_type time, Failure failure = {});

path current_path();
void current_path(const path& folder);
path temp_directory_path(Failure failure = {});
path absolute(const path& name, Failure failure = {});
/// Also with each letter in the case that the disk has.
path canonical(const path& name, Failure failure = {});
path weakly_canonical(const path& name, Failure failure = {});
/// Unlike the standard's, it follows all links, and fails if they lead nowhere.
inline path read_symlink(const path& name, Failure failure = {}) { return canonical(name, failure); }

bool create_directory(const path& name, Failure failure = {});
bool create_directories(const path& name, Failure failure = {});
void create_hard_link(const path& target, const path& link, Failure failure = {});
void create_symlink(const path& target, const path& link, Failure failure = {});
void copy_file(const path& from, const path& to, Failure failure = {});
void rename(const path& from, const path& to, Failure failure = {});
bool remove(const path& name, Failure failure = {});
void remove_all(const path& name, Failure failure = {});

class directory_entry {
 public:
  explicit directory_entry(fs::path name) : name_(std::move(name)) {}

  const fs::path& path() const { return name_; }
  operator const fs::path&() const { return name_; }
  bool is_directory(Failure failure = {}) const { return fs::is_directory(name_, failure); }
  bool is_regular_file(Failure failure = {}) const { return fs::is_regular_file(name_, failure); }
  uintmax_t file_size(Failure failure = {}) const { return fs::file_size(name_, failure); }
  file_time_type last_write_time() const { return fs::last_write_time(name_); }

 private:
  fs::path name_;
};

/// Lists each folder whole as it enters it. Copies advance apart.
template <bool is_recursive>
class basic_directory_iterator {
 public:
  using iterator_category = std::input_iterator_tag;
  using difference_type = std::ptrdiff_t;
  using value_type = directory_entry;
  using reference = const directory_entry&;
  using pointer = const directory_entry*;

  basic_directory_iterator() = default;
  explicit basic_directory_iterator(const path& folder, Failure failure = {}) { enter(folder, 0, failure); }

  reference operator*() const { return pending_.back().first; }
  pointer operator->() const { return &**this; }
  int depth() const { return pending_.back().second; }
  void disable_recursion_pending() { enters_next_ = false; }
  basic_directory_iterator& increment(Failure failure);
  basic_directory_iterator& operator++() { return increment({}); }
  bool operator==(const basic_directory_iterator& other) const {
    return pending_.size() == other.pending_.size();
  }

  friend basic_directory_iterator begin(basic_directory_iterator first) { return first; }
  friend basic_directory_iterator end(const basic_directory_iterator&) { return {}; }

 private:
  void enter(const path& folder, int depth, Failure failure);

  std::vector<std::pair<directory_entry, int>> pending_;  ///< The current one is last.
  bool enters_next_ = is_recursive;
};

using directory_iterator = basic_directory_iterator<false>;
using recursive_directory_iterator = basic_directory_iterator<true>;

}  // namespace raykiln::fs
