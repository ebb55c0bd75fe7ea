#pragma once

// A light table is a CDF. Its entries are the groups of lights, then one for sampling nothing, and then, if
// the environment is lit, its bins. The scene has one table. Training adds one for each cell.

#define RK_MAX_LIGHT_GROUPS 48

// The environment's bins are a latitude-longitude grid, numbered along a Z curve.
#define RK_SKY_BINS_ACROSS 32
#define RK_SKY_BINS_DOWN 16
#define RK_SKY_BINS (RK_SKY_BINS_ACROSS * RK_SKY_BINS_DOWN)

/// Two levels of the k-d tree that finds the cell of a position and a normal, since each load is a wait.
typedef struct RK_ALIGNED {
  float splits[3];  ///< Its own, and those of its lower and its upper half.
  uint link;        ///< From the lowest bit: three axes, RK_CELL_LEAF, and the first of four children.
} RkCellNode;

/// Axes 0 to 2 are the position's, and 4 to 6 the normal's.
#define RK_CELL_AXIS_BITS 3
/// A leaf has no splits, and its child is a cell.
#define RK_CELL_LEAF 0x200u
#define RK_CELL_CHILD_SHIFT 10

/// A training path records at most this many points.
#define RK_TRAINING_POINTS 8

/// A point that a training path visited.
typedef struct RK_ALIGNED {
  RkFloat3 position;
  float reflected;  ///< As RkVisit::reflected; 0 where the path had ended.
  RkFloat3 normal;  ///< Zero where the point has no cell.
  float light;      ///< The luminance that the path found from here on.
} RkTrainingPoint;

// A cell's tally is its number of visits, then these for each group, then one sum for each bin.
#define RK_TALLY_TRIED 0
#define RK_TALLY_SEEN 1
#define RK_TALLY_BRIGHTEST 2
#define RK_TALLIES_PER_GROUP 3
#define RK_TALLY_SIZE(world) ((world).light_table_size + (RK_TALLIES_PER_GROUP - 1) * (world).light_groups)
