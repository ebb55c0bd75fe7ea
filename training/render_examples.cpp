// Renders for dataset.py, which would otherwise start a process for each of thousands of small pictures.
// A line of input is `IS_NEW_WORLD SEED HAS_GUIDES COUNT SAMPLES... FILE`. For each number of samples, the
// output has the film's bytes, and with guides, their number of samples as an int and then their bytes.
#include <iostream>

#include "compute/devices.h"
#include "document/assembler.h"
#include "io/file_cache.h"
#include "io/scene_file.h"
#include "process/setup.h"
#include "render/denoise/guides.h"
#include "render/path/path_tracer.h"

namespace raykiln {
namespace {

struct Request {
  bool is_new_world = false, has_guides = false;
  uint32_t seed = 0;
  std::vector<int> samples;
  std::string file;
};

bool read_request(Request& request) {
  size_t count = 0;
  std::cin >> request.is_new_world >> request.seed >> request.has_guides >> count;
  request.samples.resize(count);
  for (int& samples : request.samples) std::cin >> samples;
  return bool(std::getline(std::cin >> std::ws, request.file));
}

void send(std::span<const std::byte> bytes) {
  std::cout.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).flush();
}

void send(const compute::Buffer& buffer, size_t size) {
  std::vector<std::byte> bytes(size);
  buffer.read_bytes(bytes, 0);
  send(bytes);
}

void serve(compute::Device& device) {
  FileCache files;
  SceneAssembler assembler(files);
  std::optional<PathTracer> tracer;
  for (Request request; read_request(request);) {
    Scene scene = assembler.assemble(describe_scene({request.file})).scene;
    scene.render.seed = request.seed;
    if (request.is_new_world || !tracer) tracer.emplace(device, scene);
    const SampleRange range{{ivec2(0), scene.render.size}};
    const uint64_t pixels = range.region.pixels();
    tracer->restart(scene, range);
    Guides guides(device, tracer->device_scene());
    guides.restart(range);
    const auto frame = device.create_texture({});
    for (const int samples : request.samples) {
      while (tracer->samples() < samples)
        tracer->advance({.paths = pixels * samples, .sample_limit = samples}, *frame);
      send(tracer->film(), pixels * sizeof(RkFilmPixel));
      if (!request.has_guides) continue;
      guides.follow(pixels * samples, pixels * samples);
      const std::array guide_samples{guides.samples()};
      send(std::as_bytes(std::span(guide_samples)));
      send(guides.sums(), pixels * sizeof(RkGuide));
    }
  }
}

}  // namespace
}  // namespace raykiln

int main(int count, char** arguments) try {
  using namespace raykiln;
  process::set_up_program();
  serve(*compute::open_device(compute::choose_devices(count > 1 ? arguments[1] : "auto")[0]));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
