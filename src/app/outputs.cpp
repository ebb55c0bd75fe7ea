#include "app/outputs.h"

#include <map>
#include <set>

#include "app/progress.h"
#include "app/stats_file.h"
#include "compute/devices.h"
#include "core/log.h"
#include "core/temporary_files.h"
#include "io/whole_image.h"
#include "render/custom/kernel_devices.h"

namespace raykiln {
namespace {

/// Any file without the mark may be somebody's finished picture.
Path name_for_incomplete(Path output, const FileSet& inputs) {
  std::error_code ignored;
  while (inputs.contains(output) || (is_regular_file(output, ignored) && !is_empty(output, ignored) &&
                                     !image_has_metadata(output, incomplete_mark)))
    output.replace_extension(".partial" + output.extension().string());
  return output;
}

void check_distinct_names(const Options& options, const std::vector<PictureFiles>& pictures) {
  struct Use {
    const PictureFiles* picture;
    std::string_view what;
  };
  std::map<Path, Use> uses;
  const auto claim = [&](std::string_view option, const Path& file, Use use) {
    const auto [earlier, is_new] = uses.try_emplace(written_file(file), use);
    if (is_new) return;
    if (earlier->second.what != use.what)
      throw UsageError("{} {}: the {} goes there", option, file.string(), earlier->second.what);
    if (earlier->second.picture != use.picture)
      throw UsageError("{} {}: two {}s of this job would have that name", option, file.string(), use.what);
  };
  for (const PictureFiles& picture : pictures)
    for (const Path& output : picture.outputs) claim("-o", output, {&picture, "picture"});
  for (const PictureFiles& picture : pictures)
    if (picture.checkpoint) claim("--checkpoint", *picture.checkpoint, {&picture, "checkpoint"});
  if (options.stats) claim("--stats", *options.stats, {nullptr, "report"});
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

void check_outputs(const Options& options, const std::vector<PictureFiles>& pictures, const FileSet& inputs,
                   ivec2 size) {
  check_distinct_names(options, pictures);
  // A sequence has many files of one kind in one folder.
  std::set<std::pair<Path, Path>> tried;
  for (const PictureFiles& picture : pictures) {
    if (picture.checkpoint) check_is_no_input(*picture.checkpoint, inputs);
    for (const Path& output : picture.outputs) {
      if (options.command == Command::merge && inputs.contains(output))
        throw Error("cannot write {}: it is one of the parts", output.string());
      check_is_no_input(output, inputs);
      if (tried.emplace(output.parent_path(), output.extension()).second) check_image_writable(output, size);
    }
  }
  if (options.stats) check_stats_file(*options.stats, inputs);
}

void warn_of_lost_alpha(const std::vector<Path>& outputs, const FilmSettings& film) {
  for (const Path& output : outputs)
    if (film.transparent && !image_keeps_alpha(output))
      log::warning("{} cannot be transparent, so its background is black", output.string());
}

bool is_complete_picture(const Path& file, ivec2 size, bool is_part) {
  return is_whole_image_file(file, size) && !image_has_metadata(file, incomplete_mark) &&
         (lowercase_extension(file) != ".exr" || image_has_metadata(file, part_mark) == is_part);
}

std::unique_ptr<StillDenoiser> choose_denoiser(const Options& options,
                                               const std::optional<compute::DeviceInfo>& device) {
  if (!options.denoiser) return nullptr;
  std::unique_ptr<StillDenoiser> denoiser;
  std::string reason;
  try {
    if (options.denoiser != DenoiserChoice::builtin) denoiser = open_oidn(options.threads);
  } catch (const Error& failure) {
    if (options.denoiser == DenoiserChoice::oidn) throw Error("--denoiser oidn: {}", failure.what());
    reason = fmt::format(" ({})", failure.what());
  }
  if (!denoiser)
    start_with_fallback({}, options.device, device ? *device : compute::choose_devices(options.device)[0],
                        [&](const compute::DeviceInfo& chosen) { denoiser = make_builtin_denoiser(chosen); });
  log::info("denoising with {}{}", denoiser->name(), reason);
  return denoiser;
}

void save_picture(Picture picture, const std::vector<Path>& outputs, const FileSet& inputs,
                  StillDenoiser* denoiser, const std::function<bool()>& is_stopped,
                  std::optional<double> seconds) {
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
      const Path file = picture.is_complete ? output : name_for_incomplete(output, inputs);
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
