#include "render/custom/launch_plan.h"

#include <algorithm>
#include <utility>

#include "render/custom/argument_checks.h"
#include "render/custom/declarations.h"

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
    {"rk_frame", Automatic::frame_index, {"int", "uint"}},
    {"rk_launch", Automatic::launch_index, {"int", "uint"}},
    {"rk_threads", Automatic::threads, {"int", "uint"}},
};

constexpr std::string_view last_prefix = "rk_last_", size_prefix = "rk_size_", bytes_prefix = "rk_bytes_";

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

class LaunchPlanner {
 public:
  LaunchPlanner(KernelSettings settings, compute::Backend backend, bool forgive)
      : settings_(std::move(settings)), backend_(backend), forgive_(forgive) {}

  LaunchPlan run(const std::vector<compute::Signature>& signatures) {
    if (auto passes = declared_passes(signatures, settings_.passes[0]);
        !passes.empty() && !settings_.has_own_passes)
      settings_.passes = std::move(passes);
    std::vector<const compute::Signature*> entries;
    for (const KernelPass& pass : settings_.passes) entries.push_back(&find_entry(signatures, pass.entry));
    // First, since a misspelt key also leaves a parameter without a value, and is the better thing to be
    // told.
    check_names(settings_.args, entries);
    for (size_t i = 0; i < entries.size(); ++i) check_names(settings_.passes[i].args, {entries[i]});
    for (const compute::Signature* entry : entries) add_controls(*entry);
    for (size_t i = 0; i < entries.size(); ++i) plan_pass(i, *entries[i]);
    for (size_t i = 0; i < entries.size(); ++i) plan_references(i, *entries[i]);
    std::stable_partition(plan_.memory.begin(), plan_.memory.end(),
                          [](const MemoryPlan& memory) { return memory.key == accumulator_key; });
    if (!plan_.uses(Automatic::frame))
      throw Error("{}: kernel '{}' has no parameter 'frame', so it cannot make a picture",
                  entries.back()->place, entries.back()->entry);
    return std::move(plan_);
  }

 private:
  static bool is_for_the_user(const Parameter& parameter) {
    return !find_automatic(parameter.name) && !is_reserved(parameter.name) &&
           (parameter.kind == ParameterKind::number || parameter.kind == ParameterKind::buffer ||
            parameter.kind == ParameterKind::texture || parameter.kind == ParameterKind::written_image);
  }
  static bool reads_last(const Parameter& parameter) {
    return parameter.kind == ParameterKind::texture && parameter.name.starts_with(last_prefix);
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
        if (!(is_for_the_user(parameter) || reads_last(parameter)) ||
            std::count(names.begin(), names.end(), parameter.name))
          continue;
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
      if (parameter.kind == ParameterKind::written_image) images_.insert(parameter.name);
      if (auto declared = declared_argument(parameter))
        declared_.try_emplace(parameter.name, std::move(*declared));
      KernelControl control = read_control(parameter);
      KernelControl* earlier = find_control(parameter.name);
      if (!earlier)
        plan_.controls.push_back(std::move(control));
      else if ((earlier->default_value.empty() && !control.default_value.empty()) ||
               parameter.kind == ParameterKind::written_image)
        *earlier = std::move(control);
    }
  }

  void plan_pass(size_t index, const compute::Signature& entry) {
    PassPlan& plan = plan_.passes.emplace_back(PassPlan{settings_.passes[index]});
    plan.takes_scene = entry.find("rk_world");
    for (const Parameter& parameter : entry.parameters) {
      if (const AutomaticName* automatic = find_automatic(parameter.name)) {
        check_automatic_type(parameter, *automatic);
        if (automatic->source == Automatic::accumulator)
          bind(parameter, accumulator_key, {BufferArgument{.bytes_per_pixel = sizeof(vec4)}}, plan);
        plan.filled.push_back({&parameter, automatic->source});
      } else if (is_for_the_user(parameter)) {
        const auto [key, argument] = find_argument(parameter, index);
        if (const auto* numbers = std::get_if<NumberArgument>(&argument.value))
          plan.given.push_back({&parameter, numbers->values});
        else
          bind(parameter, key, argument, plan);
      } else if (!reads_last(parameter) && !parameter.name.starts_with(size_prefix) &&
                 !parameter.name.starts_with(bytes_prefix)) {
        check_other(parameter, entry, plan);
      }
    }
  }

  void bind(const Parameter& parameter, const std::string& key, const KernelArgument& argument,
            PassPlan& plan) {
    using Kind = MemoryPlan::Kind;
    const Kind kind = parameter.kind == ParameterKind::buffer                   ? Kind::buffer
                      : std::holds_alternative<TextureArgument>(argument.value) ? Kind::texture
                                                                                : Kind::image;
    const bool writes =
        kind == Kind::buffer ? !parameter.is_const : parameter.kind == ParameterKind::written_image;
    auto memory = std::ranges::find(plan_.memory, key, &MemoryPlan::key);
    if (memory == plan_.memory.end()) memory = plan_.memory.insert(memory, {key, kind, argument, &parameter});
    if (memory->kind != kind)
      throw parameter_fault(parameter, "is another kind of memory in an earlier pass");
    if (memory->parameter->number.components == 0 && parameter.number.components > 0)
      memory->parameter = &parameter;
    if (writes && !std::exchange(memory->is_written, true))
      std::rotate(memory, memory + 1, plan_.memory.end());
    plan.bound.push_back({&parameter, key, PassPlan::Bound::Aspect::contents, sampler_of(argument)});
  }

  /// The parameters that tell of memory which any pass may have.
  void plan_references(size_t index, const compute::Signature& entry) {
    using Aspect = PassPlan::Bound::Aspect;
    for (const Parameter& parameter : entry.parameters) {
      const auto add = [&](std::string_view prefix, Aspect aspect,
                           const compute::Sampler& sampler = {}) -> MemoryPlan& {
        MemoryPlan& memory = referred_memory(parameter, parameter.name.substr(prefix.size()), index);
        plan_.passes[index].bound.push_back({&parameter, memory.key, aspect, sampler});
        return memory;
      };
      if (reads_last(parameter)) {
        if (auto declared = declared_argument(parameter))
          declared_.try_emplace(parameter.name, std::move(*declared));
        if (parameter.name.substr(last_prefix.size()) == frame_key &&
            std::ranges::count(plan_.memory, frame_key, &MemoryPlan::key) == 0)
          plan_.memory.push_back({frame_key, MemoryPlan::Kind::image, {std::monostate()}, &parameter, true});
        MemoryPlan& memory =
            add(last_prefix, Aspect::last_contents, sampler_of(find_argument(parameter, index).second));
        if (memory.kind != MemoryPlan::Kind::image)
          throw parameter_fault(parameter, "must name an image that a pass writes");
        memory.has_last = true;
      } else if (parameter.name.starts_with(size_prefix)) {
        if (parameter.type != "int2") throw parameter_fault(parameter, "must be an int2");
        add(size_prefix, Aspect::size);
      } else if (parameter.name.starts_with(bytes_prefix)) {
        if (parameter.type != "ulong") throw parameter_fault(parameter, "must be a ulong");
        add(bytes_prefix, Aspect::bytes);
      }
    }
  }

  MemoryPlan& referred_memory(const Parameter& parameter, const std::string& name, size_t pass) {
    for (const std::string& key : {memory_key(pass, name), name})
      if (const auto found = std::ranges::find(plan_.memory, key, &MemoryPlan::key);
          found != plan_.memory.end())
        return *found;
    throw parameter_fault(parameter,
                          fmt::format("refers to '{}', which is no buffer, texture or image", name));
  }

  /// With the key of its memory.
  std::pair<std::string, KernelArgument> find_argument(const Parameter& parameter, size_t pass) {
    const auto declared = declared_.find(parameter.name);
    const KernelArgument base =
        declared != declared_.end() ? declared->second : KernelArgument{std::monostate()};
    const bool is_image = images_.contains(parameter.name) || reads_last(parameter);
    const auto complaint = [&](const KernelArgument& argument, const std::string& mismatch) {
      return argument_fault(parameter.name, argument,
                            fmt::format("parameter '{} {}' ({}) {}", parameter.type, parameter.name,
                                        parameter.place, mismatch));
    };
    for (const KernelArguments* arguments : {&settings_.passes[pass].args, &settings_.args}) {
      const auto found = arguments->find(parameter.name);
      if (found == arguments->end()) continue;
      KernelArgument argument = with_defaults(found->second, base);
      const auto mismatch = argument_mismatch(parameter, argument, is_image, backend_);
      if (!mismatch)
        return {arguments == &settings_.args ? parameter.name : memory_key(pass, parameter.name),
                std::move(argument)};
      refuse(complaint(argument, *mismatch));
    }
    if (parameter.kind != ParameterKind::number && (is_image || declared != declared_.end())) {
      if (const auto mismatch = argument_mismatch(parameter, base, is_image, backend_))
        throw Error("{}", complaint(base, *mismatch));
      return {parameter.name, base};
    }
    // One pass's comment serves the others that have the same parameter.
    KernelControl control = read_control(parameter);
    if (const KernelControl& first = *find_control(parameter.name);
        control.default_value.empty() && first.parameter.type == parameter.type)
      control = first;
    if (control.default_value.empty())
      throw parameter_fault(parameter, "has no value: " + how_to_give(parameter));
    return {parameter.name, {NumberArgument{control.default_value}}};
  }

  /// A parameter that neither the user nor the table above gives a value.
  static void check_other(const Parameter& parameter, const compute::Signature& entry, const PassPlan& plan) {
    if (is_reserved(parameter.name) && parameter.kind != ParameterKind::sampler) {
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
    } else {
      throw parameter_fault(
          parameter, "has a type that raykiln cannot fill: use numbers, vectors, buffers and textures");
    }
  }

  KernelSettings settings_;
  compute::Backend backend_;
  bool forgive_;
  LaunchPlan plan_;
  std::set<std::string> images_;  ///< The names of those that a pass writes.
  KernelArguments declared_;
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

bool LaunchPlan::remembers() const {
  return std::ranges::any_of(memory, [](const MemoryPlan& one) { return one.keeps() || one.has_last; });
}

LaunchPlan plan_launches(const std::vector<compute::Signature>& signatures, const KernelSettings& settings,
                         compute::Backend backend, bool forgive) {
  return LaunchPlanner(settings, backend, forgive).run(signatures);
}

}  // namespace raykiln
