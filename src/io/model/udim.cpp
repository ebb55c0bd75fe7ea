#include "io/model/udim.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace raykiln {
namespace {

/// The format's arguments are the UDIM number, then the column and row counted from 1, then from 0.
struct UdimToken {
  std::string_view text, format;
};
constexpr UdimToken udim_tokens[] = {{"<UDIM>", "{0}"},        {"<udim>", "{0}"},
                                     {"<Udim>", "{0}"},        {"%(UDIM)d", "{0}"},
                                     {"${UDIM}", "{0}"},       {"{UDIM}", "{0}"},
                                     {"$UDIM", "{0}"},         {"_MAPID_", "{0}"},
                                     {"<U>", "{1}"},           {"<V>", "{2}"},
                                     {"<u>", "{3}"},           {"<v>", "{4}"},
                                     {"<tile>", "_u{1}_v{2}"}, {"<UVTILE>", "u{1}_v{2}"},
                                     {"<uvtile>", "u{3}_v{4}"}};

/// Islands often overshoot their tile by a rounding error.
constexpr float udim_margin = 1e-3f;

/// The first and last column and row that a triangle reaches.
std::array<int, 4> udim_cells_of(const TextureMap& map, const Mesh& mesh, uvec3 corners) {
  const auto& uvs = mesh.uvs[map.uv_set == 1 && !mesh.uvs[1].empty()];
  if (uvs.empty()) return {};
  vec2 low(INFINITY), high(-INFINITY);
  for (int i = 0; i < 3; ++i) {
    const vec3 uv(uvs[corners[i]], 1);
    const vec2 place(dot(map.u_row, uv), dot(map.v_row, uv));
    low = min(low, place);
    high = max(high, place);
  }
  const vec2 margin = min((high - low) / 2.0f, udim_margin);
  const ivec2 a = udim_cell(low + margin), b = udim_cell(high - margin);
  return {a.x, b.x, b.y, a.y};
}

}  // namespace

bool has_udim_token(std::string_view reference) {
  return std::ranges::any_of(udim_tokens, [&](const UdimToken& token) {
    return reference.find(token.text) != std::string_view::npos;
  });
}

std::optional<std::string> udim_pattern_of_first_tile(std::string_view reference) {
  const std::string_view stem = reference.substr(0, reference.rfind('.'));
  if (!stem.ends_with(".1001") && !stem.ends_with("_1001")) return {};
  return std::string(reference).replace(stem.size() - 4, 4, "<UDIM>");
}

std::string udim_file_name(std::string_view pattern, int udim) {
  const ivec2 cell = udim_cell(udim);
  std::string name;
  while (!pattern.empty()) {
    const auto* token =
        std::ranges::find_if(udim_tokens, [&](const UdimToken& t) { return pattern.starts_with(t.text); });
    const bool is_token = token != std::end(udim_tokens);
    if (is_token)
      name += fmt::format(fmt::runtime(token->format), udim, cell.x + 1, cell.y + 1, cell.x, cell.y);
    else
      name += pattern[0];
    pattern.remove_prefix(is_token ? token->text.size() : 1);
  }
  return name;
}

std::map<const TextureImage*, std::set<int>> covered_udim_tiles(const Model& model,
                                                                const std::set<const TextureImage*>& images) {
  std::vector<std::vector<const TextureMap*>> maps(model.materials.size());
  for (size_t i = 0; i < maps.size(); ++i)
    for (const TextureMap& map : model.materials[i].maps)
      if (images.contains(map.image.get())) maps[i].push_back(&map);

  std::map<const TextureImage*, std::set<std::array<int, 4>>> ranges;
  std::set<std::pair<const Mesh*, std::vector<uint32_t>>> seen;
  for (const Object& object : model.objects) {
    const Mesh& mesh = *object.mesh;
    if (std::ranges::all_of(object.materials, [&](uint32_t material) { return maps[material].empty(); }) ||
        !seen.emplace(&mesh, object.materials).second)
      continue;
    for (uint32_t i = 0; i < mesh.triangles.size(); ++i)
      for (const TextureMap* map : maps[object.materials[mesh.slot_of(i)]])
        ranges[map->image.get()].insert(udim_cells_of(*map, mesh, mesh.triangles[i]));
  }

  std::map<const TextureImage*, std::set<int>> tiles;
  for (const auto& [image, its_ranges] : ranges)
    for (const auto& [left, right, bottom, top] : its_ranges)
      for (int y = bottom; y <= top; ++y)
        for (int x = left; x <= right; ++x) tiles[image].insert(udim_number({x, y}));
  return tiles;
}

}  // namespace raykiln
