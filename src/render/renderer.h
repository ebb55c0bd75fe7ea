#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "compute/device.h"
#include "scene/scene.h"

namespace raykiln {

/// A rectangle of the image, in pixels from its top left corner.
struct Region {
  ivec2 corner{0};
  ivec2 size{0};

  size_t pixels() const { return size_t(size.x) * size.y; }
  bool operator==(const Region&) const = default;
};

/// Which samples of which pixels.
struct SampleRange {
  Region region;         ///< Within `scene.render.size`. The frame texture has this size.
  int first_sample = 0;  ///< The index of the first sample, for a share of a render.
  /// Lets the first samples use what was learned about the last scene, so that they come sooner.
  bool is_interactive = false;
  int frame = 0;         ///< Its number in a sequence, for a user's kernel.
  bool forgets = false;  ///< Such a kernel starts even the memory that it keeps afresh.
};

/// The `time` and `mouse` of a user's kernel.
struct LiveInputs {
  float time = 0;
  vec4 mouse{0};
};

/// How much one call may queue.
struct Slice {
  uint64_t paths = 0;    ///< About this many camera paths. A user's kernel may round up to whole images.
  int sample_limit = 0;  ///< No pixel gets more samples than this since the restart.
  LiveInputs live;
};

struct RenderStats {
  double build_seconds = 0;
  double compile_seconds = 0;
  uint64_t paths = 0;  ///< Since the restart.
  uint64_t rays = 0;   ///< Closest-hit and shadow rays since the restart.
};

/// Makes images on one device. Its calls queue work and return; the device's events tell when it is done.
class Renderer {
 public:
  virtual ~Renderer() = default;

  /// Whether `restart` can take this scene at once. If not, it builds BVHs or compiles first.
  virtual bool is_quick_change(const Scene& scene) const = 0;
  /// Work for another thread that makes the change quick. There is none where it takes a new renderer.
  virtual std::function<void()> preparation_for(const Scene& scene) const = 0;
  /// Uploads what differs from the last scene, and starts an empty image.
  virtual void restart(const Scene& scene, const SampleRange& range) = 0;
  /// Queues a slice of any work that must precede the next samples, and returns its cost in paths. Calling it
  /// is optional: `advance` does at once whatever is left.
  virtual uint64_t prepare(const Slice&) { return 0; }
  /// Queues more of the image, and returns the number of paths. It may write to `frame`.
  virtual uint64_t advance(const Slice& slice, compute::Texture& frame) = 0;
  /// Leaves the image so far in `frame`: linear, premultiplied RGBA.
  virtual void present(compute::Texture& frame) = 0;

  /// The samples queued for every pixel since the restart.
  virtual int samples() const = 0;
  /// Waits for the device.
  virtual RenderStats stats() const = 0;
};

class GeometryCache;

/// The renderer for `scene.kernel`, with its BVHs built and its kernels compiled. Call `restart` next.
std::unique_ptr<Renderer> make_renderer(compute::Device& device, const Scene& scene,
                                        GeometryCache* cache = nullptr);

}  // namespace raykiln
