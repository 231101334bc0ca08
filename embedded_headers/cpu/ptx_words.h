// How the bridge describes an instruction of inline PTX to the library.
#ifndef CJ_CPU_PTX_WORDS_H
#define CJ_CPU_PTX_WORDS_H

// The modifiers and special registers that change a result. The bridge passes them as a set.
// clang-format off
#define CJ_PTX_MODIFIERS(M) \
  M(lo) M(hi) M(wide) M(sat) M(shiftamt) M(clamp) M(wrap) M(l) \
  M(f4e) M(b4e) M(rc8) M(ecl) M(ecr) M(rc16) M(add) M(min) M(max) M(and) M(or) M(xor) \
  M(eq) M(ne) M(lt) M(le) M(gt) M(ge) M(ls) M(hs) M(equ) M(neu) M(ltu) M(leu) M(gtu) M(geu) M(num) M(nan) \
  M(rz) M(rm) M(rp) M(rni) M(rzi) M(rmi) M(rpi) M(approx) M(ftz) M(relu) M(satfinite) M(NaN) \
  M(finite) M(infinite) M(number) M(notanumber) M(normal) M(subnormal) \
  M(up) M(down) M(bfly) M(all) M(any) M(uni) M(ballot) M(warp) M(red) M(popc) M(cta) M(shared) \
  M(init) M(inval) M(arrive_drop) M(test_wait) M(parity) M(pending_count) \
  M(tid) M(ntid) M(ctaid) M(nctaid) M(y) M(z) M(laneid) M(warpid) M(nwarpid) M(nsmid) \
  M(lanemask_eq) M(lanemask_lt) M(lanemask_le) M(lanemask_gt) M(lanemask_ge) \
  M(clock) M(clock_hi) M(clock64) M(globaltimer) M(globaltimer_lo) M(globaltimer_hi) M(envreg1) M(envreg2)

// Each type with its size in bits and its flags.
#define CJ_PTX_TYPES(T) \
  T(pred, 1, 0) T(b1, 1, CJ_PTX_UNTYPED) T(b8, 8, CJ_PTX_UNTYPED) T(b16, 16, CJ_PTX_UNTYPED) \
  T(b32, 32, CJ_PTX_UNTYPED) T(b64, 64, CJ_PTX_UNTYPED) T(b128, 128, CJ_PTX_UNTYPED) \
  T(u4, 4, 0) T(u8, 8, 0) T(u16, 16, 0) T(u32, 32, 0) T(u64, 64, 0) \
  T(s4, 4, CJ_PTX_SIGNED) T(s8, 8, CJ_PTX_SIGNED) T(s16, 16, CJ_PTX_SIGNED) \
  T(s32, 32, CJ_PTX_SIGNED) T(s64, 64, CJ_PTX_SIGNED) \
  T(f16, 16, CJ_PTX_REAL) T(f32, 32, CJ_PTX_REAL) T(f64, 64, CJ_PTX_REAL) \
  T(bf16, 16, CJ_PTX_REAL | CJ_PTX_SHORTENED) T(tf32, 32, CJ_PTX_REAL | CJ_PTX_SHORTENED) \
  T(f16x2, 32, CJ_PTX_REAL | CJ_PTX_PAIR) T(bf16x2, 32, CJ_PTX_REAL | CJ_PTX_SHORTENED | CJ_PTX_PAIR)
// clang-format on

namespace cj::ptx {

enum : unsigned {
  CJ_PTX_BITS = 0xff, // a mask
  CJ_PTX_UNTYPED = 0x100,
  CJ_PTX_SIGNED = 0x200,
  CJ_PTX_REAL = 0x400,
  CJ_PTX_SHORTENED = 0x800, // a float without the low bits of its fraction
  CJ_PTX_PAIR = 0x1000
};

#define AS_TYPE(name, bits, flags) name = (bits) | (flags),
enum class Scalar : unsigned { none, CJ_PTX_TYPES(AS_TYPE) };
#undef AS_TYPE

constexpr unsigned bitsOf(Scalar type) { return static_cast<unsigned>(type) & CJ_PTX_BITS; }
constexpr bool isUntyped(Scalar type) { return static_cast<unsigned>(type) & CJ_PTX_UNTYPED; }
constexpr bool isSigned(Scalar type) { return static_cast<unsigned>(type) & CJ_PTX_SIGNED; }
constexpr bool isReal(Scalar type) { return static_cast<unsigned>(type) & CJ_PTX_REAL; }
constexpr bool isPair(Scalar type) { return static_cast<unsigned>(type) & CJ_PTX_PAIR; }
constexpr Scalar elementOf(Scalar type) {
  return type == Scalar::f16x2 ? Scalar::f16 : type == Scalar::bf16x2 ? Scalar::bf16 : type;
}

} // namespace cj::ptx

#endif
