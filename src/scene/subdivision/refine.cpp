#include "scene/subdivision/refine.h"

#include <opensubdiv/far/stencilTableFactory.h>
#include <opensubdiv/far/topologyDescriptor.h>

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "core/parallel.h"

namespace raykiln {
namespace {

namespace Far = OpenSubdiv::Far;
namespace Sdc = OpenSubdiv::Sdc;

/// A stencil's making takes the square of its length.
constexpr int max_neighbours = 16384;

void check_neighbours(const Cage& cage) {
  std::vector<int> faces(cage.points.size());
  for (const int point : cage.corners) ++faces[point];
  const int most = std::max(*std::max_element(faces.begin(), faces.end()),
                            *std::max_element(cage.sizes.begin(), cage.sizes.end()));
  if (most > max_neighbours)
    throw Error("{} edges meet at one vertex or surround one face; the limit is {}", most, max_neighbours);
}

std::unique_ptr<Far::TopologyRefiner> make_refiner(const Cage& cage, SubdivisionScheme scheme) {
  Far::TopologyDescriptor topology;
  topology.numVertices = int(cage.points.size());
  topology.numFaces = int(cage.sizes.size());
  topology.numVertsPerFace = cage.sizes.data();
  topology.vertIndicesPerFace = cage.corners.data();
  std::vector<Far::TopologyDescriptor::FVarChannel> channels;
  for (size_t kind = 0; kind < paint_kinds; ++kind) {
    const Cage::FaceVarying& paint = cage.paint[kind];
    if (paint.values.empty()) continue;
    channels.emplace_back().numValues = int(paint.values.size()) / values_in(FaceVaryingKind(kind));
    channels.back().valueIndices = paint.corners.data();
  }
  topology.numFVarChannels = int(channels.size());
  topology.fvarChannels = channels.data();

  std::vector<int> edges, corners;
  std::vector<float> edge_sharpness, corner_sharpness;
  for (const auto [from, to, sharpness] : cage.creases) {
    (from == to ? corner_sharpness : edge_sharpness).push_back(sharpness);
    (from == to ? corners : edges).push_back(int(from));
    if (from != to) edges.push_back(int(to));
  }
  topology.numCreases = int(edge_sharpness.size());
  topology.creaseVertexIndexPairs = edges.data();
  topology.creaseWeights = edge_sharpness.data();
  topology.numCorners = int(corners.size());
  topology.cornerVertexIndices = corners.data();
  topology.cornerWeights = corner_sharpness.data();

  Sdc::Options rules;
  rules.SetVtxBoundaryInterpolation(Sdc::Options::VTX_BOUNDARY_EDGE_AND_CORNER);
  rules.SetFVarLinearInterpolation(Sdc::Options::FVAR_LINEAR_BOUNDARIES);
  constexpr Sdc::SchemeType types[] = {Sdc::SCHEME_CATMARK, Sdc::SCHEME_LOOP, Sdc::SCHEME_BILINEAR};
  using Factory = Far::TopologyRefinerFactory<Far::TopologyDescriptor>;
  // Its only warning is of a crease between points that share no edge, which has no effect.
  Far::SetWarningCallback([](const char*) {});
  std::unique_ptr<Far::TopologyRefiner> refiner(Factory::Create(topology, {types[int(scheme)], rules}));
  if (!refiner) throw Error("OpenSubdiv does not accept its faces");
  return refiner;
}

/// Of the points or, from 0 up, of a face-varying channel.
Refinement::Channel read_channel(const Far::TopologyRefiner& refiner, int channel) {
  // The plain StencilTableFactory casts its table to a type that it does not have.
  using Factory = Far::StencilTableFactoryReal<float>;
  Factory::Options options;
  options.interpolationMode = channel < 0 ? Factory::INTERPOLATE_VERTEX : Factory::INTERPOLATE_FACE_VARYING;
  options.fvarChannel = std::max(channel, 0);
  options.maxLevel = refiner.GetMaxLevel();
  // Going level by level takes half the terms that going straight from the cage does.
  options.factorizeIntermediateLevels = false;
  const std::unique_ptr<const Far::StencilTableReal<float>> table(Factory::Create(refiner, options));

  Refinement::Channel result{{.level_starts = {0}}};
  Stencils& stencils = result.stencils;
  stencils.terms.items.reserve(table->GetWeights().size());
  for (int level = 0; level <= refiner.GetMaxLevel(); ++level) {
    const Far::TopologyLevel& topology = refiner.GetLevel(level);
    const int count = channel < 0 ? topology.GetNumVertices() : topology.GetNumFVarValues(channel);
    for (int i = 0; i < count && level > 0; ++i) {
      const size_t first = stencils.terms.items.size(),
                   end = first + table->GetSizes()[stencils.terms.size()];
      for (size_t term = first; term < end; ++term)
        stencils.terms.items.push_back(
            {stencils.level_starts[level - 1] + table->GetControlIndices()[term], table->GetWeights()[term]});
      stencils.terms.end_list();
    }
    stencils.level_starts.push_back(stencils.level_starts.back() + count);
  }
  const Far::TopologyLevel& last = refiner.GetLevel(refiner.GetMaxLevel());
  result.corners.reserve(last.GetNumFaceVertices());
  for (int face = 0; face < last.GetNumFaces(); ++face)
    for (const int index : channel < 0 ? last.GetFaceVertices(face) : last.GetFaceFVarValues(face, channel))
      result.corners.push_back(index);
  return result;
}

std::vector<uint32_t> inherit_slots(const Far::TopologyRefiner& refiner, std::vector<uint32_t> slots) {
  for (int level = 1; level <= refiner.GetMaxLevel(); ++level) {
    const Far::TopologyLevel& topology = refiner.GetLevel(level);
    std::vector<uint32_t> children(topology.GetNumFaces());
    for (size_t face = 0; face < children.size(); ++face)
      children[face] = slots[topology.GetFaceParentFace(int(face))];
    slots = std::move(children);
  }
  return slots;
}

std::vector<uint32_t> find_fans(const Far::TopologyLevel& level, size_t face_size) {
  std::vector<uint32_t> fans(level.GetNumFaceVertices());
  std::iota(fans.begin(), fans.end(), 0);
  const auto root = [&](uint32_t corner) {
    while (fans[corner] != corner) corner = fans[corner] = fans[fans[corner]];
    return corner;
  };
  for (int edge = 0; edge < level.GetNumEdges(); ++edge) {
    const Far::ConstIndexArray faces = level.GetEdgeFaces(edge);
    if (faces.size() != 2 || level.GetEdgeSharpness(edge) > 0) continue;
    const Far::ConstLocalIndexArray sides = level.GetEdgeFaceLocalIndices(edge);
    const auto corner = [&](int which, int step) {
      return root(uint32_t(faces[which] * face_size + (sides[which] + step) % face_size));
    };
    // The two faces run along the edge in opposite directions.
    for (const int step : {0, 1}) {
      const uint32_t joined = corner(0, step), other = corner(1, 1 - step);
      fans[joined] = other;
    }
  }
  for (uint32_t corner = 0; corner < fans.size(); ++corner) fans[corner] = root(corner);
  return fans;
}

}  // namespace

Refinement refine(const Cage& cage, SubdivisionScheme scheme, int levels) {
  check_neighbours(cage);
  const auto refiner = make_refiner(cage, scheme);
  Far::TopologyRefiner::UniformOptions options(levels);
  options.fullTopologyInLastLevel = true;
  refiner->RefineUniform(options);

  Refinement refinement{.face_size = scheme == SubdivisionScheme::loop ? 3u : 4u};
  std::vector<Refinement::Channel*> channels{&refinement.points};
  for (size_t kind = 0; kind < paint_kinds; ++kind)
    if (!cage.paint[kind].values.empty()) channels.push_back(&refinement.paint[kind]);
  parallel_invoke(
      [&] {
        parallel_for(channels.size(), 1,
                     [&](size_t i) { *channels[i] = read_channel(*refiner, int(i) - 1); });
      },
      [&] {
        refinement.slots = inherit_slots(*refiner, cage.slots);
        refinement.fans = find_fans(refiner->GetLevel(levels), refinement.face_size);
      });
  return refinement;
}

}  // namespace raykiln
