// Prints the table of docs/performance.md, which describes the method.
#include <CLI/CLI.hpp>

#include "compute/devices.h"
#include "core/log.h"
#include "export.h"
#include "io/image_writer.h"
#include "io/load_scene.h"
#include "process/setup.h"
#include "rendering.h"
#include "table.h"
#include "traversal.h"

namespace raykiln::bench {
namespace {

struct Options {
  std::vector<std::string> scenes, sets, variants;
  std::string devices = "auto", yardstick, ao_kernel, images, exports;
  double seconds = 1;
  bool brief = false;
};

/// "A=1,B=2" as the kernels' defines.
Scene with_defines(Scene scene, const std::string& variant) {
  for (const std::string& define : CLI::detail::split(variant, ','))
    if (const size_t equals = define.find('='); equals != std::string::npos)
      scene.kernel.defines[define.substr(0, equals)] = define.substr(equals + 1);
  return scene;
}

/// All the figures of one scene.
class SceneBench {
 public:
  SceneBench(const Options& options, const Path& file, Table& table)
      : options_(options), file_(file), table_(table), scene_(load_scene({file}, options.sets)) {
    table.begin_scene(file.stem());
    if (options.yardstick.empty()) return;
    yardstick_ =
        options.yardstick == "embree" ? run_embree(scene_) : run_yardstick(options.yardstick, scene_);
    for (const RaySet* set : ray_sets())
      table.add("yardstick " + set->name + ", Mrays/s", set->mrays_per_second, 1);
  }

  void measure(compute::Device& device, const std::string& variant) {
    const std::string label =
        backend_name(device.info().backend) + (variant.empty() ? "" : " " + variant) + ": ";
    const Scene scene = with_defines(scene_, variant);
    if (yardstick_) add_traversal(device, scene, label);
    if (options_.seconds > 0) add_rendering(device, scene, label + "path tracer");
    if (options_.ao_kernel.empty()) return;
    Scene occlusion = scene;
    occlusion.kernel.file = options_.ao_kernel;
    add_rendering(device, occlusion, label + "AO kernel");
  }

 private:
  std::array<const RaySet*, 3> ray_sets() const {
    return {&yardstick_->primary, &yardstick_->diffuse, &yardstick_->shadow};
  }

  void add_traversal(compute::Device& device, const Scene& scene, const std::string& label) {
    const auto results = measure_traversal(device, scene, opaque_cache_, *yardstick_);
    double agreement = 1;
    for (size_t i = 0; i < results.size(); ++i) {
      const RaySet& set = *ray_sets()[i];
      table_.add(label + set.name + ", x yardstick", results[i].mrays_per_second / set.mrays_per_second, 2);
      agreement = std::min(agreement, results[i].agreement);
    }
    if (!options_.brief) table_.add(label + "least agreement, %", 100 * agreement, 3);
  }

  void add_rendering(compute::Device& device, const Scene& scene, const std::string& label) {
    const RenderResult result = measure_rendering(device, scene, cache_, options_.seconds);
    if (yardstick_)
      table_.add(label + ", x yardstick diffuse",
                 result.mrays_per_second / yardstick_->diffuse.mrays_per_second, 2);
    for (const auto& [stage, time] : result.stage_milliseconds)
      table_.add(fmt::format("{}, ms in {}", label, stage), time, 2);
    if (options_.brief) return;
    table_.add(label + ", Mrays/s", result.mrays_per_second, 1);
    table_.add(label + ", Msamples/s", result.msamples_per_second, 2);
    if (!options_.images.empty() && scene.kernel.is_path_tracer())
      write_image(Path(options_.images) /
                      fmt::format("{}-{}.png", file_.stem().string(), backend_name(device.info().backend)),
                  result.image, scene.film);
  }

  const Options& options_;
  Path file_;
  Table& table_;
  Scene scene_;
  std::optional<Yardstick> yardstick_;
  GeometryCache cache_, opaque_cache_;
};

void run(Options options) {
  std::vector<std::unique_ptr<compute::Device>> devices;
  for (const std::string& choice : CLI::detail::split(options.devices, ',')) {
    const compute::DeviceInfo info = compute::choose_devices(choice).front();
    fmt::print("{}: {}, driver {}\n", info.id(), info.name, info.driver);
    devices.push_back(compute::open_device(info));
  }
  if (options.variants.empty()) options.variants.emplace_back();
  Table table;
  for (const std::string& file : options.scenes) {
    SceneBench bench(options, file, table);
    for (const auto& device : devices)
      for (const std::string& variant : options.variants) bench.measure(*device, variant);
  }
  fmt::print("\n");
  table.print();
}

void export_all(const Options& options) {
  for (const Path file : options.scenes)
    export_scene(load_scene({file}, options.sets), options.exports / file.stem());
}

}  // namespace
}  // namespace raykiln::bench

int main(int argc, char** argv) try {
  raykiln::process::set_up_program();
  raykiln::bench::Options options;
  CLI::App app("Measures traversal and rendering, and prints a table.");
  app.add_option("scenes", options.scenes, "Scene files")->required();
  app.add_option("--device", options.devices, "Devices, as a comma list");
  app.add_option("--yardstick", options.yardstick,
                 "The vendor-rays program, or the word embree, to compare with");
  app.add_option("--seconds", options.seconds, "How long each picture is rendered; 0 for none");
  app.add_option("--ao", options.ao_kernel, "An ambient-occlusion kernel to time too");
  app.add_option("--pictures", options.images, "A folder for the pictures");
  app.add_option("--export", options.exports,
                 "Measure nothing, and write each scene into this folder for peers");
  app.add_option("--set", options.sets, "A scene key, as KEY=VALUE")->allow_extra_args(false);
  app.add_option("--variant", options.variants, "Kernel defines to compare, as A=1,B=2")
      ->allow_extra_args(false);
  app.add_flag("--brief", options.brief, "Ratios and stage times alone");
  CLI11_PARSE(app, argc, argv);
  options.exports.empty() ? raykiln::bench::run(options) : raykiln::bench::export_all(options);
  return 0;
} catch (const std::exception& error) {
  raykiln::log::write(raykiln::log::Level::error, error.what());
  return 1;
}
