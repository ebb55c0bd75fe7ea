#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "document/scene_files.h"

namespace raykiln {

/// Reads each file of a scene once. Any thread may call it, and a slow read holds up no other call.
class FileCache final : public SceneFiles {
 public:
  FileCache() = default;
  /// Textures and environment maps are halved as they are read, until no side is above the limit.
  explicit FileCache(std::optional<int> max_texture_size) : max_texture_size_(max_texture_size) {}

  std::shared_ptr<const Model> model(const ModelSettings& settings, bool is_trusted) override;
  std::shared_ptr<const FloatImage> environment_map(const Path& file) override;
  std::shared_ptr<const TextureImage> texture(const Path& file, TextureUse use, bool is_inverted) override;
  std::shared_ptr<const MapSet> map_set(const Path& place) override;
  std::shared_ptr<const LightProfile> light_profile(const Path& file) override;
  std::shared_ptr<const std::string> bytes(const Path& file) override;
  std::shared_ptr<const NumberArray> array(const Path& file, bool srgb) override;
  std::shared_ptr<const Texels> texels(const Path& file, const Numbers& raw_size, int channels,
                                       bool srgb) override;
  std::shared_ptr<const Shader> shader(const Path& file, bool confines_includes) override;

  /// Takes over what `other` has read, but for what has changed on disk since.
  void copy_unchanged(const FileCache& other);
  /// Forgets what has changed on disk since it was read, and says whether there was any.
  bool forget_changed();
  /// Forgets what no Assembly holds any more. A kernel's source is read again after it.
  void forget_unused();

 private:
  struct Entry {
    std::shared_ptr<const void> contents;
    std::vector<std::pair<Path, fs::file_time_type>> sources;
  };

  template <class Read>
  auto cached(const Path& file, const std::string& manner, const Read& read);

  std::optional<int> max_texture_size_;
  mutable std::mutex mutex_;
  std::map<std::pair<Path, std::string>, Entry> entries_;
};

}  // namespace raykiln
