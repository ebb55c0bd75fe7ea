#include "viewer/file_actions.h"
#include "viewer/scene_actions.h"
#include "viewer/ui/commands.h"
#include "viewer/ui/panels.h"
#include "viewer/ui/section_editor.h"
#include "viewer/ui/swatches.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

enum class LightSource : size_t { studio, color, sky, map, none };

LightSource light_source_of(const App& app) {
  const SceneDescription& description = app.workspace.description();
  const Section& section = description.get({SectionKind::environment});
  if (description.find({SectionKind::sky})) return LightSource::sky;
  if (section.has("map")) return LightSource::map;
  if (section.has("color") && !section.has("studio")) return LightSource::color;
  return app.scene().environment.map ? LightSource::studio : LightSource::none;
}

void choose_light_source(App& app, LightSource source) {
  if (source == LightSource::map) return ask_to_add(app, "Open an environment map", environment_extensions);
  SceneDescription& description = app.workspace.document().change();
  description.clear_environment_source();
  Section& section = description.edit({SectionKind::environment});
  if (source == LightSource::studio) section.set("studio", "classic");
  if (source == LightSource::color) section.set("color", vec3(0.8f));
  if (source == LightSource::sky) description.edit({SectionKind::sky});
}

void choose_studio(App& app) {
  const SectionId id{SectionKind::environment};
  const auto present = app.workspace.description().get(id).get<std::string>("studio", "classic");
  TileGrid grid(84, 1.5f);
  for (const std::string_view name : find_setting(id.kind, "studio")->form.choices)
    if (grid.tile(app.thumbnails.bundled(fmt::format("studios/{}", name)), title_of(name), name == present))
      app.workspace.edit(id).set("studio", name);
}

void edit_background(App& app) {
  enum Choice : size_t { environment, color, photo, none };
  const FilmSettings& film = app.scene().film;
  const Choice present = film.transparent         ? none
                         : !film.backdrop         ? environment
                         : film.backdrop->picture ? photo
                                                  : color;
  heading("Background");
  const auto pressed = button_row({"Lighting", "Color", "Photo…", "None"}, present);
  if (pressed == environment) set_background(app, std::nullopt);
  if (pressed == color && present != color) set_background(app, Numbers{1});
  if (pressed == photo) ask_for_background(app);
  if (pressed == none) app.workspace.edit({SectionKind::film}).set("transparent", true);

  const Section& section = app.workspace.description().get({SectionKind::environment});
  if (pressed || !section.has("background") || film.transparent) return;
  EnvironmentSettings settings;
  if (const auto* file = std::get_if<std::string>(&section.values.at("background").value))
    property_text("Photo", Path(*file).filename().string(), *file);
  else
    SectionEditor(app, {SectionKind::environment}, &settings).edit_as("background", Numbers{1});
}

void edit_environment(App& app) {
  const LightSource source = light_source_of(app);
  heading("Lighting");
  if (const auto pressed = button_row({"Studio", "Color", "Sky", "HDRI…"}, size_t(source)))
    if (LightSource(*pressed) != source || source == LightSource::map)
      return choose_light_source(app, LightSource(*pressed));
  if (source == LightSource::none)
    return wrapped_text("None: the scene's own lights do it all.", display::label_color);

  const Path map = app.workspace.description().get({SectionKind::environment}).get<Path>("map");
  if (source == LightSource::map) property_text("Map", map.filename().string(), map.string());
  EnvironmentSettings settings;
  SectionEditor editor(app, {SectionKind::environment}, &settings);
  if (source == LightSource::studio) choose_studio(app);
  editor.skip({"studio"});
  if (source == LightSource::studio) editor.skip({"color"});
  if (source == LightSource::color) editor.skip({"rotation"});
  editor.edit_the_rest();
  SkySettings sky;
  if (source == LightSource::sky) SectionEditor(app, {SectionKind::sky}, &sky).edit_the_rest();
}

void edit_ground(App& app) {
  const Assembly& assembly = app.workspace.assembly();
  bool has_ground = assembly.ground.has_value();
  property_label(
      app.scene().film.has_alpha() ? "Ground shadow" : "Ground",
      "A floor under the models. Before a background, only their shadows and caustics show on it.");
  if (ImGui::Checkbox("##ground", &has_ground)) app.workspace.set_visible({SectionKind::ground}, has_ground);
  if (!assembly.ground) return;
  GroundSettings settings{.height = assembly.scene.objects[*assembly.ground].transform[3].y};
  SectionEditor editor(app, {SectionKind::ground}, &settings);
  if (folding_heading("The ground", false)) editor.edit({"color", "height"});
}

}  // namespace

void draw_world_tab(App& app) {
  edit_environment(app);
  heading("Add a light");
  command_row(app, {"Softbox", "Spot", "Point", "Sun"});
  ImGui::PushID("background");
  edit_background(app);
  edit_ground(app);
  ImGui::PopID();
}

}  // namespace raykiln::viewer::ui
