// What the dialect adds to OpenCL C. RK_WARPS means NVIDIA's compiler, which takes inline PTX.
#pragma once

// Switches such as RK_HAS_MEDIA stand in `&&` on purpose, and a user should see only their own warnings.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wconstant-logical-operand"
#endif

#define make_float2(x, y) ((float2)((float)(x), (float)(y)))
#define make_float3(x, y, z) ((float3)((float)(x), (float)(y), (float)(z)))
#define make_float4(x, y, z, w) ((float4)((float)(x), (float)(y), (float)(z), (float)(w)))
#define make_int2(x, y) ((int2)((int)(x), (int)(y)))
#define make_int3(x, y, z) ((int3)((int)(x), (int)(y), (int)(z)))
#define make_int4(x, y, z, w) ((int4)((int)(x), (int)(y), (int)(z), (int)(w)))
#define make_uint2(x, y) ((uint2)((uint)(x), (uint)(y)))
#define make_uint3(x, y, z) ((uint3)((uint)(x), (uint)(y), (uint)(z)))
#define make_uint4(x, y, z, w) ((uint4)((uint)(x), (uint)(y), (uint)(z), (uint)(w)))

#define RK_INLINE static inline __attribute__((always_inline))
#ifdef __SPIR__
// Intel's vectoriser gives wrong results from functions that are not inlined.
#define RK_NOINLINE RK_INLINE
#else
#define RK_NOINLINE static __attribute__((noinline))
#endif
#define RK_UNROLL _Pragma("unroll")
#define RK_NO_UNROLL _Pragma("unroll 1")
#define RK_CONSTANT __constant
#define RK_LOCAL __local
#define RK_LOCAL_ARRAY(type, name, count) __local type name[count]
#define RK_BLOCK(threads, min_blocks_per_sm) __attribute__((reqd_work_group_size(threads, 1, 1)))
#define RK_RESTRICT restrict

// Clang that compiles straight for a CPU, as in PoCL, takes vectors of any width and all of its built-in
// functions. On the way through SPIR, as in Mesa's and Intel's drivers, only OpenCL's own are sure to work.
#if !RK_GPU && defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define RK_NATIVE_CLANG 1
#endif

// For data that is used once. CUDA's forms keep it from pushing other data out of the caches.
#define rk_load_once(address) (*(address))
#define rk_store_once(address, value) (*(address) = (value))

#if RK_WARPS

RK_INLINE uint rk_reverse_bits(uint bits) {
  uint reversed;
  asm("brev.b32 %0, %1;" : "=r"(reversed) : "r"(bits));
  return reversed;
}

RK_INLINE uint rk_permute_bytes(uint a, uint b, uint selector) {
  uint bytes;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(bytes) : "r"(a), "r"(b), "r"(selector & 0x7777u));
  return bytes;
}

RK_INLINE uint rk_dot_bytes(uint a, uint b, uint addend) {
  uint sum;
  asm("dp4a.u32.u32 %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(b), "r"(addend));
  return sum;
}

RK_INLINE float4 rk_load4(global const float4* address) {
  float x, y, z, w;
  asm("ld.global.nc.v4.f32 {%0, %1, %2, %3}, [%4];"
      : "=f"(x), "=f"(y), "=f"(z), "=f"(w)
      : "l"((ulong)address));
  return (float4)(x, y, z, w);
}

RK_INLINE float rk_atomic_add(volatile global float* sum, float term) {
  float earlier;
  asm volatile("atom.global.add.f32 %0, [%1], %2;" : "=f"(earlier) : "l"((ulong)sum), "f"(term) : "memory");
  return earlier;
}

RK_INLINE int rk_lane(void) {
  int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

RK_INLINE uint rk_ballot(bool vote) {
  uint votes;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
               : "=r"(votes)
               : "r"((uint)vote));
  return votes;
}

RK_INLINE uint rk_broadcast(uint value, int lane) {
  uint received;
  asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(received) : "r"(value), "r"(lane));
  return received;
}

#else

RK_INLINE uint rk_reverse_bits(uint bits) {
#ifdef RK_NATIVE_CLANG
  return __builtin_bitreverse32(bits);
#else
  bits = (bits & 0x55555555u) << 1 | (bits >> 1 & 0x55555555u);
  bits = (bits & 0x33333333u) << 2 | (bits >> 2 & 0x33333333u);
  bits = (bits & 0x0f0f0f0fu) << 4 | (bits >> 4 & 0x0f0f0f0fu);
  bits = (bits & 0x00ff00ffu) << 8 | (bits >> 8 & 0x00ff00ffu);
  return bits << 16 | bits >> 16;
#endif
}

// Each of the selector's four low nibbles picks a byte: 0 to 3 of `a`, and 4 to 7 of `b`.
RK_INLINE uint rk_permute_bytes(uint a, uint b, uint selector) {
  const ulong pool = (ulong)b << 32 | a;
  uint bytes = 0;
  RK_UNROLL
  for (int i = 0; i < 4; ++i) bytes |= ((uint)(pool >> 8 * (selector >> 4 * i & 7u)) & 0xffu) << 8 * i;
  return bytes;
}

// The dot product of two sets of four bytes, plus `addend`.
RK_INLINE uint rk_dot_bytes(uint a, uint b, uint addend) {
  RK_UNROLL
  for (int i = 0; i < 32; i += 8) addend += (a >> i & 0xffu) * (b >> i & 0xffu);
  return addend;
}

RK_INLINE float4 rk_load4(global const float4* address) { return *address; }

// OpenCL 1.2 has atomics for integers alone.
RK_INLINE float rk_atomic_add(volatile global float* sum, float term) {
  uint seen = 0u, expected;
  do {
    expected = seen;
    seen = atomic_cmpxchg((volatile global uint*)sum, expected, as_uint(as_float(expected) + term));
  } while (seen != expected);
  return as_float(seen);
}

#endif
