// Prints the times of docs/denoising.md. They do not depend on what a picture shows.
#include <algorithm>
#include <random>

#include "compute/devices.h"
#include "core/log.h"
#include "core/stopwatch.h"
#include "process/setup.h"
#include "render/denoise/neural_filter.h"
#include "session/denoise/image_denoiser.h"

namespace raykiln::bench {
namespace {

constexpr ivec2 picture_size(1920, 1080);

void print_median_time(std::string_view label, int count, const std::function<void()>& work) {
  work();
  std::vector<double> times;
  for (int i = 0; i < count; ++i) {
    const Stopwatch watch;
    work();
    times.push_back(1e3 * watch.seconds());
  }
  std::ranges::sort(times);
  fmt::print("  {}: {:.2f} ms\n", label, times[times.size() / 2]);
}

void measure_denoisers(const compute::DeviceInfo& info) {
  Film film(SampleRange{{ivec2(0), picture_size}});
  std::mt19937 random(1);
  for (RkFilmPixel& pixel : film.pixels) {
    const float light = std::exponential_distribution<float>()(random);
    pixel = {.sum = vec4(vec3(light), 32), .luminance_squares = light * light, .samples = 32};
  }
  const GuideImage guides{32,
                          std::vector(film.pixels.size(), RkGuide{vec4(16), {0, 0, 32, 64}, {0, 0, 0, 32}})};

  const auto device = compute::open_device(info);
  const auto sums = device->upload(film.pixels), guide_sums = device->upload(guides.sums);
  for (const Convolution convolution : {Convolution::fastest, Convolution::portable}) {
    const bool is_portable = convolution == Convolution::portable;
    if (!is_portable && !info.has_tensor_cores) continue;
    NeuralFilter filter(*device, convolution);
    print_median_time(is_portable ? "on the device, portable" : "on the device, tensor cores",
                      info.is_gpu ? 51 : 5, [&] {
                        WorkList work;
                        filter.plan({picture_size, sums.get(), guide_sums.get(), guides.samples}, work);
                        work.run();
                        device->finish();
                      });
  }
  const auto time_from_host = [&](const std::unique_ptr<ImageDenoiser>& denoiser) {
    print_median_time("from and to the host, " + denoiser->name(), 5,
                      [&] { denoiser->denoise(film, guides, [] { return false; }); });
  };
  time_from_host(make_builtin_denoiser(info));
  time_from_host(open_oidn(info.is_gpu));
}

}  // namespace
}  // namespace raykiln::bench

int main(int argc, char** argv) try {
  using namespace raykiln;
  process::set_up_program();
  if (argc != 2 || argv[1][0] == '-') throw Error("usage: raykiln-bench-denoise DEVICE");
  const compute::DeviceInfo info = compute::choose_devices(argv[1]).front();
  fmt::print("{}: {}, driver {}\n", info.id(), info.name, info.driver);
  bench::measure_denoisers(info);
  return 0;
} catch (const std::exception& error) {
  raykiln::log::write(raykiln::log::Level::error, error.what());
  return 1;
}
