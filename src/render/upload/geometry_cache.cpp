#include "render/upload/geometry_cache.h"

#include <algorithm>

#include "core/parallel.h"

namespace raykiln {

BuiltGeometry GeometryCache::build(GeometryPlan plan, PackedPointer merged, ProgramCache* programs) {
  // The shared ones come first, so that those of an edit during a long merge remain the latest.
  std::vector<PackedPointer> shared = build_shared(plan.shared, programs);
  BuiltBuffers buffers;
  if (!merged) merged = build_merged(plan.merged, programs, buffers);
  return {std::move(plan), std::move(merged), std::move(shared), std::move(buffers)};
}

bool GeometryCache::has(const GeometryPlan& plan, const PackedPointer& merged) const {
  return (merged || find_merged(plan.merged)) &&
         std::ranges::all_of(plan.shared, [&](const MeshPart& part) { return find_shared(part) != nullptr; });
}

PackedPointer GeometryCache::pack(std::vector<MeshPart> parts, ProgramCache* programs, BuiltBuffers* kept) {
  auto packed = std::make_shared<const PackedGeometry>(pack_geometry(std::move(parts), programs, kept));
  built_triangles_ += packed->triangles.size();
  return packed;
}

PackedPointer GeometryCache::find_merged(const std::vector<MeshPart>& parts) const {
  const std::lock_guard lock(mutex_);
  for (const auto& entry : merged_)
    if (PackedPointer packed = entry.lock(); packed && packed->parts == parts) return packed;
  return nullptr;
}

PackedPointer GeometryCache::find_shared(const MeshPart& part) const {
  const std::lock_guard lock(mutex_);
  const auto found = shared_.find({part.mesh.get(), part.cutouts});
  return found == shared_.end() ? nullptr : found->second.lock();
}

PackedPointer GeometryCache::build_merged(const std::vector<MeshPart>& parts, ProgramCache* programs,
                                          BuiltBuffers& kept) {
  if (PackedPointer found = find_merged(parts)) return found;
  const std::lock_guard building(merging_);
  if (PackedPointer found = find_merged(parts)) return found;
  PackedPointer packed = pack(parts, programs, &kept);
  const std::lock_guard lock(mutex_);
  latest_merged_ = packed;
  std::erase_if(merged_, [](const auto& entry) { return entry.expired(); });
  merged_.push_back(packed);
  return packed;
}

std::vector<PackedPointer> GeometryCache::build_shared(const std::vector<MeshPart>& parts,
                                                       ProgramCache* programs) {
  const std::lock_guard building(sharing_);
  std::vector<PackedPointer> packed(parts.size());
  // A mesh that deforms is listed for each pose, and built once.
  std::map<std::pair<const Mesh*, std::vector<bool>>, size_t> missing;
  std::vector<size_t> firsts;
  for (size_t i = 0; i < parts.size(); ++i) {
    packed[i] = find_shared(parts[i]);
    if (!packed[i] && missing.try_emplace({parts[i].mesh.get(), parts[i].cutouts}, i).second)
      firsts.push_back(i);
  }
  parallel_for(firsts.size(), 1, [&](size_t i) { packed[firsts[i]] = pack({parts[firsts[i]]}, programs); });
  for (size_t i = 0; i < parts.size(); ++i)
    if (!packed[i]) packed[i] = packed[missing.at({parts[i].mesh.get(), parts[i].cutouts})];

  const std::lock_guard lock(mutex_);
  latest_shared_ = packed;
  if (missing.empty()) return packed;
  std::erase_if(shared_, [](const auto& entry) { return entry.second.expired(); });
  for (const auto& [key, first] : missing) shared_[key] = packed[first];
  return packed;
}

}  // namespace raykiln
