#pragma once

#include <string>
#include <vector>

#include "core/files.h"

namespace raykiln::ply {

struct NumberType {
  enum class Kind { signed_integer, unsigned_integer, real };
  Kind kind = Kind::real;
  size_t bytes = 0;
};

struct Property {
  std::string name;  ///< In lower case.
  NumberType type;
  NumberType count_type;  ///< Of a list; otherwise its size is 0.
};

struct Element {
  std::string name;  ///< In lower case.
  size_t count = 0;
  std::vector<Property> properties;
};

/// A PLY file's header, and a cursor over the rows that follow it.
class PlyFile {
 public:
  PlyFile(std::string_view bytes, Path path);

  std::vector<Element> elements;
  std::vector<std::string> textures;  ///< From MeshLab's "comment TextureFile" lines.

  /// Reads the next row. Each property fills its own list, with one value unless it is a list.
  void read_row(const Element& element, std::vector<std::vector<double>>& values);

  /// Throws, with the line of the last value read if the file is text.
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  enum class Encoding { unknown, text, little_endian, big_endian };

  void read_header_line(std::string_view line);
  NumberType number_type(std::string_view name) const;
  void check_counts() const;
  double read_text_number();
  double read_binary_number(const NumberType& type);

  std::string_view bytes_, rest_;
  Path path_;
  Encoding encoding_ = Encoding::unknown;
  bool in_header_ = true;
};

}  // namespace raykiln::ply
