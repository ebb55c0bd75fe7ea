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

TextureArgument texture_argument(const Section& section, SceneFiles& files) {
  TextureArgument texture{.file = section.get<Path>("texture"),
                          .linear_filter = section.get<std::string>("filter", "linear") == "linear",
                          .normalized = section.get("normalized", true),
                          .srgb = section.get("srgb", true)};
  texture.texels = load_for(section, "texture", [&] {
    return files.texels(texture.file, section.get<Numbers>("size"), texture.srgb);
  });
  const auto wraps = section.get("wrap", Words{texture.normalized ? "repeat" : "clamp"});
  if (wraps.size() > 1 && int(wraps.size()) != texture.texels->dimensions)
    section.fail("wrap", fmt::format("expected one mode, or one for each of the texture's {} axes",
                                     texture.texels->dimensions));
  const auto& modes = find_setting(SectionKind::argument, "wrap")->form.choices;
  for (size_t axis = 0; axis < texture.wrap.size(); ++axis) {
    const std::string& mode = wraps[std::min(axis, wraps.size() - 1)];
    texture.wrap[axis] = Wrap(std::find(modes.begin(), modes.end(), mode) - modes.begin());
  }
  return texture;
}

KernelArgument kernel_argument(const Section& section, SceneFiles& files) {
  std::string source;
  for (const char* key : {"value", "texture", "buffer", "bytes", "bytes_per_pixel"}) {
    if (!section.has(key)) continue;
    if (!source.empty()) section.fail(key, fmt::format("it cannot go with {}", source));
    source = key;
  }
  if (source.empty()) section.fail({}, "it needs a value, texture, buffer, bytes or bytes_per_pixel");
  for (const auto& [key, given] : section.values)
    if (source != "texture" && key != source) section.fail(key, "only a texture has this key");

  KernelArgument argument{.place = section.origin.place, .typed = section.origin.typed};
  if (source == "texture") {
    argument.value = texture_argument(section, files);
  } else if (source == "value") {
    argument.value = NumberArgument{section.get<Numbers>("value")};
  } else {
    BufferArgument buffer{.file = section.get<Path>("buffer"),
                          .bytes = section.get<size_t>("bytes"),
                          .bytes_per_pixel = section.get<size_t>("bytes_per_pixel")};
    if (source == "buffer") {
      buffer.contents = load_for(section, "buffer", [&] { return files.bytes(buffer.file); });
      buffer.bytes = buffer.contents->size();
    }
    argument.value = buffer;
  }
  if (argument.typed.empty()) argument.typed = format_value(section.values.at(source).value);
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
    arguments[section->id.name] = kernel_argument(*section, files);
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
  pass.grid = extent("grid", pass.grid);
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
  if (kernel.passes.empty()) kernel.passes.push_back(shared);
  return kernel;
}

}  // namespace raykiln
