#pragma once

#include "render/path/path_tracer.h"

namespace raykiln {

/// Counter-clockwise, so its front faces cross(right, up). Its UVs and tangents follow the two edges.
std::shared_ptr<Mesh> quad_mesh(vec3 centre, vec3 half_right, vec3 half_up);
/// From -1 to 1, with flat faces that look outwards.
std::shared_ptr<Mesh> box_mesh();
/// A closed unit sphere of 8 * 4^levels triangles that share their vertices.
std::shared_ptr<Mesh> sphere_mesh(int levels, bool smooth);

Material lambertian(vec3 color);
Material emissive(vec3 radiance, vec3 color = vec3(0));
Material glass(float roughness);

/// Black all around, 16 x 16 pixels, seen from (0, 0, 4).
Scene empty_scene();
void add_object(Scene& scene, std::shared_ptr<const Mesh> mesh, const Material& material,
                const dmat4& transform = dmat4(1));
/// A level floor through the origin, and a camera that sees only the point (x, 0, z) of it.
Scene floor_scene(const Material& material, double x = 0, double z = 0);
std::shared_ptr<const LightProfile> even_profile();
/// Turns every compile switch on, without changing the image. Tests then share one build of the
/// kernels, or a second one, with layers and the light group "key", if the film has alpha.
Scene with_all_features(Scene scene);

dmat4 moved(dvec3 offset, dvec3 scale = dvec3(1));

FloatImage resolve_image(compute::Device& device, Renderer& renderer, ivec2 size);
FloatImage render_image(compute::Device& device, const Scene& scene, int samples,
                        Scheduling scheduling = Scheduling::best);
vec4 mean_of(const FloatImage& image);
/// The root of the mean squared difference of all channels.
double difference_between(const FloatImage& a, const FloatImage& b);

}  // namespace raykiln
