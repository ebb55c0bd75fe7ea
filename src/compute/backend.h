#pragma once

// What the two back ends have in common. Nothing outside this folder needs it.

#include <atomic>

#include "compute/device.h"
#include "compute/source/includes.h"

namespace raykiln::compute {

/// Counts bytes in a device's total for as long as it lives.
class CountedBytes {
 public:
  CountedBytes(std::atomic<size_t>& total, size_t bytes) : total_(total), bytes_(bytes) { total_ += bytes_; }
  CountedBytes(const CountedBytes&) = delete;
  CountedBytes& operator=(const CountedBytes&) = delete;
  ~CountedBytes() { total_ -= bytes_; }

 private:
  std::atomic<size_t>& total_;
  size_t bytes_;
};

OutOfMemory out_of_memory(const DeviceInfo& device, size_t wanted, size_t held, std::string_view api_error);
void check_memory_cap(const DeviceInfo& device, size_t wanted, size_t held);

void check_buffer_range(const Buffer& buffer, size_t offset, size_t bytes);
/// `limit` is the device's largest size for that many dimensions.
void check_texture_shape(const TextureShape& shape, ivec3 limit);
void check_texture_bytes(const TextureShape& shape, size_t bytes);
/// False if there is nothing to run.
bool check_launch_shape(const Kernel& kernel, const LaunchShape& shape);
std::string size_text(ivec3 size);

inline ivec3 blocks_to_cover(ivec3 threads, ivec3 block) { return (threads - 1) / block + 1; }

/// The rows of blocks that the launch runs, from x up to y.
inline ivec2 block_rows(const LaunchShape& shape, int block_height) {
  const ivec2 rows = shape.band.value_or(ivec2(0, shape.threads.y));
  return rows / block_height + min(rows % block_height, 1);
}

/// The source with RK_GPU and RK_WARPS.
ExpandedSource expand_for_device(ProgramSource source, const DeviceInfo& device);

/// In the form that nvidia-smi prints, less the prefix.
std::string uuid_text(std::span<const std::byte, 16> uuid);

class ProgramBase : public Program {
 public:
  ProgramBase(const ExpandedSource& source, std::vector<Signature> signatures, std::string log)
      : name_(source.name),
        files_(source.files),
        runs_in_bands_(source.runs_in_bands),
        words_(source.words),
        signatures_(std::move(signatures)),
        log_(std::move(log)) {}

  std::string log() const override { return log_; }
  const std::vector<Signature>& signatures() const override { return signatures_; }
  const std::vector<Path>& files() const override { return files_; }
  bool runs_in_bands() const override { return runs_in_bands_; }
  const SourceWords& words() const override { return words_; }

 protected:
  const Signature& signature_of(std::string_view entry) const;

 private:
  std::string name_;
  std::vector<Path> files_;
  bool runs_in_bands_;
  SourceWords words_;
  std::vector<Signature> signatures_;
  std::string log_;
};

}  // namespace raykiln::compute
