uniform mat4 to_eye;
uniform mat4 normal_to_eye;
uniform mat4 projection;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
out vec3 eye_position;
out vec3 eye_normal;

void main() {
  eye_position = (to_eye * vec4(position, 1.0)).xyz;
  eye_normal = mat3(normal_to_eye) * normal;
  gl_Position = projection * vec4(eye_position, 1.0);
}
