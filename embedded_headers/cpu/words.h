// The name of a PTX instruction or NVVM intrinsic is a list of words, such as add.rz.f. These are
// the words that may follow the first. impl/bridge/targets/cpu/instructions.cpp passes the set that
// it finds to the function named after the first word. A name with any other word cannot run on the
// CPU.
// clang-format off
#define CJ_CPU_WORDS(W) \
  W(ptx) W(sreg) W(tid) W(ntid) W(ctaid) W(nctaid) W(x) W(y) W(z) W(laneid) W(warpsize) W(clock) W(clock64) \
  W(cta) W(gl) W(sys) W(sync) W(aligned) W(all) W(any) W(uni) W(ballot) W(warp) W(red) W(popc) \
  W(up) W(down) W(bfly) W(idx) W(i32p) W(i64p) \
  W(rn) W(rz) W(rm) W(rp) W(approx) W(ftz) W(hi) W(lo) W(i2d) \
  W(i) W(ui) W(ll) W(ull) W(f) W(d) W(i16) W(i32) W(i64) W(f16) W(f16x2) W(f32) W(f64) W(p0) \
  W(b8) W(b16) W(b32) W(b64) W(u8) W(u16) W(u32) W(u64) W(s32) W(s64) W(v2) W(v4) \
  W(global) W(shared) W(const) W(local) W(gen) W(noftz) W(ca) W(cg) W(cs) W(lu) W(cv) W(wb) W(wt) W(nc) \
  W(add) W(min) W(max) W(umin) W(umax) W(and) W(or) W(xor) W(inc) W(dec) W(exch) W(cas) \
  W(l) W(r) W(wrap) W(clamp) W(zero) W(trap) \
  W(1d) W(2d) W(3d) W(a1d) W(a2d) W(cube) W(acube) W(level) W(grad) W(g) W(b) W(a)
