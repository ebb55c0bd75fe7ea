#include <fmt/core.h>

#include "render/integrator_types.h"
#include "support/devices.h"

namespace raykiln {
namespace {

struct Field {
  const char *type, *member;
  uint32_t size, offset;
};

#define FIELD(type, member) \
  Field { #type, #member, sizeof(type), offsetof(type, member) }

// Each struct's last vector, and its first and last scalars: padding anywhere would move one of them.
const std::array fields{FIELD(RkNode, steps),
                        FIELD(RkNode, children),
                        FIELD(RkLeafTriangle, slot),
                        FIELD(RkLeafTriangle, c),
                        FIELD(RkInstance, root),
                        FIELD(RkInstance, object),
                        FIELD(RkVertex, normal),
                        FIELD(RkVertex, tangent),
                        FIELD(RkTriangle, slot),
                        FIELD(RkSlot, object_size),
                        FIELD(RkVertexExtra, blue_alpha),
                        FIELD(RkObject, first_emitter),
                        FIELD(RkObject, mirrored),
                        FIELD(RkMap, v_row),
                        FIELD(RkMap, flags),
                        FIELD(RkMedium, anisotropy),
                        FIELD(RkSolid, dispersion),
                        FIELD(RkMaterial, solid),
                        FIELD(RkMaterial, metallic),
                        FIELD(RkMaterial, phong_exponent),
                        FIELD(RkLight, as),
                        FIELD(RkPointLight, inverse_range2),
                        FIELD(RkTriangleLight, material),
                        FIELD(RkLight, group),
                        FIELD(RkLightNode, end),
                        FIELD(RkPathGuide, shadow_worth),
                        FIELD(RkGuideSample, weight),
                        FIELD(RkPhoton, history),
                        FIELD(RkPhotonMap, drops_caustics),
                        FIELD(RkPhotonSource, target_cdf),
                        FIELD(RkReservoir, sum_high),
                        FIELD(RkCellNode, link),
                        FIELD(RkTrainingPoint, normal),
                        FIELD(RkCamera, focus_distance),
                        FIELD(RkCamera, kind),
                        FIELD(RkWorld, sky_scale),
                        FIELD(RkWorld, sky_width),
                        FIELD(RkWorld, glass_bounces),
                        FIELD(RkBatch, samples),
                        FIELD(RkFilmPixel, caught_unshadowed),
                        FIELD(RkQueueSizes, shadows_taken)};

class Layouts : public DeviceTest {};
RAYKILN_ON_EVERY_DEVICE(Layouts);

TEST_P(Layouts, AgreeBetweenHostAndDevice) {
  std::string source =
      "#include <geometry/intersect.h>\n#include <shared/light_tables.h>\n#include <shared/guide_data.h>\n"
      "#include <shared/photon_data.h>\n#include <shared/reservoir_data.h>\nkernel void report(global uint2* "
      "out) "
      "{\n";
  for (size_t i = 0; i < fields.size(); ++i)
    source += fmt::format(
        "out[{0}] = make_uint2((uint)sizeof({1}), (uint)((global char*)&((global {1}*)out)->{2} - (global "
        "char*)out));\n",
        i, fields[i].type, fields[i].member);
  const auto kernel =
      device().build({.text = source + "}", .defines = {{"RK_HAS_INSTANCES", "0"}}})->kernel("report");
  const auto out = device().create_buffer(fields.size() * sizeof(uvec2));
  kernel->set("out", *out);
  device().launch(*kernel, {});
  const auto reported = out->read<uvec2>();
  for (size_t i = 0; i < fields.size(); ++i) {
    EXPECT_EQ(reported[i].x, fields[i].size) << fields[i].type;
    EXPECT_EQ(reported[i].y, fields[i].offset) << fields[i].type << "::" << fields[i].member;
  }
}

}  // namespace
}  // namespace raykiln
