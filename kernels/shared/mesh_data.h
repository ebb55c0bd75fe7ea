#pragma once

// Meshes and their placements: all that shading needs to know of a hit, whatever traced it.

#define RK_NO_DIRECTION 0x80008000u

/// In the space of its instance, or else in the world. It fills one sector of a GPU's cache.
typedef struct RK_ALIGNED {
  RkFloat3 position;
  uint normal;  ///< Octahedral, 16 bits each; or RK_NO_DIRECTION.
  float u, v;
  uint tangent;  ///< Like `normal`, with bit 0 set where the bitangent is mirrored.
  uint rest;     ///< If a rig moves it, one more than its index among the rest vertices.
} RkVertex;

/// A vertex in its model's own pose, to which box maps and decals stick.
typedef struct RK_ALIGNED {
  RkFloat3 position;
  uint normal;
} RkRestVertex;

/// Present for all vertices or for none.
typedef struct RK_ALIGNED {
  float u, v;
  uint red_green, blue_alpha;
} RkVertexExtra;

typedef struct RK_ALIGNED {
  uint a, b, c;  ///< Among the scene's vertices.
  uint slot;     ///< Among the scene's slots, counted from the first of its instance if it is in one.
} RkTriangle;

// RkSlot::kind
#define RK_SLOT_PLAIN 0u
#define RK_SLOT_PANE 1u     // Solid, smooth glass with parallel faces close together.
#define RK_SLOT_OUTLINE 2u  // A shell that faces the model inside it, to draw a line around it.

/// Each object has a run of these, one for each material of its mesh.
typedef struct {
  uint material, object;
  uint kind;
  float pane_thickness;
  float object_size;
} RkSlot;

typedef struct {
  float4 to_world[3];
  float4 to_object[3];
  uint first_slot;
  uint first_triangle;
  uint first_emitter;  ///< Where its triangles' light links begin, or RK_NONE.
  uint mirrored;
  uint is_instance;  ///< If not, its vertices are in the world.
  uint unused[3];
} RkObject;
