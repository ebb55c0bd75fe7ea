#include "app/outputs.h"

#include "core/log.h"
#include "io/image_writer.h"
#include "scene/settings.h"

namespace raykiln {
namespace {

constexpr const char* incomplete_mark = "raykiln.incomplete";

std::vector<Path> named_inputs(const Options& options, const SceneDescription& description) {
  std::vector<Path> files = options.inputs;
  for (const Section& section : description.sections)
    for (const Setting& setting : settings_of(section.id.kind))
      if (setting.form.type == ValueType::file && section.has(setting.key))
        files.push_back(section.get<Path>(setting.key));
  return files;
}

void refuse_to_replace(const Path& output, const std::vector<Path>& inputs) {
  std::error_code ignored;
  for (const Path& input : inputs)
    if (equivalent(output, input, ignored))
      throw Error("cannot write {}: the scene reads it", output.string());
}

Path name_for_incomplete(Path output) {
  if (!exists(output) || image_has_metadata(output, incomplete_mark)) return output;
  return output.replace_extension(".partial" + output.extension().string());
}

}  // namespace

void check_outputs(const Options& options, const SceneDescription& description, ivec2 size) {
  const std::vector<Path> inputs = named_inputs(options, description);
  const bool is_transparent = description.get({SectionKind::film}).get("transparent", false);
  for (const Path& output : options.outputs) {
    check_image_writable(output, size);
    refuse_to_replace(output, inputs);
    if (is_transparent && !image_keeps_alpha(output))
      log::warning("{} cannot be transparent, so its background is black", output.string());
    if (options.stats && weakly_canonical(absolute(output)) == weakly_canonical(absolute(*options.stats)))
      throw UsageError("--stats {}: the picture goes there", options.stats->string());
  }
  if (!options.stats) return;
  check_writable(*options.stats);
  refuse_to_replace(*options.stats, inputs);
}

std::vector<Path> save_outputs(const std::vector<Path>& outputs, const FloatImage& picture,
                               const FilmSettings& film, bool is_complete) {
  ImageMetadata metadata;
  if (!is_complete) metadata[incomplete_mark] = "true";
  std::vector<Path> written;
  std::string failures;
  for (const Path& output : outputs) {
    try {
      written.push_back(is_complete ? output : name_for_incomplete(output));
      write_image(written.back(), picture, film, metadata);
    } catch (const Error& error) {
      failures += fmt::format("{}{}", failures.empty() ? "" : "; ", error.what());
    }
  }
  if (!failures.empty()) throw Error("{}", failures);
  return written;
}

}  // namespace raykiln
