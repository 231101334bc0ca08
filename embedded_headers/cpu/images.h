// Textures and surfaces, which the device samples. The operands are those of prelude/textures.h and
// prelude/surfaces.h.
#pragma once

INLINE unsigned geometry(unsigned __int128 words) {
  if (HAS(cube) || HAS(acube)) return CJ_CPU_CUBE | 3 | (HAS(acube) ? CJ_CPU_LAYERED : 0);
  return (HAS(3d) ? 3 : HAS(2d) || HAS(a2d) ? 2 : 1) | (HAS(a1d) || HAS(a2d) ? CJ_CPU_LAYERED : 0);
}

INLINE void fetch(unsigned how, const u64 *in, u64 *out) {
  const unsigned place[] = {unsigned(in[1]), unsigned(in[2]), unsigned(in[3]), unsigned(in[4])};
  unsigned texel[4];
  cj_cpu_texture(in[0], how, place, texel);
  for (int i = 0; i < 4; i++) out[i] = texel[i];
}

// An image has only one mipmap level, so the level and gradient operands do not matter.
OPERATION(tex) { fetch(geometry(words) | (last == word_s32 ? CJ_CPU_BY_INTEGER : 0), in, out); }

OPERATION(tld4) {
  unsigned channel = HAS(g) ? 1 : HAS(b) ? 2 : HAS(a) ? 3 : 0;
  fetch(geometry(words) | CJ_CPU_GATHER | channel << CJ_CPU_CHANNEL_SHIFT, in, out);
}

INLINE void move_texel(unsigned __int128 words, unsigned how, const u64 *in, u64 *out) {
  how |= geometry(words) | (HAS(clamp) ? CJ_CPU_CLAMP : HAS(zero) ? CJ_CPU_ZERO : 0);
  const unsigned place[] = {unsigned(in[1]), unsigned(in[2]), unsigned(in[3])};
  const u64 *given = in + 1 + (how & CJ_CPU_DIMENSIONS) + bool(how & CJ_CPU_LAYERED);
  unsigned bytes = HAS(b8) ? 1 : HAS(b16) ? 2 : HAS(v2) ? 8 : HAS(v4) ? 16 : 4;
  unsigned texel[5];
  for (int i = 0; i < 5; i++) texel[i] = unsigned(given[i]);
  cj_cpu_surface(in[0], how, place, texel + (bytes >= 4), bytes);
  for (int i = 0; i < 5; i++) out[i] = texel[i];
}
OPERATION(suld) { move_texel(words, 0, in, out); }
OPERATION(sust) { move_texel(words, CJ_CPU_STORE, in, out); }
