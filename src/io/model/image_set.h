#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <map>

#include "io/model/file_finder.h"
#include "io/model/image_conversion.h"
#include "scene/model.h"

namespace raykiln {

using SharedImage = std::shared_ptr<const TextureImage>;

/// The images of one model. Each is handed out empty, and filled by `decode` if a material still uses it.
class ImageSet {
 public:
  /// Each image is halved, as soon as it is decoded, until no side is above `max_side`.
  explicit ImageSet(FileFinder& finder, std::optional<int> max_side = {})
      : finder_(finder), max_side_(max_side) {}

  /// `reference` may name UDIM tiles.
  SharedImage file(const Path& folder, const std::string& reference);
  SharedImage embedded(std::string name, std::function<std::string()> bytes);
  SharedImage converted(const SharedImage& source, const ImageConversion& conversion);

  /// Decodes in parallel. An image that is missing or unreadable gives a warning, and leaves its materials.
  ///
  /// An alpha map that cuts nothing out is dropped. One that does makes an opaque material blended. So where
  /// a colour map's alpha counts if it has any, a reader only copies that map to the alpha slot.
  void decode(Model& model);

 private:
  /// A file, or bytes within the model.
  struct Source {
    std::string name;
    Path path;
    std::function<std::string()> bytes;  ///< Null if it is missing.
    std::string failure;
    std::vector<std::string> warnings;
  };

  struct Entry {
    std::shared_ptr<TextureImage> image = std::make_shared<TextureImage>();
    std::map<int, Source> sources;  ///< By tile.
    Path folder;
    std::string udim_pattern;  ///< Beside an untiled source, it is only a guess from that file's name.

    Entry* original = nullptr;  ///< Of a conversion.
    ImageConversion conversion;
    std::vector<Entry*> conversions;

    std::set<MapSlot> slots;  ///< Where materials use it as it is.
    bool is_needed = false, is_normal_map = false;
    std::atomic<bool> is_transparent = false;

    bool holds_color() const;
  };

  Entry& add();
  Entry& entry_of(const SharedImage& image) { return *by_image_.at(image.get()); }
  Source find_source(const Path& folder, const std::string& reference);
  void note_uses(const Model& model);
  void find_tiles(const Model& model);
  void decode_sources();
  void decode_tile(Entry& entry, int tile) const;
  void store_tile(Entry& entry, int tile, AnyImage image) const;
  void report(Model& model) const;

  FileFinder& finder_;
  std::optional<int> max_side_;
  std::deque<Entry> entries_;
  std::map<const TextureImage*, Entry*> by_image_;
  std::map<std::string, SharedImage> by_name_;
  std::map<std::pair<const TextureImage*, ImageConversion>, SharedImage> conversions_;
};

}  // namespace raykiln
