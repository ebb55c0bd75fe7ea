#include "api/render/cameras.h"

#include <glm/gtc/type_ptr.hpp>

#include "io/model/mesh_tools.h"
#include "scene/pinhole.h"

namespace raykiln_v1::detail {
namespace {

template <class T, size_t N>
glm::vec<N, T> vector_of(const std::array<T, N>& numbers) {
  glm::vec<N, T> vector;
  std::ranges::copy(numbers, &vector.x);
  return vector;
}

void check_camera(const engine::Camera& camera) {
  const auto require = [](bool holds, const char* complaint) {
    if (!holds) throw engine::Error("camera: {}", complaint);
  };
  require(engine::is_usable_position(camera.position) && engine::is_usable_position(camera.target),
          "position and target must be finite");
  require(length(camera.target - camera.position) > 0,
          "it has no direction, since its position and target are the same");
  require(std::isnormal(length(camera.up)), "up must be finite, and not 0");
  require(camera.fov > 0 && camera.fov < 180, "fov must be above 0 and below 180 degrees");
  for (const float size : {camera.aperture, camera.focus, camera.orthographic_height})
    require(size >= 0 && std::isfinite(size),
            "aperture, focus and orthographic_height must be finite, and not below 0");
  require(std::isfinite(camera.shift.x + camera.shift.y), "shift must be finite");
  require(camera.pixel_aspect > 0 && std::isfinite(camera.pixel_aspect),
          "pixel_aspect must be finite, and above 0");
}

engine::ivec2 checked_size(const std::array<int, 2>& size) {
  if (size[0] < 1 || size[1] < 1)
    throw engine::Error("camera: this needs a size in pixels, and it has {}x{}", size[0], size[1]);
  return vector_of(size);
}

}  // namespace

engine::dmat4 engine_matrix(const render::Matrix& rows) { return transpose(glm::make_mat4(rows.data())); }

engine::Camera engine_camera(const render::Camera& camera, engine::ivec2 size) {
  engine::Camera result{.name = camera.name,
                        .position = vector_of(camera.position),
                        .target = vector_of(camera.target),
                        .up = vector_of(camera.up),
                        .fov = float(camera.fov),
                        .aperture = float(camera.aperture),
                        .focus = float(camera.focus),
                        .orthographic_height = float(camera.orthographic_height),
                        .shift = vector_of(camera.shift),
                        .pixel_aspect = float(camera.pixel_aspect)};
  check_camera(result);
  if (camera.size == std::array{0, 0}) return result;
  const engine::ivec2 own = checked_size(camera.size);
  const double taller = double(size.y) * own.x / (double(size.x) * own.y);
  if (taller != 1) result = with_pinhole(result, pinhole_of(result, own), size);
  result.orthographic_height = float(camera.orthographic_height * taller);
  return result;
}

render::Camera public_camera(const engine::Camera& camera, engine::ivec2 size) {
  const auto numbers = [](engine::dvec3 vector) { return std::array{vector.x, vector.y, vector.z}; };
  return {camera.name,
          numbers(camera.position),
          numbers(camera.target),
          numbers(camera.up),
          camera.fov,
          camera.aperture,
          camera.focus,
          camera.orthographic_height,
          {camera.shift.x, camera.shift.y},
          camera.pixel_aspect,
          {size.x, size.y}};
}

}  // namespace raykiln_v1::detail

namespace raykiln_v1::render {

Camera Camera::from_pinhole(const Matrix& to_world, const Pinhole& lens) {
  return detail::for_host([&] {
    const engine::ivec2 size = detail::checked_size(lens.size);
    const engine::Camera camera =
        engine::with_pinhole({}, {size, detail::vector_of(lens.focal), detail::vector_of(lens.centre)}, size);
    return detail::public_camera(with_pose(camera, detail::engine_matrix(to_world), engine::dvec3(0)), size);
  });
}

Matrix Camera::to_world() const {
  return detail::for_host([&] {
    const engine::dmat4 rows = transpose(camera_to_world(detail::engine_camera(*this, engine::ivec2(1))));
    Matrix matrix;
    std::copy_n(value_ptr(rows), matrix.size(), matrix.begin());
    return matrix;
  });
}

Pinhole Camera::pinhole() const {
  return detail::for_host([&] {
    if (orthographic_height > 0) throw engine::Error("an orthographic camera has no focal length");
    const engine::ivec2 own = detail::checked_size(size);
    const engine::Pinhole lens = pinhole_of(detail::engine_camera(*this, own), own);
    return Pinhole{size, {lens.focal.x, lens.focal.y}, {lens.centre.x, lens.centre.y}};
  });
}

}  // namespace raykiln_v1::render
