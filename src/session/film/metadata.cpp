#include "session/film/metadata.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <sstream>

#include "core/error.h"
#include "document/names.h"

namespace raykiln {
namespace {

constexpr std::string_view id_table_prefix = "raykiln.ids.";
constexpr std::array<std::string_view, 5> recorded_tonemaps{"natural", "neutral", "agx", "aces", "none"};

/// glm's columns are the rows of OpenEXR's matrices, which multiply from the right.
std::string format_matrix(const dmat4& matrix) {
  return fmt::format("{:.9g}", fmt::join(std::span(value_ptr(matrix), 16), " "));
}

/// OpenEXR's camera looks along +Z, with +X to the right and +Y up.
dmat4 world_to_camera(const Camera& camera) {
  const CameraAxes axes = camera_axes(camera);
  dmat4 matrix(transpose(glm::dmat3(axes.right, axes.up, axes.forward)));
  matrix[3] = glm::dvec4(-(glm::dmat3(matrix) * camera.position), 1);
  return matrix;
}

/// (0, 0) is the top left corner of the file's pixels, and (1, 1) the bottom right.
dmat4 camera_to_file(const Camera& camera, ivec2 size, const Region& region) {
  const bool is_parallel = camera.orthographic_height > 0;
  const double height =
      is_parallel ? camera.orthographic_height : 2 * std::tan(glm::radians(camera.fov) / 2.0);
  const glm::dvec2 extent(region.size),
      centre = (pinhole_of(camera, size).centre - dvec2(region.corner)) / extent;
  dmat4 matrix(0);
  matrix[0][0] = size.y / height / extent.x / camera.pixel_aspect;
  matrix[1][1] = -size.y / height / extent.y;
  // Z comes out as the depth, or under perspective as 1 over it, so that the matrix has an inverse.
  matrix[is_parallel ? 3 : 2] = {centre.x, centre.y, 0, 1};
  matrix[is_parallel ? 2 : 3] = {0, 0, 1, 0};
  return matrix;
}

}  // namespace

ImageMetadata describe_view(const Scene& scene, const Region& region) {
  const Camera& camera = scene.camera;
  const ivec2 size = scene.render.size;
  const dmat4 view = world_to_camera(camera);
  return {{"raykiln.version", RAYKILN_VERSION},
          {"raykiln.seed", std::to_string(scene.render.seed)},
          {"raykiln.size", fmt::format("{} {}", size.x, size.y)},
          {"raykiln.region",
           fmt::format("{} {} {} {}", region.corner.x, region.corner.y, region.size.x, region.size.y)},
          {"raykiln.lens", fmt::format("{} {}", camera.fov, camera.orthographic_height)},
          {"raykiln.exposure", fmt::format("{}", scene.film.exposure)},
          {"raykiln.tonemap", std::string(recorded_tonemaps[size_t(scene.film.tonemap)])},
          {"raykiln.white_balance", fmt::format("{}", scene.film.white_balance)},
          {"raykiln.transparent", scene.film.transparent ? "1" : "0"},
          {"worldToCamera", format_matrix(view)},
          {"worldToNDC", format_matrix(camera_to_file(camera, size, region) * view)}};
}

IdTables id_tables(const Scene& scene) {
  return {made_unique(names_of(scene.objects), "object"), names_of(scene.materials)};
}

void describe_ids(const Scene& scene, const std::set<std::string>& aovs, ImageMetadata& metadata) {
  if (!aovs.contains("object") && !aovs.contains("material")) return;
  const IdTables tables = id_tables(scene);
  if (aovs.contains("object"))
    metadata[std::string(id_table_prefix) + "object"] = id_table_json(tables.objects);
  if (aovs.contains("material"))
    metadata[std::string(id_table_prefix) + "material"] = id_table_json(tables.materials);
}

bool describes_layers(std::string_view name) {
  return name.starts_with("cryptomatte/") || name.starts_with(id_table_prefix);
}

void describe_samples(const SampleCounts& counts, ImageMetadata& metadata) {
  metadata["raykiln.samples"] = std::to_string(counts.least);
  metadata["raykiln.most_samples"] = std::to_string(counts.most);
}

std::vector<double> read_numbers(const ImageMetadata& metadata, const std::string& key, size_t count,
                                 double low, double high, const std::string& name) {
  std::istringstream words(metadata.contains(key) ? metadata.at(key) : "");
  std::vector<double> numbers(count);
  for (double& number : numbers)
    if (!(words >> number) || number < low || number > high)
      throw Error("{}: its attribute {} is missing or wrong", name, key);
  return numbers;
}

FilmSettings read_film_settings(const ImageMetadata& metadata, const std::string& name) {
  const auto numbers = [&](const char* key, size_t count, double low, double high) {
    return read_numbers(metadata, key, count, low, high, name);
  };
  const auto tonemap = metadata.find("raykiln.tonemap");
  const auto* known = std::ranges::find(recorded_tonemaps, tonemap == metadata.end() ? "" : tonemap->second);
  if (known == recorded_tonemaps.end())
    throw Error("{}: its attribute raykiln.tonemap is missing or wrong", name);
  return {.exposure = float(numbers("raykiln.exposure", 1, -64, 64)[0]),
          .tonemap = ToneMap(known - recorded_tonemaps.begin()),
          .transparent = numbers("raykiln.transparent", 1, 0, 1)[0] > 0,
          .white_balance = metadata.contains("raykiln.white_balance")
                               ? float(numbers("raykiln.white_balance", 1, 2000, 40000)[0])
                               : white_temperature};
}

}  // namespace raykiln
