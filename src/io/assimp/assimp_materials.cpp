#include "io/assimp/assimp_materials.h"

#include <assimp/scene.h>

#include "core/error.h"
#include "io/image/srgb.h"
#include "io/input_file.h"
#include "io/model/phong.h"

namespace raykiln {
namespace {

Wrap assimp_wrap(aiTextureMapMode mode) {
  return mode == aiTextureMapMode_Wrap     ? Wrap::repeat
         : mode == aiTextureMapMode_Mirror ? Wrap::mirror
                                           : Wrap::clamp;
}

class AssimpMaterialReader {
 public:
  AssimpMaterialReader(const aiScene& scene, ModelBuilder& builder)
      : scene_(scene), builder_(builder), extension_(lowercase_extension(builder.path())) {}

  Material read(const aiMaterial& source) {
    source_ = &source;
    material_ = {.name = unicode_name(source.GetName().C_Str())};
    read_color_and_highlight();
    read_metal_and_roughness();
    read_opacity();
    set_map(MapSlot::emission, {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE});
    material_.emission =
        has_map(MapSlot::emission) ? vec3(1) : vec3(color(AI_MATKEY_COLOR_EMISSIVE).value_or(vec4(0)));
    set_map(MapSlot::normal, {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT},
            Kind::bump);
    return material_;
  }

 private:
  using Kind = ImageConversion::Kind;

  std::optional<float> number(const char* key, unsigned type, unsigned index) const {
    float value = 0;
    return aiGetMaterialFloat(source_, key, type, index, &value) == AI_SUCCESS ? std::optional(value)
                                                                               : std::nullopt;
  }
  std::optional<vec4> color(const char* key, unsigned type, unsigned index) const {
    aiColor4D value;
    if (aiGetMaterialColor(source_, key, type, index, &value) != AI_SUCCESS) return {};
    const vec4 result(value.r, value.g, value.b, value.a);
    return extension_ == ".3mf" ? decode_srgb(result) : result;
  }
  bool has_map(MapSlot slot) const { return material_.map(slot).image != nullptr; }

  SharedImage image(const aiString& reference) {
    const aiTexture* texture = scene_.GetEmbeddedTexture(reference.C_Str());
    if (!texture || texture->mHeight != 0)
      return builder_.images.file(builder_.path().parent_path(), reference.C_Str());
    SharedImage& known = embedded_[texture];
    if (!known)
      known = builder_.images.embedded(unicode_name(reference.C_Str()), [texture] {
        return std::string(reinterpret_cast<const char*>(texture->pcData), texture->mWidth);
      });
    return known;
  }

  /// From the first of `types` that the material has.
  void set_map(MapSlot slot, std::initializer_list<aiTextureType> types,
               std::optional<Kind> conversion = {}) {
    for (const aiTextureType type : types) {
      aiString reference;
      unsigned uv_set = 0;
      aiTextureMapMode wrap[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
      if (source_->GetTexture(type, 0, &reference, nullptr, &uv_set, nullptr, nullptr, wrap) != AI_SUCCESS ||
          reference.length == 0)
        continue;
      TextureMap& map = material_.map(slot) = {image(reference), uv_set == 1 ? 1 : 0};
      if (conversion) map.image = builder_.images.converted(map.image, {*conversion});
      map.wrap_u = assimp_wrap(wrap[0]);
      map.wrap_v = assimp_wrap(wrap[1]);
      aiUVTransform transform;
      source_->Get(AI_MATKEY_UVTRANSFORM(type, 0), transform);
      map.u_row = {transform.mScaling.x, 0, transform.mTranslation.x};
      map.v_row = {0, transform.mScaling.y, 1 - transform.mScaling.y - transform.mTranslation.y};
      return;
    }
  }

  void read_color_and_highlight() {
    const Material neutral;
    set_map(MapSlot::base_color, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE});
    // In these formats a map takes the colour's place.
    const vec4 diffuse = color(AI_MATKEY_BASE_COLOR)
                             .value_or(color(AI_MATKEY_COLOR_DIFFUSE).value_or(vec4(neutral.base_color, 1)));
    material_.base_color = has_map(MapSlot::base_color) ? vec3(1) : vec3(diffuse);
    if (extension_ == ".3mf") material_.alpha = diffuse.w;

    int shading = aiShadingMode_Phong;
    source_->Get(AI_MATKEY_SHADING_MODEL, shading);
    const std::optional<float> exponent = number(AI_MATKEY_SHININESS);
    if (!exponent ||
        (extension_ == ".dae" && shading != aiShadingMode_Phong && shading != aiShadingMode_Blinn))
      return;
    set_map(MapSlot::specular_color, {aiTextureType_SPECULAR});
    const vec3 highlight = color(AI_MATKEY_COLOR_SPECULAR).value_or(vec4(0));
    material_.phong = {true, material_.base_color, has_map(MapSlot::specular_color) ? vec3(1) : highlight,
                       *exponent};
    derive_from_phong(material_);
  }

  void read_metal_and_roughness() {
    set_map(MapSlot::metallic, {aiTextureType_METALNESS}, Kind::grey);
    set_map(MapSlot::roughness, {aiTextureType_DIFFUSE_ROUGHNESS}, Kind::grey);
    material_.metallic =
        has_map(MapSlot::metallic) ? 1 : number(AI_MATKEY_METALLIC_FACTOR).value_or(material_.metallic);
    material_.roughness =
        has_map(MapSlot::roughness) ? 1 : number(AI_MATKEY_ROUGHNESS_FACTOR).value_or(material_.roughness);
  }

  void read_opacity() {
    set_map(MapSlot::alpha, {aiTextureType_OPACITY}, Kind::opacity);
    material_.alpha *= number(AI_MATKEY_OPACITY).value_or(1);
    // Exporters disagree on which way opacity runs, and nobody exports a surface so that it is never seen.
    if (material_.alpha <= 0 || has_map(MapSlot::alpha)) material_.alpha = 1;
    if (material_.alpha < 1 || has_map(MapSlot::alpha)) material_.alpha_mode = AlphaMode::blend;
  }

  const aiScene& scene_;
  ModelBuilder& builder_;
  std::string extension_;
  std::map<const aiTexture*, SharedImage> embedded_;
  const aiMaterial* source_ = nullptr;
  Material material_;
};

}  // namespace

std::vector<uint32_t> add_assimp_materials(const aiScene& scene, ModelBuilder& builder) {
  AssimpMaterialReader reader(scene, builder);
  std::vector<uint32_t> indices;
  for (unsigned i = 0; i < scene.mNumMaterials; ++i) {
    const aiMaterial& source = *scene.mMaterials[i];
    if (source.GetName() == aiString(AI_DEFAULT_MATERIAL_NAME)) {
      indices.push_back(builder.default_material());
    } else {
      indices.push_back(uint32_t(builder.model.materials.size()));
      builder.model.materials.push_back(reader.read(source));
    }
  }
  return indices;
}

}  // namespace raykiln
