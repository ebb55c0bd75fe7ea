#pragma once

#include "io/obj/mtl_parser.h"

namespace raykiln::obj {

/// The materials that an OBJ file's `mtllib` statements bring in. They join the draft as faces use them.
class MaterialLibrary {
 public:
  explicit MaterialLibrary(ModelBuilder& builder) : builder_(builder) {}

  /// `names` is the rest of an `mtllib` line: one file with spaces in its name, or several files.
  void add_files(std::string_view names);

  /// The draft's index for a `usemtl` line. An unknown name gets a neutral material of `stand_in_color`.
  uint32_t use(const std::string& name, vec3 stand_in_color);

  void warn_of_unknown_names();
  /// Whether a material in use has a colour map whose file is there.
  bool has_color_map() const;

 private:
  void add_file(const Path& path);

  ModelBuilder& builder_;
  std::vector<MtlMaterial> materials_;
  std::map<std::string, size_t> by_name_, by_loose_name_;
  std::map<std::string, uint32_t> used_names_;
  std::map<size_t, uint32_t> converted_;
  std::set<Path> files_;
  std::vector<std::string> unknown_;
  bool has_statement_ = false, lacks_file_ = false;
};

}  // namespace raykiln::obj
