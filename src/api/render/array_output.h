#pragma once

#include "api/errors.h"
#include "raykiln/render.h"
#include "session/output_driver.h"

namespace raykiln_v1::detail {

/// Planes such as "normal.X", joined into a layer.
struct JoinedLayer {
  std::vector<std::string> channels;  ///< The planes' names.
  std::vector<float> values;
};

/// All of a result, by names such as "color" and "normal". The colours have their backdrop behind them.
std::map<std::string, JoinedLayer> joined_layers(const engine::RenderResult& result);

/// Copies one job's result into an Image, and then passes it on to `next`, which may be null.
class ArrayOutput final : public engine::OutputDriver {
 public:
  ArrayOutput(render::Image& image, engine::OutputDriver* next) : image_(image), next_(next) {}

  void write(size_t job, engine::RenderResult result) override;

 private:
  render::Image& image_;
  engine::OutputDriver* next_;
};

}  // namespace raykiln_v1::detail
