#include "viewer/file_actions.h"
#include "viewer/ui/panels.h"
#include "viewer/ui/section_editor.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

enum class LightSource : size_t { studio, color, sky, map, none };

LightSource light_source_of(const App& app) {
  const SceneDescription& description = app.workspace.description();
  const Section& section = description.get({SectionKind::environment});
  if (description.find({SectionKind::sky})) return LightSource::sky;
  if (section.has("map")) return LightSource::map;
  if (section.has("color")) return LightSource::color;
  return app.scene().environment.map ? LightSource::studio : LightSource::none;
}

void choose_light_source(App& app, LightSource source) {
  if (source == LightSource::map) return ask_to_add(app, "Open an environment map", environment_extensions);
  SceneDescription& description = app.workspace.document().change();
  description.clear_environment_source();
  Section& section = description.edit({SectionKind::environment});
  // With no key at all, a scene with lights has a black environment.
  if (source == LightSource::studio && section.values.empty()) section.set("intensity", 1);
  if (source == LightSource::color) section.set("color", vec3(0.8f));
  if (source == LightSource::sky) description.edit({SectionKind::sky});
}

void edit_environment(App& app) {
  const LightSource source = light_source_of(app);
  heading("Environment");
  if (const auto pressed = button_row({"Studio", "Color", "Sky", "Map…"}, size_t(source)))
    if (LightSource(*pressed) != source || source == LightSource::map)
      return choose_light_source(app, LightSource(*pressed));
  if (source == LightSource::none)
    return wrapped_text("None: the scene's own lights do it all.", display::label_color);

  const Path map = app.workspace.description().get({SectionKind::environment}).get<Path>("map");
  if (source == LightSource::map) property_text("Map", map.filename().string(), map.string());
  EnvironmentSettings settings;
  SectionEditor editor(app, {SectionKind::environment}, &settings);
  if (source == LightSource::studio) editor.skip({"color"});
  if (source == LightSource::color) editor.skip({"rotation"});
  editor.edit_the_rest();
  SkySettings sky;
  if (source == LightSource::sky) SectionEditor(app, {SectionKind::sky}, &sky).edit_the_rest();
}

void edit_ground(App& app) {
  const Assembly& assembly = app.workspace.assembly();
  heading("Ground");
  bool has_ground = assembly.ground.has_value();
  property_label("Ground plane", "A plane under the models, for their shadows.");
  if (ImGui::Checkbox("##ground", &has_ground)) app.workspace.set_visible({SectionKind::ground}, has_ground);
  if (!assembly.ground) return;
  GroundSettings settings{.height = assembly.scene.objects[*assembly.ground].transform[3].y};
  SectionEditor editor(app, {SectionKind::ground}, &settings);
  editor.skip({"visible"});
  editor.edit_the_rest();
}

}  // namespace

void draw_world_tab(App& app) {
  edit_environment(app);
  edit_ground(app);
  heading("Add a light");
  if (const auto pressed = button_row({"Sun", "Point", "Spot", "Rect"}))
    app.select(app.workspace.add_light(LightType(*pressed)));
}

}  // namespace raykiln::viewer::ui
