// Renders a model or a scene file to a picture. Each KEY=VALUE is as for `raykiln render --set`.
#include <raykiln/render.h>

#include <iostream>

namespace render = raykiln::render;

int main(int argc, char** argv) try {
  if (argc < 3) throw std::runtime_error("usage: render-scene MODEL OUT.png [KEY=VALUE...]");
  raykiln::set_log_callback(
      [](raykiln::LogLevel, std::string_view message) { std::cerr << message << '\n'; });

  render::Scene scene(argv[1]);
  scene.set("render.size", {640, 360});
  scene.set("render.spp", 32);
  for (const std::string assignment : std::span(argv + 3, argv + argc)) {
    const size_t equals = assignment.find('=');
    if (equals == std::string::npos) throw std::runtime_error(assignment + ": expected KEY=VALUE");
    scene.set(assignment.substr(0, equals), assignment.substr(equals + 1));
  }

  render::Session session(scene);
  session.render({.outputs = {argv[2]}, .on_progress = [](const render::Progress& progress) {
                    std::cerr << int(100 * progress.share_done) << "%\r";
                  }});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
