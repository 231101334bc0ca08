// Reading and writing surface objects. The x coordinate counts bytes, and a texel moves as raw
// words.
#pragma once

// Each instruction gets the words as %0 to %4, the surface as %5 and coordinates as %6 to %8.
#define __CUDAJIT_MOVE_AS(FORM, geometry, size, registers, edge, vector, ...)                      \
  __asm__ volatile(FORM(geometry size edge, "[%5, " vector "]", registers)                         \
                   : "+h"(small), "+r"(words.x), "+r"(words.y), "+r"(words.z), "+r"(words.w)       \
                   : "l"(surface), __VA_ARGS__                                                     \
                   : "memory")
#define __CUDAJIT_MOVE_SIZED(FORM, geometry, ...)                                                  \
  if (sizeof(T) == 1) __CUDAJIT_MOVE_AS(FORM, geometry, ".b8", "{%0}", __VA_ARGS__);               \
  else if (sizeof(T) == 2) __CUDAJIT_MOVE_AS(FORM, geometry, ".b16", "{%0}", __VA_ARGS__);         \
  else if (sizeof(T) == 4) __CUDAJIT_MOVE_AS(FORM, geometry, ".b32", "{%1}", __VA_ARGS__);         \
  else if (sizeof(T) == 8) __CUDAJIT_MOVE_AS(FORM, geometry, ".v2.b32", "{%1, %2}", __VA_ARGS__);  \
  else __CUDAJIT_MOVE_AS(FORM, geometry, ".v4.b32", "{%1, %2, %3, %4}", __VA_ARGS__)
#define __CUDAJIT_MOVE(FORM, geometry, ...)                                                        \
  unsigned short small = 0;                                                                        \
  uint4 words = {};                                                                                \
  void *bytes = sizeof(typename __cudajit_word<sizeof(T)>::type) < 4 ? (void *)&small : &words;    \
  FORM##_BEFORE;                                                                                   \
  if (edge == cudaBoundaryModeTrap) {                                                              \
    __CUDAJIT_MOVE_SIZED(FORM, geometry, ".trap", __VA_ARGS__);                                    \
  } else if (edge == cudaBoundaryModeClamp) {                                                      \
    __CUDAJIT_MOVE_SIZED(FORM, geometry, ".clamp", __VA_ARGS__);                                   \
  } else {                                                                                         \
    __CUDAJIT_MOVE_SIZED(FORM, geometry, ".zero", __VA_ARGS__);                                    \
  }

#define __CUDAJIT_READ(kind, place, registers) "suld.b." kind " " registers ", " place ";"
#define __CUDAJIT_READ_BEFORE
#define __CUDAJIT_WRITE(kind, place, registers) "sust.b." kind " " place ", " registers ";"
#define __CUDAJIT_WRITE_BEFORE __builtin_memcpy(bytes, &texel, sizeof texel)
#define __CUDAJIT_LIST(...) __VA_ARGS__

#define __CUDAJIT_SURFACE(name, geometry, parameters, arguments, ...)                              \
  template <class T>                                                                               \
  __CUDAJIT_INLINE void name##read(T *texel, cudaSurfaceObject_t surface,                          \
                                   __CUDAJIT_LIST parameters,                                      \
                                   cudaSurfaceBoundaryMode edge = cudaBoundaryModeTrap) {          \
    __CUDAJIT_MOVE(__CUDAJIT_READ, geometry, __VA_ARGS__)                                          \
    __builtin_memcpy(texel, bytes, sizeof *texel);                                                 \
  }                                                                                                \
  template <class T>                                                                               \
  __CUDAJIT_INLINE T name##read(cudaSurfaceObject_t surface, __CUDAJIT_LIST parameters,            \
                                cudaSurfaceBoundaryMode edge = cudaBoundaryModeTrap) {             \
    T texel;                                                                                       \
    name##read(&texel, surface, __CUDAJIT_LIST arguments, edge);                                   \
    return texel;                                                                                  \
  }                                                                                                \
  template <class T>                                                                               \
  __CUDAJIT_INLINE void name##write(T texel, cudaSurfaceObject_t surface,                          \
                                    __CUDAJIT_LIST parameters,                                     \
                                    cudaSurfaceBoundaryMode edge = cudaBoundaryModeTrap) {         \
    __CUDAJIT_MOVE(__CUDAJIT_WRITE, geometry, __VA_ARGS__)                                         \
  }
#define __CUDAJIT_LAYERS(name)                                                                     \
  __CUDAJIT_SURFACE(name, "a2d", (int x, int y, int layer), (x, y, layer), "{%6, %7, %8, %8}",     \
                    "r"(layer), "r"(x), "r"(y))

__CUDAJIT_SURFACE(surf1D, "1d", (int x), (x), "{%6}", "r"(x))
__CUDAJIT_SURFACE(surf2D, "2d", (int x, int y), (x, y), "{%6, %7}", "r"(x), "r"(y))
__CUDAJIT_SURFACE(surf3D, "3d", (int x, int y, int z), (x, y, z), "{%6, %7, %8, %8}", "r"(x),
                  "r"(y), "r"(z))
__CUDAJIT_SURFACE(surf1DLayered, "a1d", (int x, int layer), (x, layer), "{%6, %7}", "r"(layer),
                  "r"(x))
__CUDAJIT_LAYERS(surf2DLayered)
__CUDAJIT_LAYERS(surfCubemap)
__CUDAJIT_LAYERS(surfCubemapLayered)

#undef __CUDAJIT_MOVE_AS
#undef __CUDAJIT_MOVE_SIZED
#undef __CUDAJIT_MOVE
#undef __CUDAJIT_READ
#undef __CUDAJIT_READ_BEFORE
#undef __CUDAJIT_WRITE
#undef __CUDAJIT_WRITE_BEFORE
#undef __CUDAJIT_LIST
#undef __CUDAJIT_SURFACE
#undef __CUDAJIT_LAYERS
