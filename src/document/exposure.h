#pragma once

#include <map>

#include "document/description.h"
#include "scene/metering/light_meter.h"

namespace raykiln {

struct Assembly;

/// Chooses an exposure for models whose own light would make the picture white or black. The choice does not
/// depend on the scene's camera, time, size or device, so all pictures of a scene share it.
class ExposureChooser {
 public:
  /// Does nothing if the description has an exposure. Each model is metered once.
  void apply(const SceneDescription& description, Assembly& assembly);

 private:
  std::map<std::shared_ptr<const Model>, std::optional<MeterReading>> readings_;
};

}  // namespace raykiln
