#pragma once

#include <optional>

#include "document/description.h"
#include "document/exposure.h"
#include "document/model_editor.h"
#include "document/scene_files.h"
#include "document/subdivider.h"
#include "document/trust.h"
#include "scene/scene.h"
#include "scene/sky.h"

namespace raykiln {

struct PlacedModel {
  std::string name;  ///< Of its section.
  std::shared_ptr<const Model> model;
  dmat4 transform{1};
  size_t first_object = 0;  ///< Its objects follow each other in the scene, in the model's order.
  size_t player = 0;        ///< Its index among the scene's, if the model has an animation.
};

struct PlacedLight {
  SectionId section;  ///< Where edits go: a light, which need not be in the description yet, or the sky.
  Light light;
  bool visible = true;  ///< The scene has only the visible ones.
  size_t model = 0;     ///< The one that it came with, if any.
};

struct PlacedDecal {
  std::string name;
  dmat4 parent{1};  ///< From the space of its keys to the world.
  dmat4 box{1};     ///< As Decal::placement, but always to the world.
};

/// A scene, and where its parts came from. A material's section is the one of its name.
struct Assembly {
  Scene scene;
  std::vector<PlacedModel> models;
  std::vector<PlacedLight> lights;
  std::vector<PlacedDecal> decals;        ///< Hidden ones too.
  std::vector<Material> spare_materials;  ///< Those that no object uses, which the scene leaves out.
  std::optional<size_t> ground;           ///< Its index among the objects.

  /// Where edits of this object go: an object of a model, or the ground.
  SectionId section_of_object(size_t index) const;
};

/// The files that the description names and, once they are loaded, those that its models refer to.
std::vector<Path> files_of(const SceneDescription& description, const std::vector<PlacedModel>& models = {});

/// `base` with the keys of a camera's or a view's section, for an image of this size.
Camera resolve_camera(const Section& section, const Camera& base, ivec2 size);

/// Turns descriptions into scenes. It remembers what is slow to work out, so assembling again after an
/// edit is quick, and what the edit did not touch compares equal.
class SceneAssembler {
 public:
  explicit SceneAssembler(SceneFiles& files, Trust trust = {}) : files_(files), trust_(std::move(trust)) {}

  /// A failure is an Error that names the place and the key.
  Assembly assemble(const SceneDescription& description);

 private:
  void forget_if_moved(const Scene& scene);
  void choose_camera(const SceneDescription& description, Scene& scene);
  void add_environment(const SceneDescription& description, Assembly& assembly);
  void add_ground(const Section& section, Assembly& assembly);

  SceneFiles& files_;
  Trust trust_;
  ModelEditor editor_;
  Subdivider subdivider_;
  ExposureChooser exposure_;
  // What the next two hold for.
  std::vector<Object> measured_objects_;
  std::vector<std::vector<size_t>> measured_clips_;
  std::optional<std::pair<double, Camera>> framing_;  ///< With its aspect.
  std::optional<double> lowest_point_;
  std::optional<std::pair<SkySettings, BakedSky>> sky_;
};

/// Those of the scene's shaders, and those that they include.
std::vector<Path> shader_files(const Scene& scene);

}  // namespace raykiln
