#include "viewer/draw/shared_vertices.h"

namespace raykiln::viewer {

void SharedVertices::update(compute::Device& device, const DeviceScene* uploaded, const Scene& scene,
                            bool is_drawn) {
  runs_.clear();
  Deformer* deformer = uploaded ? uploaded->deformer() : nullptr;
  if (!deformer) return buffer_.reset();
  if (deformer->positions() != buffer_.get()) {
    buffer_ = std::make_shared<display::SharedBuffer>(device, deformer->position_bytes());
    deformer->move_positions(buffer_);
  }
  if (!is_drawn) return;
  name_ = buffer_->for_drawing();
  runs_.resize(scene.objects.size());
  for (size_t i = 0; i < runs_.size(); ++i)
    if (const Object& object = scene.objects[i]; object.mesh->deforms())
      runs_[i] = {object.mesh.get(), deformer->first_position(i), object.transform};
}

const SharedVertices::Run* SharedVertices::find(size_t object, const Mesh& mesh) const {
  return object < runs_.size() && runs_[object].mesh == &mesh ? &runs_[object] : nullptr;
}

}  // namespace raykiln::viewer
