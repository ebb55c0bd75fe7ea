#include "app/commands.h"
#include "app/outputs.h"

namespace raykiln {

int merge_command(const Options& options) {
  Picture picture = merge_parts(options.inputs, options.allow_partial);
  FileSet parts;
  parts.add(options.inputs);
  check_outputs(options, {{options.outputs}}, parts, picture.film.size());
  warn_of_lost_alpha(options.outputs, read_view(picture.metadata, options.inputs[0].string()).film);
  if (options.denoiser && picture.guides.samples == 0)
    throw Error("--denoise: these parts have no guides; only the path tracer's complete parts do");
  const auto denoiser = choose_denoiser(options);
  save_picture(std::move(picture), options.outputs, parts, denoiser.get(), [] { return false; });
  return 0;
}

}  // namespace raykiln
