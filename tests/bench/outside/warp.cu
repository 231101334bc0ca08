// Kernels that call Warp's library. A macro chooses one.
#define WP_NO_BFLOAT16
#define WP_NO_CRT
#define WP_TILE_BLOCK_DIM 256
#include "builtin.h"

struct Triangle {
  wp::vec3 a, b, c;
};

__device__ int thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

#if defined(SVD)
// The result needs all three factors, but does not depend on their signs or their order.
__global__ void run(const wp::mat33 *in, wp::mat33 *out) {
  wp::mat33 u, v;
  wp::vec3 sigma;
  wp::svd3(in[thread()], u, sigma, v);
  wp::mat33 squares = wp::diag(wp::cw_mul(sigma, sigma));
  out[thread()] = wp::add(wp::mul(wp::mul(u, squares), wp::transpose(u)),
                          wp::mul(wp::mul(v, squares), wp::transpose(v)));
}

#elif defined(CLOSEST_POINT)
__global__ void run(const wp::vec3 *points, const Triangle *triangles, int count, float *out) {
  wp::vec3 point = points[thread()];
  float least = 100;
  for (int i = 0; i < count; i++) {
    Triangle t = triangles[i];
    wp::vec2 w = wp::closest_point_to_triangle(t.a, t.b, t.c, point);
    least = wp::min(least, wp::length(t.a * w[0] + t.b * w[1] + t.c * (1 - w[0] - w[1]) - point));
  }
  out[thread()] = least;
}

#elif defined(ADJOINT)
// Warp's code generator wrote this derivative, so it is typical of a backward pass.
__global__ void run(const wp::vec3 *points, const Triangle *triangles, int count, wp::vec3 *out) {
  wp::vec3 point = points[thread()], gradient;
  for (int i = 0; i < count; i++) {
    Triangle t = triangles[i], unused;
    wp::vec2 seed(1, 2);
    wp::adj_closest_point_to_triangle(t.a, t.b, t.c, point, unused.a, unused.b, unused.c, gradient,
                                      seed);
  }
  out[thread()] = gradient;
}

#elif defined(RAYS)
__global__ void run(const wp::vec3 *directions, const Triangle *triangles, int count, float *out) {
  wp::vec3 direction = directions[thread()];
  float first = 100;
  for (int i = 0; i < count; i++) {
    Triangle t = triangles[i];
    float along, u, v, sign;
    if (wp::intersect_ray_tri_woop(wp::vec3(), direction, t.a, t.b, t.c, along, u, v, sign,
                                   nullptr))
      first = wp::min(first, along);
  }
  out[thread()] = first;
}
#endif
