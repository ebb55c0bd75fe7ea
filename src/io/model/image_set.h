#pragma once

#include <deque>
#include <functional>
#include <map>

#include "io/model/file_finder.h"
#include "io/model/image_conversion.h"
#include "scene/model.h"

namespace raykiln {

using SharedImage = std::shared_ptr<const ByteImage>;

/// The images of one model. Each is handed out empty, and filled by `decode` if a material still uses it.
class ImageSet {
 public:
  explicit ImageSet(FileFinder& finder) : finder_(finder) {}

  SharedImage file(const Path& folder, const std::string& reference);
  SharedImage embedded(std::string name, std::function<std::string()> bytes);
  SharedImage converted(const SharedImage& source, const ImageConversion& conversion);

  /// Decodes in parallel. An image that is missing or unreadable gives a warning, and leaves its materials.
  void decode(Model& model);

 private:
  struct Entry {
    std::shared_ptr<ByteImage> image = std::make_shared<ByteImage>();
    std::string name;
    Path path;
    std::function<std::string()> bytes;
    const Entry* source = nullptr;  ///< Of a conversion.
    ImageConversion conversion;
    bool used = false, srgb = false, transparent = false;
    std::string failure;
  };

  Entry& add();
  Entry& entry_of(const SharedImage& image) { return *by_image_.at(image.get()); }
  static void fill(Entry& entry);

  FileFinder& finder_;
  std::deque<Entry> entries_;
  std::map<const ByteImage*, Entry*> by_image_;
  std::map<std::string, SharedImage> by_name_;
  std::map<std::pair<const ByteImage*, ImageConversion>, SharedImage> conversions_;
};

}  // namespace raykiln
