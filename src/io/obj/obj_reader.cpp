#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "core/text.h"
#include "io/input_file.h"
#include "io/model/readers.h"
#include "io/obj/creases.h"
#include "io/obj/material_library.h"
#include "io/obj/obj_parser.h"
#include "io/obj/statements.h"

namespace raykiln {
namespace obj {
namespace {

/// Sorts the file's faces into named parts.
class PartCollector {
 public:
  struct Part {
    std::string name;
    std::vector<PolygonRun> runs;
    std::map<uint32_t, uint32_t> slots;  ///< By material.
  };

  PartCollector(ModelBuilder& builder, MaterialLibrary& library, vec3 stand_in_color)
      : builder_(builder), library_(library), stand_in_color_(stand_in_color) {}

  void add(FaceBlock& block) {
    size_t face = 0, corner = 0;
    const auto add_faces_until = [&](size_t face_end, size_t corner_end) {
      if (face_end > face)
        add_run({std::span(block.sizes).subspan(face, face_end - face),
                 std::span(block.corners).subspan(corner, corner_end - corner)});
      face = face_end;
      corner = corner_end;
    };
    for (const StateChange& change : block.changes) {
      add_faces_until(change.faces_before, change.corners_before);
      apply(change);
    }
    add_faces_until(block.sizes.size(), block.corners.size());
  }

  std::vector<Part> parts;

 private:
  void apply(const StateChange& change) {
    std::string_view arguments = change.arguments;
    if (change.keyword == "usemtl") material_ = arguments;
    if (change.keyword == "o" || change.keyword == "g") group_ = without_comment(arguments);
    if (change.keyword == "o") object_ = group_;
    if (change.keyword == "s") {
      const std::string name = lowercase(take_value(arguments));
      const bool flat = name.empty() || name == "off" || name == "0" || name == "null";
      smoothing_group_ =
          flat ? 0 : smoothing_groups_.try_emplace(name, smoothing_groups_.size() + 1).first->second;
    }
  }

  void add_run(PolygonRun run) {
    const bool one_name = object_.empty() || group_.empty() || group_ == object_;
    const std::string name = one_name ? std::max(object_, group_) : object_ + "/" + group_;
    const auto [known, is_new] = part_indices_.try_emplace(name, parts.size());
    if (is_new) parts.push_back({unicode_name(name)});
    Part& part = parts[known->second];
    const uint32_t material =
        material_ ? library_.use(*material_, stand_in_color_) : builder_.default_material();
    run.slot = part.slots.try_emplace(material, part.slots.size()).first->second;
    run.smoothing_group = smoothing_group_;
    part.runs.push_back(run);
  }

  ModelBuilder& builder_;
  MaterialLibrary& library_;
  vec3 stand_in_color_;
  std::string object_, group_;
  std::optional<std::string> material_;
  uint32_t smoothing_group_ = 0;
  std::unordered_map<std::string, size_t> part_indices_, smoothing_groups_;
};

/// Parts that were subdivided on their own would draw apart where they meet.
void join_touching_parts(std::vector<PartCollector::Part>& parts, size_t positions) {
  std::vector<uint32_t> parents(parts.size()), users(positions, PolygonCorner::none);
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](uint32_t part) {
    while (parents[part] != part) part = parents[part] = parents[parents[part]];
    return part;
  };
  for (uint32_t i = 0; i < parts.size(); ++i)
    for (const PolygonRun& run : parts[i].runs)
      for (const PolygonCorner& corner : run.corners) {
        uint32_t& user = users[corner.position];
        user = std::min(user, i);
        const auto [first, second] = std::minmax({root_of(user), root_of(i)});
        parents[second] = first;
      }
  for (uint32_t i = 0; i < parts.size(); ++i) {
    if (root_of(i) == i) continue;
    PartCollector::Part& whole = parts[root_of(i)];
    std::vector<uint32_t> new_slots(parts[i].slots.size());
    for (const auto& [material, slot] : parts[i].slots)
      new_slots[slot] = whole.slots.try_emplace(material, whole.slots.size()).first->second;
    for (const PolygonRun& run : parts[i].runs) whole.runs.emplace_back(run).slot = new_slots[run.slot];
    parts[i].runs.clear();
  }
  std::erase_if(parts, [](const PartCollector::Part& part) { return part.runs.empty(); });
}

std::vector<Crease> read_creases(const ObjContents& contents, const Path& path) {
  std::vector<Crease> creases;
  const size_t vertices = contents.pool.positions.size();
  for (const FaceBlock& block : contents.blocks)
    for (const StateChange& change : block.changes) {
      if (change.keyword != "t") continue;
      const auto more = read_crease_tag(change.arguments, vertices);
      if (!more)
        throw PlacedError(
            path, change.line,
            fmt::format("expected a tag such as \"t crease 2/1/0 A B SHARPNESS\", with vertices from 0 to {}",
                        vertices - 1));
      creases.insert(creases.end(), more->begin(), more->end());
    }
  return creases;
}

void add_objects(ObjContents contents, ModelBuilder& builder, bool keeps_polygons) {
  MaterialLibrary library(builder);
  std::vector<PolypaintLine> polypaint;
  for (const FaceBlock& block : contents.blocks) {
    for (const StateChange& change : block.changes)
      if (change.keyword == "mtllib") library.add_files(change.arguments);
    if (block.has_points_or_lines) builder.warn_of_points_and_lines();
    if (block.names_uvs && contents.pool.uvs.empty())
      builder.warn("faces name texture coordinates, but the file has none");
    if (block.names_normals && contents.pool.normals.empty())
      builder.warn("faces name normals, but the file has none");
    if (block.has_curves) builder.warn("free-form curves and surfaces are skipped");
    if (block.has_vertex_alpha) builder.warn("the alpha of vertex colours is ignored");
    if (block.has_old_maps) builder.warn("\"usemap\" is ignored; only materials can name textures");
    polypaint.insert(polypaint.end(), block.polypaint.begin(), block.polypaint.end());
  }
  const bool has_colors = !contents.pool.colors.empty() || !polypaint.empty();
  PartCollector collector(builder, library, has_colors ? vec3(1) : Material().base_color);
  for (FaceBlock& block : contents.blocks) collector.add(block);
  library.warn_of_unknown_names();
  // ZBrush bakes its polypaint into the texture, so the two must not multiply.
  if (!library.has_color_map() && !apply_polypaint(polypaint, contents.pool))
    builder.warn("ZBrush's polypaint is damaged, and is ignored");
  if (collector.parts.empty() && !contents.pool.positions.empty())
    throw Error("the file has no triangles: it holds only points or lines, or is cut off before its faces");

  std::vector<PolygonRun> all_runs;
  for (const auto& part : collector.parts)
    all_runs.insert(all_runs.end(), part.runs.begin(), part.runs.end());
  add_smooth_normals(contents.pool, all_runs);

  if (keeps_polygons) join_touching_parts(collector.parts, contents.pool.positions.size());
  const auto creases = keeps_polygons ? read_creases(contents, builder.path()) : std::vector<Crease>();
  PolygonMesher mesher(contents.pool, keeps_polygons);
  for (const auto& part : collector.parts) {
    const std::shared_ptr<Mesh> mesh = builder.add_mesh();
    *mesh = mesher.build(part.runs);
    mesh->polygons.creases = creases;
    std::vector<uint32_t> materials(part.slots.size());
    for (const auto& [material, slot] : part.slots) materials[slot] = material;
    builder.model.objects.push_back({part.name, mesh, mesher.transform(), std::move(materials)});
  }
}

/// Some programs save an unused alpha channel as zeros, and nobody exports a surface so that it is never
/// seen.
void drop_empty_alpha(Model& model) {
  std::map<const TextureImage*, bool> is_empty;
  const auto shows_nothing = [](const auto& tile) {
    const auto is_clear = [](auto pixel) { return pixel.w == 0; };
    return std::visit([&](const auto& image) { return std::ranges::all_of(image.pixels, is_clear); },
                      tile.second);
  };
  for (Material& material : model.materials) {
    const TextureImage* image = material.map(MapSlot::alpha).image.get();
    if (!image || image != material.map(MapSlot::base_color).image.get()) continue;
    if (!is_empty.contains(image)) is_empty[image] = std::ranges::all_of(image->tiles, shows_nothing);
    if (!is_empty[image]) continue;
    material.map(MapSlot::alpha) = {};
    if (material.alpha == 1) material.alpha_mode = AlphaMode::opaque;
  }
}

}  // namespace
}  // namespace obj

Model read_obj(const Path& path, std::string bytes, const ModelOptions& options) {
  obj::ObjContents contents = obj::parse_obj(without_signature(std::move(bytes)), path);
  ModelBuilder builder(path, options);
  obj::add_objects(std::move(contents), builder, options.keeps_polygons);
  Model model = builder.finish();
  obj::drop_empty_alpha(model);
  return model;
}

}  // namespace raykiln
