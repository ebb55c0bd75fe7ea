// From linear Rec. 709 to what a screen shows. This text is both GLSL 330, for the window, and C++ over
// glm, for files, so it has no includes and no preprocessor lines. Matrices are listed column by column.

// Khronos PBR Neutral, from its specification: base colours stay as they are up to the highlights.
vec3 tone_map_neutral(vec3 color) {
  const float fresnel = 0.04f;
  const float knee = 0.8f - fresnel;
  const float desaturation = 0.15f;
  float least = min(color.x, min(color.y, color.z));
  color -= least < 2.0f * fresnel ? least - least * least / (4.0f * fresnel) : fresnel;
  float peak = max(color.x, max(color.y, color.z));
  if (peak <= knee) return color;
  float mapped_peak = 1.0f - (1.0f - knee) * (1.0f - knee) / (peak + 1.0f - 2.0f * knee);
  float kept = 1.0f / (desaturation * (peak - mapped_peak) + 1.0f);
  return mix(vec3(mapped_peak), color * (mapped_peak / peak), kept);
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

// Exposes by `exposure` stops, maps and encodes. `color` is not premultiplied, and `mode` is a ToneMap.
vec3 display_color(vec3 color, float exposure, int mode) {
  color *= exp2(exposure);
  color = vec3(displayable(color.x), displayable(color.y), displayable(color.z));
  if (mode == 0) color = tone_map_neutral(color);
  if (mode == 1) color = tone_map_agx(color);
  if (mode == 2) color = tone_map_aces(color);
  return encode_srgb(clamp(color, 0.0f, 1.0f));
}
