#include "render/upload/device_backdrop.h"

#include "render/upload/packed_sky.h"
#include "scene/downsample.h"

namespace raykiln {
namespace {

/// Only what glass has bent is read from it.
constexpr int max_backdrop_side = 2048;

}  // namespace

RkBackdrop DeviceBackdrop::update(compute::Device& device, const Scene& scene, std::span<const vec2> sky_bins,
                                  BufferPointer& buffer) {
  const bool is_tinted = tints_backdrop(scene);
  // A transparent film has to guess what coloured glass will stand before, and takes white.
  const Backdrop backdrop = is_tinted ? scene.film.backdrop.value_or(Backdrop()) : Backdrop();
  if (!buffer || backdrop.picture != picture_) {
    const FloatImage picture =
        backdrop.picture ? downsampled(*backdrop.picture, max_backdrop_side) : FloatImage();
    buffer = device.upload(picture.pixels);
    picture_ = backdrop.picture;
    packed_.width = picture.size.x;
    packed_.height = picture.size.y;
  }
  if (is_tinted && environment_ != scene.environment) {
    environment_ = scene.environment;
    for (int axis = 0; axis < 3; ++axis) {
      packed_.sky_from_above[axis] = sky_irradiance(scene.environment, sky_bins, glm::mat3(1)[axis]);
      packed_.sky_from_below[axis] = sky_irradiance(scene.environment, sky_bins, glm::mat3(-1)[axis]);
    }
  }
  packed_.color = backdrop.color / scene.film.gain();
  packed_.shows_lights = !scene.film.transparent;
  packed_.corner_x = backdrop.corner.x;
  packed_.corner_y = backdrop.corner.y;
  packed_.extent_x = backdrop.extent.x;
  packed_.extent_y = backdrop.extent.y;
  return packed_;
}

}  // namespace raykiln
