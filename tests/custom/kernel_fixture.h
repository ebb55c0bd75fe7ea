#pragma once

#include <gmock/gmock.h>

#include "document/assembler.h"
#include "io/file_cache.h"
#include "io/scene_file.h"
#include "render/custom/custom_renderer.h"
#include "support/devices.h"
#include "support/error_text.h"
#include "support/scratch_folder.h"

namespace raykiln {

using testing::AllOf, testing::Each, testing::ElementsAre, testing::HasSubstr;
using Pixels = std::vector<vec4>;

/// Loads scenes as the command line does, and runs their kernels on the test's device.
class KernelTest : public DeviceTest {
 protected:
  Scene load(const std::vector<Path>& inputs, const std::vector<std::string>& sets = {}) {
    std::vector<Override> overrides(sets.size());
    std::transform(sets.begin(), sets.end(), overrides.begin(), parse_override);
    return SceneAssembler(files_).assemble(describe_scene(inputs, overrides)).scene;
  }

  /// With the prelude before it, on line 1, so that it runs under either API.
  Path write_kernel(const std::string& source) {
    return folder.write("mine.cl", "#include <compat/prelude.h>\n" + source);
  }

  Scene load_kernel(const std::string& source, const std::string& scene_file,
                    const std::vector<std::string>& sets = {}) {
    return load({folder.write("scene.toml", scene_file), write_kernel(source)}, sets);
  }

  static Pixels read_pixels(const compute::Texture& frame) {
    Pixels pixels(frame.shape().values() / 4);
    frame.read({&pixels[0].x, frame.shape().values()});
    return pixels;
  }

  static Pixels draw(Renderer& renderer, const Scene& scene, int samples = 1, const LiveInputs& live = {}) {
    return draw(renderer, scene, SampleRange{.region = {.size = scene.render.size}}, samples, live);
  }

  static Pixels draw(Renderer& renderer, const Scene& scene, const SampleRange& range, int samples,
                     const LiveInputs& live = {}) {
    const auto frame = device().create_texture({.size = {range.region.size, 1}});
    renderer.restart(scene, range);
    while (renderer.samples() < samples)
      renderer.advance({.paths = 1000, .sample_limit = samples, .live = live}, *frame);
    renderer.present(*frame);
    return read_pixels(*frame);
  }

  static Pixels draw(const Scene& scene, int samples = 1) {
    return draw(*make_renderer(device(), scene), scene, samples);
  }

  ScratchFolder folder;

 private:
  FileCache files_;
};

}  // namespace raykiln
