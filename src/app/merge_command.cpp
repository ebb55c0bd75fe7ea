#include "app/commands.h"
#include "session/output/merge.h"

namespace raykiln {

int merge_command(const Options& options) {
  Session session(options.session);
  merge_to_files(session,
                 {options.inputs, options.render.outputs, options.render.denoiser, options.allow_partial});
  return 0;
}

}  // namespace raykiln
