#include "app/commands.h"

namespace raykiln {

int view_command(const Options& /*options*/) {
  throw Error("this build has no viewer; use `raykiln render SCENE -o FILE`");
}

}  // namespace raykiln
