// CUDA has no offset for a grid, so a launch that runs a band of rows gives its first row of blocks here.
__constant__ unsigned int rk_first_block_row;
#define blockIdx (uint3{blockIdx.x, blockIdx.y + rk_first_block_row, blockIdx.z})
