#pragma once

#include "api/errors.h"
#include "io/file_cache.h"

namespace raykiln_v1::detail {

/// An array that stands for a file. Its name follows from its contents.
struct NamedArray {
  engine::Path name;
  engine::NumberArray numbers;
};

/// Files on disk, and the meshes and arrays that the host gave, which go by made-up file names.
class HostFiles final : public engine::SceneFiles {
 public:
  HostFiles() = default;
  HostFiles(const HostFiles& other) : meshes(other.meshes), arrays(other.arrays), made_(other.made_) {
    disk.copy_unchanged(other.disk);
  }
  HostFiles& operator=(const HostFiles&) = delete;

  std::shared_ptr<const engine::Model> model(const engine::ModelSettings& settings, bool is_trusted) override;
  std::shared_ptr<const engine::FloatImage> environment_map(const engine::Path& file) override;
  std::shared_ptr<const engine::TextureImage> texture(const engine::Path& file, engine::TextureUse use,
                                                      bool is_inverted) override;
  std::shared_ptr<const engine::NumberArray> array(const engine::Path& file, bool srgb) override;
  std::shared_ptr<const engine::Texels> texels(const engine::Path& file, const engine::Numbers& raw_size,
                                               int channels, bool srgb) override;
  std::shared_ptr<const engine::MapSet> map_set(const engine::Path& place) override {
    return disk.map_set(place);
  }
  std::shared_ptr<const engine::LightProfile> light_profile(const engine::Path& file) override {
    return disk.light_profile(file);
  }
  std::shared_ptr<const std::string> bytes(const engine::Path& file) override { return disk.bytes(file); }
  std::shared_ptr<const engine::Shader> shader(const engine::Path& file, bool confines_includes) override {
    return disk.shader(file, confines_includes);
  }

  /// Forgets all arrays but these.
  void keep_arrays(const std::vector<engine::Path>& named);

  engine::FileCache disk;
  std::map<engine::Path, std::shared_ptr<const engine::Model>> meshes;
  std::map<engine::Path, std::shared_ptr<const NamedArray>> arrays;

 private:
  /// What `make` gives for that array, or gave before.
  template <class Make>
  auto made_of(const engine::Path& file, const std::string& manner, const Make& make);

  std::map<std::pair<engine::Path, std::string>, std::shared_ptr<const void>> made_;
};

}  // namespace raykiln_v1::detail
