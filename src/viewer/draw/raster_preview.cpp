#include "viewer/draw/raster_preview.h"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <numeric>
#include <set>

#include "core/stopwatch.h"
#include "scene/subdivision/surface.h"
#include "viewer/draw/bvh_boxes.h"

namespace raykiln::viewer {
namespace {

constexpr double upload_seconds = 0.02;
const vec4 wire_paint(0, 0, 0, 0.45f);

template <class T>
void fill_gl_buffer(GLenum target, const display::GlBuffer& buffer, const std::vector<T>& items) {
  glBindBuffer(target, buffer.name());
  glBufferData(target, items.size() * sizeof(T), items.data(), GL_STATIC_DRAW);
}

void fill_attribute(GLuint location, const display::GlBuffer& buffer, const std::vector<vec3>& values) {
  fill_gl_buffer(GL_ARRAY_BUFFER, buffer, values);
  glVertexAttribPointer(location, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(location);
}

void set_gl_flag(GLenum flag, bool is_on) { is_on ? glEnable(flag) : glDisable(flag); }

}  // namespace

RasterPreview::RasterPreview()
    : program_({display::shader_resource("shaders/preview.vert")},
               {display::shader_resource("kernels/shared/tonemap.h"),
                display::shader_resource("shaders/preview.frag")}) {}

void RasterPreview::set_view(const Scene& scene, const Camera& camera, double aspect) {
  view_ = glm::lookAt(camera.position, camera.target, camera_axes(camera).up);
  const double reach = distance(camera.position, camera.target);
  const double radius = scene.bounds.empty() ? reach : length(scene.bounds.size()) / 2;
  const double gap = scene.bounds.empty() ? 0 : distance(camera.position, scene.bounds.centre()) - radius;
  const double farthest = std::max(gap, 0.0) + 50 * radius;
  const double nearest = std::max(gap / 10, std::min(reach / 50, radius / 500));
  const double half = camera.orthographic_height / 2.0;
  program_.set("projection",
               glm::translate(glm::mat4(1), vec3(-2.0f * camera.shift * vec2(1, aspect), 0)) *
                   glm::mat4(half > 0 ? glm::ortho(-half * aspect, half * aspect, -half, half, 0.0, farthest)
                                      : glm::perspective(glm::radians(double(camera.fov)), aspect, nearest,
                                                         farthest)));
}

RasterPreview::Shape RasterPreview::upload(const Mesh& mesh) {
  Shape shape;
  std::vector<size_t>& ends = shape.slot_ends;
  for (size_t i = 0; i < mesh.triangles.size(); ++i) {
    ends.resize(std::max<size_t>(ends.size(), mesh.slot_of(i) + 1));
    ends[mesh.slot_of(i)] += 3;
  }
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), size_t(0));
  std::vector<uvec3> sorted(mesh.triangles.size());
  for (size_t i = 0; i < sorted.size(); ++i) {
    sorted[ends[mesh.slot_of(i)] / 3] = mesh.triangles[i];
    ends[mesh.slot_of(i)] += 3;
  }
  glBindVertexArray(shape.array.name());
  fill_attribute(0, shape.positions, mesh.positions);
  if (!mesh.normals.empty() && !mesh.deforms()) fill_attribute(1, shape.normals, mesh.normals);
  fill_gl_buffer(GL_ELEMENT_ARRAY_BUFFER, shape.indices, sorted);
  if (!mesh.surface || !mesh.surface->has_quads) return shape;
  std::vector<uvec2> edges;
  for (size_t i = 0; i < mesh.triangles.size(); i += 2) {
    const uvec4 quad(mesh.triangles[i], mesh.triangles[i + 1].z);
    for (int side = 0; side < 4; ++side) edges.emplace_back(quad[side], quad[(side + 1) % 4]);
  }
  shape.edge_ends = int(2 * edges.size());
  fill_gl_buffer(GL_ELEMENT_ARRAY_BUFFER, shape.edges, edges);
  return shape;
}

RasterPreview::BoxLines RasterPreview::upload(const std::vector<Box>& boxes) {
  std::vector<vec3> ends;
  for (const Box& box : boxes)
    for (int corner = 0; corner < 8; ++corner)
      for (const int axis : {1, 2, 4})
        if (!(corner & axis)) ends.insert(ends.end(), {box.corner(corner), box.corner(corner | axis)});
  BoxLines lines;
  lines.vertices = int(ends.size());
  glBindVertexArray(lines.array.name());
  fill_attribute(0, lines.positions, ends);
  return lines;
}

void RasterPreview::place(const dmat4& transform) const {
  const dmat4 to_eye = view_ * transform;
  const glm::dmat3 linear(to_eye), normals = transpose(inverse(linear)) * length(linear[0]);
  program_.set("to_eye", glm::mat4(to_eye));
  program_.set("normal_to_eye", glm::mat4(normals));
  glFrontFace(determinant(linear) < 0 ? GL_CW : GL_CCW);
}

void RasterPreview::bind_shape(const Scene& scene, size_t index, const SharedVertices* vertices) const {
  const Object& object = scene.objects[index];
  const Shape& shape = shapes_.at(object.mesh);
  const SharedVertices::Run* run = vertices ? vertices->find(index, *object.mesh) : nullptr;
  place(run ? run->transform : object.transform);
  glBindVertexArray(shape.array.name());
  if (!object.mesh->deforms()) return;
  glBindBuffer(GL_ARRAY_BUFFER, run ? vertices->name() : shape.positions.name());
  glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, run ? sizeof(vec4) : 0,
                        reinterpret_cast<void*>(run ? run->first * sizeof(vec4) : 0));
}

void RasterPreview::draw_object(const Scene& scene, size_t index, const SelectionMask& mask,
                                bool as_wires) const {
  const Object& object = scene.objects[index];
  const Shape& shape = shapes_.at(object.mesh);
  const bool draws_edges = as_wires && shape.edge_ends > 0;
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, (draws_edges ? shape.edges : shape.indices).name());
  if (draws_edges) {
    program_.set("paint", wire_paint);
    return glDrawElements(GL_LINES, shape.edge_ends, GL_UNSIGNED_INT, nullptr);
  }
  size_t first = 0;
  for (size_t slot = 0; slot < shape.slot_ends.size(); ++slot) {
    const Material& material = scene.materials[object.materials[slot]];
    const size_t mark = mask.of_materials ? object.materials[slot] : index, end = shape.slot_ends[slot];
    vec3 paint = min(mix(material.base_color, vec3(0.5f), 0.2f) + material.emission, vec3(1));
    if (mark < mask.flags.size() && mask.flags[mark]) paint = mix(paint, vec3(1, 0.35f, 0.03f), 0.7f);
    program_.set("paint", as_wires ? wire_paint : vec4(paint, 1));
    set_gl_flag(GL_CULL_FACE, !material.double_sided);
    glDrawElements(GL_TRIANGLES, end - first, GL_UNSIGNED_INT,
                   reinterpret_cast<void*>(first * sizeof(uint32_t)));
    first = end;
  }
}

bool RasterPreview::draw_scene(const Scene& scene, const SharedVertices* vertices, const SelectionMask& mask,
                               bool has_wires) {
  const Stopwatch watch;
  std::set<const Mesh*> used;
  bool has_all = true;
  for (const Object& object : scene.objects) {
    used.insert(object.mesh.get());
    if (shapes_.contains(object.mesh)) continue;
    has_all = has_all && watch.seconds() < upload_seconds;
    if (has_all) shapes_.emplace(object.mesh, upload(*object.mesh));
  }
  std::erase_if(shapes_, [&](const auto& shape) { return !used.contains(shape.first.get()); });

  glEnable(GL_DEPTH_TEST);
  glEnable(GL_POLYGON_OFFSET_FILL);
  glPolygonOffset(1, 1);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  glVertexAttrib3f(1, 0, 0, 0);
  for (int as_wires = 0; as_wires <= int(has_wires); ++as_wires) {
    program_.set("is_lit", 1 - as_wires);
    set_gl_flag(GL_BLEND, as_wires);
    glPolygonMode(GL_FRONT_AND_BACK, as_wires ? GL_LINE : GL_FILL);
    for (size_t i = 0; i < scene.objects.size(); ++i) {
      if (!scene.objects[i].visible || !shapes_.contains(scene.objects[i].mesh)) continue;
      bind_shape(scene, i, vertices);
      draw_object(scene, i, mask, as_wires);
    }
  }
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  for (const GLenum flag : {GL_DEPTH_TEST, GL_POLYGON_OFFSET_FILL, GL_BLEND, GL_CULL_FACE}) glDisable(flag);
  return has_all;
}

void RasterPreview::draw_boxes(const Scene& scene, const DeviceGeometry& geometry, int level) {
  auto earlier = std::exchange(box_lines_, {});
  if (std::exchange(boxed_level_, level) != level) earlier.clear();
  const auto draw = [&](const PackedPointer& packed, const dmat4& transform, vec4 paint) {
    box_lines_.insert(earlier.extract(packed));
    auto found = box_lines_.find(packed);
    if (found == box_lines_.end())
      found = box_lines_.emplace(packed, upload(bvh_boxes(*packed, level))).first;
    place(transform);
    program_.set("paint", paint);
    glBindVertexArray(found->second.array.name());
    glDrawArrays(GL_LINES, 0, found->second.vertices);
  };
  glEnable(GL_DEPTH_TEST);
  glDepthMask(GL_FALSE);
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  program_.set("is_lit", 0);
  const GeometryPlan& plan = geometry.plan();
  draw(geometry.merged(), glm::translate(dmat4(1), plan.origin), {0.2f, 0.9f, 0.5f, 0.6f});
  // The device may still have an earlier scene.
  for (size_t i = 0; i < std::min(scene.objects.size(), plan.shared_parts.size()); ++i) {
    const Object& object = scene.objects[i];
    const uint32_t part = plan.shared_parts[i];
    // Only the device has the boxes of a pose.
    if (part != RK_NONE && plan.shared[part].mesh == object.mesh && object.visible && object.pose == Pose())
      draw(geometry.shared()[part].packed, object.transform, {0.3f, 0.65f, 1, 0.6f});
  }
  glDepthMask(GL_TRUE);
  for (const GLenum flag : {GL_DEPTH_TEST, GL_BLEND}) glDisable(flag);
}

}  // namespace raykiln::viewer
