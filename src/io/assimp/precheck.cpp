#include "io/assimp/precheck.h"

#include <minizip/unzip.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

#include "core/error.h"
#include "core/text.h"
#include "io/input_file.h"
#include "io/limits.h"

namespace raykiln {
namespace {

/// Whether `word`, which is in lower case, comes near the end.
bool closes_with(std::string_view bytes, std::string_view word) {
  constexpr size_t reach = 4096;
  return lowercase(bytes.substr(bytes.size() - std::min(bytes.size(), reach))).find(word) !=
         std::string::npos;
}

std::string prepare_text_stl(std::string text) {
  if (!closes_with(text, "endsolid") && !lowercase(trim(text)).ends_with("endfacet"))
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
  if (!closes_with(text, "</collada>"))
    throw Error("the file is cut off, or is not COLLADA: </COLLADA> is missing");
  // Assimp never gets past a stray character in a list of indices.
  for (size_t at = text.find("<p>"); at != std::string::npos; at = text.find("<p>", at)) {
    at = text.find_first_not_of("0123456789+- \t\r\n", at + 3);
    if (at != std::string::npos && text[at] != '<')
      throw Error("a list of indices in line {} holds something else",
                  1 + std::count(&text[0], &text[at], '\n'));
  }
  return text;
}

/// Unpacks every part once, since Assimp aborts on a damaged one.
void check_3mf_archive(const Path& path) {
  const std::unique_ptr<void, int (*)(unzFile)> archive(unzOpen64(path.c_str()), unzClose);
  if (!archive) throw Error("the file is cut off, or is not 3MF: its archive has no directory");
  std::vector<std::string> models;
  std::string relations, piece(1 << 16, '\0');
  size_t unpacked = 0;
  for (int status = unzGoToFirstFile(archive.get()); status != UNZ_END_OF_LIST_OF_FILE;
       status = unzGoToNextFile(archive.get())) {
    char name[1024] = {};
    unz_file_info64 info{};
    if (status != UNZ_OK ||
        unzGetCurrentFileInfo64(archive.get(), &info, name, sizeof name - 1, nullptr, 0, nullptr, 0) !=
            UNZ_OK ||
        unzOpenCurrentFile(archive.get()) != UNZ_OK)
      throw Error("its archive is damaged");
    if (info.uncompressed_size > limits::decompressed_bytes - unpacked)
      throw Error("it unpacks to more than {} bytes", limits::decompressed_bytes);
    unpacked += info.uncompressed_size;
    size_t size = 0;
    for (int count = 0; (count = unzReadCurrentFile(archive.get(), piece.data(), piece.size())) > 0;
         size += count)
      if (std::string_view(name) == "_rels/.rels") relations.append(piece, 0, count);
    if (unzCloseCurrentFile(archive.get()) != UNZ_OK || size != info.uncompressed_size)
      throw Error("its archive is damaged, in {}", unicode_name(name));
    if (lowercase_extension(name) == ".model") models.emplace_back(name);
  }
  if (models.size() > 1)
    throw Error(
        "it keeps its meshes in several parts (3MF's production extension), which is not supported; export "
        "it as STL");
  if (models.empty() || relations.find(models.front()) == std::string::npos)
    throw Error("its archive names no model");
}

}  // namespace

std::string prepare_for_assimp(const Path& path, std::string bytes) {
  const std::string extension = lowercase_extension(path);
  if (extension == ".stl") return prepare_stl(std::move(bytes));
  if (extension == ".fbx" && !bytes.starts_with("Kaydara FBX Binary"))
    return prepare_text_fbx(std::move(bytes));
  if (extension == ".dae") return prepare_collada(std::move(bytes));
  if (extension == ".3mf") check_3mf_archive(path);
  return bytes;
}

}  // namespace raykiln
