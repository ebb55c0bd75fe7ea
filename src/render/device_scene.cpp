#include "render/device_scene.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/stopwatch.h"
#include "render/upload/packed_camera.h"
#include "render/upload/packed_lights.h"
#include "render/upload/packed_materials.h"
#include "render/upload/packed_sky.h"
#include "shared/albedo_tables.h"

namespace raykiln {
namespace {

std::map<std::string, std::string> feature_switches(const Scene& scene, const GeometryPlan& plan) {
  const auto any = [&](bool (*needs)(const Material&)) {
    return std::any_of(scene.materials.begin(), scene.materials.end(), needs);
  };
  return {{"RK_HAS_INSTANCES", std::to_string(!plan.shared.empty())},
          {"RK_HAS_CUTOUTS", std::to_string(any(is_cutout) + any(is_thin_glass))},
          {"RK_HAS_EXTRA_LOBES", std::to_string(any(has_extra_lobes))},
          {"RK_HAS_MEDIA", std::to_string(any(needs_media))}};
}

/// The tables are the same for every scene and device, so a run bakes them once.
const std::vector<vec2>& albedo_tables(compute::Device& device) {
  static const std::vector<vec2> tables = [&] {
    const auto cells = device.create_buffer(RK_TABLE_CELLS * sizeof(vec2));
    const auto kernel = device.build({.resource = "entry/bake_albedos.cl"})->kernel("bake_albedos");
    kernel->set("tables", *cells);
    device.launch(*kernel, {.threads = {RK_TABLE_CELLS, 1, 1}, .block = ivec3(64, 1, 1)});
    return cells->read<vec2>();
  }();
  return tables;
}

}  // namespace

DeviceScene::DeviceScene(compute::Device& device, const Scene& scene, GeometryCache* cache)
    : device_(device), cache_(cache ? *cache : own_cache_), deform_kernels_(device) {
  apply(scene, true);
  buffers_.albedos = device.upload(albedo_tables(device));
  buffers_.ray_counters = device.create_buffer(RK_RAY_COUNTERS * sizeof(uint64_t));
  reset_rays();
}

bool DeviceScene::is_quick_change(const Scene& scene) const {
  if (scene.objects == scene_.objects && scene.materials == scene_.materials) return true;
  const GeometryPlan plan = plan_geometry(scene);
  return plan == geometry_->plan && feature_switches(scene, plan) == defines_;
}

void DeviceScene::update(const Scene& scene) { apply(scene, false); }

void DeviceScene::apply(const Scene& scene, bool everything) {
  if (deformer_) deformer_->adopt_rebuilt_trees();
  const bool objects = everything || scene.objects != scene_.objects;
  const bool materials = everything || scene.materials != scene_.materials;
  const bool new_geometry = (objects || materials) && update_geometry(scene);
  if (objects || new_geometry) update_objects(scene, new_geometry);
  if (materials) update_materials(scene);
  if (everything || scene.environment.map != scene_.environment.map) update_sky(scene);
  const bool relit = materials || new_geometry || scene.lights != scene_.lights ||
                     scene.environment != scene_.environment ||
                     scene.film.transparent != scene_.film.transparent || scene.bounds != scene_.bounds;
  if (objects || relit) update_lights(scene, relit);
  update_view(scene);
  scene_ = scene;
}

template <class Range>
void DeviceScene::store(BufferPointer& buffer, const Range& items) {
  if (buffer && buffer->bytes() == std::span(items).size_bytes())
    buffer->write(items);
  else
    buffer = device_.upload(items);
}

bool DeviceScene::update_geometry(const Scene& scene) {
  GeometryPlan plan = plan_geometry(scene);
  defines_ = feature_switches(scene, plan);
  if (geometry_ && plan == geometry_->plan) return false;
  const Stopwatch watch;
  geometry_ = cache_.get(std::move(plan));
  build_seconds_ += watch.seconds();
  store(buffers_.triangles, geometry_->triangles);
  store(buffers_.vertices, geometry_->vertices);
  store(buffers_.vertex_extras, geometry_->vertex_extras);
  world_.has_vertex_extras = !geometry_->vertex_extras.empty();
  return true;
}

void DeviceScene::update_objects(const Scene& scene, bool new_geometry) {
  const size_t fixed = geometry_->records.size();
  const size_t bytes = (fixed + top_record_room(scene, geometry_->plan)) * sizeof(bvh::Record);
  if (new_geometry || buffers_.records->bytes() < bytes) {
    deformer_.reset();
    buffers_.records.reset();
    buffers_.records = device_.create_buffer(bytes);
    buffers_.records->write(geometry_->records);
    if (!geometry_->deforming.empty())
      deformer_ = std::make_unique<Deformer>(
          deform_kernels_, geometry_,
          buffers_);
  }
  if (deformer_) deformer_->follow(scene.objects);
  const PackedObjects before = std::exchange(
      placed_, pack_objects(scene, *geometry_, deformer_ ? deformer_->roots() : geometry_->shared_roots));
  // Where only poses have changed, the lights are not packed again.
  for (size_t i = 0; i < std::min(before.objects.size(), placed_.objects.size()); ++i)
    placed_.objects[i].first_emitter = before.objects[i].first_emitter;
  if (!placed_.top_records.empty()) buffers_.records->write(placed_.top_records, fixed);
  store(buffers_.slots, placed_.slots);
  world_.root = placed_.root;
}

void DeviceScene::update_materials(const Scene& scene) {
  PackedMaterials packed = pack_materials(scene.materials);
  store(buffers_.materials, packed.materials);
  store(buffers_.maps, packed.maps);
  scatters_ = std::ranges::any_of(scene.materials, scatters_inside);
  if (buffers_.texels && packed.images == images_) return;
  buffers_.texels.reset();
  buffers_.texels = device_.create_buffer(packed.texels * sizeof(u8vec4));
  size_t first = 0;
  for (const auto& image : packed.images) {
    buffers_.texels->write(image->pixels, first);
    first += image->pixels.size();
  }
  images_ = std::move(packed.images);
}

void DeviceScene::update_sky(const Scene& scene) {
  const PackedSky packed = pack_sky(scene.environment.map.get());
  store(buffers_.sky, packed.texels.pixels);
  store(buffers_.sky_cdfs, packed.cdfs);
  store(sky_bins_, packed.bins);
  sky_bin_values_ = packed.bins;
  world_.sky_side = packed.side;
  world_.sky_width = packed.texels.size.x;
  world_.sky_height = packed.texels.size.y;
}

void DeviceScene::update_lights(const Scene& scene, bool must_pack) {
  Scene start = with_objects_at_start(scene);
  if (must_pack || start.objects != lit_objects_) {
    store_lights(start);
    lit_objects_ = std::move(start.objects);
    moving_emitters_ = std::make_unique<MovingEmitters>(
        deform_kernels_, scene, placed_, buffers_, world_.light_groups + 1);
  }
  store(buffers_.objects, placed_.objects);
  moving_emitters_->follow(scene.objects, placed_);
}

void DeviceScene::store_lights(const Scene& scene) {
  const PackedLights packed = pack_lights(scene, origin(), sky_bin_values_, placed_);
  store(buffers_.lights, packed.lights);
  store(buffers_.light_cdfs, packed.cdfs);
  store(buffers_.light_links, packed.links);
  offers_light_choice_ = packed.offers_choice;
  world_.light_groups = packed.groups;
  world_.light_table_size = packed.table_size;
  world_.intersectable_lights = packed.intersectable_count;
  world_.analytic_lights = packed.analytic_count;
  world_.sky_scale = scene.environment.color * scene.environment.intensity;
  world_.sky_turn = glm::fract(scene.environment.rotation / 360);
}

void DeviceScene::update_view(const Scene& scene) {
  world_.camera = pack_camera(scene.camera, scene.render.size, origin());
  world_.seed = scene.render.seed;
  world_.bounces = scene.render.bounces;
  world_.clamp = scene.render.clamp;
  world_.transparent = scene.film.transparent;
  world_.radius = scene.bounds.empty() ? 1 : length(scene.bounds.size()) / 2;
}

void DeviceScene::bind(compute::Kernel& kernel) const {
  kernel.set("rk_world", world_);
  buffers_.bind(kernel);
}

void DeviceScene::reset_rays() { buffers_.ray_counters->clear(); }

uint64_t DeviceScene::rays() const {
  const auto counters = buffers_.ray_counters->read<uint64_t>();
  return std::accumulate(counters.begin(), counters.end(), uint64_t(0));
}

}  // namespace raykiln
