// Plain colour under a light at the viewer's shoulder; or, for lines, the colour alone.
uniform vec4 paint;
uniform int is_lit;
in vec3 eye_position;
in vec3 eye_normal;
out vec4 color;

void main() {
  vec3 face = cross(dFdx(eye_position), dFdy(eye_position));
  color = paint;
  if (is_lit == 0) return;
  vec3 normal = normalize(dot(eye_normal, eye_normal) > 0.0 ? eye_normal : face);
  if (dot(normal, face) < 0.0) normal = -normal;
  float light = 0.25 + 0.75 * max(dot(normal, vec3(-0.3, 0.5, 0.81)), 0.0);
  color = vec4(encode_srgb(clamp(paint.rgb * light, 0.0, 1.0)), 1.0);
}
