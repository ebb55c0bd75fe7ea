#include "io/gltf/extensions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/error.h"

namespace raykiln::gltf {
namespace {

constexpr std::string_view supported_extensions[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp",
    "KHR_xmp_json_ld",
};

using ExtensionNames = std::set<std::string>;

void add_if_unsupported(std::string_view name, ExtensionNames& names) {
  if (std::ranges::count(supported_extensions, name) == 0) names.emplace(name);
}

ExtensionNames unsupported_in(const Json& list) {
  ExtensionNames names;
  for (const Json& item : list.items()) add_if_unsupported(item.text(), names);
  return names;
}

}  // namespace

void check_extensions(const Json& root, ModelBuilder& builder) {
  if (const ExtensionNames names = unsupported_in(root["extensionsRequired"]); !names.empty())
    throw Error("it requires an extension that is not supported: {}", fmt::join(names, ", "));
  ExtensionNames names = unsupported_in(root["extensionsUsed"]);
  // Some exporters do not list all that they use.
  for (const std::string_view name : root.extensions_within()) add_if_unsupported(name, names);
  if (!names.empty())
    builder.warn(fmt::format("extensions that are not supported are ignored: {}", fmt::join(names, ", ")));
}

}  // namespace raykiln::gltf
