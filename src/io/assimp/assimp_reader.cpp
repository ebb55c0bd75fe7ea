#include <assimp/scene.h>

#include "io/assimp/assimp_materials.h"
#include "io/assimp/import.h"
#include "io/assimp/precheck.h"
#include "io/image/srgb.h"
#include "io/input_file.h"
#include "io/limits.h"
#include "io/model/mesh_tools.h"
#include "io/model/readers.h"
#include "io/model/triangulation.h"

namespace raykiln {
namespace {

vec3 to_vec3(const aiVector3D& v) { return {v.x, v.y, v.z}; }

dmat4 to_dmat4(const aiMatrix4x4& rows) {
  dmat4 matrix(1);
  for (int column = 0; column < 4; ++column)
    for (int row = 0; row < 3; ++row) matrix[column][row] = rows[row][column];
  return matrix;
}

/// From the axes and unit that an FBX file declares to Y up and metres.
dmat4 fbx_root_transform(const aiMetadata* settings) {
  dmat4 matrix(0);
  matrix[3].w = 1;
  float centimetres = 1;
  if (settings) settings->Get("UnitScaleFactor", centimetres);
  int row = 0;
  for (const std::string key : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    int32_t axis = row, sign = 1;
    if (settings && settings->Get(key, axis)) settings->Get(key + "Sign", sign);
    if (axis < 0 || axis > 2 || dvec3(matrix[axis]) != dvec3(0)) return dmat4(1);
    matrix[axis][row++] = (sign < 0 ? -0.01 : 0.01) * (centimetres > 0 ? centimetres : 1);
  }
  return matrix;
}

class AssimpSceneReader {
 public:
  AssimpSceneReader(const aiScene& scene, ModelBuilder& builder, bool keeps_polygons)
      : scene_(scene),
        builder_(builder),
        keeps_polygons_(keeps_polygons),
        extension_(lowercase_extension(builder.path())),
        materials_(add_assimp_materials(scene, builder)) {}

  void read() {
    const dmat4 z_up(1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1);
    const dmat4 root = to_dmat4(scene_.mRootNode->mTransformation);
    add_node(*scene_.mRootNode, extension_ == ".fbx"   ? fbx_root_transform(scene_.mMetaData)
                                : extension_ == ".3mf" ? z_up * root
                                                       : root);
  }

 private:
  void add_node(const aiNode& node, const dmat4& world) {
    if (node.mNumMeshes > 0) {
      if (builder_.model.objects.size() == limits::objects)
        throw Error("it has more than {} objects", limits::objects);
      Object& object =
          builder_.model.objects.emplace_back(shared_object({node.mMeshes, node.mMeshes + node.mNumMeshes}));
      // Assimp puts the names that it invents in angle brackets.
      object.name = node.mName.data[0] == '<' ? "" : unicode_name(node.mName.C_Str());
      object.transform = world;
    }
    for (unsigned i = 0; i < node.mNumChildren; ++i)
      add_node(*node.mChildren[i], world * to_dmat4(node.mChildren[i]->mTransformation));
  }

  /// Assimp splits a mesh by material, and this joins the parts again.
  const Object& shared_object(const std::vector<unsigned>& parts) {
    Object& object = objects_[parts];
    if (object.mesh) return object;
    const std::shared_ptr<Mesh> mesh = builder_.add_mesh();
    for (const unsigned part : parts) {
      if (part >= scene_.mNumMeshes) throw Error("mesh index {} is out of range", part);
      const aiMesh& source = *scene_.mMeshes[part];
      append_mesh(*mesh, convert_mesh(source), uint32_t(object.materials.size()));
      object.materials.push_back(source.mMaterialIndex < materials_.size() ? materials_[source.mMaterialIndex]
                                                                           : builder_.default_material());
    }
    object.mesh = mesh;
    return object;
  }

  template <class From, class Convert>
  static auto convert_attribute(const aiMesh& mesh, const From* values, const Convert& convert) {
    std::vector<decltype(convert(*values))> result(values ? mesh.mNumVertices : 0);
    for (size_t i = 0; i < result.size(); ++i) result[i] = convert(values[i]);
    return result;
  }

  Mesh convert_mesh(const aiMesh& source) {
    Mesh mesh;
    mesh.positions = convert_attribute(source, source.mVertices, to_vec3);
    // STL's normals only repeat its faces' own, and are often wrong.
    if (extension_ != ".stl") mesh.normals = convert_attribute(source, source.mNormals, to_vec3);
    for (int set = 0; set < 2; ++set)
      mesh.uvs[set] = convert_attribute(source, source.mTextureCoords[set],
                                        [](const aiVector3D& uv) { return vec2(uv.x, 1 - uv.y); });
    mesh.colors = convert_attribute(source, source.mColors[0],
                                    [](const aiColor4D& c) { return decode_srgb(vec4(c.r, c.g, c.b, 1)); });

    mesh.triangles.reserve(source.mNumFaces);
    std::vector<dvec3> points;
    std::vector<uvec3> pieces;
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
      if (face.mNumIndices < 3) builder_.warn_of_points_and_lines();
      points.clear();
      for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
        if (index >= mesh.positions.size())
          throw Error("vertex index {} is out of range of {} vertices", index, mesh.positions.size());
        points.emplace_back(mesh.positions[index]);
      }
      triangulate_polygon(points, pieces);
      for (const uvec3 piece : pieces)
        mesh.triangles.emplace_back(face.mIndices[piece.x], face.mIndices[piece.y], face.mIndices[piece.z]);
      if (!keeps_polygons_ || pieces.empty()) continue;
      mesh.polygons.sizes.push_back(face.mNumIndices);
      mesh.polygons.corners.insert(mesh.polygons.corners.end(), face.mIndices,
                                   face.mIndices + face.mNumIndices);
    }
    return mesh;
  }

  const aiScene& scene_;
  ModelBuilder& builder_;
  bool keeps_polygons_;
  std::string extension_;
  std::vector<uint32_t> materials_;
  std::map<std::vector<unsigned>, Object> objects_;
};

}  // namespace

Model read_with_assimp(const Path& path, std::string bytes, const ModelOptions& options) {
  const auto scene = import_scene(prepare_for_assimp(path, std::move(bytes)), lowercase_extension(path));
  ModelBuilder builder(path, options);
  AssimpSceneReader(*scene, builder, options.keeps_polygons).read();
  return builder.finish();
}

}  // namespace raykiln
