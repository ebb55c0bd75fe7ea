#include "render/custom/launch_plan.h"

#include <algorithm>

#include "compute/numbers.h"

namespace raykiln {
namespace {

using compute::Parameter, compute::ParameterKind;

struct AutomaticName {
  std::string_view name;
  Automatic source;
  std::array<std::string_view, 2> types;
};

// Users' kernels rely on this list never growing: new names begin with rk_.
constexpr AutomaticName automatic_names[] = {
    {"frame", Automatic::frame, {"image2d_t", "cudaSurfaceObject_t"}},
    {"width", Automatic::width, {"int", "uint"}},
    {"height", Automatic::height, {"int", "uint"}},
    {"sample", Automatic::sample, {"int", "uint"}},
    {"time", Automatic::time, {"float"}},
    {"mouse", Automatic::mouse, {"float4"}},
    {"accumulator", Automatic::accumulator, {"float4*"}},
    {"camera_position", Automatic::camera_position, {"float4"}},
    {"camera_right", Automatic::camera_right, {"float4"}},
    {"camera_up", Automatic::camera_up, {"float4"}},
    {"camera_forward", Automatic::camera_forward, {"float4"}},
    {"camera_fov", Automatic::camera_fov, {"float"}},
};

const AutomaticName* find_automatic(std::string_view name) {
  for (const AutomaticName& automatic : automatic_names)
    if (automatic.name == name) return &automatic;
  return nullptr;
}

bool is_reserved(std::string_view name) { return name.starts_with("rk_") || name.starts_with("RK_"); }

Error parameter_fault(const Parameter& parameter, std::string_view complaint) {
  return Error("{}: parameter '{} {}' {}", parameter.place, parameter.type, parameter.name, complaint);
}

std::string argument_fault(const std::string& name, const KernelArgument& argument,
                           std::string_view complaint) {
  return fmt::format("{}{}kernel.args.{} = {}: {}", argument.place, argument.place.empty() ? "" : ": ", name,
                     argument.typed, complaint);
}

void check_automatic_type(const Parameter& parameter, const AutomaticName& automatic) {
  const bool is_frame = automatic.source == Automatic::frame;
  const bool has_type = std::count(automatic.types.begin(), automatic.types.end(), parameter.type) > 0;
  if (!has_type || parameter.kind == ParameterKind::local_memory ||
      (is_frame && parameter.kind != ParameterKind::written_image))
    throw parameter_fault(
        parameter,
        fmt::format("is filled in by raykiln, so it must be {}; or give it another name",
                    is_frame ? "a write_only image2d_t, or a cudaSurfaceObject_t" : automatic.types[0]));
}

std::optional<std::string> texture_mismatch(const Parameter& parameter, const TextureArgument& texture,
                                            compute::Backend backend) {
  const int dimensions = texture.texels->dimensions;
  if (parameter.dimensions != 0 && parameter.dimensions != dimensions)
    return fmt::format("takes a {}D texture, and this one is {}D", parameter.dimensions, dimensions);
  for (int axis = 0; axis < dimensions; ++axis) {
    const Wrap wrap = texture.wrap[axis];
    if (!texture.normalized && (wrap == Wrap::repeat || wrap == Wrap::mirror))
      return fmt::format(R"(cannot have wrap = "{}" with normalized = false; use "clamp" or "border")",
                         wrap == Wrap::repeat ? "repeat" : "mirror");
    if (backend == compute::Backend::opencl && wrap != texture.wrap[0])
      return "cannot have a wrap for each axis under OpenCL, which has one for all";
  }
  return std::nullopt;
}

std::optional<std::string> buffer_mismatch(const Parameter& parameter, const BufferArgument& buffer) {
  // How a vector of three is padded depends on the API, so only its components are counted.
  const compute::NumberType& type = parameter.number;
  const size_t item = size_t(type.bytes) * (type.components == 3 ? 1 : type.components);
  const size_t bytes = buffer.bytes_per_pixel ? buffer.bytes_per_pixel : buffer.bytes;
  if (item == 0 || bytes % item == 0) return std::nullopt;
  return fmt::format("takes items of {} bytes, and {} bytes are no whole number of them", item, bytes);
}

std::optional<std::string> argument_mismatch(const Parameter& parameter, const KernelArgument& argument,
                                             compute::Backend backend) {
  if (parameter.kind == ParameterKind::buffer) {
    const auto* buffer = std::get_if<BufferArgument>(&argument.value);
    return buffer ? buffer_mismatch(parameter, *buffer)
                  : R"(takes { buffer = "FILE" }, { bytes = N } or { bytes_per_pixel = N })";
  }
  if (parameter.kind == ParameterKind::texture) {
    const auto* texture = std::get_if<TextureArgument>(&argument.value);
    return texture ? texture_mismatch(parameter, *texture, backend) : R"(takes { texture = "FILE" })";
  }
  const auto* numbers = std::get_if<NumberArgument>(&argument.value);
  const auto wanted = number_mismatch(parameter, numbers ? numbers->values : std::vector<double>{});
  return wanted ? std::optional("takes " + *wanted) : std::nullopt;
}

std::string how_to_give(const Parameter& parameter) {
  if (parameter.kind == ParameterKind::buffer)
    return fmt::format(
        R"(set kernel.args.{} to {{ buffer = "FILE" }}, {{ bytes = N }} or {{ bytes_per_pixel = N }})",
        parameter.name);
  if (parameter.kind == ParameterKind::texture)
    return fmt::format(R"(set kernel.args.{} to {{ texture = "FILE" }})", parameter.name);
  return fmt::format("give it a default in a comment after it, such as // = 1, or set kernel.args.{}",
                     parameter.name);
}

class LaunchPlanner {
 public:
  LaunchPlanner(const KernelSettings& settings, compute::Backend backend, bool forgive)
      : settings_(settings), backend_(backend), forgive_(forgive) {}

  LaunchPlan run(const std::vector<compute::Signature>& signatures) {
    std::vector<const compute::Signature*> entries;
    for (const KernelPass& pass : settings_.passes) entries.push_back(&find_entry(signatures, pass.entry));
    // First, since a misspelt key also leaves a parameter without a value, and is the better thing to be
    // told.
    check_names(settings_.args, entries);
    for (size_t i = 0; i < entries.size(); ++i) check_names(settings_.passes[i].args, {entries[i]});
    for (const compute::Signature* entry : entries) add_controls(*entry);
    for (size_t i = 0; i < entries.size(); ++i) plan_pass(i, *entries[i]);
    if (!plan_.uses(Automatic::frame))
      throw Error("{}: kernel '{}' has no parameter 'frame', so it cannot make a picture",
                  entries.back()->place, entries.back()->entry);
    return std::move(plan_);
  }

 private:
  static bool is_for_the_user(const Parameter& parameter) {
    return !find_automatic(parameter.name) && !is_reserved(parameter.name) &&
           (parameter.kind == ParameterKind::number || parameter.kind == ParameterKind::buffer ||
            parameter.kind == ParameterKind::texture);
  }

  const compute::Signature& find_entry(const std::vector<compute::Signature>& signatures,
                                       const std::string& entry) const {
    std::string others;
    for (const compute::Signature& signature : signatures) {
      if (signature.entry == entry) return signature;
      others += fmt::format("{}'{}'", others.empty() ? "" : ", ", signature.entry);
    }
    throw Error("{} has no kernel named '{}'; {}",
                settings_.file.empty() ? settings_.name : settings_.file.string(), entry,
                others.empty() ? "it has none at all" : "set kernel.entry to one that it has: " + others);
  }

  void refuse(const std::string& message) {
    if (!forgive_) throw Error("{}", message);
    plan_.warnings.push_back(message);
  }

  void check_names(const KernelArguments& arguments, const std::vector<const compute::Signature*>& entries) {
    std::vector<std::string_view> names;
    std::string listed;
    for (const compute::Signature* entry : entries) {
      for (const Parameter& parameter : entry->parameters) {
        if (!is_for_the_user(parameter) || std::count(names.begin(), names.end(), parameter.name)) continue;
        listed += (names.empty() ? "" : ", ") + parameter.name;
        names.push_back(parameter.name);
      }
    }
    for (const auto& [name, argument] : arguments) {
      if (std::count(names.begin(), names.end(), name)) continue;
      refuse(argument_fault(name, argument,
                            find_automatic(name) || is_reserved(name)
                                ? fmt::format("'{}' is filled in by raykiln, and cannot be set", name)
                                : fmt::format("the kernel has no parameter '{}' to set; it has {}", name,
                                              names.empty() ? "none" : listed)));
    }
  }

  KernelControl* find_control(std::string_view name) {
    for (KernelControl& control : plan_.controls)
      if (control.parameter.name == name) return &control;
    return nullptr;
  }

  void add_controls(const compute::Signature& entry) {
    for (const Parameter& parameter : entry.parameters) {
      if (!is_for_the_user(parameter)) continue;
      KernelControl control = read_control(parameter);
      KernelControl* earlier = find_control(parameter.name);
      if (!earlier)
        plan_.controls.push_back(std::move(control));
      else if (earlier->default_value.empty() && !control.default_value.empty())
        *earlier = std::move(control);
    }
  }

  void plan_pass(size_t index, const compute::Signature& entry) {
    PassPlan& plan = plan_.passes.emplace_back(PassPlan{settings_.passes[index]});
    plan.takes_scene = entry.find("rk_world");
    for (const Parameter& parameter : entry.parameters) {
      if (const AutomaticName* automatic = find_automatic(parameter.name)) {
        check_automatic_type(parameter, *automatic);
        plan.filled.push_back({&parameter, automatic->source});
      } else if (is_for_the_user(parameter)) {
        plan.given.push_back(find_value(parameter, index));
      } else {
        check_other(parameter, entry, plan);
      }
    }
  }

  PassPlan::Given find_value(const Parameter& parameter, size_t pass) {
    for (const KernelArguments* arguments : {&settings_.passes[pass].args, &settings_.args}) {
      const auto found = arguments->find(parameter.name);
      if (found == arguments->end()) continue;
      const auto mismatch = argument_mismatch(parameter, found->second, backend_);
      if (!mismatch)
        return {&parameter, found->second,
                arguments == &settings_.args ? parameter.name : fmt::format("{}.{}", pass, parameter.name)};
      refuse(argument_fault(parameter.name, found->second,
                            fmt::format("parameter '{} {}' ({}) {}", parameter.type, parameter.name,
                                        parameter.place, *mismatch)));
    }
    // One pass's comment serves the others that have the same parameter.
    KernelControl control = read_control(parameter);
    if (const KernelControl& first = *find_control(parameter.name);
        control.default_value.empty() && first.parameter.type == parameter.type)
      control = first;
    if (control.default_value.empty())
      throw parameter_fault(parameter, "has no value: " + how_to_give(parameter));
    return {&parameter, {NumberArgument{control.default_value}}};
  }

  /// A parameter that neither the user nor the table above gives a value.
  static void check_other(const Parameter& parameter, const compute::Signature& entry, const PassPlan& plan) {
    if (is_reserved(parameter.name)) {
      if (!plan.takes_scene)
        throw parameter_fault(parameter, "needs another name: those that begin with rk_ or RK_ are reserved");
    } else if (parameter.kind == ParameterKind::local_memory) {
      if (plan.pass.shared_bytes == 0)
        throw parameter_fault(parameter, "is local memory: give its size in kernel.shared_bytes");
    } else if (parameter.kind == ParameterKind::sampler) {
      constexpr std::string_view suffix = "_sampler";
      const Parameter* texture =
          parameter.name.ends_with(suffix)
              ? entry.find(parameter.name.substr(0, parameter.name.size() - suffix.size()))
              : nullptr;
      if (!texture || texture->kind != ParameterKind::texture)
        throw parameter_fault(parameter,
                              "belongs to no texture: the sampler of a texture NAME is called NAME_sampler");
    } else if (parameter.kind == ParameterKind::written_image) {
      throw parameter_fault(
          parameter,
          "is an image to write, and the only such is called 'frame'; use a buffer for other results");
    } else {
      throw parameter_fault(
          parameter, "has a type that raykiln cannot fill: use numbers, vectors, buffers and textures");
    }
  }

  const KernelSettings& settings_;
  compute::Backend backend_;
  bool forgive_;
  LaunchPlan plan_;
};

}  // namespace

bool LaunchPlan::uses(Automatic source) const {
  for (const PassPlan& pass : passes)
    for (const PassPlan::Filled& filled : pass.filled)
      if (filled.source == source) return true;
  return false;
}

bool LaunchPlan::takes_scene() const {
  return std::any_of(passes.begin(), passes.end(), [](const PassPlan& pass) { return pass.takes_scene; });
}

LaunchPlan plan_launches(const std::vector<compute::Signature>& signatures, const KernelSettings& settings,
                         compute::Backend backend, bool forgive) {
  return LaunchPlanner(settings, backend, forgive).run(signatures);
}

}  // namespace raykiln
