#pragma once

#include <memory>

#include "document/map_keys.h"
#include "scene/kernel_settings.h"
#include "scene/model.h"
#include "scene/section_settings.h"

namespace raykiln {

/// A downloaded set of maps, by their keys.
struct MapSet {
  std::map<std::string_view, std::shared_ptr<const TextureImage>> maps;
  std::vector<Path> files;
};

/// The files that a description names. Asking again must be quick, and must give the same pointer while
/// the file is the same. A failure is an Error that names the file.
class SceneFiles {
 public:
  virtual ~SceneFiles() = default;

  /// With its parts named by `name_parts`. Only a trusted model may refer to files anywhere.
  virtual std::shared_ptr<const Model> model(const ModelSettings& settings, bool is_trusted) = 0;
  virtual std::shared_ptr<const FloatImage> environment_map(const Path& file) = 0;
  virtual std::shared_ptr<const TextureImage> texture(const Path& file, TextureUse use, bool is_inverted) = 0;
  /// From a folder or an archive.
  virtual std::shared_ptr<const MapSet> map_set(const Path& place) = 0;
  virtual std::shared_ptr<const LightProfile> light_profile(const Path& file) = 0;
  virtual std::shared_ptr<const std::string> bytes(const Path& file) = 0;
  /// An .npy file, or a picture as RGBA. It is null for any other file.
  virtual std::shared_ptr<const NumberArray> array(const Path& file, bool srgb) = 0;
  /// A picture, an .npy file or, if `raw_size` has 1 to 3 numbers, raw float32 values. `channels` may be 0.
  virtual std::shared_ptr<const Texels> texels(const Path& file, const Numbers& raw_size, int channels,
                                               bool srgb) = 0;
  virtual std::shared_ptr<const Shader> shader(const Path& file, bool confines_includes) = 0;
};

}  // namespace raykiln
