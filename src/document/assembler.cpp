#include "document/assembler.h"

#include <algorithm>

#include "core/resources.h"
#include "document/assembly_steps.h"
#include "document/names.h"
#include "document/settings.h"
#include "scene/framing.h"
#include "scene/studio.h"
#include "scene/transforms.h"

namespace raykiln {
namespace {

constexpr float default_spot_angle = 45;
constexpr size_t max_group_letters = 200;
/// In radii of the scene. The gap keeps the ground from fighting with a model's flat underside.
constexpr double ground_reach = 1000, ground_gap = 1e-4;

void add_profile(const Section& section, SceneFiles& files, Light& light) {
  if (light.type == LightType::sun && !section.has("type")) light.type = LightType::point;
  if (light.type == LightType::sun || light.type == LightType::rect)
    section.fail("ies", "only a point or a spot can have a profile");
  light.profile = load_for(section, "ies", [&] { return files.light_profile(section.get<Path>("ies")); });
}

void add_lights(const SceneDescription& description, SceneFiles& files, std::vector<PlacedLight>& lights) {
  const auto own_count = std::ptrdiff_t(lights.size());
  for (const Section* section : description.all(SectionKind::light)) {
    const auto own_end = lights.begin() + own_count;
    const auto own =
        std::find_if(lights.begin(), own_end, [&](auto& one) { return one.section == section->id; });
    // A name that was made up from the light's type does not refer to a model's light.
    const bool amends = own != own_end && (section->has("name") || !section->origin.in_file());
    if (!amends && !section->has("type") && !section->has("ies") && !section->origin.in_file() &&
        !section->origin.place.empty()) {
      Words names;
      for (const PlacedLight& other : lights) names.push_back(other.light.name);
      section->fail({}, no_such("light", section->id.name, names) + " (To add one, set its type.)");
    }
    PlacedLight& placed = amends ? *own : lights.emplace_back(PlacedLight{section->id, {section->id.name}});
    apply_section(*section, &placed.light);
    placed.visible = section->get("visible", true);
    if (section->has("camera_visible")) placed.light.camera_visible = section->get<bool>("camera_visible");
    // It becomes a layer's name, in which compositors take no signs.
    std::ranges::replace_if(
        placed.light.group, [](unsigned char c) { return c < 128 && !std::isalnum(c); }, '_');
    if (placed.light.group.size() > max_group_letters)
      section->fail("group", "that name is too long for a layer");
    if (section->has("ies")) add_profile(*section, files, placed.light);
    if (placed.light.type == LightType::spot && placed.light.angle == 0) {
      if (section->has("angle")) section->fail("angle", "a spot's cone must be above 0");
      placed.light.angle = default_spot_angle;
    }
  }
}

/// A define is code too: it can put anything into a built-in kernel.
void warn_of_code(const SceneDescription& description, Scene& scene) {
  const Section& kernel = description.get({SectionKind::kernel});
  const auto scene_file = kernel.has("file") ? kernel.values.at("file").origin.file : nullptr;
  if (scene_file && !lies_within(*scene_file, data_folder() / "kernels/examples"))
    return scene.warnings.push_back(
        kernel.message("file", "this scene runs a kernel of its own, which is code"));
  for (const Section* material : description.all(SectionKind::material))
    if (!material->get<Path>("shader").empty() && material->values.at("shader").origin.in_file())
      return scene.warnings.push_back(
          material->message("shader", "this scene runs a shader of its own, which is code"));
  const Section& defines = description.get({SectionKind::defines});
  for (const auto& [name, given] : defines.values)
    if (given.origin.in_file())
      return scene.warnings.push_back(defines.message(name, "this scene changes the kernel's code"));
}

Camera placed_camera(const Section& section, const Camera& base, ivec2 size) {
  Camera camera = resolve_camera(section, base, size);
  if (!(length(camera.target - camera.position) > 0))
    section.fail(section.has("target") ? "target" : "position",
                 "the camera has no direction, since its position and target are the same");
  return camera;
}

std::optional<Backdrop> backdrop_of(const Section& environment, SceneFiles& files, const Scene& scene) {
  if (!environment.has("background")) return std::nullopt;
  if (std::holds_alternative<Numbers>(environment.values.at("background").value))
    return Backdrop{environment.get<vec3>("background")};
  const auto load = [&] { return files.environment_map(environment.get<Path>("background")); };
  return Backdrop::filling(load_for(environment, "background", load), scene.render.size);
}

/// Takes in the whole animation, unless that would leave little to see of its start.
Camera frame_scene(const Scene& scene, double aspect) {
  if (scene.players.empty()) return frame_objects(framed_objects(scene.objects), aspect);
  constexpr double max_growth = 4;
  std::vector<Object> objects = posed_objects(framed_objects(scene.objects));
  const WorldBox start = visible_bounds(objects);
  objects.push_back(swept_outline(scene));
  const double size = length(start.size());
  if (size > 0 && length(visible_bounds(objects).size()) > max_growth * size) objects.pop_back();
  return frame_objects(objects, aspect);
}

std::shared_ptr<const Mesh> ground_mesh() {
  static const auto mesh =
      std::make_shared<const Mesh>(Mesh{.positions = {{-1, 0, -1}, {-1, 0, 1}, {1, 0, 1}, {1, 0, -1}},
                                        .triangles = {{0, 1, 2}, {0, 2, 3}},
                                        .bounds = {{-1, 0, -1}, {1, 0, 1}}});
  return mesh;
}

}  // namespace

SectionId Assembly::section_of_object(size_t index) const {
  for (const PlacedModel& placed : models)
    if (index < placed.first_object + placed.model->objects.size())
      return {SectionKind::object, scene.objects[index].name, placed.name};
  return {SectionKind::ground};
}

Camera resolve_camera(const Section& section, const Camera& base, ivec2 size) {
  Camera camera = resolve(section, base);
  const double aspect = double(size.x) / size.y;
  if (section.has("focal_length"))
    camera.fov = fov_of_focal_length(section.get<double>("focal_length"), aspect);
  if (section.has("f_stop"))
    camera.aperture = float(focal_length_of(camera, aspect) / 1000 / section.get<double>("f_stop") / 2);
  return camera;
}

std::vector<Path> files_of(const SceneDescription& description, const std::vector<PlacedModel>& models) {
  std::vector<Path> files;
  for (const Section& section : description.sections())
    for (const auto& [key, given] : section.values) {
      const Setting* setting = find_setting(section.id.kind, key);
      if (!setting || !setting->form.names_a_file(given.value) || setting->form.is_output) continue;
      // Until the scene is assembled, it may lack consent for that.
      if (models.empty() && names_remote_file(section, key)) continue;
      const Path file = files.emplace_back(section.get<Path>(key));
      if (section.id.name == map_set_key && section.id.kind == SectionKind::map)
        for (const MapFile& map : map_files_in(file)) files.push_back(map.file);
    }
  std::set<const Model*> seen;
  for (const PlacedModel& placed : models)
    if (seen.insert(placed.model.get()).second)
      files.insert(files.end(), placed.model->references.begin(), placed.model->references.end());
  return files;
}

Assembly SceneAssembler::assemble(const SceneDescription& description) {
  trust_.check_computers(description);
  Assembly assembly;
  Scene& scene = assembly.scene;
  scene.render = resolve<RenderSettings>(description.get({SectionKind::render}));
  scene.kernel = assemble_kernel(description, files_, trust_);
  scene.film = resolve(description.get({SectionKind::film}),
                       FilmSettings{.tonemap = scene.kernel.plain ? ToneMap::none : ToneMap::natural});
  warn_of_code(description, scene);

  place_models(description, files_, trust_, editor_, assembly);
  if (assembly.models.empty() && scene.kernel.file.empty() && !description.find({SectionKind::environment}) &&
      !description.find({SectionKind::ground}))
    scene.warnings.emplace_back("the scene has no models");
  subdivider_.apply(description, files_, assembly);
  scene.bounds = visible_bounds(scene.objects);
  add_players(description, assembly);
  // Framing and the ground go by the start, so that they keep still while time passes.
  set_time(scene, 0);
  forget_if_moved(scene);
  choose_camera(description, scene);
  if (const Section* ground = description.find({SectionKind::ground})) add_ground(*ground, assembly);
  assign_materials(description, files_, assembly);
  place_decals(description, files_, assembly);
  add_lights(description, files_, assembly.lights);
  add_environment(description, assembly);
  exposure_.apply(description, assembly);
  for (PlacedLight& placed : assembly.lights) {
    placed.light.id = make_id(placed.section.name, Id(placed.section.kind));
    if (placed.visible) scene.lights.push_back(placed.light);
  }
  add_animated_lights_and_materials(description, assembly);
  const auto animation = resolve<AnimationSettings>(description.get({SectionKind::animation}));
  scene.shutter = animation.shutter;
  set_time(scene, animation.time);
  return assembly;
}

void SceneAssembler::forget_if_moved(const Scene& scene) {
  std::vector<std::vector<size_t>> clips;
  clips.reserve(scene.players.size());
  for (const AnimationPlayer& player : scene.players) clips.push_back(player.clips);
  std::vector<Object> objects = scene.objects;
  for (Object& object : objects) object.pose.offsets.clear();
  if (objects == measured_objects_ && clips == measured_clips_) return;
  measured_objects_ = std::move(objects);
  measured_clips_ = std::move(clips);
  framing_.reset();
  lowest_point_.reset();
}

void SceneAssembler::choose_camera(const SceneDescription& description, Scene& scene) {
  const size_t own_count = scene.cameras.size();
  const auto base_for = [&](const Section& section) {
    if (own_count > 0 && section.id.kind != SectionKind::view) return scene.cameras[0];
    if (section.has("position") && section.has("target")) return Camera();
    const double aspect = double(scene.render.size.x) / scene.render.size.y;
    if (!framing_ || framing_->first != aspect) framing_ = {aspect, frame_scene(scene, aspect)};
    if (!section.has("focal_length") || section.has("position")) return framing_->second;
    // A longer lens stands further back.
    Camera lens = framing_->second;
    lens.fov = fov_of_focal_length(section.get<double>("focal_length"), aspect);
    return fit_camera(lens, posed_objects(framed_objects(scene.objects)), aspect);
  };
  for (const Section* view : description.all(SectionKind::view))
    scene.cameras.emplace_back(placed_camera(*view, base_for(*view), scene.render.size)).name = view->id.name;

  const Section& section = description.get({SectionKind::camera});
  if (!section.has("name")) {
    scene.camera = placed_camera(section, base_for(section), scene.render.size);
    return;
  }
  const auto choice = section.get<std::string>("name");
  const auto index = find_name_or_index(choice, names_of(scene.cameras));
  if (!index) section.fail("name", no_such("camera", choice, names_of(scene.cameras)));
  scene.camera = placed_camera(section, scene.cameras[*index], scene.render.size);
}

void SceneAssembler::add_environment(const SceneDescription& description, Assembly& assembly) {
  const Section& section = description.get({SectionKind::environment});
  const auto settings = resolve<EnvironmentSettings>(section);
  Environment& environment = assembly.scene.environment;
  environment = {settings.color, nullptr, settings.intensity, settings.rotation};
  if (auto backdrop = backdrop_of(section, files_, assembly.scene); !assembly.scene.film.transparent)
    assembly.scene.film.backdrop = std::move(backdrop);

  if (const Section* sky_section = description.find({SectionKind::sky})) {
    for (const char* key : {"map", "studio"})
      if (section.has(key)) section.fail(key, fmt::format("an environment has either a {} or a sky", key));
    const auto sky = resolve<SkySettings>(*sky_section);
    SkySettings unturned = sky;
    unturned.azimuth = baked_sun_azimuth;
    if (!sky_ || sky_->first != unturned) sky_ = {unturned, bake_sky(unturned)};
    environment.map = sky_->second.map;
    environment.rotation += sky.azimuth - baked_sun_azimuth;
    const vec3 irradiance = sky_->second.sun_irradiance * settings.color * settings.intensity;
    if (const float peak = max_component(irradiance); peak > 0)
      assembly.lights.push_back({{SectionKind::sky},
                                 {.name = "sky",
                                  .direction = -direction_at(sky.azimuth + settings.rotation, sky.elevation),
                                  .color = irradiance / peak,
                                  .intensity = peak,
                                  .angle = sun_diameter,
                                  .group = environment_group}});
  } else if (section.has("map")) {
    environment.map = load_for(section, "map", [&] { return files_.environment_map(settings.map); });
  } else if (!section.has("color") || section.has("studio")) {
    if (section.values.size() == size_t(section.has("background")) && !assembly.lights.empty())
      environment.color = vec3(0);
    else
      environment.map = studio_map(settings.studio);
  }
}

void SceneAssembler::add_ground(const Section& section, Assembly& assembly) {
  Scene& scene = assembly.scene;
  const auto settings = resolve<GroundSettings>(section);
  if (!settings.visible) return;
  const bool has_extent = !scene.bounds.empty() && length(scene.bounds.size()) > 0;
  const double radius = has_extent ? length(scene.bounds.size()) / 2 : 1;
  dvec3 centre = has_extent ? scene.bounds.centre() : dvec3(0);
  centre.y = settings.height;
  if (!section.has("height") && has_extent) {
    if (!lowest_point_) lowest_point_ = lowest_point(posed_objects(scene.objects));
    centre.y = *lowest_point_ - ground_gap * radius;
  }
  assembly.ground = scene.objects.size();
  scene.objects.push_back({"ground",
                           ground_mesh(),
                           compose_transform(centre, dvec3(0), dvec3(ground_reach * radius)),
                           {uint32_t(scene.materials.size())}});
  scene.materials.push_back(
      {.name = "ground", .base_color = settings.color, .specular = 0, .shadow_catcher = true});
  scene.objects.back().spins = false;
  scene.objects.back().id = scene.materials.back().id = make_id("ground", Id(SectionKind::ground));
}

}  // namespace raykiln
