#include <algorithm>

#include "core/text.h"
#include "document/assembly_steps.h"
#include "document/settings.h"

namespace raykiln {
namespace {

/// Whether the source, outside its comments, names the header or its macro.
bool uses_raykiln_header(std::string_view source) {
  while (!source.empty()) {
    size_t skip = 1;
    if (source.starts_with("//")) skip = source.find('\n');
    if (source.starts_with("/*")) skip = source.find("*/", 2);
    if (source.starts_with("<raykiln.h>") || source.starts_with("\"raykiln.h\"") ||
        source.starts_with("RK_SCENE"))
      return true;
    source.remove_prefix(std::min(skip, source.size()));
  }
  return false;
}

MemoryOptions memory_options(const Section& section, const Texels* texels) {
  MemoryOptions options;
  if (section.has("keep")) options.keeps = section.get<bool>("keep");
  if (section.has("filter")) options.linear_filter = section.get<std::string>("filter") == "linear";
  if (section.has("normalized")) options.normalized = section.get<bool>("normalized");
  if (section.has("channels")) options.channels = section.get<int>("channels");
  if (section.has("size") && !texels) {
    if (section.get<Numbers>("size").size() != 2) section.fail("size", "expected a width and a height");
    options.size = section.get<ivec2>("size");
  }
  if (!section.has("wrap")) return options;
  const auto wraps = section.get<Words>("wrap");
  if (const int axes = texels ? texels->dimensions : 2; wraps.size() > 1 && int(wraps.size()) != axes)
    section.fail("wrap", fmt::format("expected one mode, or one for each of the texture's {} axes", axes));
  const auto& modes = find_setting(SectionKind::argument, "wrap")->form.choices;
  options.wrap.emplace();
  for (size_t axis = 0; axis < options.wrap->size(); ++axis)
    (*options.wrap)[axis] =
        Wrap(std::ranges::find(modes, wraps[std::min(axis, wraps.size() - 1)]) - modes.begin());
  return options;
}

/// The key that gives the argument its contents, if any does. It refuses those that cannot go with that.
std::string source_key(const Section& section) {
  static const std::map<std::string_view, std::set<std::string_view>> companions{
      {"value", {}},
      {"texture", {"size", "channels", "filter", "wrap", "normalized", "srgb"}},
      {"buffer", {"channels", "keep", "save", "srgb"}},
      {"bytes", {"keep", "save", "srgb"}},
      {"bytes_per_pixel", {"size", "keep", "save", "srgb"}}};
  if (section.values.empty()) section.fail({}, "it needs a value, texture, buffer, bytes or bytes_per_pixel");
  for (const char* source : {"value", "texture", "buffer", "bytes", "bytes_per_pixel"}) {
    if (!section.has(source)) continue;
    for (const auto& [key, given] : section.values)
      if (key != source && !companions.at(source).contains(key))
        section.fail(key, fmt::format("it cannot go with {}", source));
    return source;
  }
  return {};
}

BufferArgument buffer_argument(const Section& section, SceneFiles& files) {
  BufferArgument buffer{.file = section.get<Path>("buffer"),
                        .bytes = section.get<size_t>("bytes"),
                        .bytes_per_pixel = section.get<size_t>("bytes_per_pixel")};
  if (buffer.file.empty()) return buffer;
  load_for(section, "buffer", [&] {
    if (!is_array_file(buffer.file)) buffer.contents = files.bytes(buffer.file);
    buffer.array = files.array(buffer.file, section.get("srgb", true));
  });
  return buffer;
}

KernelArgument kernel_argument(const Section& section, SceneFiles& files) {
  const std::string source = source_key(section);
  KernelArgument argument{.value = std::monostate(),
                          .save = {section.get<Path>("save"), section.get("srgb", true)},
                          .place = section.origin.place,
                          .typed = section.origin.typed};
  std::shared_ptr<const Texels> texels;
  if (source == "texture") {
    const auto file = section.get<Path>("texture");
    texels = load_for(section, "texture", [&] {
      return files.texels(file, section.get<Numbers>("size"), section.get<int>("channels"),
                          section.get("srgb", true));
    });
    argument.value = TextureArgument{file, texels};
  } else if (source == "value") {
    argument.value = NumberArgument{section.get<Numbers>("value")};
  } else if (!source.empty()) {
    argument.value = buffer_argument(section, files);
  }
  argument.options = memory_options(section, texels.get());
  if (argument.typed.empty())
    argument.typed = source.empty() ? "{ ... }" : format_value(section.values.at(source).value);
  return argument;
}

KernelArguments kernel_arguments(const SceneDescription& description, std::string_view owner,
                                 SceneFiles& files, const Trust& trust) {
  KernelArguments arguments;
  for (const Section* section : description.all(SectionKind::argument, owner)) {
    const std::string_view key = raw_file_key(*section);
    if (std::error_code missing; !key.empty() && exists(section->get<Path>(key), missing) &&
                                 !trust.allows_bytes(description, *section, key))
      section->fail(key, "the file is outside the scene's folder, so it counts as missing; --trust reads it");
    SaveTarget& save = (arguments[section->id.name] = kernel_argument(*section, files)).save;
    if (save.file.empty() || (save.may_replace = trust.allows_saving(description, *section))) continue;
    if (!lies_within(real_folder_of(save.file), real_folder_of(*section->values.at("save").origin.file)))
      section->fail("save", "the file is outside the scene's folder; --trust lets it save there");
  }
  return arguments;
}

KernelPass kernel_pass(const Section& section, KernelPass pass) {
  const auto extent = [&](const char* key, const std::optional<ivec3>& fallback) -> std::optional<ivec3> {
    if (!section.has(key)) return fallback;
    auto numbers = section.get<Numbers>(key);
    numbers.resize(3, 1);
    return from_value<ivec3>(numbers);
  };
  pass.entry = section.get("entry", pass.entry);
  pass.block = extent("block", pass.block);
  if (section.has("grid") && section.has("threads")) section.fail("threads", "it cannot go with grid");
  if (section.has("grid") || section.has("threads")) {
    pass.grid = extent("grid", {});
    pass.threads = extent("threads", {});
  }
  pass.once = section.get("once", pass.once);
  pass.shared_bytes = section.get("shared_bytes", pass.shared_bytes);
  return pass;
}

}  // namespace

KernelSettings assemble_kernel_source(const SceneDescription& description, SceneFiles& files,
                                      const Trust& trust) {
  const Section& section = description.get({SectionKind::kernel});
  KernelSettings kernel{.name = section.get<std::string>("name", "path"), .file = section.get<Path>("file")};
  if (section.has("file")) {
    if (section.has("name")) section.fail("name", "a kernel has either a name or a file");
    if (!is_kernel_file(kernel.file)) section.fail("file", "expected a .cl or .cu file");
    kernel.plain = !uses_raykiln_header(*load_for(section, "file", [&] { return files.bytes(kernel.file); }));
  }
  const Section& defines = description.get({SectionKind::defines});
  for (const auto& [name, given] : defines.values) {
    const std::string& text = kernel.defines[name] = std::get<std::string>(given.value);
    if (kernel.file.empty() && given.origin.in_file() && !is_plain_number(text))
      defines.fail(name, "a built-in kernel takes only numbers, true and false");
  }
  kernel.checks = section.get("check", false);
  kernel.scene_without_consent = trust.scene_without_consent(description);
  return kernel;
}

KernelSettings assemble_kernel(const SceneDescription& description, SceneFiles& files, const Trust& trust) {
  KernelSettings kernel = assemble_kernel_source(description, files, trust);
  kernel.args = kernel_arguments(description, {}, files, trust);

  const KernelPass shared = kernel_pass(description.get({SectionKind::kernel}), {});
  kernel.passes.clear();
  for (const Section* pass : description.all(SectionKind::pass))
    kernel.passes.emplace_back(kernel_pass(*pass, shared)).args =
        kernel_arguments(description, pass->id.name, files, trust);
  const Section& section = description.get({SectionKind::kernel});
  kernel.has_own_passes = !kernel.passes.empty() || section.has("entry");
  if (auto pixel = section.get<Numbers>("print_pixel"); !pixel.empty()) {
    pixel.resize(2);
    kernel.print_pixel = from_value<ivec2>(pixel);
  }
  if (kernel.passes.empty()) kernel.passes.push_back(shared);
  return kernel;
}

}  // namespace raykiln
