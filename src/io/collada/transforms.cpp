#include "io/collada/transforms.h"

#include <cmath>

#include "scene/transforms.h"

namespace raykiln::collada {
namespace {

size_t count_of(std::string_view kind) {
  constexpr std::pair<std::string_view, size_t> counts[] = {{"matrix", 16}, {"translate", 3}, {"rotate", 4},
                                                            {"scale", 3},   {"lookat", 9},    {"skew", 7}};
  for (const auto& [name, count] : counts)
    if (name == kind) return count;
  return 0;
}

/// As in RenderMan: points slide along `along`, so that `turned` turns towards it by the angle.
dmat4 skew_matrix(double degrees, const dvec3& turned, dvec3 along) {
  along = normalize(along);
  const dvec3 across = turned - along * dot(turned, along);
  const double start = std::atan2(dot(turned, along), length(across));
  const double slide = std::tan(start + glm::radians(degrees)) - std::tan(start);
  if (!std::isnormal(slide * length(across))) return dmat4(1);
  return glm::dmat3(1) + outerProduct(along * slide, normalize(across));
}

}  // namespace

bool is_transform(Element element) { return count_of(name_of(element)) > 0; }

std::vector<double> transform_numbers(Element element, const Document& document) {
  std::vector<double> numbers = document.numbers(element);
  if (const size_t count = count_of(name_of(element)); numbers.size() != count)
    document.fail(element, fmt::format("there are {} numbers, and not {}", numbers.size(), count));
  return numbers;
}

NodeState transform_state(std::string_view kind, std::span<const double> numbers, bool moves) {
  const auto vector = [&](size_t first) {
    return dvec3(numbers[first], numbers[first + 1], numbers[first + 2]);
  };
  if (kind == "translate") return {.translation = vector(0)};
  if (kind == "scale") return {.scale = vector(0)};
  if (kind == "lookat") return {vector(0), dcc::to_vector(dcc::look_along(vector(3) - vector(0), vector(6)))};
  if (kind == "rotate") {
    if (vector(0) == dvec3(0)) return {};
    return {.rotation = dcc::to_vector(angleAxis(glm::radians(numbers[3]), normalize(vector(0))))};
  }
  const dmat4 matrix =
      kind == "skew" ? skew_matrix(numbers[0], vector(1), vector(4)) : matrix_from_rows(numbers);
  return moves ? dcc::decompose(matrix) : NodeState{.matrix = matrix};
}

dmat4 root_transform(const Document& document) {
  const std::string_view up = text_of(document.root().child("asset").child("up_axis"));
  return compose_transform(dvec3(0), {up == "Z_UP" ? -90 : 0, 0, up == "X_UP" ? 90 : 0},
                           dvec3(document.metres_per_unit()));
}

}  // namespace raykiln::collada
