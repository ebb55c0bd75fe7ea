#include "viewer/kernel_actions.h"

#include <algorithm>

#include "core/resources.h"
#include "io/array_files.h"
#include "viewer/file_actions.h"

namespace raykiln::viewer {
namespace {

void ask_for_new_file(App& app, const std::string& kind, const std::string& model,
                      std::function<void(const Path&)> then) {
  Path file = main_file(app).replace_filename(kind + ".cl");
  for (int count = 2; exists(file); ++count) file.replace_filename(fmt::format("{}-{}.cl", kind, count));
  app.file_request = {
      "New " + kind, {".cl"}, true, file, [&app, model, then = std::move(then)](const Path& chosen) {
        write_file_atomically(chosen, find_resource("kernels/templates/" + model).value_or(""));
        then(chosen);
        app.notices.info(fmt::format("Open {} in your editor; each save shows here", chosen.string()));
      }};
}

void give_shader(App& app, const std::string& material, const Path& file) {
  Section& section = app.workspace.edit({SectionKind::material, material});
  section.values.erase("shader_args");
  section.set("shader", file);
}

}  // namespace

void ask_for_new_kernel(App& app) {
  ask_for_new_file(app, "kernel", app.scene().objects.empty() ? "picture.cl" : "scene.cl",
                   [&app](const Path& file) { open_files(app, {file}); });
}

void ask_for_new_shader(App& app, const std::string& material) {
  ask_for_new_file(app, "shader", "shader.cl",
                   [&app, material](const Path& file) { give_shader(app, material, file); });
}

void ask_for_shader(App& app, const std::string& material) {
  ask_for_file(app, "Choose a shader", {".cl"},
               [&app, material](const Path& file) { give_shader(app, material, file); });
}

void print_at(App& app, std::optional<ivec2> pixel) {
  Section& kernel = app.workspace.edit({SectionKind::kernel});
  kernel.values.erase("print_pixel");
  if (pixel) kernel.set("print_pixel", *pixel);
  app.view.picks_print_pixel = false;
  if (app.printed) app.printed->clear();
}

void ask_to_save_memory(App& app, const std::string& key) {
  SaveTarget target = save_targets(app.scene().kernel)[key];
  if (target.file.empty()) target.file = main_file(app).replace_filename(key + ".npy");
  const auto save = [&app, key, srgb = target.srgb](const Path& chosen) {
    app.interactive.usable_device();
    const CustomRenderer* custom = app.interactive.custom();
    const DeviceMemory* memory = custom ? find_memory(custom->memory(), key) : nullptr;
    if (!memory) throw Error("the kernel no longer has '{}'", key);
    check_is_no_input(chosen, app.inputs());
    const MemoryLayout& layout = memory->layout;
    write_memory({{chosen, srgb},
                  {layout.scalar, layout.shape, read_memory({memory, 1})},
                  layout.picture_size,
                  layout.channels});
    app.notices.info("Wrote " + chosen.string());
  };
  app.file_request = {"Save " + key,
                      {".npy", ".exr", ".png", ".jpg", ".hdr", ".ppm", ".bin", ".raw"},
                      true,
                      absolute(target.file),
                      save};
}

void ask_for_reference(App& app) {
  ask_for_file(app, "Choose a reference", picture_extensions, [&app](const Path& file) {
    app.comparison.start_with_picture(file);
    // A view of another shape would be widened to hold the render's frame.
    const glm::i64vec2 size = *app.comparison.picture_size(), frame = app.scene().render.size;
    if (size.x * frame.y == size.y * frame.x) return;
    app.workspace.edit({SectionKind::render}).set("size", ivec2(size));
    app.notices.info(fmt::format("The render's size is now the picture's, {} × {}", size.x, size.y));
  });
}

void compare_with_tracer(App& app) { app.comparison.start_with_tracer(app.interactive.usable_device()); }

}  // namespace raykiln::viewer
