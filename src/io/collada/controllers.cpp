#include "io/collada/controllers.h"

#include "io/collada/geometry.h"

namespace raykiln::collada {
namespace {

void read_morph(Element morph, std::span<const dvec3> base, Document& document, dcc::SceneGraph& graph,
                Controller& controller) {
  const Element targets = morph.child("targets"), weights_input = input_of(targets, "MORPH_WEIGHT");
  const Source weights = weights_input ? document.source(weights_input) : Source();
  if (weights_input) controller.weights_source = document.source_element(weights_input);
  const bool is_relative = attribute(morph, "method") == "RELATIVE";
  for (const std::string_view id : document.names(input_of(targets, "MORPH_TARGET"))) {
    const size_t index = controller.weights.size();
    controller.weights.push_back(index < weights.count ? float(weights.at(index, 0)) : 0);
    std::vector<dcc::PointShift>& shifts = controller.deformers.targets.emplace_back();
    const std::vector<dvec3> points = read_points(document.find("geometry", id), document);
    if (points.size() != base.size()) {
      graph.warn_of("morph targets that are missing, or do not fit their meshes, are left out", id);
      continue;
    }
    for (uint32_t i = 0; i < points.size(); ++i)
      if (const vec3 shift = is_relative ? points[i] : points[i] - base[i]; shift != vec3(0))
        shifts.push_back({i, shift});
  }
}

void read_vertex_weights(Element element, size_t points, Document& document, Controller& controller) {
  const Element joint_input = input_of(element, "JOINT"), weight_input = input_of(element, "WEIGHT");
  if (!joint_input || !weight_input) return;
  const Source weights = document.source(weight_input);
  const size_t joint_offset = joint_input.attribute("offset").as_uint(),
               weight_offset = weight_input.attribute("offset").as_uint();
  const size_t stride = std::max(joint_offset, weight_offset) + 1, joints = controller.joints.size();
  const std::vector<int32_t> counts = document.indices(element.child("vcount")),
                             indices = document.indices(element.child("v"));
  size_t at = 0;
  for (uint32_t point = 0; point < std::min(counts.size(), points); ++point)
    for (int32_t i = 0; i < counts[point]; ++i, at += stride) {
      if (at + stride > indices.size()) document.fail(element, "<vcount> asks for more weights than <v> has");
      const int32_t joint = indices[at + joint_offset], weight = indices[at + weight_offset];
      if (joint < -1 || joint >= int64_t(joints) || size_t(weight) >= weights.count)
        document.fail(element, fmt::format("joint {} or weight {} is out of range", joint, weight));
      // -1 is the bind shape, which the scene graph puts after the joints.
      controller.deformers.weights.push_back(
          {point, uint32_t(joint < 0 ? joints : joint), float(weights.at(weight, 0))});
    }
}

void read_skin(Element skin, size_t points, Document& document, Controller& controller) {
  controller.bind_shape = matrix_from_rows(document.numbers(skin.child("bind_shape_matrix")));
  controller.joints = document.names(input_of(skin.child("joints"), "JOINT"));
  if (controller.joints.empty()) return;
  const Element input = input_of(skin.child("joints"), "INV_BIND_MATRIX");
  const std::span<const double> numbers = input ? document.source(input).numbers : std::span<const double>();
  if (numbers.size() < 16 * controller.joints.size())
    document.fail(skin, fmt::format("there are {} joints, but {} inverse bind matrices",
                                    controller.joints.size(), numbers.size() / 16));
  for (size_t i = 0; i < controller.joints.size(); ++i)
    controller.inverse_binds.push_back(matrix_from_rows(numbers.subspan(16 * i, 16)));
  read_vertex_weights(skin.child("vertex_weights"), points, document, controller);
}

}  // namespace

Controller read_controller(Element element, Document& document, dcc::SceneGraph& graph) {
  const Element skin = element.child("skin");
  const Element morph =
      (skin ? document.find("controller", attribute(skin, "source")) : element).child("morph");
  Controller controller{document.follow(morph ? morph : skin, "source", "geometry")};
  const std::vector<dvec3> points = read_points(controller.geometry, document);
  if (morph) read_morph(morph, points, document, graph, controller);
  if (skin) read_skin(skin, points.size(), document, controller);
  return controller;
}

}  // namespace raykiln::collada
