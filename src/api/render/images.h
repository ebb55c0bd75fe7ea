#pragma once

#include "api/render/array.h"
#include "api/render/scene_state.h"
#include "session/devices/array_work.h"
#include "session/output_driver.h"

namespace raykiln_v1::detail {

/// What render::Images refers to. It takes its views straight from a device, or as an output driver.
struct ImagesState final : engine::OutputDriver {
  ImagesState(std::vector<engine::Camera> cameras, engine::ivec2 size,
              std::shared_ptr<const SceneRecord> record, ArrayPool* pool);

  /// Where the device is to put the layers of this view.
  engine::LayerMemory memory_for(size_t view, const engine::RenderJob& job);
  void write(size_t view, engine::RenderResult result) override;
  /// As the output driver got it, or would have.
  engine::RenderResult result(size_t view, bool has_aovs) const;

  std::vector<engine::Camera> cameras;
  std::vector<render::Camera> public_cameras;
  engine::ivec2 size;
  std::shared_ptr<const SceneRecord> record;
  render::Arrays layers;
  int samples = INT32_MAX;
  size_t complete_views = 0;

 private:
  /// It is made when it is first asked for.
  ArrayState& layer(const std::string& name, const std::vector<std::string>& channels);
  std::vector<float> read_floats(const std::string& name, size_t view) const;
  /// Keeps all of it but its pixels.
  void describe(size_t view, const engine::RenderResult& result);

  std::mutex mutex_;
  ArrayPool* pool_;  ///< It is used only while the views are rendered.
  std::map<std::string, std::vector<std::string>> channels_;
  std::vector<engine::RenderResult> descriptions_;
  engine::ImageMetadata layer_metadata_;  ///< It is long, and the same for all views.
};

}  // namespace raykiln_v1::detail
