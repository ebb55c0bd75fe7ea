#include <algorithm>

#include "document/settings.h"
#include "scene/presets.h"

namespace raykiln {
namespace {

template <class Owner, class Field>
Field& field_in(SettingTarget target, Field Owner::*member) {
  return std::get<Owner*>(target)->*member;
}

/// A key that is stored in `member`. An enum's choices are listed in its order.
template <auto member>
Setting stored(std::string_view key, const ValueForm& form, std::string_view help,
               std::string_view default_text = {}) {
  using Field = std::remove_reference_t<decltype(field_in({}, member))>;
  const auto read = []([[maybe_unused]] const Setting& setting, SettingTarget target) {
    if constexpr (std::is_enum_v<Field>)
      return to_value(setting.form.choices[size_t(field_in(target, member))]);
    else
      return to_value(field_in(target, member));
  };
  const auto write = []([[maybe_unused]] const Setting& setting, SettingTarget target, const Value& value) {
    if constexpr (std::is_enum_v<Field>) {
      const auto& choices = setting.form.choices;
      field_in(target, member) =
          Field(std::find(choices.begin(), choices.end(), std::get<std::string>(value)) - choices.begin());
    } else {
      field_in(target, member) = from_value<Field>(value);
    }
  };
  return {key, form, help, default_text, read, write};
}

namespace form {

constexpr double endless = std::numeric_limits<double>::infinity();
constexpr Range from_zero{0, endless}, above_zero{0, endless, true};

ValueForm slider(Range range, Range useful, Widget widget = Widget::slider) {
  return {.range = range, .widget = widget, .slider = useful};
}
ValueForm slider(Range range) { return slider(range, range); }
ValueForm whole(Range range, int fewest = 1, int most = 1) {
  return {.type = ValueType::whole, .fewest = fewest, .most = most, .range = range};
}
ValueForm whole_slider(Range range, Range useful, Widget widget) {
  return {.type = ValueType::whole, .range = range, .widget = widget, .slider = useful};
}
ValueForm color(Range range) {
  return {.fewest = 3, .most = 3, .one_for_all = true, .range = range, .widget = Widget::color};
}
ValueForm choice(std::initializer_list<std::string_view> words) {
  return {.type = ValueType::choice, .choices = words};
}
ValueForm length(Range range) { return {.range = range, .widget = Widget::length}; }
ValueForm flag() { return {.type = ValueType::flag}; }
ValueForm text() { return {.type = ValueType::text}; }
ValueForm file() { return {.type = ValueType::file}; }
ValueForm renames() { return {.type = ValueType::renames}; }
ValueForm kelvin(Range range) { return slider(range, {2000, 12000}, Widget::log_slider); }
ValueForm share() { return slider({0, 1}); }
ValueForm turn() { return slider({}, {-180, 180}); }
ValueForm point() { return {.fewest = 3, .most = 3, .widget = Widget::length}; }
ValueForm angles() { return {.fewest = 3, .most = 3}; }
ValueForm scale() { return {.fewest = 3, .most = 3, .one_for_all = true, .zeros = ZeroRule::none}; }
ValueForm direction() {
  return {.fewest = 3, .most = 3, .zeros = ZeroRule::not_all, .widget = Widget::direction};
}
ValueForm bytes() { return whole({0, double(1LL << 40)}); }

}  // namespace form

std::vector<Setting> render_keys() {
  using R = RenderSettings;
  return {
      stored<&R::size>("size", form::whole({1, 32768}, 2, 2), "Width and height in pixels."),
      stored<&R::spp>("spp", form::whole_slider({1, 1 << 24}, {1, 65536}, Widget::log_slider),
                      "Samples for each pixel."),
      stored<&R::bounces>("bounces", form::whole_slider({0, 1024}, {0, 32}, Widget::slider),
                          "0 shows only what glows, and 1 adds direct light."),
      stored<&R::glass_bounces>("glass_bounces", form::whole_slider({0, 1024}, {0, 64}, Widget::slider),
                                "So many events at glass are free. Later ones count as bounces."),
      stored<&R::caustics>("caustics", form::choice({"auto", "paths", "off"}),
                           "Light through glass and off mirrors: with photons where they help, by unbiased "
                           "paths alone, or left out."),
      stored<&R::caustic_blur>(
          "caustic_blur", form::slider({0.01, 16}, {0.25, 4}),
          "Scales the width over which photons are gathered. Less is sharper, and noisier."),
      stored<&R::seed>("seed", form::whole({0, 4294967295.0}), "Another seed gives other noise."),
      stored<&R::clamp>("clamp", form::slider(form::from_zero, {0, 100}),
                        "Caps indirect samples, which trades fireflies for bias. 0 is off."),
      stored<&R::denoise>("denoise", form::flag(),
                          "Smooths away the noise that is left, as `--denoise` does."),
  };
}

std::vector<Setting> film_keys() {
  using F = FilmSettings;
  return {
      stored<&F::exposure>("exposure", form::slider({-64, 64}, {-8, 8}), "Brightens the picture, in stops.",
                           "`0`, or [metered](#film)"),
      stored<&F::tonemap>("tonemap", form::choice({"natural", "neutral", "agx", "aces", "none"}),
                          "How bright values are brought into a screen's range.",
                          R"(`"natural"`; `"none"` for a plain kernel)"),
      stored<&F::transparent>("transparent", form::flag(), "Makes the background transparent."),
      stored<&F::white_balance>("white_balance", form::kelvin({2000, 40000}),
                                "Light of this temperature, in kelvin, looks white."),
  };
}

std::vector<Setting> animation_keys() {
  using A = AnimationSettings;
  return {
      stored<&A::time>("time", form::slider({}, {0, 10}),
                       "The moment that a still picture shows, in seconds."),
      stored<&A::shutter>("shutter", form::slider({0, 3600}, {0, 0.2}),
                          "Motion blur spans this many seconds around each picture's moment. 0 is off."),
      stored<&A::play>("play", form::flag(), "The viewer starts playing when it opens the scene."),
  };
}

std::vector<Setting> camera_keys(const Setting& name) {
  using C = Camera;
  return {
      name,
      stored<&C::position>("position", form::point(), "Where the camera is.", "see above"),
      stored<&C::target>("target", form::point(), "The point in the middle of the picture.", "see above"),
      stored<&C::up>("up", form::direction(), "The direction that is up in the picture."),
      stored<&C::fov>("fov", form::slider({0, 179, true}, {5, 120}), "The vertical field of view."),
      {"focal_length", form::slider({1, 100000}, {12, 300}, Widget::log_slider),
       "In place of `fov`: millimetres, on a film that is 36 wide.", "none"},
      stored<&C::aperture>("aperture", form::length(form::from_zero),
                           "The lens's radius. 0 keeps all in focus."),
      {"f_stop", form::slider({0.001, 1000}, {1, 32}, Widget::log_slider),
       "In place of `aperture`, for a scene in metres. Less blurs more.", "none"},
      stored<&C::focus>("focus", form::length(form::from_zero),
                        "The distance that is sharp. 0 is the target's."),
      stored<&C::orthographic_height>("orthographic_height", form::length(form::from_zero),
                                      "Above 0, rays are parallel and the picture spans this height."),
      stored<&C::shift>(
          "shift", {.fewest = 2, .most = 2, .range = {-10, 10}},
          "Moves the picture right and up, by shares of its width, and keeps verticals upright."),
  };
}

std::vector<Setting> environment_keys() {
  using E = EnvironmentSettings;
  return {
      stored<&E::color>("color", form::color(form::from_zero),
                        "The same radiance from every direction, or a tint for a map or sky.", "none"),
      stored<&E::map>("map", form::file(), "A latitude-longitude picture, usually HDR or EXR.", "none"),
      stored<&E::intensity>("intensity", form::slider(form::from_zero, {0.01, 100}, Widget::log_slider),
                            "Multiplies the light."),
      stored<&E::rotation>("rotation", form::turn(), "Turns it about Y, counter-clockwise from above."),
      stored<&E::studio>("studio", form::choice({"classic", "tent", "strips", "overhead", "rim", "window"}),
                         "A set-up of soft boxes."),
      {"background",
       {.fewest = 3,
        .most = 3,
        .one_for_all = true,
        .range = {0, 1},
        .widget = Widget::color,
        .or_file = true},
       "The colour or picture that the camera sees. It lights nothing, and 1 is pure white.",
       "the light's source"},
  };
}

std::vector<Setting> sky_keys() {
  using S = SkySettings;
  return {
      stored<&S::elevation>("elevation", form::slider({-90, 90}, {-6, 90}),
                            "The sun's angle above the horizon."),
      stored<&S::azimuth>("azimuth", form::slider({}, {0, 360}),
                          "Where the sun stands: 0 is +Z, and 90 is +X."),
      stored<&S::haze>("haze", form::slider({0, 20}, {0, 10}), "Dust and mist in the air. 1 is a clear day."),
      stored<&S::ground_color>("ground_color", form::color({0, 1}), "The land below the horizon."),
  };
}

std::vector<Setting> ground_keys() {
  using G = GroundSettings;
  return {
      stored<&G::color>("color", form::color({0, 1}), "Its base colour."),
      stored<&G::height>("height", form::length({}), "Its Y.", "the models' lowest point"),
      stored<&G::visible>("visible", form::flag(), "Whether it is there."),
  };
}

std::vector<Setting> model_keys() {
  using M = ModelSettings;
  return {
      stored<&M::file>("file", form::file(), "The model file, or an archive that holds it.", "required"),
      stored<&M::shape>("shape", form::choice({"plane", "box", "sphere", "backdrop"}),
                        "In place of `file`: a shape that is 1 wide, and stands on its origin.", "none"),
      {"name", form::text(), "What `--set` and the viewer call it.", "the file's stem"},
      stored<&M::position>("position", form::point(), "Where its origin goes."),
      stored<&M::rotation>("rotation", form::angles(), "Turns it about X, then Y, then Z."),
      stored<&M::scale>("scale", form::scale(), "Scales it before it is turned."),
      stored<&M::up>("up", form::choice({"y", "z"}), "The axis that is up in the file."),
      stored<&M::visible>("visible", form::flag(), "Whether its objects and lights are there."),
      stored<&M::material>("material", form::text(), "A material that replaces all of its own.", "none"),
      {"materials", form::renames(), "Replaces some of its materials, as in `{ old = \"new\" }`.", "none"},
      stored<&M::smooth_angle>("smooth_angle", form::slider({0, 180}),
                               "Where the file has no normals, edges that bend by up to this look smooth."),
      stored<&M::split>("split", form::flag(),
                        "Makes each connected part an object: `NAME_1`, `NAME_2` and so on."),
      stored<&M::part>("part", form::text(), "Keeps only the object of this name.", "none"),
      stored<&M::spins>("spins", form::flag(), "Whether `--spin` turns it, and the camera frames it.",
                        "`true`; `false` for a plane or backdrop"),
      stored<&M::member>("member", form::text(), "Which model of an archive, by path or index.",
                         "the likeliest"),
      stored<&M::scene>("scene", form::text(), "Which scene of a glTF file, by name or index.", "the file's"),
      stored<&M::variant>("variant", form::text(), "Which of its material variants, by name or index.",
                          "none"),
      stored<&M::clip>("clip", form::text(),
                       R"(Which of its animations plays, by name or index, or `"none"`.)",
                       "the first, and others that fit"),
      stored<&M::loop>("loop", form::flag(), "Whether a clip starts again at its end, or holds still."),
      stored<&M::subdivide>("subdivide", form::whole_slider({0, 24}, {0, 6}, Widget::slider),
                            "Levels of subdivision. Each makes four times as many faces."),
      stored<&M::scheme>("scheme", form::choice({"catmull-clark", "loop", "bilinear"}),
                         "The rule of subdivision."),
      stored<&M::crease_angle>("crease_angle", form::slider({0, 180}),
                               "Edges that bend by more than this stay sharp.",
                               R"(`180`; `30` for `"bilinear"`)"),
      stored<&M::displacement>("displacement", form::file(),
                               "A picture of heights that moves the subdivided surface along its normals.",
                               "none"),
      stored<&M::displacement_scale>("displacement_scale", form::length({}),
                                     "The height from black to white, in the mesh's units."),
      stored<&M::displacement_middle>("displacement_middle", form::slider({}, {0, 1}),
                                      "The grey that leaves the surface where it is."),
  };
}

std::vector<Setting> object_keys() {
  using O = ObjectSettings;
  return {
      stored<&O::offset>("offset", form::point(), "Moves it."),
      stored<&O::rotation>("rotation", form::angles(), "Turns it about X, then Y, then Z."),
      stored<&O::scale>("scale", form::scale(), "Scales it before it is turned."),
      stored<&O::visible>("visible", form::flag(), "Whether it is there."),
      stored<&O::material>("material", form::text(), "A material that replaces all of its own.", "none"),
      {"materials", form::renames(), "Replaces some of its materials, as in `{ old = \"new\" }`.", "none"},
      {"vertex_offsets",
       {.fewest = 4, .most = 4, .row = 4},
       "Moves vertices of its subdivision cage, each as `[vertex, x, y, z]`.",
       "none"},
  };
}

std::vector<Setting> material_keys() {
  using M = Material;
  const ValueForm share = form::share(), tint = form::color({0, 1}), flag = form::flag();
  const ValueForm index = form::slider({0, 1000, true}, {1, 3}), strength = form::slider({}, {0, 2});
  ValueForm preset{.type = ValueType::choice};
  for (const Preset& one : presets()) preset.choices.push_back(one.name);
  return {
      {"preset", preset, "Starts from this [preset](materials.md#presets). The other keys change it.",
       "none"},
      {"from", form::text(), "Starts from this material of a model, as its file has it.", "none"},
      {"shader",
       {.type = ValueType::file, .may_be_empty = true},
       R"(A [shader](shaders.md) that changes the surface. `""` removes a preset's.)",
       "none"},
      {"shader_args",
       {.type = ValueType::arguments},
       "Its parameters, as in `{ veins = 3 }`.",
       "their comments'"},
      stored<&M::base_color>("base_color", tint, "The colour of a surface, a metal or a glass."),
      stored<&M::metallic>("metallic", share, "1 is a metal."),
      stored<&M::roughness>("roughness", share, "0 is polished."),
      stored<&M::specular>("specular", share, "The gloss of a non-metal. 0 makes it exactly Lambertian."),
      stored<&M::specular_color>("specular_color", form::color(form::from_zero), "Tints that gloss."),
      stored<&M::ior>("ior", index, "The index of refraction."),
      stored<&M::emission>("emission", form::color(form::from_zero), "The radiance that it gives off."),
      stored<&M::transmission>("transmission", share, "1 is glass."),
      stored<&M::thin_walled>("thin_walled", flag,
                              "Glass as a sheet, which has no inside and does not refract."),
      stored<&M::attenuation_color>("attenuation_color", tint,
                                    "What is left of white light after `attenuation_distance` inside."),
      stored<&M::attenuation_distance>("attenuation_distance", form::length(form::above_zero),
                                       "The distance for `attenuation_color`."),
      stored<&M::scatter_color>("scatter_color", tint, "The share of attenuated light that scatters."),
      stored<&M::scatter_anisotropy>("scatter_anisotropy", form::slider({-0.99, 0.99}),
                                     "Above 0, light scatters onward; below, back."),
      stored<&M::dispersion>("dispersion", form::slider({0, 100}, {0, 2}), "20 over the Abbe number."),
      stored<&M::diffuse_transmission>(
          "diffuse_transmission", share,
          "The share of matte light that passes through, as in leaves and paper."),
      stored<&M::diffuse_transmission_color>("diffuse_transmission_color", tint, "The colour of that light."),
      stored<&M::priority>(
          "priority", form::whole({-1000, 1000}),
          "Where solids overlap, the higher fills the space. Among equals, the thinner does."),
      stored<&M::clearcoat>("clearcoat", share, "A layer of varnish."),
      stored<&M::clearcoat_roughness>("clearcoat_roughness", share, "The varnish's roughness."),
      stored<&M::clearcoat_normal_scale>("clearcoat_normal_scale", strength,
                                         "Scales the varnish's normal map."),
      stored<&M::sheen_color>("sheen_color", tint, "The soft rim of cloth."),
      stored<&M::sheen_roughness>("sheen_roughness", share, "How far that rim spreads."),
      stored<&M::anisotropy>("anisotropy", share, "Stretches highlights, as on brushed metal."),
      stored<&M::anisotropy_rotation>("anisotropy_rotation", form::turn(), "Turns that stretch."),
      stored<&M::iridescence>("iridescence", share, "A thin film, as on a soap bubble."),
      stored<&M::iridescence_ior>("iridescence_ior", index, "The film's index of refraction."),
      stored<&M::iridescence_thickness>(
          "iridescence_thickness", {.fewest = 2, .most = 2, .one_for_all = true, .range = {0, 100000}},
          "The film's least and greatest thickness in nanometres. Without a map, the second applies."),
      stored<&M::mirror>("mirror", tint, "The share of light that is mirrored before the rest applies."),
      stored<&M::normal_scale>("normal_scale", strength, "Scales the normal map."),
      stored<&M::alpha>("alpha", share, "Coverage. 0 is invisible."),
      stored<&M::alpha_mode>("alpha_mode", form::choice({"opaque", "mask", "blend"}), "How coverage is used.",
                             R"(`"opaque"`; `"blend"` once `alpha` is given)"),
      stored<&M::alpha_cutoff>("alpha_cutoff", share, "A mask is solid from this coverage up."),
      stored<&M::double_sided>("double_sided", flag, "If not, its back neither glows nor shows."),
      stored<&M::unlit>("unlit", flag, "Shows the base colour as it is."),
      stored<&M::shadow_catcher>("shadow_catcher", flag,
                                 "Before a background or a transparent film, only the shadows on it show."),
  };
}

std::vector<Setting> map_keys() {
  using M = MapSettings;
  return {
      stored<&M::file>("file", {.type = ValueType::file, .may_be_empty = true},
                       R"(The picture. `""` removes the map.)", "the one that it has"),
      stored<&M::projection>("projection", form::choice({"uv", "box"}),
                             "By texture coordinates, or from six sides.",
                             R"(`"uv"`; `"box"` if a mesh has none, or `size` is given)"),
      stored<&M::size>("size", form::length(form::above_zero), "For `\"box\"`: the length of one repeat.",
                       "the object's length"),
      stored<&M::scale>("scale", {.fewest = 2, .most = 2, .one_for_all = true, .zeros = ZeroRule::none},
                        "Repeats it so many times as often."),
      stored<&M::offset>("offset", {.fewest = 2, .most = 2}, "Slides it left and up, in repeats."),
      stored<&M::rotation>("rotation", form::turn(), "Turns it counter-clockwise."),
      stored<&M::wrap>("wrap", form::choice({"repeat", "clamp", "mirror"}), "What lies beyond its edge."),
      stored<&M::invert>("invert", form::flag(),
                         "Reads gloss as roughness, or a DirectX normal map. It needs `file`."),
  };
}

std::vector<Setting> decal_keys() {
  using D = DecalSettings;
  return {
      stored<&D::image>("image", form::file(), "The picture. Its alpha lets the surface show.", "required"),
      {"name", form::text(), "What `--set` and the viewer call it.", "the picture's stem"},
      stored<&D::position>("position", form::point(), "Where its middle is."),
      stored<&D::direction>("direction", form::direction(),
                            "The way that it is projected: into the surface."),
      stored<&D::size>("size", form::length(form::above_zero), "Its width."),
      stored<&D::rotation>("rotation", form::turn(), "Turns it counter-clockwise."),
      stored<&D::depth>("depth", form::length(form::from_zero),
                        "How far it reaches before and behind `position`. 0 is half its width."),
      stored<&D::opacity>("opacity", form::share(), "Multiplies its alpha."),
      stored<&D::roughness>("roughness", form::share(), "0 is polished."),
      stored<&D::metallic>("metallic", form::share(), "1 is a foil."),
      stored<&D::model>("model", form::text(),
                        "It moves with this model, and is placed in its file's coordinates.", "none"),
      stored<&D::object>("object", form::text(),
                         "It lands only on this object of that model, and moves with it.", "none"),
      stored<&D::visible>("visible", form::flag(), "Whether it is there."),
  };
}

std::vector<Setting> light_keys() {
  using L = Light;
  return {
      {"name", form::text(), "What `--set` and the viewer call it.", "its type"},
      stored<&L::type>("type", form::choice({"sun", "point", "spot", "rect"}), "The kind of light.",
                       R"(`"sun"`; `"point"` with `ies`)"),
      stored<&L::position>("position", form::point(), "Where a point, spot or rect is."),
      stored<&L::direction>("direction", form::direction(), "The way that a sun, spot or rect shines."),
      stored<&L::color>("color", form::color(form::from_zero), "Multiplies the intensity."),
      stored<&L::intensity>("intensity", form::slider(form::from_zero, {0.01, 1000}, Widget::log_slider),
                            "A sun's irradiance; a point's or spot's at distance 1; a rect's radiance."),
      stored<&L::angle>("angle", form::slider({0, 180}),
                        "A sun's diameter, or a spot's cone from edge to edge.", "`0`; `45` for a spot"),
      stored<&L::blend>("blend", form::share(), "The outer share of a spot's cone, over which it fades."),
      stored<&L::radius>("radius", form::length(form::from_zero),
                         "A point's or spot's size, which softens shadows."),
      stored<&L::range>("range", form::length(form::from_zero),
                        "The distance at which a point or spot has faded out. 0 is no limit."),
      stored<&L::size>(
          "size",
          {.fewest = 2, .most = 2, .one_for_all = true, .range = form::above_zero, .widget = Widget::length},
          "A rect's sides. The first is level."),
      stored<&L::rotation>("rotation", form::turn(), "Turns a rect or a profile about its direction."),
      stored<&L::temperature>("temperature", form::kelvin({1000, 40000}),
                              "Tints it as a black body, in kelvin, and keeps its luminance."),
      {"ies", form::file(), "A measured profile for a point or spot. Its peak has the light's intensity.",
       "none"},
      {"camera_visible", form::flag(), "Whether the camera sees the light itself.",
       "`true`; `false` for a point or spot"},
      stored<&L::group>("group", form::text(), "Its layer in `--aov lights`.", "`\"other\"`"),
      {"visible", form::flag(), "Whether it shines.", "`true`"},
  };
}

std::vector<Setting> pass_keys() {
  const ValueForm extent = form::whole({1, 2147483647}, 1, 3);
  return {
      {"entry", form::text(), "The kernel function.", "`\"render\"`"},
      {"block", extent, "Threads in a block or work-group.", "chosen for the device"},
      {"grid", extent, "The number of blocks.", "enough for the picture"},
      {"threads", extent, "In place of `grid`: the number of threads. One number is a 1D launch.",
       "one for each pixel"},
      {"once", form::flag(), "Runs it only in the first sample after a restart.", "`false`"},
      {"shared_bytes", form::bytes(), "CUDA's dynamic shared memory, or OpenCL's `local` parameter.", "`0`"},
  };
}

std::vector<Setting> kernel_keys() {
  std::vector<Setting> keys = pass_keys();
  keys.insert(keys.begin(), {{"name", form::choice({"path", "whitted", "ao", "normals", "heat"}),
                              "A built-in kernel.", "`\"path\"`"},
                             {"file", form::file(), "A `.cl` or `.cu` file of your own.", "none"}});
  keys.push_back({"check", form::flag(), "Finds writes outside its buffers, as `--check` does.", "`false`"});
  keys.push_back({"print_pixel", form::whole({0, 2147483647}, 1, 2),
                  "Limits `printf` to the thread with these coordinates.", "all threads"});
  return keys;
}

std::vector<Setting> argument_keys() {
  return {
      {"value",
       {.fewest = 1, .most = 4, .range = {-3.4e38, 3.4e38}},
       "A number or a vector. `NAME = 3` is short for this.",
       "none"},
      {"buffer", form::file(), "A buffer from an `.npy` file or a picture, or with any other file's bytes.",
       "none"},
      {"bytes", form::bytes(), "A buffer of this many zero bytes.", "none"},
      {"bytes_per_pixel", form::whole({1, 65536}), "A buffer of this many zero bytes for each pixel.",
       "none"},
      {"texture", form::file(),
       "A texture from a picture, an `.npy` file or, with `size`, from raw float32 values.", "none"},
      {"size", form::whole({1, 1 << 27}, 1, 3),
       "A raw texture's texels along each of its axes; or an image's or a buffer's pixels.", "the picture's"},
      {"channels", form::whole({1, 4}),
       "The numbers for each texel of a texture, or of a picture in a buffer.",
       "see [kernels.md](kernels.md)"},
      {"keep", form::flag(), "A buffer or an image keeps its contents through restarts and frames.",
       "`false`"},
      {"save",
       {.type = ValueType::file, .is_output = true},
       "After a render it goes to this `.npy`, `.bin` or picture.",
       "none"},
      {"filter", form::choice({"linear", "nearest"}), "How a texture is read between texels.",
       "`\"linear\"`"},
      {"wrap",
       {.type = ValueType::choices, .most = 3, .choices = {"repeat", "clamp", "mirror", "border"}},
       "What lies beyond a texture's edge. CUDA takes one for each axis.",
       R"(`"repeat"`; `"clamp"` if not normalized)"},
      {"normalized", form::flag(), "Coordinates run from 0 to 1, and are not in texels.", "`true`"},
      {"srgb", form::flag(), "An 8-bit or 16-bit picture holds sRGB, and not the values themselves.",
       "`true`"},
  };
}

}  // namespace

std::span<const SectionType> section_types() {
  using K = SectionKind;
  using C = SectionCount;
  static const std::vector<SectionType> types = {
      {K::render, "render", C::one, {}, render_keys()},
      {K::film, "film", C::one, {}, film_keys()},
      {K::animation, "animation", C::one, {}, animation_keys()},
      {K::camera,
       "camera",
       C::one,
       {},
       camera_keys({"name", form::text(),
                    "Starts from this camera of a model, or this view, by name or index.",
                    "the first camera"})},
      {K::view,
       "view",
       C::list,
       {},
       camera_keys({"name", form::text(), "What `--camera` calls it.", "`\"view\"`"})},
      {K::environment, "environment", C::one, {}, environment_keys()},
      {K::sky, "sky", C::one, K::environment, sky_keys()},
      {K::ground, "ground", C::one, {}, ground_keys()},
      {K::model, "model", C::list, {}, model_keys()},
      {K::object, "object", C::by_name, K::model, object_keys()},
      {K::material, "material", C::by_name, {}, material_keys()},
      {K::map, "map", C::by_name, K::material, map_keys()},
      {K::decal, "decal", C::list, {}, decal_keys()},
      {K::light, "light", C::list, {}, light_keys()},
      {K::kernel, "kernel", C::one, {}, kernel_keys()},
      {K::defines, "defines", C::one, K::kernel, {}},
      {K::argument, "args", C::by_name, K::kernel, argument_keys()},
      {K::pass, "pass", C::list, K::kernel, pass_keys()},
  };
  return types;
}

}  // namespace raykiln
