#pragma once

// The scene's buffers, as X(item type, member, kernel parameter). This list makes RK_SCENE and RkScene in
// geometry/scene.h, and SceneBuffers on the host. The parameter is spelled out because a source that pastes
// tokens cannot be launched in bands.
#define RK_SCENE_BUFFERS(X)                                                       \
  X(const float4, records, rk_records) /* The BVHs. Only traversal reads them. */ \
  X(const RkTriangle, triangles, rk_triangles)                                    \
  X(const RkVertex, vertices, rk_vertices)                                        \
  X(const RkVertexExtra, vertex_extras, rk_vertex_extras)                         \
  X(const RkRestVertex, rest_vertices, rk_rest_vertices)                          \
  X(const RkObject, objects, rk_objects)                                          \
  X(const RkSlot, slots, rk_slots)                                                \
  X(const RkMaterial, materials, rk_materials)                                    \
  X(const RkSolid, solids, rk_solid_materials) /* By rank. The first is air. */   \
  X(const RkMap, maps, rk_maps)                                                   \
  X(const float4, shader_values, rk_shader_values)                                \
  X(const RkDecal, decals, rk_decals)                                             \
  X(const uint, texels, rk_texels)                                                \
  X(const RkLight, lights, rk_lights)                                             \
  X(const RkLightNode, light_nodes, rk_light_nodes)                               \
  X(const float, light_table, rk_light_table) /* See light_tables.h. */           \
  /* Each group's root node and an end, then each emissive triangle's light. */   \
  X(const uint, light_links, rk_light_links)                                      \
  X(const float, profiles, rk_profiles)                                           \
  X(const float4, backdrop, rk_backdrop_picture)                                  \
  X(const float4, sky, rk_sky)                                                    \
  X(const float, sky_cdfs, rk_sky_cdfs) /* One for each bin, over its tiles. */   \
  X(const float2, albedos, rk_albedos)  /* See albedo_tables.h. */                \
  X(uint, ray_counters, rk_ray_counters)
