#include "viewer/edit/light_edits.h"
#include "viewer/edit/material_edits.h"
#include "viewer/edit/selection.h"
#include "viewer/file_actions.h"
#include "viewer/scene_actions.h"
#include "viewer/ui/commands.h"
#include "viewer/ui/widgets.h"

namespace raykiln::viewer::ui {
namespace {

bool has_selected(const App& app, std::initializer_list<SectionKind> kinds) {
  return app.selection.item && std::ranges::count(kinds, app.selection.item->kind) > 0 &&
         is_in_scene(app.workspace.assembly(), *app.selection.item);
}

bool has_geometry(App& app) { return has_selected(app, {SectionKind::model, SectionKind::object}); }
bool has_material(App& app) {
  return has_selected(app, {SectionKind::model, SectionKind::object, SectionKind::material});
}
bool can_duplicate(App& app) {
  return has_geometry(app) || has_selected(app, {SectionKind::light, SectionKind::decal});
}
bool can_hide(App& app) { return can_duplicate(app) || has_selected(app, {SectionKind::ground}); }

/// An object that is all of its model stands for that.
SectionId whole_item(App& app) {
  const SectionId item = *app.selection.item;
  const PlacedModel* placed =
      item.kind == SectionKind::object ? find_model(app.workspace.assembly(), item.owner) : nullptr;
  return placed && placed->model->objects.size() == 1 ? SectionId{SectionKind::model, item.owner} : item;
}

bool can_delete(App& app) {
  if (!app.selection.item || !app.workspace.description().find(whole_item(app))) return false;
  const SectionId item = whole_item(app);
  if (item.kind == SectionKind::material) return !find_material(app.scene(), item.name);
  return item.kind == SectionKind::model || item.kind == SectionKind::light ||
         item.kind == SectionKind::decal;
}

template <BasicShape shape>
void add_and_select(App& app) {
  app.select(add_shape(app.workspace, shape));
}

template <LightType type>
void add_and_select(App& app) {
  app.select(add_light(app.workspace, app.walls, type, app.selection.item));
}

/// A selected material is left as it is, and the new one waits for its use.
void use_new_material(App& app, const std::string& name) {
  if (!has_geometry(app)) return app.select(SectionId{SectionKind::material, name});
  give_material(app, {name}, SectionId(*app.selection.item), replaced_material(app));
}

void split_selection(App& app) {
  const SectionId item = *app.selection.item,
                  model{SectionKind::model, item.kind == SectionKind::model ? item.name : item.owner};
  app.workspace.edit(model).set("split", true);
  app.select(model);
}

}  // namespace

std::vector<Command> add_commands() {
  return {
      {"Model…", "Ctrl+I", [](App& s) { ask_to_add(s, "Add a model", model_extensions); }},
      {"Plane", "", add_and_select<BasicShape::plane>},
      {"Box", "", add_and_select<BasicShape::box>},
      {"Sphere", "", add_and_select<BasicShape::sphere>},
      {"Curved backdrop", "", add_and_select<BasicShape::backdrop>},
      {"Ground", "", [](App& s) { s.workspace.set_visible({SectionKind::ground}, true); }},
      grouped({"Softbox", "L", add_and_select<LightType::rect>}),
      {"Spot", "", add_and_select<LightType::spot>},
      {"Point", "", add_and_select<LightType::point>},
      {"Sun", "", add_and_select<LightType::sun>},
      {"Light with a profile…", "",
       [](App& s) {
         s.select(has_geometry(s) ? s.selection.item : std::nullopt);
         ask_for_profile(s);
       }},
      grouped({"Decal…", "Ctrl+L", ask_for_decal}),
      {"Material", "", [](App& s) { use_new_material(s, create_material(s.workspace)); }},
  };
}

const std::vector<Command>& material_commands() {
  static const std::vector<Command> commands{
      grouped({"New material", "", [](App& s) { use_new_material(s, create_material(s.workspace)); }}),
      {"Duplicate the material", "",
       [](App& s) { use_new_material(s, duplicate_material(s.workspace, edited_material(s))); },
       has_material},
      {"Copy the material", "Ctrl+C",
       [](App& s) {
         ImGui::SetClipboardText(material_text(s.workspace, edited_material(s)).c_str());
         s.notices.info("Copied the material " + edited_material(s));
       },
       has_material},
      {"Paste the material", "Ctrl+V", [](App& s) {
         const char* text = ImGui::GetClipboardText();
         use_new_material(s, paste_material(s.workspace, text ? text : ""));
       }}};
  return commands;
}

std::vector<Command> item_commands() {
  return {
      grouped(
          {"Stand upright", "U", [](App& s) { stand_upright(s.workspace, whole_item(s)); }, has_geometry}),
      {"Drop to ground", "End", [](App& s) { drop_to_ground(s.workspace, whole_item(s)); }, has_geometry},
      {"Split into parts", "", split_selection, has_geometry},
      {"Duplicate", "Ctrl+D", [](App& s) { s.select(duplicate(s.workspace, whole_item(s))); }, can_duplicate},
      {"Hide or show", "H",
       [](App& s) { s.workspace.set_visible(*s.selection.item, !s.workspace.is_visible(*s.selection.item)); },
       can_hide},
      {"Delete", "Delete",
       [](App& s) {
         remove_item(s.workspace, whole_item(s));
         s.select(std::nullopt);
       },
       can_delete},
  };
}

}  // namespace raykiln::viewer::ui
