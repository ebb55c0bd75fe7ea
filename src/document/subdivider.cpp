#include "document/subdivider.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/parallel.h"
#include "document/assembly_steps.h"
#include "document/settings.h"
#include "platform/system.h"

namespace raykiln {
namespace {

/// Of host memory at the peak, with a CPU device's copy.
constexpr double bytes_per_triangle = 500;
constexpr double max_subdivided_triangles = 200e6;

double triangles_that_fit() {
  const auto memory = double(platform::physical_memory_bytes());
  return std::min(std::floor(memory / bytes_per_triangle), max_subdivided_triangles);
}

SubdivisionSettings subdivision_of(const Section& section, SceneFiles& files) {
  const auto model = resolve<ModelSettings>(section);
  SubdivisionSettings settings{model.subdivide, model.scheme, model.crease_angle};
  if (model.scheme == SubdivisionScheme::bilinear && !section.has("crease_angle"))
    settings.crease_angle = bilinear_crease_angle;
  if (model.displacement.empty() || model.subdivide == 0) return settings;
  settings.height_map =
      load_for(section, "displacement", [&] { return files.texels(model.displacement, {}, 0, false); });
  settings.height_scale = model.displacement_scale;
  settings.height_middle = model.displacement_middle;
  return settings;
}

void warn_of_idle_displacement(const Section& section, std::span<const Object> objects, Scene& scene) {
  const auto has_uvs = [](const Object& object) { return !object.mesh->uvs[0].empty(); };
  if (!section.has("displacement")) return;
  if (section.get<int>("subdivide") == 0)
    scene.warnings.push_back(section.message("displacement", "it has no effect while subdivide is 0"));
  else if (std::none_of(objects.begin(), objects.end(), has_uvs))
    scene.warnings.push_back(section.message("displacement", "the model has no texture coordinates"));
}

void read_offsets(const Section& section, Object& object, Scene& scene) {
  const auto numbers = section.get<Numbers>("vertex_offsets");
  if (!numbers.empty() && !object.mesh->surface)
    return scene.warnings.push_back(
        section.message({}, "vertex_offsets have no effect while subdivide is 0"));
  for (size_t i = 0; i < numbers.size(); i += 4) {
    const double number = numbers[i];
    const bool is_index = number >= 0 && number < UINT32_MAX && number == std::floor(number);
    const auto point = is_index ? object.mesh->surface->cage.find_point(uint32_t(number)) : std::nullopt;
    if (!point) section.fail("vertex_offsets", fmt::format("the cage has no vertex {}", number));
    object.pose.offsets.push_back({*point, {numbers[i + 1], numbers[i + 2], numbers[i + 3]}});
  }
}

}  // namespace

void Subdivider::apply(const SceneDescription& description, SceneFiles& files, Assembly& assembly) {
  Scene& scene = assembly.scene;
  std::vector<Entry> entries;
  std::vector<const Section*> requesters;             // For each entry.
  std::vector<std::pair<Object*, size_t>> receivers;  // With their entries.
  std::unordered_multimap<const Mesh*, size_t> entries_of;
  double triangles = 0;
  for (const PlacedModel& placed : assembly.models) {
    const Section& section = description.get({SectionKind::model, placed.name});
    const std::span objects =
        std::span(scene.objects).subspan(placed.first_object, placed.model->objects.size());
    const SubdivisionSettings settings = subdivision_of(section, files);
    warn_of_idle_displacement(section, objects, scene);
    if (settings.levels == 0) continue;
    for (Object& object : objects) {
      const auto [first, end] = entries_of.equal_range(object.mesh.get());
      const auto known =
          std::find_if(first, end, [&](auto& item) { return entries[item.second].settings == settings; });
      receivers.emplace_back(&object, known == end ? entries.size() : known->second);
      if (known != end) continue;
      entries_of.emplace(object.mesh.get(), entries.size());
      entries.push_back({object.mesh, settings});
      requesters.push_back(&section);
      triangles += count_subdivided_triangles(*object.mesh, settings);
    }
    if (triangles > triangles_that_fit())
      section.fail("subdivide", fmt::format("that would make {:.0f} triangles, and there is room for {:.0f}",
                                            triangles, triangles_that_fit()));
  }

  for (const Entry& old : entries_)
    for (auto [item, end] = entries_of.equal_range(old.source.get()); item != end; ++item)
      if (entries[item->second].settings == old.settings) entries[item->second].result = old.result;
  parallel_for(entries.size(), 1, [&](size_t i) {
    Entry& entry = entries[i];
    if (!entry.result)
      entry.result =
          load_for(*requesters[i], "subdivide", [&] { return subdivide(*entry.source, entry.settings); });
  });
  for (const auto& [object, index] : receivers)
    if (entries[index].result) object->mesh = entries[index].result;
  entries_ = std::move(entries);

  for (const PlacedModel& placed : assembly.models)
    for (const auto& [section, index] : object_sections(description, placed))
      if (index) read_offsets(*section, scene.objects[placed.first_object + *index], scene);
}

}  // namespace raykiln
