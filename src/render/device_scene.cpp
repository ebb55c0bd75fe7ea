#include "render/device_scene.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/parallel.h"
#include "core/stopwatch.h"
#include "render/custom/kernel_devices.h"
#include "render/feature_switches.h"
#include "render/upload/packed_camera.h"
#include "render/upload/packed_materials.h"
#include "render/upload/packed_shaders.h"
#include "render/upload/packed_sky.h"
#include "shared/albedo_tables.h"

namespace raykiln {
namespace {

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

/// A change of pose leaves some tables as they are, and each upload has its latency.
template <class Item>
bool have_same_bytes(const std::vector<Item>& a, const std::vector<Item>& b) {
  return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

/// Adds the objects that the diff moves. Others of their ids start afresh.
IdSet with_moved_objects(IdSet moved, const Scene& before, const Scene& after, const ListDiff& objects) {
  for (const uint32_t index : objects.removed) moved.erase(before.objects[index].id);
  for (const uint32_t index : objects.changed) {
    const Object &old = before.objects[objects.earlier_index(index)], &object = after.objects[index];
    if (object.mesh != old.mesh)
      moved.erase(object.id);
    else if (object.id != 0 && !object.attachment && object.transform != old.transform)
      moved.insert(object.id);
  }
  return moved;
}

}  // namespace

DeviceScene::DeviceScene(compute::Device& device, const Scene& scene, GeometryCache* cache)
    : device_(device),
      cache_(cache ? *cache : own_cache_),
      programs_(std::make_shared<ProgramCache>(device)),
      editor_(*programs_),
      deform_kernels_(device) {
  update(scene);
  buffers_.albedos = device.upload(albedo_tables(device));
  buffers_.ray_counters = device.create_buffer(RK_RAY_COUNTERS * sizeof(uint64_t));
  reset_rays();
}

DeviceScene::GeometryChange DeviceScene::plan_change(const Scene& scene, const SceneDiff& diff,
                                                     const DeviceGeometry& from) const {
  IdSet moved = with_moved_objects(moved_, scene_, scene, diff.objects);
  auto edited = from.merged() ? plan_edited_geometry(scene, moved, from.plan()) : std::nullopt;
  PackedPointer kept = edited ? from.merged() : nullptr;
  GeometryPlan plan = edited ? std::move(*edited) : plan_geometry(scene, moved);
  return {std::move(moved), std::move(plan), std::move(kept)};
}

bool DeviceScene::is_ready(const Scene& scene, const GeometryChange& change) const {
  const Defines switches = feature_switches(scene, change.plan);
  return cache_.has(change.plan, change.kept) && (switches == defines_ || programs_->has_variant(switches));
}

bool DeviceScene::is_quick_change(const Scene& scene) const {
  if (!is_whole_) return false;
  const SceneDiff diff(scene_, scene);
  return !(diff.objects.any() || may_change_switches(diff)) ||
         is_ready(scene, plan_change(scene, diff, geometry_));
}

std::function<void()> DeviceScene::preparation_for(const Scene& scene) const {
  if (!is_whole_) return nullptr;
  GeometryChange change = plan_change(scene, SceneDiff(scene_, scene), geometry_);
  yield_to(change);
  Defines switches = feature_switches(scene, change.plan);
  return [&cache = cache_, programs = programs_, change = std::move(change), switches = std::move(switches)] {
    auto compiling = std::async(std::launch::async, [&] { programs->compile_variant(switches); });
    cache.build(change.plan, change.kept, programs.get());
    compiling.get();
  };
}

void DeviceScene::update(const Scene& scene) { apply(scene, false); }

void DeviceScene::yield_to(const GeometryChange& change) const {
  if (is_merging() && !cache_.has(change.plan, change.kept)) cancel_merging();
}

void DeviceScene::start_merging() {
  if (retired_.geometry.merged())
    freeing_ =
        std::async(std::launch::async, [retired = std::exchange(retired_, {})]() mutable { retired = {}; });
  if (stop_merging_.stop_requested() && !is_merging()) {
    merging_ = {};
    stop_merging_ = {};
    may_gain_by_merging_ = true;
  }
  if (merging_.valid() || !is_whole_ || !std::exchange(may_gain_by_merging_, false)) return;
  GeometryPlan best = plan_geometry(scene_, moved_);
  const GeometryPlan& present = geometry_.plan();
  if (best.merged == present.merged && best.merged_objects == present.merged_objects) return;
  Defines switches = feature_switches(scene_, best);
  merging_ =
      std::async(std::launch::async, [&cache = cache_, programs = programs_, best = std::move(best),
                                      switches = std::move(switches), stop = stop_merging_.get_token()] {
        BuiltGeometry built;
        run_in_background(stop, [&] { built = cache.build(best, nullptr, programs.get()); });
        Merged merged;
        BufferEditor editor(*programs);
        merged.geometry.update(std::move(built), merged.buffers, editor);
        programs->compile_variant(switches);
        return merged;
      });
}

bool DeviceScene::is_merging() const {
  return merging_.valid() && merging_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
}

void DeviceScene::update_and_merge(const Scene& scene, bool waits) {
  if (!merging_.valid() || (!waits && is_merging())) return update(scene);
  Merged merged;
  try {
    merged = merging_.get();
  } catch (const compute::DeviceFault&) {
    throw;
  } catch (const Error&) {
    // It was cancelled, or memory for both is lacking. The present geometry gives the same image.
    return update(scene);
  }
  // Later edits may have outdated it, and it must not make this one slow.
  may_gain_by_merging_ = true;
  if (!is_whole_ || !is_ready(scene, plan_change(scene, SceneDiff(scene_, scene), merged.geometry)))
    return update(scene);
  std::swap(geometry_, merged.geometry);
  for (const auto buffer : {&SceneBuffers::records, &SceneBuffers::triangles, &SceneBuffers::vertices,
                            &SceneBuffers::vertex_extras})
    std::swap(buffers_.*buffer, merged.buffers.*buffer);
  retired_ = std::move(merged);
  apply(scene, true);
}

void DeviceScene::apply(const Scene& scene, bool has_new_geometry) {
  check_consent(scene.kernel, device_.info());
  const bool everything = !std::exchange(is_whole_, false);
  if (everything) {
    geometry_ = {};
    buffers_.rest_vertices = device_.create_buffer(0);
    buffers_.slots.reset();
    buffers_.objects.reset();
  }
  if (everything || has_new_geometry) deformer_.reset();
  if (deformer_) deformer_->adopt_rebuilt_bvhs();

  const SceneDiff diff(scene_, scene);
  bool places_objects = everything || has_new_geometry || diff.objects.any();
  const dvec3 earlier_origin = origin();
  if (places_objects || may_change_switches(diff))
    places_objects |= update_geometry(scene, plan_change(scene, diff, geometry_));
  const bool moves_emitters = places_objects && update_objects(scene, diff.objects);
  bool packs_materials = everything || diff.materials.any() || diff.decals ||
                         (!scene.decals.empty() && (has_new_geometry || origin() != earlier_origin));
  if (packs_materials || diff.objects.any()) {
    const SolidRanking earlier = std::exchange(solids_, SolidRanking(scene));
    packs_materials |= solids_.ranks() != earlier.ranks();
  }
  if (packs_materials) update_materials(scene);
  if (everything || diff.environment_map) update_sky(scene);
  const bool must_pack_lights = everything || has_new_geometry || moves_emitters;
  if (must_pack_lights || places_objects || diff.changes_light_sources())
    update_lights(scene, must_pack_lights);
  update_view(scene);
  scene_ = scene;
  is_whole_ = true;
}

template <class Range>
void DeviceScene::store(BufferPointer& buffer, const Range& items) {
  if (buffer && buffer->bytes() == std::span(items).size_bytes())
    buffer->write(items);
  else
    buffer = device_.upload(items);
}

bool DeviceScene::update_geometry(const Scene& scene, GeometryChange change) {
  if (Defines switches = feature_switches(scene, change.plan); switches != defines_) {
    defines_ = std::move(switches);
    programs_->keep_variants(defines_, instance_switch);
  }
  yield_to(change);
  moved_ = std::move(change.moved);
  const Stopwatch watch;
  BuiltGeometry built = cache_.build(std::move(change.plan), change.kept, programs_.get());
  build_seconds_ += watch.seconds();

  const bool differs = built.merged != geometry_.merged() || built.plan.origin != origin() ||
                       built.plan.merged_objects != geometry_.plan().merged_objects ||
                       built.plan.slot_kinds != geometry_.plan().slot_kinds ||
                       !std::ranges::equal(built.shared, geometry_.shared(), {}, {}, &PlacedGeometry::packed);
  may_gain_by_merging_ |= differs && change.kept;
  const bool resets_poses = geometry_.update(std::move(built), buffers_, editor_);
  if (resets_poses) deformer_.reset();
  if (!deformer_ && !geometry_.deforming().empty())
    deformer_ = std::make_unique<Deformer>(deform_kernels_, *programs_, geometry_, buffers_);
  world_.has_vertex_extras = geometry_.has_vertex_extras();
  return differs || resets_poses;
}

bool DeviceScene::update_objects(const Scene& scene, const ListDiff& objects) {
  if (deformer_) deformer_->follow(scene.objects);
  std::vector<Box> bounds;
  bounds.reserve(geometry_.shared().size());
  for (const PlacedGeometry& part : geometry_.shared()) bounds.push_back(part.packed->bounds);
  for (size_t body = 0; body < geometry_.deforming().size(); ++body)
    bounds[geometry_.deforming()[body]] = deformer_->bounds(body);
  const PackedObjects before = std::exchange(placed_, pack_objects(scene, geometry_, bounds));
  geometry_.write_top_level(placed_.top_records, buffers_, editor_);
  if (!buffers_.slots || !have_same_bytes(placed_.slots, before.slots)) store(buffers_.slots, placed_.slots);
  world_.root = placed_.root;

  // Emitters keep their lights, unless those are packed again.
  bool moves_emitters = false;
  for (uint32_t i = 0; i < placed_.objects.size(); ++i) {
    const uint32_t earlier = objects.earlier_index(i);
    if (earlier >= before.objects.size() || before.objects[earlier].first_emitter == RK_NONE) continue;
    placed_.objects[i].first_emitter = before.objects[earlier].first_emitter;
    const auto is_projected = [&](uint32_t material) { return has_box_maps(scene.materials[material]); };
    moves_emitters |= (i != earlier && std::ranges::any_of(scene.objects[i].materials, is_projected)) ||
                      placed_.objects[i].first_triangle != before.objects[earlier].first_triangle ||
                      placed_.instanced[i] != before.instanced[earlier];
  }
  return moves_emitters;
}

void DeviceScene::update_materials(const Scene& scene) {
  PackedMaterials packed = pack_materials(scene, origin(), solids_.ranks());
  store(buffers_.shader_values, pack_shaders(scene, packed.materials));
  store(buffers_.materials, packed.materials);
  store(buffers_.solids, packed.solids);
  store(buffers_.maps, packed.maps);
  store(buffers_.decals, packed.decals);
  world_.decals = packed.decals.size();
  scatters_ = std::ranges::any_of(scene.materials, scatters_inside);
  textures_.update(std::move(packed.images), buffers_.texels, editor_);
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
  if (must_pack || origin() != lit_origin_ || SceneDiff(lit_scene_, start).changes_light_sources()) {
    store_lights(start);
    lit_scene_ = std::move(start);
    lit_origin_ = origin();
    ++light_packings_;
  }
  if (!buffers_.objects || !have_same_bytes(placed_.objects, stored_objects_))
    store(buffers_.objects, stored_objects_ = placed_.objects);
  move_emitters(deform_kernels_, scene, placed_, buffers_, world_.light_groups + 1);
}

void DeviceScene::store_lights(const Scene& scene) {
  const PackedLights packed = pack_lights(scene, origin(), sky_bin_values_, placed_);
  store(buffers_.lights, packed.lights);
  store(buffers_.light_nodes, packed.nodes);
  store(buffers_.light_table, packed.table);
  store(buffers_.light_links, packed.links);
  store(buffers_.profiles, packed.profiles);
  light_sources_ = packed.sources;
  world_.light_count = packed.lights.size();
  world_.light_groups = packed.groups;
  world_.light_table_size = packed.table.size();
  world_.intersectable_nodes = packed.intersectable_nodes;
  world_.first_optional_node = packed.first_optional_node;
  world_.analytic_lights = packed.analytic_count;
  world_.sky_scale = scene.environment.color * scene.environment.intensity;
  world_.sky_turn = glm::fract(scene.environment.rotation / 360);
}

void DeviceScene::update_view(const Scene& scene) {
  world_.camera = pack_camera(scene.camera, scene.render.size, origin());
  world_.seed = scene.render.seed;
  world_.bounces = scene.render.bounces;
  // Each costs the wavefront a step, so a scene without glass has none.
  world_.glass_bounces = has_glass(defines_) ? scene.render.glass_bounces : 0;
  const uint64_t solids = solids_.solids_at(scene, scene.camera.position);
  world_.camera_solids[0] = uint32_t(solids);
  world_.camera_solids[1] = uint32_t(solids >> 32);
  world_.clamp = scene.render.clamp;
  world_.backdrop = backdrop_.update(device_, scene, sky_bin_values_, buffers_.backdrop);
  world_.origin = origin();
  world_.centre = scene.bounds.empty() ? dvec3(0) : scene.bounds.centre() - origin();
  world_.radius = scene.bounds.empty() ? 1 : length(scene.bounds.size()) / 2;
}

Defines DeviceScene::defines_with_instances() const {
  Defines switches = defines_;
  switches[instance_switch] = "1";
  return switches;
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

std::unique_ptr<compute::Kernel> scene_kernel(const DeviceScene& scene, const char* resource,
                                              const char* name) {
  return scene.programs()
      ->get({.resource = resource, .defines = without_layers(scene.defines()), .fast_math = true})
      ->kernel(name);
}

}  // namespace raykiln
