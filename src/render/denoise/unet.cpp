#include "render/denoise/unet.h"

#include <algorithm>
#include <cstring>
#include <glm/gtc/packing.hpp>
#include <utility>

#include "core/resources.h"
#include "render/denoise/pixel_buffers.h"

namespace raykiln {
namespace {

using Widths = std::array<std::array<int, 2>, UNet::levels>;

// As in training/network.py. A width of 0 is no layer.
constexpr int feature_channels = 16, head_channels = 16;
constexpr Widths encoder_widths{{{32}, {64}, {96, 96}, {96}, {96, 96}}};
constexpr Widths decoder_widths{{{32}, {64, 32}, {96, 64}, {96, 96}, {}}};

constexpr float lowest_half = -65504;
/// Every launch starts on a multiple of this many rows, and a plane has room for all that its threads read.
constexpr int row_multiple = 16;
/// About 10 ms of two cores.
constexpr double cpu_launch_cost = 5e8;

int rounded_up(int value, int multiple) { return (value + multiple - 1) / multiple * multiple; }

/// One layer's weights, as the file has them.
struct StoredWeights {
  std::span<const uint16_t> halves;
  int inputs, outputs;

  uint16_t at(int output, int input, int row, int column) const {
    return halves[((output * inputs + input) * 3 + row) * 3 + column];
  }
};

/// As RkWeights in denoise/tensor_convolution.h.
std::vector<uint16_t> for_tensor_cores(const StoredWeights& stored) {
  std::vector<uint16_t> halves;
  for (int output = 0; output < stored.outputs; output += RK_CHANNEL_BLOCK)
    for (int input = 0; input < stored.inputs; input += 2 * RK_PACK_CHANNELS)
      for (int tap = 0; tap < 9; ++tap)
        for (int lane = 0; lane < 32; ++lane)
          for (int i = 0; i < 8; ++i)
            halves.push_back(stored.at(output + i / 4 * RK_PACK_CHANNELS + lane / 4,
                                       input + i / 2 % 2 * RK_PACK_CHANNELS + lane % 4 * 2 + i % 2, tap % 3,
                                       tap / 3));
  return halves;
}

/// As RkWeights in denoise/portable_convolution.h.
std::vector<float> for_strips(const StoredWeights& stored, bool run_down) {
  std::vector<float> values;
  for (int output = 0; output < stored.outputs; output += RK_CHANNEL_BLOCK)
    for (int pack = 0; pack < stored.inputs; pack += RK_PACK_CHANNELS)
      for (int across = 0; across < 3; ++across)
        for (int input = pack; input < pack + RK_PACK_CHANNELS; ++input)
          for (int along = 0; along < 3; ++along)
            for (int i = 0; i < RK_CHANNEL_BLOCK; ++i)
              values.push_back(glm::unpackHalf1x16(
                  stored.at(output + i, input, run_down ? along : across, run_down ? across : along)));
  return values;
}

}  // namespace

UNet::UNet(compute::Device& device, Convolution convolution)
    : device_(device),
      uses_tensor_cores_(convolution == Convolution::fastest && device.info().has_tensor_cores) {
  const auto program = device.build({.resource = "entry/network.cl",
                                     .defines = {{"RK_TENSOR_CORES", std::to_string(uses_tensor_cores_)}},
                                     .fast_math = true});
  convolve_ = program->kernel("convolve");
  if (uses_tensor_cores_) convolve_two_blocks_ = program->kernel("convolve_two_blocks");
  pool_ = program->kernel("pool");
  add_coarse_ = program->kernel("add_coarse");

  const std::string file = find_resource("kernels/denoise/weights.f16").value_or("");
  std::vector<uint16_t> stored(file.size() / 2);
  std::memcpy(stored.data(), file.data(), 2 * stored.size());
  std::span<const uint16_t> halves = stored;
  int channels = feature_channels;
  const auto take_layers = [&](Level& level, const auto& widths) {
    for (const int width : widths)
      if (width > 0) level.layers.push_back(take_layer(halves, std::exchange(channels, width), width));
  };
  for (int i = 0; i < levels; ++i) {
    take_layers(levels_[i], encoder_widths[i]);
    levels_[i].encoder_layers = levels_[i].layers.size();
  }
  for (int i = levels - 1; i >= 0; --i) {
    take_layers(levels_[i], decoder_widths[i]);
    levels_[i].layers.push_back(take_layer(halves, channels, head_channels));
  }
  if (!halves.empty()) throw Error("the denoiser's weights are for a larger network");
}

UNet::Layer UNet::take_layer(std::span<const uint16_t>& halves, int inputs, int outputs) {
  const size_t count = size_t(9) * inputs * outputs;
  if (halves.size() < count + outputs) throw Error("the denoiser's weights are for a smaller network");
  const StoredWeights stored{halves.first(count), inputs, outputs};
  std::vector<float> biases(outputs);
  std::ranges::transform(halves.subspan(count, outputs), biases.begin(), glm::unpackHalf1x16);
  halves = halves.subspan(count + outputs);
  return {inputs, outputs,
          uses_tensor_cores_ ? device_.upload(for_tensor_cores(stored))
                             : device_.upload(for_strips(stored, device_.info().is_gpu)),
          device_.upload(biases)};
}

void UNet::resize(ivec2 size) {
  size = {rounded_up(size.x, alignment), rounded_up(size.y, alignment)};
  if (size == ivec2(planes(0).width, planes(0).height)) return;
  // If memory runs out on the way, the next call starts again.
  levels_[0].planes = {};
  for (int i = levels - 1; i >= 0; --i) {
    Level& level = levels_[i];
    const ivec2 own = size >> i;
    const int pitch = rounded_up(own.x, std::max(RK_TENSOR_WIDTH, RK_CPU_STRIP)) + RK_PLANE_MARGIN;
    // The pack after the last row's end lies in one more row.
    const RkPlanes planes{own.x, own.y, pitch, pitch * (rounded_up(own.y, row_multiple) + 3)};
    const int packs = std::ranges::max_element(level.layers, {}, &Layer::outputs)->outputs / RK_PACK_CHANNELS;
    for (auto& buffer : level.buffers) {
      grow_buffer(device_, buffer, size_t(packs) * planes.plane * sizeof(uvec4));
      buffer->clear();
    }
    level.planes = planes;
  }
}

const compute::Buffer& UNet::head(int level) const {
  return *levels_[level].buffers[levels_[level].layers.size() % 2];
}

void UNet::plan(WorkList& work) {
  const auto cost_of = [&](int level) { return 200.0 * planes(level).plane; };
  for (int i = 0; i < levels; ++i) {
    if (i > 0)
      work.add(cost_of(i - 1), [this, i] { resample(*pool_, i - 1, levels_[i - 1].encoder_layers, 0); });
    plan_layers(work, i, 0, levels_[i].encoder_layers);
  }
  for (int i = levels - 1; i >= 0; --i) {
    if (i < levels - 1)
      work.add(cost_of(i), [this, i] {
        resample(*add_coarse_, i, levels_[i].encoder_layers, levels_[i + 1].layers.size() - 1);
      });
    plan_layers(work, i, levels_[i].encoder_layers, levels_[i].layers.size());
  }
}

void UNet::plan_layers(WorkList& work, int level, size_t first, size_t end) {
  const Level& own = levels_[level];
  for (size_t i = first; i < end; ++i) {
    const double row_cost = 9.0 * own.layers[i].inputs * own.layers[i].outputs * own.planes.width;
    const int band = device_.info().is_gpu ? own.planes.height
                                           : rounded_up(int(cpu_launch_cost / row_cost) + 1, row_multiple);
    for (int row = 0; row < own.planes.height; row += band) {
      const int rows = std::min(band, own.planes.height - row);
      work.add(row_cost * rows, [this, &own, i, row, rows] { convolve(own, i, row, rows); });
    }
  }
}

void UNet::convolve(const Level& level, size_t index, int first_row, int rows) {
  const Layer& layer = level.layers[index];
  const int blocks = layer.outputs / RK_CHANNEL_BLOCK,
            together = uses_tensor_cores_ && blocks % 2 == 0 ? 2 : 1;
  compute::Kernel& kernel = together == 2 ? *convolve_two_blocks_ : *convolve_;
  kernel.set("planes", level.planes);
  kernel.set("source", *level.buffers[index % 2]);
  kernel.set("packs", layer.inputs / RK_PACK_CHANNELS);
  kernel.set("weights", *layer.weights);
  kernel.set("biases", *layer.biases);
  kernel.set("least", &layer == &level.layers.back() ? lowest_half : 0.f);
  kernel.set("target", *level.buffers[1 - index % 2]);
  kernel.set("first_row", first_row);
  const ivec2 tile = uses_tensor_cores_      ? ivec2(RK_TENSOR_WIDTH, RK_TENSOR_HEIGHT)
                     : device_.info().is_gpu ? ivec2(1, RK_GPU_STRIP)
                                             : ivec2(RK_CPU_STRIP, 1);
  const ivec2 tiles = (ivec2(level.planes.width, rows) + tile - 1) / tile;
  device_.launch(kernel, {.threads = {tiles.x * (uses_tensor_cores_ ? 32 : 1), tiles.y, blocks / together},
                          .block = device_.info().is_gpu ? ivec3(32, 4, 1) : ivec3(8, 8, 1)});
}

void UNet::resample(compute::Kernel& kernel, int level, size_t fine_layer, size_t coarse_layer) {
  const Level &fine = levels_[level], &coarse = levels_[level + 1];
  kernel.set("fine_planes", fine.planes);
  kernel.set("fine", *fine.buffers[fine_layer % 2]);
  kernel.set("coarse_planes", coarse.planes);
  kernel.set("coarse", *coarse.buffers[coarse_layer % 2]);
  const RkPlanes& written = &kernel == pool_.get() ? coarse.planes : fine.planes;
  compute::LaunchShape shape = thread_per_pixel({written.width, written.height});
  shape.threads.z = fine.layers[fine_layer].inputs / RK_PACK_CHANNELS;
  device_.launch(kernel, shape);
}

}  // namespace raykiln
