// From linear Rec. 709 to what a screen shows. This text is both GLSL 330, for the window, and C++ over
// glm, for files, so it has no includes and no preprocessor lines. Matrices are listed column by column.

// The highlights of Khronos PBR Neutral, from its specification. Darker colours stay as they are.
vec3 tone_map_natural(vec3 color) {
  const float knee = 0.76f;
  const float desaturation = 0.15f;
  float peak = max(color.x, max(color.y, color.z));
  if (peak <= knee) return color;
  float mapped_peak = 1.0f - (1.0f - knee) * (1.0f - knee) / (peak + 1.0f - 2.0f * knee);
  float kept = 1.0f / (desaturation * (peak - mapped_peak) + 1.0f);
  return mix(vec3(mapped_peak), color * (mapped_peak / peak), kept);
}

// Khronos PBR Neutral first takes away about what a plastic's gloss has added.
vec3 tone_map_neutral(vec3 color) {
  const float fresnel = 0.04f;
  float least = min(color.x, min(color.y, color.z));
  return tone_map_natural(color -
                          (least < 2.0f * fresnel ? least - least * least / (4.0f * fresnel) : fresnel));
}

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its contrast curve.
vec3 tone_map_agx(vec3 color) {
  const mat3 inset = mat3(0.842479f, 0.042328f, 0.042376f,  //
                          0.078434f, 0.878469f, 0.078434f,  //
                          0.079224f, 0.079166f, 0.879143f);
  const mat3 outset = mat3(1.196879f, -0.052897f, -0.052972f,  //
                           -0.098021f, 1.151903f, -0.098043f,  //
                           -0.099030f, -0.098961f, 1.151074f);
  const float darkest_stop = -12.47393f;
  const float stops = 16.5f;
  vec3 x = clamp((log2(max(inset * color, 1e-10f)) - darkest_stop) / stops, 0.0f, 1.0f);
  vec3 curve =
      (((((15.5f * x - 40.14f) * x + 31.96f) * x - 6.868f) * x + 0.4298f) * x + 0.1191f) * x - 0.00232f;
  return pow(max(outset * curve, 0.0f), vec3(2.2f));
}

// Stephen Hill's fit of the ACES reference and output transforms, brightened by 1 / 0.6 as in most viewers.
vec3 tone_map_aces(vec3 color) {
  const mat3 into_aces = mat3(0.59719f, 0.07600f, 0.02840f,  //
                              0.35458f, 0.90834f, 0.13383f,  //
                              0.04823f, 0.01566f, 0.83777f);
  const mat3 out_of_aces = mat3(1.60475f, -0.10208f, -0.00327f,  //
                                -0.53108f, 1.10813f, -0.07276f,  //
                                -0.07367f, -0.00605f, 1.07602f);
  vec3 x = into_aces * (color / 0.6f);
  return out_of_aces *
         ((x * (x + 0.0245786f) - 0.000090537f) / (x * (0.983729f * x + 0.432951f) + 0.238081f));
}

vec3 encode_srgb(vec3 color) {
  return mix(12.92f * color, 1.055f * pow(color, vec3(1.0f / 2.4f)) - 0.055f, step(0.0031308f, color));
}

// A user's kernel may write anything. NaN fails the comparison, and becomes black.
float displayable(float value) { return value > 0.0f ? min(value, 1e12f) : 0.0f; }

// `mode` is a ToneMap.
vec3 tone_map(vec3 color, int mode) {
  color = vec3(displayable(color.x), displayable(color.y), displayable(color.z));
  if (mode == 0) color = tone_map_natural(color);
  if (mode == 1) color = tone_map_neutral(color);
  if (mode == 2) color = tone_map_agx(color);
  if (mode == 3) color = tone_map_aces(color);
  return clamp(color, 0.0f, 1.0f);
}

// An exposed, premultiplied pixel, tone-mapped and with straight alpha. A highlight on clear glass has more
// light than its alpha could carry, so it raises that.
vec4 tone_map_straight(vec3 color, float alpha, int mode) {
  alpha = min(max(displayable(alpha), displayable(max(color.x, max(color.y, color.z)))), 1.0f);
  return vec4(tone_map(color / max(alpha, 1e-6f), mode), alpha);
}

// The same pixel before a backdrop, which is not tone-mapped.
vec3 tone_map_over(vec3 color, float alpha, vec3 backdrop, int mode) {
  vec4 front = tone_map_straight(color, alpha, mode);
  return clamp(vec3(front) * front.w + backdrop * (1.0f - min(displayable(alpha), 1.0f)), 0.0f, 1.0f);
}

// Magenta for NaN, and cyan for infinity.
vec3 non_finite_color(bool is_nan) { return is_nan ? vec3(1.0f, 0.0f, 1.0f) : vec3(0.0f, 1.0f, 1.0f); }
