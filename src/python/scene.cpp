#include <cstring>

#include "bindings.h"

namespace raykiln_python {
namespace {

using render::Camera, render::Keys, render::Scene, render::Value;
using Floats = std::optional<HostArray<float>>;

Value value_of_array(const Memory& memory) {
  const std::string code = memory.type_code();
  const size_t kind = std::string_view("iuf").find(code[0]);
  if (kind == std::string_view::npos) throw nb::type_error("the array must hold integers or floats");
  const auto& array = memory.array();
  return render::ArrayView{memory.host_bytes().data(),
                           {array.shape_ptr(), array.shape_ptr() + array.ndim()},
                           {raykiln::NumberType::Kind(kind), int(array.itemsize())}};
}

void bind_camera(nb::module_& module) {
  nb::class_<render::Pinhole>(module, "Pinhole")
      .def_ro("focal", &render::Pinhole::focal)
      .def_ro("centre", &render::Pinhole::centre);
  nb::class_<Camera>(module, "Camera")
      .def(nb::init<>())
      .def_static(
          "from_pinhole",
          [](const render::Matrix& to_world, std::array<int, 2> size, std::array<double, 2> focal,
             std::array<double, 2> centre) {
            return Camera::from_pinhole(to_world, {size, focal, centre});
          },
          "to_world"_a, "size"_a, "focal"_a, "centre"_a)
      .def("to_world", &Camera::to_world)
      .def("pinhole", &Camera::pinhole)
      .def_rw("name", &Camera::name)
      .def_rw("position", &Camera::position)
      .def_rw("target", &Camera::target)
      .def_rw("up", &Camera::up)
      .def_rw("fov", &Camera::fov)
      .def_rw("aperture", &Camera::aperture)
      .def_rw("focus", &Camera::focus)
      .def_rw("orthographic_height", &Camera::orthographic_height)
      .def_rw("shift", &Camera::shift)
      .def_rw("pixel_aspect", &Camera::pixel_aspect)
      .def_rw("size", &Camera::size);
}

}  // namespace

void bind_scene(nb::module_& module) {
  using render::Bounds, render::ObjectInfo;
  bind_camera(module);
  nb::class_<Value>(module, "Value")
      .def_static(
          "of_text", [](const std::string& text) { return Value(text); }, "text"_a)
      .def_static(
          "of_path", [](const std::filesystem::path& file) { return Value(file); }, "file"_a)
      .def_static("of_array", value_of_array, "memory"_a, WithoutGil());
  nb::class_<Bounds>(module, "Bounds").def_ro("low", &Bounds::low).def_ro("high", &Bounds::high);
  nb::class_<ObjectInfo>(module, "ObjectInfo")
      .def_ro("id", &ObjectInfo::id)
      .def_ro("name", &ObjectInfo::name)
      .def_ro("model", &ObjectInfo::model)
      .def_ro("triangles", &ObjectInfo::triangles)
      .def_ro("bounds", &ObjectInfo::bounds);

  nb::class_<Scene>(module, "Scene")
      .def_static(
          "load",
          [](const std::vector<std::filesystem::path>& files, bool trusts) {
            return Scene(files, trusts ? render::Trust::all : render::Trust::limited);
          },
          "files"_a, "trusts"_a, WithoutGil())
      .def("copy", &Scene::copy, WithoutGil())
      .def("set", nb::overload_cast<const Keys&>(&Scene::set), "keys"_a, WithoutGil())
      .def("add_model", &Scene::add_model, "name"_a, "file"_a, "keys"_a, WithoutGil())
      .def(
          "add_mesh",
          [](Scene& scene, const std::string& name, const Floats& positions,
             const std::optional<HostArray<uint32_t>>& triangles, const Floats& normals, const Floats& uvs,
             const Floats& colors, const Keys& keys) {
            scene.add_mesh(
                name,
                {span_of(positions), span_of(triangles), span_of(normals), span_of(uvs), span_of(colors)},
                keys);
          },
          "name"_a, "positions"_a, "triangles"_a, "normals"_a.none(), "uvs"_a.none(), "colors"_a.none(),
          "keys"_a, WithoutGil())
      .def(
          "update_vertices",
          [](Scene& scene, const std::string& name, const Floats& positions, const Floats& normals) {
            scene.update_vertices(name, span_of(positions), span_of(normals));
          },
          "name"_a, "positions"_a, "normals"_a.none(), WithoutGil())
      .def(
          "add_instances",
          [](Scene& scene, const std::string& name, const std::string& source,
             const HostArray<double>& numbers, const Keys& keys) {
            std::vector<render::Matrix> transforms(numbers.nbytes() / sizeof(render::Matrix));
            std::memcpy(transforms.data(), numbers.data(), std::span(transforms).size_bytes());
            scene.add_instances(name, source, transforms, keys);
          },
          "name"_a, "source"_a, "transforms"_a, "keys"_a, WithoutGil())
      .def("add_material", &Scene::add_material, "name"_a, "keys"_a, WithoutGil())
      .def("add_light", &Scene::add_light, "name"_a, "keys"_a, WithoutGil())
      .def("remove", &Scene::remove, "key"_a, WithoutGil())
      .def("objects", &Scene::objects, WithoutGil())
      .def("materials", &Scene::materials, WithoutGil())
      .def(
          "triangles",
          [](const Scene& scene, int object) {
            render::Triangles triangles = [&] {
              const nb::gil_scoped_release unlocked;
              return scene.triangles(object);
            }();
            return std::pair(to_numpy(std::move(triangles.positions)),
                             to_numpy(std::move(triangles.indices)));
          },
          "object"_a)
      .def("camera", &Scene::camera, "size"_a, WithoutGil())
      .def("views", &Scene::views, "choice"_a, "size"_a, WithoutGil());
}

}  // namespace raykiln_python
