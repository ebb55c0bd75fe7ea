#include "session/output/file_output.h"

#include <map>
#include <set>

#include "core/duration_text.h"
#include "core/log.h"
#include "core/temporary_files.h"
#include "io/whole_image.h"
#include "session/film/parts.h"
#include "session/output/video_encoder.h"

namespace raykiln {
namespace {

/// Any file without the mark may be somebody's finished image.
Path name_for_incomplete(Path output, const FileSet& inputs) {
  std::error_code ignored;
  while (inputs.contains(output) || (is_regular_file(output, ignored) && !is_empty(output, ignored) &&
                                     !image_has_metadata(output, incomplete_mark)))
    output.replace_extension(".partial" + output.extension().string());
  return output;
}

void check_distinct_names(const std::vector<FrameFiles>& frames, const Reports& reports) {
  struct Use {
    const FrameFiles* frame;
    std::string_view what;
  };
  std::map<Path, Use> uses;
  const auto claim = [&](std::string_view option, const Path& file, Use use) {
    const auto [earlier, is_new] = uses.try_emplace(written_file(file), use);
    if (is_new) return;
    if (earlier->second.what != use.what)
      throw UsageError("{} {}: the {} goes there", option, file.string(), earlier->second.what);
    if (earlier->second.frame != use.frame)
      throw UsageError("{} {}: two {}s of this job would have that name", option, file.string(), use.what);
  };
  for (const FrameFiles& frame : frames)
    for (const Path& output : frame.outputs)
      claim("-o", output, is_video_file(output) ? Use{nullptr, "video"} : Use{&frame, "picture"});
  for (const FrameFiles& frame : frames)
    if (frame.checkpoint) claim("--checkpoint", *frame.checkpoint, {&frame, "checkpoint"});
  for (const FrameFiles& frame : frames)
    for (const auto& [key, target] : frame.saves) {
      if (uses.contains(written_file(target.file)))
        throw UsageError("kernel.args.{}.save: another file of this job goes to {}", key,
                         target.file.string());
      claim("save", target.file, {&frame, "kernel's memory"});
    }
  for (const auto& [option, file] : reports)
    claim(option, file, {nullptr, option == "--stats" ? "report" : "file of poses"});
}

ImageMetadata metadata_for(const Path& file, ImageMetadata metadata) {
  if (lowercase_extension(file) != ".exr")
    std::erase_if(metadata, [](const auto& item) { return describes_layers(item.first); });
  return metadata;
}

std::string format_samples(const RenderResult& result) {
  const SampleCounts& counts = result.samples;
  return fmt::format("{}{}{} spp{}", result.is_complete ? "" : "incomplete, ", counts.least,
                     counts.most > counts.least ? fmt::format(" to {}", counts.most) : "",
                     result.seconds ? " in " + format_duration(*result.seconds) : "");
}

}  // namespace

void check_outputs(const std::vector<FrameFiles>& frames, const FileSet& inputs, ivec2 size,
                   const Reports& reports) {
  check_distinct_names(frames, reports);
  // A sequence has many files of one kind in one folder.
  std::set<std::pair<Path, Path>> tried;
  for (const FrameFiles& frame : frames) {
    if (frame.checkpoint) check_is_no_input(*frame.checkpoint, inputs);
    for (const auto& [key, target] : frame.saves) {
      check_is_no_input(target.file, inputs);
      check_save_target(target);
    }
    for (const Path& output : frame.outputs) {
      check_is_no_input(output, inputs);
      if (tried.emplace(output.parent_path(), output.extension()).second)
        is_video_file(output) ? check_video_writable(output) : check_image_writable(output, size);
    }
  }
}

void warn_of_lost_alpha(const std::vector<Path>& outputs, const FilmSettings& film) {
  for (const Path& output : outputs)
    if (film.transparent && !image_keeps_alpha(output) && !video_keeps_alpha(output))
      log::warning("{} cannot be transparent, so its background is black", output.string());
}

bool is_complete_image(const Path& file, ivec2 size, bool is_part) {
  // A video gets its name only once it is whole.
  if (std::error_code missing; is_video_file(file))
    return is_regular_file(file, missing) && !is_empty(file, missing);
  return is_whole_image_file(file, size) && !image_has_metadata(file, incomplete_mark) &&
         (lowercase_extension(file) != ".exr" || image_has_metadata(file, part_mark) == is_part);
}

void FileOutput::write(size_t job, RenderResult result) {
  const std::vector<Path>& outputs = files_.at(job);
  std::vector<ImageChannel> channels;
  if (is_part(result.metadata)) channels = part_channels(result);
  for (auto& [name, values] : result.aovs) channels.push_back({name, values.data()});

  std::string failures;
  const auto attempt = [&](const auto& write) {
    try {
      write();
    } catch (const Error& error) {
      failures += fmt::format("{}{}", failures.empty() ? "" : "; ", error.what());
    }
  };
  for (SavedMemory& memory : result.saved)
    attempt([&] {
      Path& file = memory.target.file;
      // Nothing in these files marks them as incomplete, so the name must.
      if (!result.is_complete)
        file = name_for_incomplete(file.replace_extension(".partial" + file.extension().string()), inputs_);
      write_memory(memory);
      log::info("wrote {}: {} of shape {}", file.string(), memory.array.scalar.name(),
                memory.array.shape_text());
    });
  for (const Path& output : outputs)
    attempt([&] {
      const Path file = result.is_complete ? output : name_for_incomplete(output, inputs_);
      // PPM is chosen for its plain header.
      const bool is_bare = result.is_complete && lowercase_extension(file) == ".ppm";
      FilmSettings film = film_of(result);
      // A part's colours are summed with the others' first.
      if (is_part(result.metadata) && lowercase_extension(file) == ".exr") film.backdrop.reset();
      write_image(file, result.colors, film, is_bare ? ImageMetadata() : metadata_for(file, result.metadata),
                  channels);
      log::info("wrote {}: {}", file.string(), format_samples(result));
    });
  if (!failures.empty()) throw Error("{}", failures);
}

}  // namespace raykiln
