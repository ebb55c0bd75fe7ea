#include "session/output/views.h"

#include <algorithm>
#include <charconv>

#include "core/error.h"
#include "core/log.h"
#include "core/text.h"
#include "scene/framing.h"

namespace raykiln {
namespace {

constexpr int max_views = 1'000'000;

}  // namespace

Views::Views(const std::string& choice) {
  const size_t colon = choice.find(':');
  const std::string kind = lowercase(trim(choice.substr(0, colon)));
  is_above_ = kind == "hemisphere";
  if (kind == "sphere" || is_above_) {
    const std::string_view number =
        colon == std::string::npos ? "" : trim(std::string_view(choice).substr(colon + 1));
    if (std::from_chars(number.begin(), number.end(), count_).ptr != number.end() || count_ < 1 ||
        count_ > max_views)
      throw UsageError("--views {}: expected {}:N, with N from 1 to {}", choice, kind, max_views);
    return;
  }
  if (std::error_code missing; lowercase_extension(choice) != ".json" && !exists(Path(choice), missing))
    throw UsageError("--views {}: expected sphere:N, hemisphere:N, or a NeRF file such as transforms.json",
                     choice);
  file_ = choice;
  poses_ = read_poses(file_);
  if (std::ranges::any_of(poses_,
                          [&](const StoredPose& pose) { return pose.lens.size != poses_[0].lens.size; }))
    log::warning("{}: its pictures differ in size, and are all rendered at one", choice);
}

std::optional<ivec2> Views::size() const {
  return !poses_.empty() && poses_[0].has_size ? std::optional(poses_[0].lens.size) : std::nullopt;
}

std::vector<Camera> Views::cameras(const Scene& scene) const {
  const ivec2 size = scene.render.size;
  const Camera lens{.fov = scene.camera.fov,
                    .aperture = scene.camera.aperture,
                    .orthographic_height = scene.camera.orthographic_height};
  std::vector<Camera> cameras;
  if (poses_.empty()) {
    std::vector<Object> objects = posed_objects(framed_objects(scene.objects));
    if (!scene.players.empty()) objects.push_back(swept_outline(scene));
    // From below, a ground or a backdrop would hide the rest.
    const bool has_floor = std::ranges::any_of(
        scene.objects, [](const Object& object) { return object.visible && !object.spins; });
    cameras = surround_objects(lens, objects, double(size.x) / size.y, count_, is_above_ || has_floor);
  }
  for (const StoredPose& pose : poses_) {
    Camera& camera = cameras.emplace_back(with_pose(with_pinhole(lens, pose.lens, size), pose.to_world,
                                                    scene.bounds.empty() ? dvec3(0) : scene.bounds.centre()));
    camera.orthographic_height = float(pose.orthographic_height);
    camera.name = pose.name;
  }
  for (size_t i = 0; i < cameras.size(); ++i)
    if (cameras[i].name.empty())
      cameras[i].name = fmt::format("{:0{}}", i, fmt::formatted_size("{}", cameras.size() - 1));
  return cameras;
}

bool has_own_size(const SceneDescription& description) {
  const Section& render = description.get({SectionKind::render});
  return render.has("size") && !render.values.at("size").origin.in_file();
}

}  // namespace raykiln
