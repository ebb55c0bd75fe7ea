#pragma once

#include <map>
#include <tuple>
#include <utility>

#include "document/description.h"
#include "document/scene_files.h"
#include "document/trust.h"

namespace raykiln {

/// Gives a model's section its file or shape, split, smoothed and cut down as that asks. It remembers the
/// last scene's results.
class ModelEditor {
 public:
  std::shared_ptr<const Model> model_of(const Section& section, SceneFiles& files, const Trust& trust);
  /// Forgets what has not been asked for since the last call.
  void forget_unused() { earlier_ = std::exchange(results_, {}); }

 private:
  using ModelPointer = std::shared_ptr<const Model>;
  /// The source, the key, and its value.
  using Step = std::tuple<ModelPointer, std::string, Value>;

  ModelPointer edited(const ModelPointer& source, const Section& section, const std::string& key,
                      const std::function<void(Model&)>& edit);

  std::map<Step, ModelPointer> results_, earlier_;
};

}  // namespace raykiln
