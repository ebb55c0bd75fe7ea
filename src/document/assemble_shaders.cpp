#include <charconv>

#include "compute/numbers.h"
#include "compute/source/shader.h"
#include "document/assembly_steps.h"
#include "document/names.h"
#include "scene/presets.h"

namespace raykiln {
namespace {

/// Enough to count as glass, and too little to show.
constexpr float trace_of_transmission = 1e-6f;

std::shared_ptr<const Shader> shader_of(const Preset& preset) {
  static const auto shaders = [] {
    std::map<std::string_view, std::shared_ptr<const Shader>> all;
    for (const Preset& one : presets())
      if (!one.shader.empty())
        all[one.name] = std::make_shared<const Shader>(
            read_shader({.resource = fmt::format("examples/shaders/{}", one.shader)}));
    return all;
  }();
  return shaders.at(preset.name);
}

Numbers argument_for(const Section& section, const KernelControl& control, Numbers fallback) {
  const compute::Parameter& parameter = control.parameter;
  const std::optional<Numbers> given = shader_argument(section, parameter.name);
  Numbers values = given.value_or(std::move(fallback));
  if (values.size() == 1) values.assign(parameter.number.components, double(values[0]));
  if (values.size() == 3 && parameter.number.components == 4 &&
      control.widget == KernelControl::Widget::color)
    values.push_back(1);
  if (const auto wanted = number_mismatch(parameter, values))
    section.fail(
        given ? "shader_args" : "shader",
        fmt::format("parameter '{} {}' ({}) {}", parameter.type, parameter.name, parameter.place,
                    given ? "takes " + *wanted
                          : "has no value: give it a default in a comment after it, such as // = 1"));
  return values;
}

}  // namespace

std::vector<Path> shader_files(const Scene& scene) {
  std::vector<Path> files;
  for (const Material& material : scene.materials)
    if (material.shader)
      files.insert(files.end(), material.shader->files.begin(), material.shader->files.end());
  return files;
}

std::optional<Numbers> shader_argument(const Section& section, std::string_view name) {
  const auto pairs = section.get<Words>("shader_args");
  for (size_t i = 0; i < pairs.size(); i += 2) {
    if (pairs[i] != name) continue;
    Numbers numbers;
    const std::string& text = pairs[i + 1];
    for (size_t at = 0; (at = text.find_first_not_of("[], ", at)) != std::string::npos;
         at = text.find(',', at))
      std::from_chars(&text[at], text.data() + text.size(), numbers.emplace_back());
    return numbers;
  }
  return std::nullopt;
}

void assign_shader(const Section& section, SceneFiles& files, const MaterialUsers& users, Material& material,
                   Scene& scene) {
  const Preset* preset = section.has("preset") && !section.has("shader")
                             ? &preset_named(section.get<std::string>("preset"))
                             : nullptr;
  if (const auto file = section.get<Path>("shader"); !file.empty()) {
    const bool is_confined = !scene.kernel.scene_without_consent.empty();
    material.shader = load_for(section, "shader", [&] { return files.shader(file, is_confined); });
  } else if (preset && !preset->shader.empty()) {
    material.shader = shader_of(*preset);
  }

  Words names;
  if (material.shader)
    for (const KernelControl& control : material.shader->controls) {
      // A preset's `size` is a share of its object's.
      Numbers fallback = control.default_value;
      if (names.emplace_back(control.parameter.name) == "size" && preset)
        fallback[0] = shortest_decimal(float(fallback[0] * max_component(users.extents)));
      material.shader_values.push_back(argument_for(section, control, fallback));
    }
  // A shader that is being edited may lose a parameter, and get it back.
  const auto pairs = section.get<Words>("shader_args");
  for (size_t i = 0; i < pairs.size(); i += 2)
    if (std::ranges::count(names, pairs[i]) == 0) {
      const Section arguments{section.id, {}, section.values.at("shader_args").origin};
      report_unmatched(
          arguments,
          "shader_args: " + (material.shader ? no_such("parameter", pairs[i], names) : "it has no shader"),
          scene);
    }
  if (material.shader && material.shader->mentions("transmission"))
    material.transmission = std::max(material.transmission, trace_of_transmission);
}

}  // namespace raykiln
