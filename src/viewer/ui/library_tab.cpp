#include "scene/presets.h"
#include "viewer/edit/material_edits.h"
#include "viewer/scene_actions.h"
#include "viewer/ui/panels.h"
#include "viewer/ui/swatches.h"

namespace raykiln::viewer::ui {

std::optional<std::string> choose_preset(App& app) {
  const auto present = app.workspace.description()
                           .get({SectionKind::material, edited_material(app)})
                           .get<std::string>("preset");
  std::optional<std::string> chosen;
  std::optional<TileGrid> grid;
  std::string_view family;
  for (const Preset& preset : presets()) {
    if (std::exchange(family, preset.family) != preset.family) {
      heading(family);
      grid.emplace(84, 1.2f);
    }
    const std::string name(preset.name);
    if (grid->tile(app.thumbnails.bundled("presets/" + name), title_of(name), name == present)) chosen = name;
    offer_drag(app, {name, true});
  }
  return chosen;
}

void draw_library_tab(App& app) {
  const bool has_target = !edited_material(app).empty();
  wrapped_text(has_target ? "Drag a material onto an object, or click to give it to the selection."
                          : "Drag a material onto an object.",
               display::label_color);
  const std::optional<std::string> chosen = choose_preset(app);
  if (chosen && has_target)
    app.attempt([&] {
      give_material(app, {*chosen, true}, SectionId(*app.selection.item), replaced_material(app));
    });
  else if (chosen)
    app.notices.info("Drag it onto an object, or select one first");
}

}  // namespace raykiln::viewer::ui
