#pragma once

#include <algorithm>
#include <memory>
#include <optional>

#include "compute/device_info.h"
#include "compute/errors.h"
#include "compute/program.h"
#include "compute/sharing.h"

namespace raykiln::compute {

struct LaunchShape {
  /// In all. OpenCL runs exactly these if `block` is absent; otherwise they are rounded up to whole blocks.
  ivec3 threads{1};
  std::optional<ivec3> block;
  size_t shared_bytes = 0;
  /// Runs only the blocks that begin in these rows of threads, from x up to y. It needs
  /// Program::runs_in_bands.
  std::optional<ivec2> band;
};

/// A point in a stream.
class Event {
 public:
  virtual ~Event() = default;

  virtual bool done() const = 0;
  virtual void wait() const = 0;
  /// Time on the device since `earlier`. Waits for this event.
  virtual double seconds_since(const Event& earlier) const = 0;
};

/// An in-order queue of a device. Any thread may call it.
class Stream {
 public:
  virtual ~Stream() = default;

  /// Queues the kernel with the values bound now, and does not wait.
  virtual void launch(Kernel& kernel, const LaunchShape& shape) = 0;
  /// An event that is done once all work queued so far is. It also starts that work.
  virtual std::unique_ptr<Event> record() = 0;
  /// Holds back later work until this event of the same device is done. The drivers' streams do so without
  /// blocking the caller.
  virtual void wait_for(const Event& event) { event.wait(); }
  virtual void finish() = 0;
  /// Its CUstream.
  virtual void* cuda_stream() const { throw Error("this is not a CUDA stream"); }
};

/// A device, and its main stream, on which its buffers and textures are read, written and freed. It outlives
/// all that it makes.
class Device : public Stream {
 public:
  virtual const DeviceInfo& info() const = 0;
  /// Held by live buffers and textures.
  virtual size_t allocated_bytes() const = 0;
  /// What is left. Only CUDA can tell what other programs hold.
  virtual size_t free_bytes() const {
    return info().memory_bytes - std::min(allocated_bytes(), info().memory_bytes);
  }
  /// The time that a compiler has been at work so far: in `build` or, as PoCL's is, at a kernel's first
  /// launch.
  virtual double compile_seconds() const = 0;

  /// Its contents are undefined. A size of 0 is allowed, and can be bound.
  virtual std::unique_ptr<Buffer> create_buffer(size_t bytes) = 0;
  virtual std::unique_ptr<Texture> create_texture(const TextureShape& shape) = 0;
  /// Compiles, or loads from the disk cache. A failure is a BuildError with the compiler's log.
  /// RK_GPU and RK_WARPS are always defined, as 0 or 1.
  virtual std::unique_ptr<Program> build(const ProgramSource& source) = 0;

  /// These need the graphics context to be current. Where the device cannot share, the Error says why.
  virtual std::unique_ptr<Imported<Texture>> import_texture(const GraphicsTexture& texture) = 0;
  virtual std::unique_ptr<Imported<Buffer>> import_buffer(const GraphicsBuffer& buffer) = 0;

  /// A buffer over CUDA memory that another owns, on this device.
  virtual std::unique_ptr<Buffer> borrow_buffer(void*, size_t) {
    throw Error("{} is not a CUDA device", info().id());
  }

  /// Only events order it with other streams. What its launches use must live until they are done.
  virtual std::unique_ptr<Stream> create_stream() { throw Error("{} has only one stream", info().name); }

  template <class Range>
  std::unique_ptr<Buffer> upload(const Range& items) {
    auto buffer = create_buffer(std::span(items).size_bytes());
    buffer->write(items);
    return buffer;
  }
};

}  // namespace raykiln::compute
