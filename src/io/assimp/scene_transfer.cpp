#include "io/assimp/scene_transfer.h"

#include <assimp/scene.h>

#include <span>
#include <string>
#include <utility>

#include "core/error.h"
#include "io/limits.h"

namespace raykiln {
namespace {

/// One walk serves both directions, so that they cannot disagree.
class SceneTransfer {
 public:
  SceneTransfer(std::FILE* file, bool receives) : file_(file), receives_(receives) {}

  void transfer(aiScene& scene) {
    if (receives_) {
      scene.mRootNode = new aiNode;
      scene.mMetaData = new aiMetadata;
    }
    transfer(*scene.mRootNode);
    list(scene.mMeshes, scene.mNumMeshes);
    list(scene.mMaterials, scene.mNumMaterials);
    list(scene.mTextures, scene.mNumTextures);
    setting<float>(scene.mMetaData, "UnitScaleFactor");
    for (const std::string axis : {"CoordAxis", "UpAxis", "FrontAxis"}) {
      setting<int32_t>(scene.mMetaData, axis);
      setting<int32_t>(scene.mMetaData, axis + "Sign");
    }
  }

 private:
  void bytes(void* data, size_t size) {
    if ((receives_ ? fread_unlocked(data, 1, size, file_) : fwrite_unlocked(data, 1, size, file_)) != size)
      throw Error("there is not enough memory for this model");
  }

  template <class... T>
  void values(T&... each) {
    (bytes(&each, sizeof each), ...);
  }

  template <class T>
  void array(T*& items, size_t count) {
    bool is_present = items != nullptr;
    values(is_present);
    if (!is_present) return;
    if (receives_) items = new T[count];
    bytes(items, count * sizeof(T));
  }

  template <class T>
  void list(T**& items, unsigned& count) {
    values(count);
    if (receives_ && count > 0) items = new T*[count]();
    for (T*& item : std::span(items, count)) {
      if (receives_) item = new T;
      transfer(*item);
    }
  }

  template <class T>
  void setting(aiMetadata* settings, const std::string& key) {
    T value{};
    bool is_present = settings && settings->Get(key, value);
    values(is_present, value);
    if (receives_ && is_present && settings) settings->Add(key, value);
  }

  void transfer(aiString& text) {
    values(text.length);
    if (text.length >= sizeof text.data) throw Error("the file is damaged: a name is too long");
    bytes(text.data, text.length + 1);
  }

  void transfer(aiNode& node) {
    if (depth_++ > limits::node_depth) throw Error("nodes are nested more than {} deep", limits::node_depth);
    transfer(node.mName);
    values(node.mTransformation, node.mNumMeshes);
    array(node.mMeshes, node.mNumMeshes);
    list(node.mChildren, node.mNumChildren);
    --depth_;
  }

  void transfer(aiMesh& mesh) {
    values(mesh.mMaterialIndex, mesh.mNumVertices, mesh.mNumFaces);
    for (aiVector3D** attribute :
         {&mesh.mVertices, &mesh.mNormals, &mesh.mTextureCoords[0], &mesh.mTextureCoords[1]})
      array(*attribute, mesh.mNumVertices);
    array(mesh.mColors[0], mesh.mNumVertices);
    if (receives_) mesh.mFaces = new aiFace[mesh.mNumFaces];
    for (aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      values(face.mNumIndices);
      array(face.mIndices, face.mNumIndices);
    }
  }

  void transfer(aiMaterial& material) {
    if (receives_) delete[] std::exchange(material.mProperties, nullptr);
    list(material.mProperties, material.mNumProperties);
    if (receives_) material.mNumAllocated = material.mNumProperties;
  }

  void transfer(aiMaterialProperty& property) {
    transfer(property.mKey);
    values(property.mSemantic, property.mIndex, property.mType, property.mDataLength);
    array(property.mData, property.mDataLength);
  }

  /// A height of 0 marks an image file, whose size in bytes is the width. No other kind is used.
  void transfer(aiTexture& texture) {
    transfer(texture.mFilename);
    values(texture.mWidth, texture.mHeight);
    if (texture.mHeight != 0) return;
    if (receives_) texture.pcData = new aiTexel[texture.mWidth / sizeof(aiTexel) + 1];
    bytes(texture.pcData, texture.mWidth);
  }

  std::FILE* file_;
  bool receives_;
  size_t depth_ = 0;
};

}  // namespace

void send_scene(const aiScene& scene, std::FILE* file) {
  SceneTransfer(file, false).transfer(const_cast<aiScene&>(scene));
}

void receive_scene(aiScene& scene, std::FILE* file) { SceneTransfer(file, true).transfer(scene); }

}  // namespace raykiln
