#include <numeric>

#include "bindings.h"

namespace raykiln_python {
namespace {

using render::Array, render::Denoiser, render::Images, render::Session;

template <class Framework>
nb::ndarray<Framework> share(const Array& array, const std::vector<size_t>& shape) {
  const auto count = [](const std::vector<size_t>& sides) {
    return std::accumulate(sides.begin(), sides.end(), size_t(1), std::multiplies());
  };
  if (count(shape) != count(array.shape())) throw nb::value_error("the array does not have that shape");
  const bool is_float = array.type().kind == raykiln::NumberType::Kind::floating;
  return nb::ndarray<Framework>(array.data(), shape.size(), shape.data(), owned(array).first, nullptr,
                                is_float ? nb::dtype<float>() : nb::dtype<int32_t>(),
                                array.cuda_device() ? nb::device::cuda::value : nb::device::cpu::value,
                                array.cuda_device().value_or(0));
}

render::Vectors vectors_in(const Memory& memory) {
  if (memory.type_code() != "f4") throw nb::type_error("rays must be float32");
  return {{reinterpret_cast<const float*>(memory.bytes().data()), memory.array().size()},
          memory.is_on_device()};
}

void bind_results(nb::module_& module) {
  nb::class_<Array>(module, "Array")
      .def_prop_ro("shape", &Array::shape)
      .def_prop_ro("cuda_device", &Array::cuda_device)
      .def("to_numpy", share<nb::numpy>, "shape"_a,
           nb::sig("def to_numpy(self, shape: collections.abc.Sequence[int]) -> typing.Any"))
      .def("to_dlpack", share<nb::array_api>, "shape"_a,
           nb::sig("def to_dlpack(self, shape: collections.abc.Sequence[int]) -> typing.Any"));

  nb::class_<Images>(module, "Images")
      .def("layers", &Images::layers)
      .def("cameras", &Images::cameras)
      .def("samples", &Images::samples)
      .def("objects", &Images::objects)
      .def("materials", &Images::materials)
      .def(
          "to_srgb",
          [](const Images& images, size_t view) {
            return to_numpy([&] {
              const nb::gil_scoped_release unlocked;
              return images.to_srgb(view);
            }());
          },
          "view"_a)
      .def(
          "to_png",
          [](const Images& images, size_t view) {
            const std::string png = images.to_png(view);
            return nb::bytes(png.data(), png.size());
          },
          "view"_a)
      .def(
          "save",
          [](const Images& images, const Task& task, const std::vector<std::filesystem::path>& files,
             const std::optional<std::filesystem::path>& poses) {
            images.save(files, poses, task.stop.get_token());
          },
          "task"_a, "files"_a, "poses"_a.none(), WithoutGil());
}

void bind_requests(nb::module_& module) {
  using render::Options, render::Views;
  nb::enum_<Denoiser>(module, "Denoiser")
      .value("none", Denoiser::none)
      .value("auto", Denoiser::best)
      .value("oidn", Denoiser::oidn)
      .value("builtin", Denoiser::builtin);
  nb::class_<Options>(module, "Options")
      .def(nb::init<>())
      .def_rw("time_limit", &Options::time_limit)
      .def_rw("aovs", &Options::aovs)
      .def_rw("denoiser", &Options::denoiser)
      .def_rw("size", &Options::size);
  nb::class_<Views>(module, "Views")
      .def(nb::init<>())
      .def_rw("cameras", &Views::cameras)
      .def_rw("next_cameras", &Views::next_cameras)
      .def_rw("next_scene", &Views::next_scene)
      .def_rw("fps", &Views::fps)
      .def_rw("keys", &Views::keys)
      .def_rw("stays_on_device", &Views::stays_on_device);
}

}  // namespace

void bind_session(nb::module_& module) {
  bind_results(module);
  bind_requests(module);
  nb::class_<Session>(module, "Session")
      .def(nb::init<const render::Scene&, std::string_view>(), "scene"_a, "device"_a, WithoutGil())
      .def("set_scene", &Session::set_scene, "scene"_a, WithoutGil())
      .def("device", &Session::device, WithoutGil())
      .def(
          "render",
          [](Session& session, Task& task, const render::Views& views, render::Options options) {
            options.on_progress = task.reporter();
            options.stop = task.stop.get_token();
            return session.render_views(views, options);
          },
          "task"_a, "views"_a, "options"_a, WithoutGil())
      .def(
          "cast",
          [](Session& session, Task& task, const Memory& origins, const Memory& directions,
             std::array<float, 2> range, const std::vector<std::string>& fields, bool stays_on_device) {
            return session.cast({vectors_in(origins), vectors_in(directions), range[0], range[1], fields,
                                 stays_on_device, task.reporter(), task.stop.get_token()});
          },
          "task"_a, "origins"_a, "directions"_a, "range"_a, "fields"_a, "stays_on_device"_a, WithoutGil());
}

}  // namespace raykiln_python
