#include "io/gltf/compression.h"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include "core/error.h"
#include "io/gltf/meshopt_codec.h"
#include "io/limits.h"

namespace raykiln::gltf {
namespace {

void apply_meshopt_filter(const Json& extension, std::string& bytes, size_t count, size_t stride) {
  const std::string_view filter = extension["filter"].text("NONE");
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8))
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  else if (filter == "QUATERNION" && stride == 8)
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  else if (filter == "EXPONENTIAL" && stride % 4 == 0)
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  else if (filter == "COLOR" && (stride == 4 || stride == 8))
    apply_meshopt_color_filter(stride, bytes);
  else if (filter != "NONE")
    extension.fail(fmt::format("there is no filter \"{}\" for a stride of {}", filter, stride));
}

Accessor draco_attribute(const draco::Mesh& mesh, draco::PointAttribute& attribute, const Json& accessor) {
  const int components = attribute.num_components();
  attribute.set_normalized(accessor["normalized"].flag());
  std::vector<float> values(size_t(mesh.num_points()) * components);
  for (uint32_t i = 0; i < mesh.num_points(); ++i)
    attribute.ConvertValue(attribute.mapped_index(draco::PointIndex(i)), &values[size_t(i) * components]);
  return {accessor, values, components};
}

}  // namespace

std::string unpack_meshopt(const Json& extension, std::string_view packed) {
  const size_t count = extension.required("count").whole(), stride = extension.required("byteStride").whole();
  const std::string_view mode = extension.required("mode").text();
  const bool index_stride = stride == 2 || stride == 4;
  // The library only asserts these conditions.
  int (*decode)(void*, size_t, size_t, const unsigned char*, size_t) = nullptr;
  if (mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0)
    decode = meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES" && index_stride && count % 3 == 0) decode = meshopt_decodeIndexBuffer;
  if (mode == "INDICES" && index_stride) decode = meshopt_decodeIndexSequence;
  if (!decode)
    extension.fail(fmt::format("there is no mode \"{}\" for {} items of {} bytes", mode, count, stride));

  const bool is_version_1 = mode == "ATTRIBUTES" && is_meshopt_version_1(packed);
  // At best, the codec spends two bits on 16 bytes, or on 256 in version 1.
  const size_t best_ratio = is_version_1 ? 1024 : 64;
  if (count * stride > limits::decompressed_bytes)
    extension.fail(
        fmt::format("it unpacks to more than {} bytes, which is too large", limits::decompressed_bytes));
  if (count * stride > packed.size() * best_ratio)
    extension.fail(fmt::format("{} bytes is too large for {} packed ones", count * stride, packed.size()));
  std::string bytes(count * stride, '\0');
  const auto* source = reinterpret_cast<const unsigned char*>(packed.data());
  if (is_version_1 ? !decode_meshopt_version_1(packed, stride, bytes)
                   : decode(bytes.data(), count, stride, source, packed.size()) != 0)
    extension.fail("the meshopt data is damaged");
  apply_meshopt_filter(extension, bytes, count, stride);
  return bytes;
}

DracoPrimitive unpack_draco(const Document& document, const Json& primitive, const Json& extension) {
  const std::string_view packed = document.view(extension.required("bufferView"));
  draco::DecoderBuffer buffer;
  buffer.Init(packed.data(), packed.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) extension.fail("the Draco data is damaged: " + decoded.status().error_msg_string());
  const std::unique_ptr<draco::Mesh> mesh = std::move(decoded).value();

  DracoPrimitive result;
  result.indices.reserve(size_t(mesh->num_faces()) * 3);
  for (uint32_t face = 0; face < mesh->num_faces(); ++face)
    for (const draco::PointIndex& corner : mesh->face(draco::FaceIndex(face)))
      result.indices.push_back(corner.value());
  const Json ids = extension.required("attributes");
  for (const std::string& name : ids.keys()) {
    const int id = mesh->GetAttributeIdByUniqueId(uint32_t(ids[name].whole()));
    if (id < 0) ids[name].fail("the Draco data has no such attribute");
    const Json accessor = primitive["attributes"][name].follow("accessors");
    if (accessor) result.attributes.emplace(name, draco_attribute(*mesh, *mesh->attribute(id), accessor));
  }
  return result;
}

}  // namespace raykiln::gltf
