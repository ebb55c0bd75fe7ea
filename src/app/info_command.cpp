#include "app/commands.h"
#include "app/reports.h"
#include "app/scene_counts.h"
#include "core/log.h"
#include "document/names.h"
#include "document/settings.h"
#include "io/file_cache.h"
#include "io/trust_file.h"

namespace raykiln {
namespace {

void print_entry(std::string_view text) { fmt::print("  {}\n", log::printable(text)); }

std::string format_point(const dvec3& point) {
  return fmt::format("[{:.6g}, {:.6g}, {:.6g}]", point.x + 0.0, point.y + 0.0, point.z + 0.0);
}

/// The values that are not the defaults, as a scene file would give them.
template <class Part>
std::string notable_values(SectionKind kind, const Part& part) {
  std::string text;
  for (const Setting& setting : settings_of(kind)) {
    if (!setting.read) continue;
    Value value = read_setting(setting, part);
    if (value == read_setting(setting, Part()) && setting.key != "type") continue;
    if (auto* numbers = std::get_if<Numbers>(&value))
      for (double& number : *numbers) number = std::stod(fmt::format("{:.4g}", number));
    text += fmt::format("{}{} = {}", text.empty() ? ": " : ", ", setting.key, format_value(value));
  }
  return text;
}

template <class Part>
void print_parts(const char* title, SectionKind kind, const std::vector<Part>& parts) {
  fmt::print("{:<10} {}\n", title, parts.size());
  for (size_t i = 0; i < parts.size(); ++i)
    print_entry(fmt::format("{} {}{}", i, format_value(parts[i].name), notable_values(kind, parts[i])));
}

void print_info(const Assembly& assembly) {
  const Scene& scene = assembly.scene;
  const SceneCounts counts = count_parts(assembly);
  fmt::print(
      "triangles  {}{}\n", counts.triangles,
      counts.unique_triangles < counts.triangles ? fmt::format(" ({} stored)", counts.unique_triangles) : "");
  fmt::print("vertices   {}\nobjects    {}\nmeshes     {}\n", counts.vertices, counts.objects, counts.meshes);
  fmt::print("textures   {} ({:.1f} MiB)\n", counts.textures, double(counts.texture_bytes) / (1 << 20));
  if (const WorldBox bounds = tight_bounds(assembly); !bounds.empty())
    fmt::print("bounds     {} to {}\n", format_point(bounds.low), format_point(bounds.high));
  fmt::print("view       from {} to {}\n", format_point(scene.camera.position),
             format_point(scene.camera.target));
  fmt::print("models     {}\n", assembly.models.size());
  for (const PlacedModel& placed : assembly.models) {
    const Words &variants = placed.model->variants, clips = clip_names(*placed.model);
    print_entry(fmt::format("{}: objects {}{}{}", format_value(placed.name),
                            list_names(names_of(placed.model->objects)),
                            variants.empty() ? "" : "; variants " + list_names(variants),
                            clips.empty() ? "" : "; clips " + list_names(clips)));
  }
  print_parts("cameras", SectionKind::camera, scene.cameras);
  print_parts("lights", SectionKind::light, scene.lights);
  print_parts("materials", SectionKind::material, scene.materials);
  fmt::print("warnings   {}\n", scene.warnings.size());
  for (const std::string& warning : scene.warnings) print_entry(warning);
}

}  // namespace

int info_command(const Options& options) {
  FileCache files;
  const Assembly assembly = SceneAssembler(files, read_trust(options.trusts))
                                .assemble(describe_scene(options.inputs, options.overrides));
  if (options.json)
    fmt::print("{}", info_json(assembly));
  else
    print_info(assembly);
  return 0;
}

}  // namespace raykiln
