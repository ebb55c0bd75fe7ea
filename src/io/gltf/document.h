#pragma once

#include <mutex>
#include <optional>

#include "io/gltf/json.h"
#include "io/model/file_finder.h"

namespace raykiln::gltf {

/// A .gltf or .glb file: its JSON, and its buffers, which are read or unpacked when first used.
class Document {
 public:
  Document(Path path, std::string bytes, FileFinder& finder);

  Json root() const { return {json_.get(), json_.get()}; }

  /// The bytes of the buffer view that `index` names. Safe from any thread.
  std::string_view view(const Json& index) const;

  /// The buffer files read so far.
  std::vector<Path> files() const;

  /// The file that a URI names, as a plain reference.
  std::string file_reference(std::string_view uri) const;

 private:
  struct Cached {
    std::mutex mutex;
    std::optional<std::string> bytes;
    Path file;
  };

  std::string_view split_container();
  std::string_view buffer(size_t index) const;
  std::string_view slice(const Json& range) const;

  Path path_;
  std::string bytes_;
  std::optional<std::string_view> binary_chunk_;
  std::shared_ptr<const nlohmann::json> json_;
  FileFinder& finder_;
  mutable std::vector<Cached> buffers_, unpacked_views_;
};

bool is_data_uri(std::string_view uri);
std::string decode_data_uri(const Json& uri);

/// An item's own name, else "KIND_INDEX".
std::string name_of(const Json& item, std::string_view kind, size_t index);

}  // namespace raykiln::gltf
