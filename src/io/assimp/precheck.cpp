#include "io/assimp/precheck.h"

#include <algorithm>
#include <cstring>

#include "core/error.h"
#include "core/text.h"
#include "io/input_file.h"
#include "io/limits.h"

namespace raykiln {
namespace {

/// Whether `word`, which is in lower case, comes near the end.
bool closes_with(std::string_view bytes, std::string_view word, size_t reach) {
  return lowercase(bytes.substr(bytes.size() - std::min(bytes.size(), reach))).find(word) !=
         std::string::npos;
}

std::string prepare_text_stl(std::string text) {
  if (!closes_with(text, "endsolid", 4096) && !lowercase(trim(text)).ends_with("endfacet"))
    throw Error("the file is cut off: \"endsolid\" is missing");
  // Assimp knows only lower-case keywords, and wants the first at the very start.
  text.erase(0, text.find_first_not_of(" \t\r\n"));
  if (!text.starts_with("solid") || text.find("vertex") == std::string::npos) return lowercase(text);
  return text;
}

std::string prepare_stl(std::string bytes) {
  constexpr size_t header = 84, facet = 50;
  uint32_t count = 0;
  if (bytes.size() >= header) std::memcpy(&count, &bytes[header - 4], 4);
  const size_t size = header + facet * count;
  // Binary files may begin with "solid" too, but any count that they can hold has a byte that text lacks.
  if (size != bytes.size()) {
    std::string text = without_signature(bytes);
    if (lowercase(trim(text).substr(0, 5)) == "solid" &&
        text.substr(0, header).find('\0') == std::string::npos)
      return prepare_text_stl(std::move(text));
  }
  if (size > bytes.size())
    throw Error("the file is cut off, or is not STL: it has {} of {} bytes", bytes.size(), size);
  if (count == 0) throw Error("the file has no triangles");
  if (count > limits::mesh_vertices / 3)
    throw Error("it has more than {} triangles", limits::mesh_vertices / 3);
  bytes.resize(size);
  return bytes;
}

std::string prepare_text_fbx(std::string bytes) {
  std::string text = without_signature(std::move(bytes));
  if (std::count(text.begin(), text.end(), '{') > std::count(text.begin(), text.end(), '}') &&
      !trim(text).ends_with('}'))
    throw Error("the file is cut off: a brace is never closed");
  return text;
}

std::string prepare_collada(std::string bytes) {
  std::string text = without_signature(std::move(bytes));
  if (!closes_with(text, "</collada>", 4096))
    throw Error("the file is cut off, or is not COLLADA: </COLLADA> is missing");
  return text;
}

}  // namespace

std::string prepare_for_assimp(std::string bytes, std::string_view extension) {
  if (extension == ".stl") return prepare_stl(std::move(bytes));
  if (extension == ".fbx" && !bytes.starts_with("Kaydara FBX Binary"))
    return prepare_text_fbx(std::move(bytes));
  if (extension == ".dae") return prepare_collada(std::move(bytes));
  constexpr size_t longest_zip_trailer = 65536 + 22;
  if (extension == ".3mf" && !closes_with(bytes, "pk\x05\x06", longest_zip_trailer))
    throw Error("the file is cut off, or is not 3MF: its archive has no directory");
  return bytes;
}

}  // namespace raykiln
