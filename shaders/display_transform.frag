// From a kernel's linear image to the screen's colours, texel for texel. VIEW is a ViewMode, TONE_MAP a
// ToneMap; those, TRANSPARENT, BACKDROP, OUTLINE and COUNTS are constants, since software
// rasterisers pay for every branch.
uniform sampler2D frame;
uniform sampler2D mask;
uniform sampler2D backdrop;  // A colour is a picture of one texel.
uniform vec4 backdrop_part;   // Its corner and extent.
uniform vec3 gain;
uniform float middle_depth;
uniform float pixel_size;  // Of a texel, in the interface's units.
out vec4 color;

float selected_at(ivec2 texel) { return texelFetch(mask, clamp(texel, ivec2(0), textureSize(mask, 0) - 1), 0).r; }

vec3 image_color(vec4 value) {
  vec3 exposed = value.rgb * gain;
  if (BACKDROP) {
    vec2 place = backdrop_part.xy + backdrop_part.zw * gl_FragCoord.xy / vec2(textureSize(frame, 0));
    return encode_srgb(tone_map_over(exposed, value.a, texture(backdrop, place).rgb, TONE_MAP));
  }
  if (!TRANSPARENT) return encode_srgb(tone_map(exposed, TONE_MAP));
  vec4 front = tone_map_straight(exposed, value.a, TONE_MAP);
  ivec2 square = ivec2(gl_FragCoord.xy * pixel_size / 10.0);
  return mix(vec3(((square.x + square.y) & 1) == 0 ? 0.55 : 0.7), encode_srgb(front.rgb), front.a);
}

// Black up to 0.3%, and then through red and yellow to white at 100%.
vec3 noise_color(float error) {
  float heat = 3.0 * (1.0 + log2(max(error, 1e-6)) / 8.4);
  return clamp(vec3(heat, heat - 1.0, heat - 2.0), 0.0, 1.0);
}

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  vec4 value = texelFetch(frame, texel, 0);
  float sum = dot(value, vec4(0.25));
  bool is_finite = !isnan(sum) && !isinf(sum);
  // An occlusion query counts the rest.
  if (COUNTS && is_finite) discard;
  vec3 shown;
  if (VIEW == 0) shown = image_color(value);
  if (VIEW == 1) shown = encode_srgb(clamp(value.rgb, 0.0, 1.0));
  if (VIEW == 2) shown = (0.5 + 0.5 * value.rgb) * value.a;
  if (VIEW == 3) shown = vec3(exp2(-value.r / middle_depth) * value.a);
  if (VIEW == 4) shown = noise_color(value.r);
  if (VIEW == 5) shown = mix(vec3(0.19), encode_srgb(clamp(value.rgb * gain, 0.0, 1.0)), value.a);
  if (!is_finite) shown = non_finite_color(isnan(sum));
  if (OUTLINE) {
    int reach = max(int(1.0 / pixel_size + 0.5), 1);
    float around = selected_at(texel + ivec2(reach, 0)) + selected_at(texel - ivec2(reach, 0)) +
                   selected_at(texel + ivec2(0, reach)) + selected_at(texel - ivec2(0, reach));
    float edge = min(0.6 * abs(around - 4.0 * selected_at(texel)), 1.0);
    shown = mix(shown, vec3(1.0, 0.62, 0.2), edge * min(1.5 / sqrt(pixel_size), 1.0));
  }
  color = vec4(shown, 1.0);
}
