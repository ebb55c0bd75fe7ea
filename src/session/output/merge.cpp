#include "session/output/merge.h"

#include "session/film/parts.h"
#include "session/output/file_output.h"
#include "session/output/video_encoder.h"

namespace raykiln {

void merge_to_files(Session& session, const MergeRequest& request) {
  for (const Path& output : request.outputs)
    if (is_video_file(output))
      throw UsageError("-o {}: the parts make one picture, and no video", output.string());
  RenderResult whole = merge_parts(request.parts, request.allows_partial);
  FileSet parts;
  parts.add(request.parts);
  for (const Path& output : request.outputs)
    if (parts.contains(output)) throw Error("cannot write {}: it is one of the parts", output.string());
  check_outputs({{request.outputs}}, parts, whole.film.size());
  warn_of_lost_alpha(request.outputs, read_film_settings(whole.metadata, request.parts[0].string()));
  if (request.denoiser && whole.guides.samples == 0)
    throw Error("--denoise: these parts have no guides; only complete parts of a kernel with a scene do");
  FileOutput output({request.outputs}, parts);
  session.write(std::move(whole), request.denoiser, output);
}

}  // namespace raykiln
