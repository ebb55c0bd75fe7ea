#include "io/gltf/document.h"

#include <cstring>

#include "core/error.h"
#include "core/text.h"
#include "io/gltf/compression.h"
#include "io/input_file.h"
#include "io/model/encodings.h"

namespace raykiln::gltf {
namespace {

size_t word_at(std::string_view bytes, size_t offset) {
  if (offset + 4 > bytes.size()) throw Error("the file is cut off");
  uint32_t word = 0;
  std::memcpy(&word, bytes.data() + offset, 4);
  return word;
}

}  // namespace

Document::Document(Path path, std::string bytes, FileFinder& finder)
    : path_(std::move(path)), bytes_(std::move(bytes)), finder_(finder) {
  const bool binary = bytes_.starts_with("glTF");
  if (!binary) bytes_ = without_signature(std::move(bytes_));
  json_ = parse_json(binary ? split_container() : bytes_, path_);
  if (!binary) std::string().swap(bytes_);

  const std::string_view version = root()["asset"]["version"].text();
  if (version.empty()) throw Error("not a glTF file: asset.version is missing");
  if (!version.starts_with('2')) throw Error("glTF {} is not supported; export it as glTF 2.0", version);
  buffers_ = std::vector<Cached>(root()["buffers"].size());
  unpacked_views_ = std::vector<Cached>(root()["bufferViews"].size());
}

std::string_view Document::split_container() {
  if (word_at(bytes_, 4) != 2)
    throw Error("glTF {} is not supported; export it as glTF 2.0", word_at(bytes_, 4));
  const size_t length = word_at(bytes_, 8);
  if (length > bytes_.size())
    throw Error("the file is cut off: it has {} of {} bytes", bytes_.size(), length);
  const std::string_view file = std::string_view(bytes_).substr(0, length);
  std::optional<std::string_view> json;
  for (size_t at = 12; at + 8 <= length;) {
    const size_t size = word_at(file, at);
    if (size > length - at - 8) throw Error("the file is cut off or damaged: a chunk runs past its end");
    const std::string_view type = file.substr(at + 4, 4), chunk = file.substr(at + 8, size);
    if (type == "JSON" && !json) json = chunk;
    if (type.starts_with("BIN") && !binary_chunk_) binary_chunk_ = chunk;
    at += 8 + size;
  }
  if (!json) throw Error("the file has no JSON chunk");
  return *json;
}

std::string Document::file_reference(std::string_view uri) const {
  if (uri.starts_with("file://")) uri.remove_prefix(7);
  // Some exporters leave a name's own percent signs unescaped.
  const std::string decoded = percent_decoded(uri);
  const Path folder = path_.parent_path();
  const bool literal = decoded != uri && !finder_.find(folder, decoded) && finder_.find(folder, uri);
  return literal ? std::string(uri) : decoded;
}

std::string_view Document::buffer(size_t index) const {
  const Json buffer = root()["buffers"].item(index), uri = buffer["uri"];
  if (!uri) {
    if (index != 0 || !binary_chunk_) buffer.fail("it has neither a uri nor a binary chunk");
    return *binary_chunk_;
  }
  Cached& cached = buffers_[index];
  const std::lock_guard lock(cached.mutex);
  if (cached.bytes) return *cached.bytes;
  if (is_data_uri(uri.text())) return cached.bytes.emplace(decode_data_uri(uri));

  const std::string reference = file_reference(uri.text());
  const auto file = finder_.find(path_.parent_path(), reference, FileFinder::Kind::raw_bytes);
  if (!file)
    throw Error("its buffer \"{}\" {}", reference, finder_.why_not_found(path_.parent_path(), reference));
  std::string bytes = read_input(*file);
  if (const size_t length = buffer["byteLength"].whole(); bytes.size() < length)
    throw Error("{}: the file is cut off: it has {} of {} bytes", file->string(), bytes.size(), length);
  cached.file = *file;
  return cached.bytes.emplace(std::move(bytes));
}

std::string_view Document::slice(const Json& range) const {
  const std::string_view bytes = buffer(range.required("buffer").index_in(root()["buffers"]));
  const size_t offset = range["byteOffset"].whole(), length = range.required("byteLength").whole();
  if (offset + length > bytes.size())
    range.fail(
        fmt::format("it ends at byte {}, out of range of its buffer's {}", offset + length, bytes.size()));
  return bytes.substr(offset, length);
}

std::string_view Document::view(const Json& index) const {
  const Json view = index.follow("bufferViews"), newer = view.extension("KHR_meshopt_compression");
  const Json packed = newer ? newer : view.extension("EXT_meshopt_compression");
  if (!packed) return slice(view);
  Cached& cached = unpacked_views_[index.whole()];
  const std::lock_guard lock(cached.mutex);
  if (!cached.bytes) cached.bytes = unpack_meshopt(packed, slice(packed));
  return *cached.bytes;
}

std::vector<Path> Document::files() const {
  std::vector<Path> paths;
  for (const Cached& cached : buffers_)
    if (!cached.file.empty()) paths.push_back(cached.file);
  return paths;
}

bool is_data_uri(std::string_view uri) { return lowercase(uri.substr(0, 5)) == "data:"; }

std::string decode_data_uri(const Json& uri) {
  const std::string_view text = uri.text();
  const size_t comma = text.find(',');
  if (comma == std::string_view::npos) uri.fail("the data URI has no comma");
  if (!text.substr(0, comma).ends_with(";base64")) return percent_decoded(text.substr(comma + 1));

  std::optional<std::string> bytes = decode_base64(text.substr(comma + 1));
  if (!bytes) uri.fail("the data URI is not valid base64");
  return std::move(*bytes);
}

std::string name_of(const Json& item, std::string_view kind, size_t index) {
  const std::string_view name = item["name"].text();
  return name.empty() ? fmt::format("{}_{}", kind, index) : unicode_name(name);
}

}  // namespace raykiln::gltf
