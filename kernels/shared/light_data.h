#pragma once

// Each kind of light has a struct here, a file in kernels/light, and a function in analytic_lights.cpp or
// emissive_triangles.cpp of src/render/upload that packs it.

#define RK_LIGHT_SUN 0
typedef struct {
  RkFloat3 direction;  ///< Towards it.
  float cone_height;   ///< 1 - cos of its angular radius.
  RkFloat3 color;      ///< Radiance; irradiance where it has no size.
} RkSunLight;

/// As LightProfile.
#define RK_PROFILE_ROWS 361
#define RK_PROFILE_COLUMNS 72

/// A point or a sphere. A spot light is one with a falloff.
#define RK_LIGHT_POINT 1
typedef struct {
  RkFloat3 position;
  float radius;
  RkFloat3 axis;
  float falloff_scale;  ///< The falloff is the square of: the cosine to `axis`, times this, plus the offset.
  RkFloat3 intensity;
  float falloff_offset;
  float inverse_range2;  ///< One over the square of the distance where its light ends; 0 if it never does.
  uint profile;          ///< Its first value among the scene's profiles, or RK_NONE.
  uint profile_zero;     ///< The packed direction, across `axis`, of the profile's first column.
} RkPointLight;

/// The parallelogram of two edges from a corner, or the triangle. Its front is that of their cross product.
typedef struct {
  RkFloat3 corner;
  float area;
  RkFloat3 first_edge, second_edge;
} RkPatch;

#define RK_LIGHT_RECT 2
typedef struct {
  RkPatch patch;
  RkFloat3 radiance;
} RkRectLight;

#define RK_LIGHT_TRIANGLE 3
#define RK_TURNED_OVER 0x80000000u
typedef struct {
  RkPatch patch;
  RkFloat3 radiance;
  uint object;  ///< For box maps, or else 0. With RK_TURNED_OVER where an instance has turned the patch over.
  uint primitive, material;
} RkTriangleLight;

typedef union {
  RkSunLight sun;
  RkPointLight point;
  RkRectLight rect;
  RkTriangleLight triangle;
} RkLightParameters;

// RkLight::flags
#define RK_LIGHT_ONE_OF_MANY 1u  // It is among the nodes from RkWorld::first_optional_node on.
#define RK_LIGHT_HIDDEN 2u       // From the camera.

typedef struct RK_ALIGNED {
  uint kind;
  uint group;
  uint flags;
  uint layer;  ///< Among the `light_groups` of the scene file. All lights of a `group` have the same.
  RkLightParameters as;
} RkLight;

/// Each group of lights has a binary tree. Nodes are in depth-first order, so the first child is the next
/// node.
typedef struct RK_ALIGNED {
  RkFloat3 centre;
  float radius2;   ///< Of a sphere around its lights; RK_DISTANT_NODE for those at infinity.
  float strength;  ///< Irradiance if it is distant, and otherwise power.
  uint first_light;
  uint second_child;  ///< 0 for a leaf, which has one light.
  uint end;           ///< The first node after its subtree.
} RkLightNode;

#define RK_DISTANT_NODE 1e37f
