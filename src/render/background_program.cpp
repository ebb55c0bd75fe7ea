#include "render/background_program.h"

#include <utility>

namespace raykiln {

BackgroundProgram::BackgroundProgram(std::shared_ptr<ProgramCache> programs, std::string resource)
    : programs_(std::move(programs)), source_{.resource = std::move(resource), .fast_math = true} {}

void BackgroundProgram::set_defines(const Defines& defines) {
  if (std::exchange(source_.defines, defines) == defines) return;
  kernels_.clear();
  if (program_.valid()) outdated_.push_back(std::exchange(program_, {}));
  std::erase_if(outdated_, [](const auto& old) {
    return old.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
}

void BackgroundProgram::start() {
  if (program_.valid()) return;
  // The compiler's time is left out of a render's, so none of the render's may pass meanwhile.
  programs_->device().finish();
  program_ = std::async(std::launch::async,
                        [programs = programs_, source = source_] { return programs->get(source); });
}

bool BackgroundProgram::is_ready() {
  start();
  return program_.wait_for(std::chrono::milliseconds(5)) == std::future_status::ready;
}

compute::Kernel& BackgroundProgram::kernel(const std::string& name) {
  start();
  std::unique_ptr<compute::Kernel>& kernel = kernels_[name];
  if (!kernel) kernel = program_.get()->kernel(name);
  return *kernel;
}

}  // namespace raykiln
