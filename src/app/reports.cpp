#include "app/reports.h"

#include <cstdio>
#include <nlohmann/json.hpp>

#include "app/scene_counts.h"
#include "core/error.h"
#include "document/names.h"
#include "document/settings.h"

namespace raykiln {
namespace {

using Json = nlohmann::ordered_json;

/// Names from a model may be in any encoding.
std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json value_json(const Value& value) {
  const auto* numbers = std::get_if<Numbers>(&value);
  if (numbers && numbers->size() == 1) return numbers->front();
  return std::visit([](const auto& held) { return Json(held); }, value);
}

/// Each part's name and values, under the scene file's keys.
template <class Part>
Json part_json(SectionKind kind, const Part& part) {
  Json json = {{"name", part.name}};
  for (const Setting& setting : settings_of(kind))
    if (setting.read) json[std::string(setting.key)] = value_json(read_setting(setting, part));
  return json;
}

template <class Part>
Json parts_json(SectionKind kind, const std::vector<Part>& parts) {
  Json list = Json::array();
  for (const Part& part : parts) list.push_back(part_json(kind, part));
  return list;
}

Json models_json(const Assembly& assembly) {
  Json list = Json::array();
  for (const PlacedModel& placed : assembly.models) {
    list.push_back({{"name", placed.name},
                    {"objects", names_of(placed.model->objects)},
                    {"members", placed.model->members},
                    {"variants", placed.model->variants},
                    {"clips", clip_names(*placed.model)}});
  }
  return list;
}

}  // namespace

std::string stats_json(const RunStats& stats) {
  const auto millions_per_second = [&](uint64_t count) {
    return stats.render_seconds > 0 ? double(count) / stats.render_seconds / 1e6 : 0;
  };
  Json json = {{"device", stats.device.name},
               {"backend", backend_name(stats.device.backend)},
               {"triangles", stats.triangles},
               {"size", {stats.size.x, stats.size.y}},
               {"spp", stats.spp},
               {"msamples_per_second", millions_per_second(stats.render.paths)},
               {"mrays_per_second", millions_per_second(stats.render.rays)},
               {"device_bytes", stats.device_bytes},
               {"seconds",
                {{"load", stats.load_seconds},
                 {"build", stats.render.build_seconds},
                 {"compile", stats.render.compile_seconds},
                 {"render", stats.render_seconds},
                 {"total", stats.total_seconds}}}};
  for (const PassTime& pass : stats.passes)
    json["passes"].push_back(
        {{"entry", pass.entry}, {"launches", std::llround(pass.launches)}, {"seconds", pass.seconds}});
  if (!stats.passes.empty())
    json["non_finite"] = {{"samples", stats.non_finite_samples}, {"pixels", stats.non_finite_pixels}};
  if (!stats.window) json["pictures"] = stats.images;
  if (stats.busy_share) json["busy_share"] = *stats.busy_share;
  for (const DeviceReport& report : stats.devices)
    json["devices"].push_back({{"id", report.device.id()},
                               {"name", report.device.name},
                               {"paths", report.render.paths},
                               {"seconds", report.seconds},
                               {"failed", report.has_failed}});
  if (stats.window) {
    json["frames"] = stats.window->frames;
    json["interop"] = stats.window->is_shared ? "shared" : "copy";
    for (const auto& [name, value] : stats.window->figures) json["viewer"][name] = value;
  }
  return json_text(json);
}

std::string errors_json(const ImageErrors& errors) {
  return json_text({{"relative_mse", errors.relative_mse}, {"rmse", errors.rmse}, {"psnr", errors.psnr}});
}

std::string info_json(const Assembly& assembly) {
  const Scene& scene = assembly.scene;
  const SceneCounts counts = count_parts(assembly);
  Json bounds;
  if (const WorldBox box = tight_bounds(assembly); !box.empty())
    bounds = {{"min", value_json(to_value(box.low))}, {"max", value_json(to_value(box.high))}};
  return json_text({{"triangles", counts.triangles},
                    {"unique_triangles", counts.unique_triangles},
                    {"vertices", counts.vertices},
                    {"objects", counts.objects},
                    {"meshes", counts.meshes},
                    {"textures", counts.textures},
                    {"texture_bytes", counts.texture_bytes},
                    {"bounds", bounds},
                    {"models", models_json(assembly)},
                    {"camera", part_json(SectionKind::camera, scene.camera)},
                    {"cameras", parts_json(SectionKind::camera, scene.cameras)},
                    {"lights", parts_json(SectionKind::light, scene.lights)},
                    {"materials", parts_json(SectionKind::material, scene.materials)},
                    {"warnings", scene.warnings}});
}

std::string devices_json(const compute::DeviceList& list) {
  Json devices = Json::array(), missing = Json::array(), dropped = Json::array();
  for (const compute::DeviceInfo& device : list.devices)
    devices.push_back({{"id", device.id()},
                       {"backend", backend_name(device.backend)},
                       {"name", device.name},
                       {"type", device.is_gpu ? "gpu" : "cpu"},
                       {"compute_units", device.compute_units},
                       {"memory_bytes", device.memory_bytes},
                       {"driver", device.driver}});
  for (const compute::MissingBackend& backend : list.missing)
    missing.push_back({{"backend", backend_name(backend.backend)}, {"reason", backend.reason}});
  for (const compute::DroppedDevice& device : list.dropped)
    dropped.push_back(
        {{"backend", backend_name(device.backend)}, {"name", device.name}, {"reason", device.reason}});
  return json_text({{"devices", devices}, {"missing", missing}, {"dropped", dropped}});
}

void flush_output() {
  if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
}

}  // namespace raykiln
