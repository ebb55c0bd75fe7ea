#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <map>

#include "core/text.h"
#include "io/image/srgb.h"
#include "io/input_file.h"
#include "io/limits.h"
#include "io/model/model_builder.h"
#include "io/model/readers.h"
#include "io/model/triangulation.h"
#include "io/obj/statements.h"

namespace raykiln {
namespace stl {
namespace {

constexpr size_t header_bytes = 80, facets_offset = 84, facet_bytes = 50;

template <class T>
T stored_at(std::string_view bytes, size_t offset) {
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

void check_triangle_count(size_t count) {
  if (count > limits::mesh_vertices / 3)
    throw Error("it has more than {} triangles", limits::mesh_vertices / 3);
}

/// sRGB as 0xRRGGBB.
using PackedColor = uint32_t;
constexpr PackedColor no_color = ~0u;

/// What the two spare bytes of a facet mean: three times five bits of colour, and a flag.
class ColorConvention {
 public:
  explicit ColorConvention(std::string_view header) {
    const size_t at = header.find("COLOR=");
    if (at == std::string_view::npos || at + 9 > header.size()) return;
    is_materialise_ = true;
    // MeshLab writes this header with no alpha, and then sets the flag as VisCAM does.
    flag_of_own_color_ = header.substr(at + 9).starts_with(" MATERIAL=");
    for (const char byte : header.substr(at + 6, 3)) default_ = (default_ << 8 | uint8_t(byte)) & 0xFFFFFF;
  }

  PackedColor default_color() const { return default_; }

  PackedColor color(uint16_t attribute) const {
    if (bool(attribute >> 15) != flag_of_own_color_) return default_;
    const auto channel = [&](int shift) { return PackedColor(((attribute >> shift & 31) * 255 + 15) / 31); };
    return channel(is_materialise_ ? 0 : 10) << 16 | channel(5) << 8 | channel(is_materialise_ ? 10 : 0);
  }

 private:
  bool is_materialise_ = false, flag_of_own_color_ = true;
  PackedColor default_ = no_color;
};

vec4 linear_color(PackedColor color) {
  if (color == no_color) return {Material().base_color, 1};
  return decode_srgb(vec4(color >> 16, color >> 8 & 255, color & 255, 255) / 255.0f);
}

/// A few colours become materials, which can be edited. A scan's many become vertex colours.
std::vector<uint32_t> apply_colors(const std::vector<PackedColor>& colors, Mesh& mesh,
                                   ModelBuilder& builder) {
  std::map<PackedColor, uint32_t> slots;
  for (const PackedColor color : colors) {
    mesh.slots.push_back(slots.try_emplace(color, slots.size()).first->second);
    if (slots.size() <= limits::colors_as_materials) continue;
    mesh.slots.clear();
    for (const PackedColor each : colors) mesh.colors.insert(mesh.colors.end(), 3, linear_color(each));
    return {builder.default_material()};
  }
  std::vector<uint32_t> materials(slots.size());
  for (const auto& [color, slot] : slots) {
    materials[slot] = color == no_color ? builder.default_material() : builder.model.materials.size();
    if (color != no_color)
      builder.model.materials.push_back(
          {.name = fmt::format("color_{:06X}", color), .base_color = linear_color(color)});
  }
  return materials;
}

void read_binary(std::string_view bytes, size_t count, ModelBuilder& builder) {
  check_triangle_count(count);
  const ColorConvention convention(bytes.substr(0, header_bytes));
  const std::shared_ptr<Mesh> mesh = builder.add_mesh();
  mesh->positions.resize(3 * count);
  mesh->triangles.resize(count);
  std::vector<PackedColor> colors(count);
  bool has_attributes = false;
  for (size_t i = 0; i < count; ++i) {
    // The normal comes first. It only repeats the corners' own, and is often wrong.
    const size_t corners = facets_offset + i * facet_bytes + sizeof(vec3);
    for (size_t k = 0; k < 3; ++k)
      mesh->positions[3 * i + k] = stored_at<vec3>(bytes, corners + k * sizeof(vec3));
    mesh->triangles[i] = uvec3(0, 1, 2) + uint32_t(3 * i);
    const auto attribute = stored_at<uint16_t>(bytes, corners + 3 * sizeof(vec3));
    has_attributes |= attribute != 0;
    colors[i] = convention.color(attribute);
  }
  // Programs that know no colours keep the header and write zeros, which do not mean black.
  if (!has_attributes) colors.assign(count, convention.default_color());
  std::vector<uint32_t> materials = apply_colors(colors, *mesh, builder);
  builder.model.objects.push_back({"", mesh, dmat4(1), std::move(materials)});
}

class TextReader {
 public:
  TextReader(std::string_view text, ModelBuilder& builder) : text_(text), rest_(text), builder_(builder) {}

  void read() {
    bool is_whole = false;
    for (std::string_view word; !(word = obj::take_word(rest_)).empty();) {
      const std::string keyword = lowercase(word);
      if (keyword == "vertex") {
        const double x = read_number(), y = read_number(), z = read_number();
        corners_.emplace_back(x, y, z);
      } else if (keyword == "endloop" || keyword == "endfacet" || keyword == "facet") {
        end_facet();
      } else if (keyword == "solid" || keyword == "endsolid") {
        end_facet();
        mesh_ = nullptr;
        std::string_view line = take_line();
        name_ = obj::take_word(line);
        if (word != keyword) name_ = lowercase(name_);
      } else if (word.starts_with('#')) {
        take_line();
      } else if (keyword == "color") {
        builder_.warn("colours in a text STL file are ignored");
      }
      // Some writers leave "endsolid" out, and some add litter after it.
      if (keyword == "solid" || keyword == "facet" || keyword == "vertex" || keyword.starts_with("end"))
        is_whole = keyword == "endsolid" || (keyword == "endfacet" && trim(rest_).empty());
    }
    if (!is_whole) throw Error("the file is cut off: \"endsolid\" is missing");
  }

 private:
  [[noreturn]] void fail(std::string_view problem) const {
    if (trim(rest_).empty()) throw Error("the file is cut off: \"endsolid\" is missing");
    throw PlacedError(builder_.path(), 1 + std::count(text_.data(), rest_.data(), '\n'), problem);
  }

  /// The rest of the line, unless the whole file is on one.
  std::string_view take_line() {
    constexpr size_t longest = 1024;
    std::string_view name = rest_.substr(0, longest);
    name = name.substr(0, name.find_first_of("\r\n"));
    name = name.substr(0, lowercase(name).find(" facet normal"));
    rest_.remove_prefix(name.size());
    return name;
  }

  double read_number() {
    const std::string_view word = obj::take_word(rest_);
    digits_.clear();
    const obj::NumberKind kind = obj::append_number(word, digits_);
    if (kind == obj::NumberKind::invalid)
      fail(fmt::format("\"{}\" is not a number", unicode_name(word.substr(0, 40))));
    double value = 0;
    std::from_chars(&digits_[digits_[1] == '+' ? 2 : 1], digits_.data() + digits_.size(), value);
    return kind == obj::NumberKind::finite && std::abs(value) < limits::coordinate ? value : NAN;
  }

  void end_facet() {
    if (corners_.empty()) return;
    if (corners_.size() < 3) fail("a facet has fewer than three vertices");
    if (!mesh_) {
      if (builder_.model.objects.size() == limits::objects)
        throw Error("it has more than {} objects", limits::objects);
      mesh_ = builder_.add_mesh();
      builder_.model.objects.push_back({unicode_name(name_), mesh_, dmat4(1), {builder_.default_material()}});
    }
    triangulate_polygon(corners_, pieces_);
    for (const uvec3 piece : pieces_) mesh_->triangles.push_back(piece + uint32_t(mesh_->positions.size()));
    check_triangle_count(mesh_->triangles.size());
    for (const dvec3& corner : corners_) mesh_->positions.emplace_back(corner);
    corners_.clear();
  }

  std::string_view text_, rest_;
  ModelBuilder& builder_;
  std::shared_ptr<Mesh> mesh_;
  std::vector<dvec3> corners_;
  std::vector<uvec3> pieces_;
  std::string name_, digits_;
};

/// Binary files may begin with "solid" too, but any count that they can hold has a byte that text lacks.
bool is_text(std::string_view text) {
  std::string_view rest = text;
  return lowercase(obj::take_word(rest).substr(0, 5)) == "solid" &&
         text.substr(0, facets_offset).find('\0') == std::string_view::npos;
}

}  // namespace
}  // namespace stl

Model read_stl(const Path& path, const std::string& bytes, const ModelOptions& options) {
  ModelBuilder builder(path, options);
  const size_t count =
      bytes.size() < stl::facets_offset ? 0 : stl::stored_at<uint32_t>(bytes, stl::header_bytes);
  const size_t size = stl::facets_offset + count * stl::facet_bytes;
  const std::string text = size == bytes.size() ? "" : without_signature(bytes);
  if (stl::is_text(text))
    stl::TextReader(text, builder).read();
  else if (size > bytes.size())
    throw Error("the file is cut off, or is not STL: it has {} of {} bytes", bytes.size(), size);
  else if (count > 0)
    stl::read_binary(bytes, count, builder);
  return builder.finish();
}

}  // namespace raykiln
