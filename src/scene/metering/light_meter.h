#pragma once

#include <optional>

#include "scene/model.h"

namespace raykiln {

struct MeterReading {
  double exposure = 0;  ///< In stops: the one that suits the model best.
  /// The share of the picture's light that comes from each of the model's lights, then each of its materials.
  std::vector<double> shares;
};

/// Measures how bright a model looks by its own light, through its first camera and over its whole animation.
/// It depends on the model alone, and takes no device. Nothing if the model has no lights and no strong glow.
std::optional<MeterReading> meter_model(const Model& model);

}  // namespace raykiln
