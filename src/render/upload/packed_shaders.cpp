#include "render/upload/packed_shaders.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <cstring>

#include "compute/numbers.h"
#include "compute/source/shader.h"

namespace raykiln {
namespace {

/// By their entries, so that the code does not depend on the order of materials.
std::map<std::string_view, const Shader*> distinct_shaders(const Scene& scene) {
  std::map<std::string_view, const Shader*> shaders;
  for (const Material& material : scene.materials)
    if (material.shader) shaders[material.shader->entry] = material.shader.get();
  return shaders;
}

std::string argument_code(const compute::Parameter& parameter, size_t index) {
  constexpr std::array casts{"as_int", "as_uint", ""};
  std::vector<std::string> parts(parameter.number.components);
  for (size_t i = 0; i < parts.size(); ++i)
    parts[i] = fmt::format("{}(rk_values[{}].{})", casts[int(parameter.number.kind)], index, "xyzw"[i]);
  return parts.size() == 1 ? parts[0] : fmt::format("make_{}({})", parameter.type, fmt::join(parts, ", "));
}

}  // namespace

std::string shader_source(const Scene& scene) {
  std::string code, calls;
  int number = 0;
  for (const auto& [entry, shader] : distinct_shaders(scene)) {
    code += "\n" + shader->code;
    calls += fmt::format("  if (rk_shader == {}u) {}(rk_scene, rk_point", ++number, entry);
    for (size_t i = 0; i < shader->controls.size(); ++i)
      calls += ", " + argument_code(shader->controls[i].parameter, i);
    calls += ");\n";
  }
  if (code.empty()) return code;
  return code +
         "\n#line 1 \"<the calls of shaders>\"\n"
         "RK_INLINE void rk_run_shader(const RkScene* rk_scene, RkSurface* rk_point, uint rk_shader, global "
         "const float4* rk_values) {\n" +
         calls + "}\n";
}

std::vector<vec4> pack_shaders(const Scene& scene, std::span<RkMaterial> materials) {
  const auto shaders = distinct_shaders(scene);
  std::vector<vec4> values;
  for (size_t m = 0; m < scene.materials.size(); ++m) {
    const Material& material = scene.materials[m];
    if (!material.shader) continue;
    materials[m].shader = 1 + std::distance(shaders.begin(), shaders.find(material.shader->entry));
    materials[m].first_shader_value = values.size();
    for (size_t i = 0; i < material.shader_values.size(); ++i) {
      compute::NumberType type = material.shader->controls[i].parameter.number;
      type.bytes = sizeof(float);
      const std::vector<std::byte> bytes = encode_numbers(type, material.shader_values[i]);
      std::memcpy(&values.emplace_back(0).x, bytes.data(), bytes.size());
    }
  }
  return values;
}

bool may_shade(const Material& material, std::string_view member) {
  return material.shader && material.shader->mentions(member);
}

}  // namespace raykiln
