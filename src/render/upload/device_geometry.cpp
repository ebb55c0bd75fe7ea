#include "render/upload/device_geometry.h"

#include <algorithm>
#include <map>

namespace raykiln {
namespace {

/// Gathers neighbouring items, so that many small meshes take few uploads, and a large one little memory.
template <class Item>
class StagedWriter {
 public:
  explicit StagedWriter(compute::Buffer& buffer) : buffer_(buffer) {}

  template <class Source, class Convert>
  void write(size_t first, const std::vector<Source>& items, const Convert& convert) {
    for (size_t i = 0; i < items.size(); ++i) {
      if (first + i != first_ + staged_.size() || staged_.size() == max_staged) {
        flush();
        first_ = first + i;
      }
      staged_.push_back(convert(items[i]));
    }
  }

  void flush() {
    if (!staged_.empty()) buffer_.write(staged_, first_);
    staged_.clear();
  }

 private:
  static constexpr size_t max_staged = (16 << 20) / sizeof(Item);

  compute::Buffer& buffer_;
  std::vector<Item> staged_;
  size_t first_ = 0;
};

void write_parts(const std::vector<PlacedGeometry>& parts, SceneBuffers& buffers) {
  StagedWriter<bvh::Record> records(*buffers.records);
  StagedWriter<RkTriangle> triangles(*buffers.triangles);
  StagedWriter<RkVertex> vertices(*buffers.vertices);
  for (const PlacedGeometry& part : parts) {
    if (part.first.triangle == 0 && part.first.vertex == 0) {
      // Nothing in the first part needs an offset, and it is usually by far the largest.
      buffers.records->write(part.packed->records, part.first.record);
      buffers.triangles->write(part.packed->triangles);
      buffers.vertices->write(part.packed->vertices);
      continue;
    }
    const auto triangle = uint32_t(part.first.triangle), vertex = uint32_t(part.first.vertex);
    records.write(part.first.record, part.packed->records, [&](bvh::Record record) {
      if (record.triangle.mark == RK_LEAF_MARK) record.triangle.primitive += triangle;
      return record;
    });
    triangles.write(part.first.triangle, part.packed->triangles, [&](const RkTriangle& local) {
      return RkTriangle{local.a + vertex, local.b + vertex, local.c + vertex, local.slot};
    });
    vertices.write(part.first.vertex, part.packed->vertices, std::identity());
  }
  records.flush();
  triangles.flush();
  vertices.flush();
}

void write_vertex_extras(const std::vector<PlacedGeometry>& parts, compute::Buffer& buffer) {
  StagedWriter<RkVertexExtra> extras(buffer);
  for (const PlacedGeometry& part : parts) {
    if (part.packed->vertex_extras.empty())
      extras.write(part.first.vertex, part.packed->vertices, [](const RkVertex& vertex) {
        return RkVertexExtra{vertex.u, vertex.v, ~0u, ~0u};
      });
    else
      extras.write(part.first.vertex, part.packed->vertex_extras, std::identity());
  }
  extras.flush();
}

bool needs_vertex_extras(const BuiltGeometry& built) {
  const auto has_extras = [](const PackedPointer& packed) { return !packed->vertex_extras.empty(); };
  return has_extras(built.merged) || std::ranges::any_of(built.shared, has_extras);
}

GeometryOffsets after(GeometryOffsets first, const PackedGeometry& packed) {
  return {first.record + packed.records.size(), first.triangle + packed.triangles.size(),
          first.vertex + packed.vertices.size()};
}

/// Two for an instance and at most one for a node, with the merged BVH as one more instance.
size_t max_top_level_records(const GeometryPlan& plan) {
  if (plan.shared.empty()) return 0;
  return 3 * (plan.shared_parts.size() - std::ranges::count(plan.shared_parts, RK_NONE) + 1);
}

}  // namespace

bool DeviceGeometry::update(BuiltGeometry built, SceneBuffers& buffers, BufferEditor& editor) {
  // Erased triangles do not come back.
  bool can_append = built.merged == merged_ && !is_mostly_unused();
  for (size_t i = 0; can_append && i < plan_.merged.size(); ++i)
    can_append = plan_.merged_objects[i] != RK_NONE || built.plan.merged_objects[i] == RK_NONE;
  bool resets_poses = true;
  try {
    if (can_append) resets_poses = append(built, buffers, editor);
  } catch (const compute::OutOfMemory&) {
    // A buffer and its larger copy may not fit side by side.
    can_append = false;
  }
  if (!can_append) {
    upload_all(built, buffers, editor.device());
    plan_.merged_objects.assign(built.plan.merged.size(), 0);
  }
  erase_merged_parts(plan_.merged_objects, built.plan, buffers, editor);
  plan_ = std::move(built.plan);
  return resets_poses;
}

void DeviceGeometry::write_top_level(std::span<const bvh::Record> records, SceneBuffers& buffers,
                                     BufferEditor& editor) const {
  if (records.empty()) return;
  const size_t used = end_.record * sizeof(bvh::Record);
  editor.grow(buffers.records, used + records.size_bytes(), used);
  buffers.records->write(records, end_.record);
}

bool DeviceGeometry::is_mostly_unused() const {
  size_t triangles = 0;
  for (const PlacedGeometry& part : unused_) triangles += part.packed->triangles.size();
  return triangles > end_.triangle / 2;
}

std::vector<PlacedGeometry> DeviceGeometry::place(const std::vector<PackedPointer>& shared) {
  if (std::ranges::equal(shared, shared_, {}, {}, &PlacedGeometry::packed)) return {};
  std::multimap<PackedPointer, GeometryOffsets> present;
  for (const auto* parts : {&shared_, &unused_})
    for (const PlacedGeometry& part : *parts) present.emplace(part.packed, part.first);
  shared_.clear();
  unused_.clear();
  deforming_.clear();
  std::vector<PlacedGeometry> added;
  for (const PackedPointer& packed : shared) {
    if (packed->deforms()) deforming_.push_back(uint32_t(shared_.size()));
    if (const auto found = present.lower_bound(packed); found != present.end() && found->first == packed) {
      shared_.push_back({packed, found->second});
      present.erase(found);
    } else {
      added.push_back(shared_.emplace_back(PlacedGeometry{packed, end_}));
      end_ = after(end_, *packed);
    }
  }
  for (const auto& [packed, first] : present) unused_.push_back({packed, first});
  return added;
}

std::vector<PlacedGeometry> DeviceGeometry::deforming_parts() const {
  std::vector<PlacedGeometry> parts;
  parts.reserve(deforming_.size());
  for (const uint32_t part : deforming_) parts.push_back(shared_[part]);
  return parts;
}

void DeviceGeometry::upload_all(BuiltGeometry& built, SceneBuffers& buffers, compute::Device& device) {
  *this = {};
  for (BufferPointer* buffer :
       {&buffers.records, &buffers.triangles, &buffers.vertices, &buffers.vertex_extras})
    buffer->reset();
  end_ = after({}, *built.merged);
  std::vector<PlacedGeometry> parts = place(built.shared);
  has_vertex_extras_ = needs_vertex_extras(built);
  // What the builder has left serves if nothing is to follow it.
  const auto start_with = [&]<class Item>(BufferPointer left, const std::vector<Item>& merged, size_t items) {
    if (left && items == merged.size()) return left;
    left.reset();
    BufferPointer buffer = device.create_buffer(items * sizeof(Item));
    buffer->write(merged);
    return buffer;
  };
  BuiltBuffers& left = built.merged_buffers;
  buffers.records = start_with(std::move(left.records), built.merged->records,
                               end_.record + max_top_level_records(built.plan));
  buffers.triangles = start_with(std::move(left.triangles), built.merged->triangles, end_.triangle);
  buffers.vertices = start_with(std::move(left.vertices), built.merged->vertices, end_.vertex);
  buffers.vertex_extras = device.create_buffer(has_vertex_extras_ ? end_.vertex * sizeof(RkVertexExtra) : 0);
  write_parts(parts, buffers);
  parts.insert(parts.begin(), {built.merged});
  if (has_vertex_extras_) write_vertex_extras(parts, *buffers.vertex_extras);
  merged_ = built.merged;
}

bool DeviceGeometry::append(const BuiltGeometry& built, SceneBuffers& buffers, BufferEditor& editor) {
  const GeometryOffsets kept = end_;
  const std::vector<PlacedGeometry> deformed = deforming_parts();
  std::vector<PlacedGeometry> parts = place(built.shared);
  const bool gains_extras = !has_vertex_extras_ && needs_vertex_extras(built);
  // A new Deformer starts from the BVHs as they were built.
  const bool resets_poses = gains_extras || deforming_parts() != deformed;
  if (resets_poses)
    for (const PlacedGeometry& part : deforming_parts())
      if (part.first.record < kept.record) parts.push_back(part);

  const size_t records = end_.record + max_top_level_records(built.plan);
  editor.grow(buffers.records, records * sizeof(bvh::Record), kept.record * sizeof(bvh::Record));
  editor.grow(buffers.triangles, end_.triangle * sizeof(RkTriangle), kept.triangle * sizeof(RkTriangle));
  editor.grow(buffers.vertices, end_.vertex * sizeof(RkVertex), kept.vertex * sizeof(RkVertex));
  write_parts(parts, buffers);

  if (gains_extras) {
    parts = {{merged_}};
    for (const auto* more : {&shared_, &unused_}) parts.insert(parts.end(), more->begin(), more->end());
    has_vertex_extras_ = true;
  }
  if (!has_vertex_extras_) return resets_poses;
  editor.grow(buffers.vertex_extras, end_.vertex * sizeof(RkVertexExtra),
              gains_extras ? 0 : kept.vertex * sizeof(RkVertexExtra));
  write_vertex_extras(parts, *buffers.vertex_extras);
  return resets_poses;
}

void DeviceGeometry::erase_merged_parts(const std::vector<uint32_t>& before, const GeometryPlan& plan,
                                        SceneBuffers& buffers, BufferEditor& editor) const {
  std::vector<uint32_t> slot_flags;
  for (size_t i = 0; i < plan.merged.size(); ++i)
    slot_flags.insert(slot_flags.end(), plan.merged[i].cutouts.size(),
                      before[i] != RK_NONE && plan.merged_objects[i] == RK_NONE);
  if (std::ranges::count(slot_flags, 1) > 0)
    editor.erase_triangles(*buffers.records, merged_->records.size(), slot_flags);
}

}  // namespace raykiln
