#pragma once

#include <shared/scene_data.h>

// A BVH is one array of 48-byte records: three 16-byte loads fetch a node or a triangle alike.
//
// A reference is a record's index times 8, plus its kind. A node's children lie side by side, so one
// byte says where each is and what kind, and that byte can ride in the key that sorts them by distance.

#define RK_KIND_BITS 3
#define RK_KIND_MASK 7u
#define RK_KIND_NODE 0u
#define RK_LEAF_TRIANGLES 4u  // Kinds 1 to 4 are runs of that many triangles.
#define RK_KIND_INSTANCE 5u
#define RK_REF_LEAVE_INSTANCE 6u
#define RK_REF_DONE 7u

#define RK_STACK_SIZE 128

// The three grid steps of a node are the floats `steps`, `steps << 10` and `steps << 20`, without sign.
#define RK_STEP_SHIFT 10

/// Four children, their boxes given in steps from `origin`, a byte a child.
typedef struct {
  float origin_x, origin_y, origin_z;
  uint steps;
  uint low_x, low_y, low_z;
  uint first_child;  ///< Added to this node's own reference, so that a BVH can be moved whole.
  uint high_x, high_y, high_z;
  uint children;  ///< A byte a child, added to that sum.
} RkNode;

#define RK_SLOT_CUTOUT 0x80000000u
/// No node has these `children`, so an edit can tell the triangles among the records that the host built.
#define RK_LEAF_MARK 0xffffffffu

/// A copy of what traversal needs from an RkTriangle and its vertices.
typedef struct RK_ALIGNED {
  RkFloat3 a;
  uint primitive;  ///< Among the scene's triangles.
  RkFloat3 b;
  uint slot;  ///< RkTriangle::slot, with RK_SLOT_CUTOUT.
  RkFloat3 c;
  uint mark;
} RkLeafTriangle;

/// Takes two records.
typedef struct {
  float4 to_object[3];
  uint root;    ///< A reference.
  uint object;  ///< RK_NONE for the BVH of all that is not instanced.
  uint unused[10];
} RkInstance;
