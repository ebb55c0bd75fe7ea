#include "io/model/phong.h"

#include "io/model/image_conversion.h"

namespace raykiln {

void derive_from_phong(Material& material) {
  // Modellers give ordinary paint and plastic this highlight, so it stands for their 4% of reflection.
  constexpr float ordinary_highlight = 0.5f;
  constexpr float dark = 0.1f;
  const PhongTerms& phong = material.phong;
  const float highlight = max_component(phong.specular);

  material.base_color = phong.diffuse;
  material.roughness = roughness_of_exponent(phong.exponent);
  material.specular = std::min(highlight / ordinary_highlight, 1.0f);
  if (highlight > 0) material.specular_color = phong.specular / std::min(highlight, ordinary_highlight);

  // A strong highlight with nothing under it is how Phong's model spells metal.
  if (highlight > ordinary_highlight && max_component(phong.diffuse) < dark &&
      !material.map(MapSlot::base_color).image) {
    material.base_color = phong.specular;
    material.metallic = 1;
  }
}

}  // namespace raykiln
