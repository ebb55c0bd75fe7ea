#include "app/outputs.h"

#include <set>

#include "app/progress.h"
#include "compute/devices.h"
#include "core/log.h"
#include "scene/settings.h"

namespace raykiln {
namespace {

void refuse_to_replace(const Path& output, const std::vector<Path>& inputs, const Options& options) {
  std::error_code ignored;
  if (!exists(output, ignored)) return;
  for (const Path& input : inputs)
    if (equivalent(output, input, ignored))
      throw Error("cannot write {}: {}", output.string(),
                  options.command == Command::merge ? "it is one of the parts" : "the scene reads it");
}

bool is_same_name(const Path& a, const Path& b) {
  return a.filename() == b.filename() && weakly_canonical(absolute(a)) == weakly_canonical(absolute(b));
}

Path name_for_incomplete(Path output) {
  if (!is_complete_picture(output)) return output;
  return output.replace_extension(".partial" + output.extension().string());
}

/// A picture that is not denoised as asked is incomplete.
void denoise_picture(Picture& picture, const RecordedView& view, StillDenoiser& denoiser,
                     const std::function<bool()>& is_stopped) {
  std::optional<FloatImage> colors;
  try {
    if (picture.guides.samples > 0)
      colors = denoiser.denoise(picture.film, picture.guides, view.camera, view.full_height, is_stopped);
  } catch (const Error& failure) {
    picture.failure = failure.what();
  }
  picture.is_complete &= colors.has_value();
  if (!colors) return;
  picture.colors = std::move(*colors);
  picture.metadata["raykiln.denoiser"] = denoiser.name();
}

std::string spell_samples(const Picture& picture, std::optional<double> seconds) {
  const SampleCounts& counts = picture.samples;
  return fmt::format("{}{}{} spp{}", picture.is_complete ? "" : "incomplete, ", counts.least,
                     counts.most > counts.least ? fmt::format(" to {}", counts.most) : "",
                     seconds ? " in " + format_duration(*seconds) : "");
}

}  // namespace

std::vector<Path> named_inputs(const Options& options, const SceneDescription& description) {
  std::vector<Path> files = options.inputs;
  for (const Section& section : description.sections())
    for (const Setting& setting : settings_of(section.id.kind))
      if (setting.form.type == ValueType::file && section.has(setting.key))
        files.push_back(section.get<Path>(setting.key));
  return files;
}

void check_outputs(const Options& options, const std::vector<Path>& outputs, const std::vector<Path>& inputs,
                   ivec2 size, bool is_transparent) {
  // A sequence has many files of one kind in one folder.
  std::set<std::pair<Path, Path>> tried;
  for (const Path& output : outputs) {
    refuse_to_replace(output, inputs, options);
    for (const auto& [option, other] :
         {std::pair{"--stats", &options.stats}, {"--checkpoint", &options.checkpoint}})
      if (*other && is_same_name(output, **other))
        throw UsageError("{} {}: the picture goes there", option, (*other)->string());
    if (!tried.emplace(output.parent_path(), output.extension()).second) continue;
    check_image_writable(output, size);
    if (is_transparent && !image_keeps_alpha(output))
      log::warning("{} cannot be transparent, so its background is black", output.string());
  }
  if (!options.stats) return;
  if (options.checkpoint && is_same_name(*options.stats, *options.checkpoint))
    throw UsageError("--stats {}: the checkpoint goes there", options.stats->string());
  check_writable(*options.stats);
  refuse_to_replace(*options.stats, inputs, options);
}

bool is_complete_picture(const Path& file) {
  std::error_code ignored;
  return is_regular_file(file, ignored) && !is_empty(file, ignored) &&
         !image_has_metadata(file, incomplete_mark);
}

std::unique_ptr<StillDenoiser> choose_denoiser(const Options& options) {
  if (!options.denoiser) return nullptr;
  std::unique_ptr<StillDenoiser> denoiser;
  std::string reason;
  try {
    if (options.denoiser != DenoiserChoice::builtin) denoiser = open_oidn(options.threads);
  } catch (const Error& failure) {
    if (options.denoiser == DenoiserChoice::oidn) throw Error("--denoiser oidn: {}", failure.what());
    reason = fmt::format(" ({})", failure.what());
  }
  if (!denoiser) denoiser = make_builtin_denoiser(compute::choose_devices(options.device)[0]);
  log::info("denoising with {}{}", denoiser->name(), reason);
  return denoiser;
}

void save_picture(Picture picture, const std::vector<Path>& outputs, StillDenoiser* denoiser,
                  const std::function<bool()>& is_stopped, std::optional<double> seconds) {
  const RecordedView view = read_view(picture.metadata, outputs[0].string());
  if (denoiser) denoise_picture(picture, view, *denoiser, is_stopped);
  if (picture.colors.pixels.empty()) picture.colors = develop_film(picture.film);
  std::vector<ImageChannel> channels;
  if (is_part(picture.metadata))
    channels = part_channels(picture);
  else
    picture.film = {};
  for (auto& [name, values] : picture.layers) channels.push_back({name, values.data()});
  describe_samples(picture.samples, picture.metadata);
  if (!picture.is_complete) picture.metadata[incomplete_mark] = "true";

  std::string failures = picture.failure;
  for (const Path& output : outputs) {
    try {
      const Path file = picture.is_complete ? output : name_for_incomplete(output);
      // PPM is chosen for its plain header.
      const bool is_bare = picture.is_complete && lowercase_extension(file) == ".ppm";
      write_image(file, picture.colors, view.film, is_bare ? ImageMetadata() : picture.metadata, channels);
      log::info("wrote {}: {}", file.string(), spell_samples(picture, seconds));
    } catch (const Error& error) {
      failures += fmt::format("{}{}", failures.empty() ? "" : "; ", error.what());
    }
  }
  if (!failures.empty()) throw Error("{}", failures);
}

}  // namespace raykiln
