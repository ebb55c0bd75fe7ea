#include "app/consent.h"

#include <iostream>

#include "core/log.h"
#include "core/text.h"
#include "platform/terminal.h"

namespace raykiln {

bool ask_for_consent(const Path& scene_file) {
  if (!platform::can_ask_on_terminal()) return false;
  fmt::print(stderr,
             "{} brings code of its own, which would run with your rights on this CPU device.\n"
             "Trust the scenes in {} from now on? [y/N] ",
             log::printable(scene_file.string()), log::printable(real_folder_of(scene_file).string()));
  std::string answer;
  std::getline(std::cin, answer);
  answer = lowercase(trim(answer));
  return answer == "y" || answer == "yes";
}

}  // namespace raykiln
