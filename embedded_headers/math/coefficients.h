// Made by fit.py.
// clang-format off
#pragma once

constexpr pair pi = {0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53};
constexpr pair half_pi = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
constexpr pair two_over_pi = {0x1.45f306dc9c883p-1, -0x1.6b01ec5417056p-55};
constexpr pair ln2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr pair ln10 = {0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};
constexpr pair log2_e = {0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56};
constexpr pair log10_e = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
constexpr pair log10_2 = {0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59};
constexpr pair two_thirds = {0x1.5555555555555p-1, 0x1.5555555555555p-55};
constexpr pair sqrt_half = {0x1.6a09e667f3bcdp-1, -0x1.bdd3413b26456p-55};
constexpr pair half_sqrt_pi = {0x1.c5bf891b4ef6bp-1, -0x1.618f13eb7ca89p-55};
constexpr pair log_pi = {0x1.250d048e7a1bdp+0, 0x1.7abf2ad8d5088p-57};
constexpr pair half_log_two_pi = {0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55};
constexpr pair euler_minus_ln2 = {-0x1.dadb014541eb2p-4, -0x1.be095d05c0a81p-62};
constexpr double half_pi_third_part = -0x1.f1976b7ed8fbcp-110;

// 2 / pi in binary: a word of zeros before the point, then the fraction
TABLE u64 two_over_pi_bits[] = {
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
    0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
    0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
    0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};

// exp(t) = 1 + t + t^2 P(t), for t from -0.3469 to 0.3469
POLYNOMIAL(exp_tail,
    0x1.1f7340dbc42b2p-29, 0x1.af4e554377206p-26, 0x1.27e4db46cddc8p-22, 0x1.71de01fdbf9cap-19,
    0x1.a01a01a6e1e2ap-16, 0x1.a01a01abf85abp-13, 0x1.6c16c16c162c3p-10, 0x1.11111111100bep-7,
    0x1.5555555555556p-5, 0x1.5555555555557p-3, 0x1.0000000000000p-1)

// 2 atanh(s) = 2 s + 2/3 s^3 + s^5 P(t = s^2), for t from 0.0 to 0.0295
POLYNOMIAL(log_tail,
    0x1.b8f089729c40fp-4, 0x1.ac476873b1748p-4, 0x1.e1f81e418e775p-4, 0x1.1110df4306659p-3,
    0x1.3b13b1bdcfb31p-3, 0x1.745d174510f8dp-3, 0x1.c71c71c71cffap-3, 0x1.2492492492491p-2,
    0x1.999999999999ap-2)

// sin(x) = x + x^3 P(t = x^2), for t from 0.0 to 0.6181
POLYNOMIAL(sin_tail,
    -0x1.ab161757f0bb3p-41, 0x1.61217c1864fa0p-33, -0x1.ae64540f0ba18p-26, 0x1.71de3a545e700p-19,
    -0x1.a01a01a019926p-13, 0x1.1111111111110p-7, -0x1.5555555555555p-3)

// cos(x) = 1 - t/2 + t^2 P(t = x^2), for t from 0.0 to 0.6181
POLYNOMIAL(cos_tail,
    -0x1.907c0e63adb16p-37, 0x1.1eeb66b683027p-29, -0x1.27e4fa15bd814p-22, 0x1.a01a019f4d0edp-16,
    -0x1.6c16c16c16960p-10, 0x1.5555555555555p-5)

// atan(x) = x + x^3 P(t = x^2), for t from 0.0 to 1.0
POLYNOMIAL(atan_tail,
    -0x1.8d08729595a58p-17, 0x1.1f0adb23fc46bp-13, -0x1.8a2f3ae5278f1p-11, 0x1.57cc88870e0d7p-9,
    -0x1.aef1a8e96c469p-8, 0x1.a1fe88baeee87p-7, -0x1.4b974a27a7ba8p-6, 0x1.c3ac54a56eae6p-6,
    -0x1.147b2825d6f45p-5, 0x1.3d3f26d5e9dedp-5, -0x1.60ebd1489b53dp-5, 0x1.854a7b99af4dap-5,
    -0x1.af00bd568a384p-5, 0x1.e1dc0d7679acep-5, -0x1.1110bfea8ed5dp-4, 0x1.3b13aaf4aba4ap-4,
    -0x1.745d16f26d0a3p-4, 0x1.c71c71c472843p-4, -0x1.249249248c7dap-3, 0x1.99999999998f9p-3,
    -0x1.5555555555555p-2)

// asin(x) = x + x^3 P(t = x^2), for t from 0.0 to 0.25
POLYNOMIAL(asin_tail,
    0x1.d72b2bc82e1d6p-6, -0x1.e6aaa8a0ea1fdp-7, 0x1.1d189408497c3p-6, 0x1.65a9c4dfaafcfp-8,
    0x1.52420b04b7e47p-7, 0x1.782651caa59f2p-7, 0x1.c9cf0767474a5p-7, 0x1.1c4d35cf95416p-6,
    0x1.6e8bb1c8209a2p-6, 0x1.f1c71c1db0623p-6, 0x1.6db6db6e31f13p-5, 0x1.3333333332ecap-4,
    0x1.5555555555556p-3)

// sinh(x) = x + x^3 P(t = x^2), for t from 0.0 to 1.0
POLYNOMIAL(sinh_tail,
    0x1.b41232cf995c3p-41, 0x1.611cb330c1fe6p-33, 0x1.ae6460fae3728p-26, 0x1.71de3a4e14f40p-19,
    0x1.a01a01a01ee70p-13, 0x1.11111111110fdp-7, 0x1.5555555555555p-3)

// tanh(x) = x + x^3 P(t = x^2), for t from 0.0 to 0.5625
POLYNOMIAL(tanh_tail,
    -0x1.b87709c57b72cp-20, 0x1.51282042cd426p-17, -0x1.215cdb73c768fp-15, 0x1.8b4d9f34471d4p-14,
    -0x1.f351c7b8d9b21p-13, 0x1.3532809417921p-11, -0x1.7d9fdd51d36f3p-10, 0x1.d6d397c6172ccp-9,
    -0x1.226e3434333f1p-7, 0x1.664f487b7c37ep-6, -0x1.ba1ba1ba03fdep-5, 0x1.111111111101fp-3,
    -0x1.5555555555555p-2)

// erf(x) = x + x P(t = x^2), for t from 0.0 to 1.0
POLYNOMIAL(erf_core,
    0x1.05ffd737fa40fp-34, -0x1.389d4f2641077p-30, 0x1.f7b4bf3b13784p-27, -0x1.5f1ecb6f0761ep-23,
    0x1.b9df224ca4b92p-20, -0x1.f4d1e3183f7adp-17, 0x1.f9a321d5b8e1ep-14, -0x1.c02db3dac435fp-11,
    0x1.565bcd0dbaa38p-8, -0x1.b82ce31284e00p-6, 0x1.ce2f21a042b30p-4, -0x1.812746b0379e6p-2,
    0x1.06eba8214db69p-3)

// (1 + 2 x) erfcx(x) = 1 + P(t = (x - 4) / (x + 4)), for t from -1.0 to 1.0
POLYNOMIAL(erfcx_core,
    -0x1.2feb115e1fc22p-32, 0x1.ff247156a6597p-31, 0x1.bc41def3e071ep-29, -0x1.a7f4a113814a2p-27,
    -0x1.64110b173a55fp-26, 0x1.c8a212189b5fdp-24, 0x1.4dcd6b6d867b8p-24, -0x1.b8ce493292df5p-21,
    0x1.393f4d359a38dp-22, 0x1.7ef644c7815b3p-18, -0x1.7884d2487d5dap-17, -0x1.99537515467bfp-16,
    0x1.3be0432bfa85fp-13, -0x1.a1df5e81f57b4p-13, -0x1.8d4a9a6465372p-11, 0x1.49c672e199469p-8,
    -0x1.09623884747dbp-6, 0x1.3079edf5181dfp-5, -0x1.0fb06dfe4c6c0p-4, 0x1.7fee004e1eefep-4,
    -0x1.9ddb23c3e8f13p-4, 0x1.16ecefcfa4d10p-4, 0x1.f7f5df66fd797p-7, -0x1.1df1ad154a286p-3,
    0x1.dd2c8b74febf6p-3)

// erfinv(x) = x + x P(t = x^2), for t from 0.0 to 0.25
POLYNOMIAL(erfinv_core,
    0x1.cf6da366c1ec7p-4, -0x1.3798f5971550fp-4, 0x1.2cda1f61084fbp-4, 0x1.14c247c42ed29p-7,
    0x1.02cffec126013p-5, 0x1.fe489d94085e7p-6, 0x1.2b3241ebd14efp-5, 0x1.5ee26d79186c1p-5,
    0x1.a7c8c9862a984p-5, 0x1.0a1316e360adep-4, 0x1.62847c5030b10p-4, 0x1.053c2c0aaea5bp-3,
    0x1.db29fb2fee689p-3, -0x1.d203b725884abp-4)

// lgamma(x) = (x - 1/2) log(x) - x + log(2 pi) / 2 + P(t = 1 / x^2) / x, for t from 0.0 to 0.01563
POLYNOMIAL(stirling_tail,
    0x1.4bffc9d88ef10p-8, -0x1.ef8d748ae4061p-10, 0x1.b92c33f9441d9p-11, -0x1.38134d4f88966p-11,
    0x1.a01a017dcf9e1p-11, -0x1.6c16c16c149f4p-9, 0x1.5555555555555p-4)

// lgamma(1 + t) = t P(t), for t from -0.25 to 0.25
POLYNOMIAL(lgamma_near_1,
    -0x1.1bc9551da5781p-4, 0x1.2b1f3e6dc32b5p-4, -0x1.cfeedc8b15b1fp-5, 0x1.ed2cc59d12649p-5,
    -0x1.11b44a9f5eb7fp-4, 0x1.253fd66db8056p-4, -0x1.3b16f32ff3d2ep-4, 0x1.5563df3b4aa63p-4,
    -0x1.748c5d31b3147p-4, 0x1.9a020fb488a8bp-4, -0x1.c8066fd0db5d3p-4, 0x1.010b365d76fe7p-3,
    -0x1.2703a1dd8753ep-3, 0x1.5b40cb10b0f25p-3, -0x1.a8b9c17aa5857p-3, 0x1.151322ac7d397p-2,
    -0x1.9a4d55beab2d8p-2, 0x1.a51a6625307d4p-1, -0x1.2788cfc6fb619p-1)

// lgamma(2 + t) = t P(t), for t from -0.25 to 0.25
POLYNOMIAL(lgamma_near_2,
    0x1.34098c7f6c84dp-18, -0x1.4c272ade7219bp-17, 0x1.57bd97aba7420p-16, -0x1.7888c153075a2p-15,
    0x1.a1288cb92d7a8p-14, -0x1.d3fe36ff70be5p-13, 0x1.0b36aeebfc782p-11, -0x1.38ac5b8762272p-10,
    0x1.7add6eae1dbc7p-9, -0x1.e404fc21fd414p-8, 0x1.51322ac7d83b5p-6, -0x1.13e001a557599p-4,
    0x1.4a34cc4a60fa6p-2, 0x1.b0ee6072093cep-2)

// Hankel's P of order 0 = P(t = 64 / x^2), for t from 0.0 to 1.0
POLYNOMIAL(hankel_p0,
    -0x1.c069f735d72d4p-33, 0x1.9574ab82914e6p-30, -0x1.5e2a2ba4d395bp-28, 0x1.9354193c5a218p-27,
    -0x1.7d68fe7da1f1ap-26, 0x1.6d7848fb53a15p-25, -0x1.b65442e1338bcp-24, 0x1.84ab2bdf28041p-22,
    -0x1.251eafdb745bcp-19, 0x1.cb5fffa33ef62p-16, -0x1.1ffffffff85e4p-10, 0x1.0000000000000p+0)

// Hankel's Q of order 0 = P(t = 64 / x^2) / x, for t from 0.0 to 1.0
POLYNOMIAL(hankel_q0,
    -0x1.28620b17ae274p-30, 0x1.15e8ffa14d3c1p-27, -0x1.e8aae3a2c1e24p-26, 0x1.12e9806e34082p-24,
    -0x1.d39db85677712p-24, 0x1.5ef5a80c81834p-23, -0x1.155e2692ae897p-22, 0x1.12de5741fb6d9p-21,
    -0x1.8608d6e0123c8p-20, 0x1.ba4c1087d2f4fp-18, -0x1.d11dff99bdda2p-15, 0x1.2bfffffff1ae2p-10,
    -0x1.ffffffffffffdp-4)

// I0(x) = exp(x) / sqrt(x) P(t = 16 / x), for t from 0.0 to 1.0
POLYNOMIAL(bessel_i0_far,
    0x1.b3149f01231c4p-33, -0x1.ee984018f5326p-31, 0x1.13d02d4525338p-29, -0x1.42775fd00faa1p-29,
    0x1.63343b4488144p-29, 0x1.959c1bff1e1eap-30, 0x1.e159e56686f60p-27, 0x1.72b4078e6823fp-24,
    0x1.6e8932f8f487fp-21, 0x1.debb0be3fe81dp-18, 0x1.cb94dda9188f1p-14, 0x1.9884533d42cb2p-9,
    0x1.9884533d43651p-2)

// Hankel's P of order 1 = P(t = 64 / x^2), for t from 0.0 to 1.0
POLYNOMIAL(hankel_p1,
    0x1.dde5dde7bca63p-33, -0x1.b08a312311960p-30, 0x1.762c462d6911dp-28, -0x1.b04182e5e616ep-27,
    0x1.9afe8b006221cp-26, -0x1.8da65f72ef26dp-25, 0x1.e48c6af145951p-24, -0x1.b87f0af3a6e8fp-22,
    0x1.5a6a1c796bbb1p-19, -0x1.274fffced21f8p-15, 0x1.dffffffff7e80p-10, 0x1.0000000000000p+0)

// Hankel's Q of order 1 = P(t = 64 / x^2) / x, for t from 0.0 to 1.0
POLYNOMIAL(hankel_q1,
    0x1.3a095187d29f3p-30, -0x1.26a542d5df68cp-27, 0x1.034cc26d09daap-25, -0x1.243a043567edap-24,
    0x1.f27d88f5ba676p-24, -0x1.780a19ab18d14p-23, 0x1.2bc344983a620p-22, -0x1.2d143b67f9b17p-21,
    0x1.b3eca103fbaeap-20, -0x1.fe57cb8339422p-18, 0x1.1c3cffca0c5fdp-14, -0x1.a3fffffff0e37p-10,
    0x1.7ffffffffffffp-2)

// I1(x) = exp(x) / sqrt(x) P(t = 16 / x), for t from 0.0 to 1.0
POLYNOMIAL(bessel_i1_far,
    -0x1.ccdb3545dec06p-33, 0x1.056a9b41bd6bdp-30, -0x1.23d86fedde085p-29, 0x1.53a4f7c2d3678p-29,
    -0x1.7d506f8b7a5b4p-29, -0x1.f12ab984b4e54p-30, -0x1.1b957ed04fd2bp-26, -0x1.c5262852e9c17p-24,
    -0x1.d7423b72fb70fp-21, -0x1.4f1c894b59bcfp-17, -0x1.7efc0e0ba3d22p-13, -0x1.32633e6df2632p-7,
    0x1.9884533d43650p-2)
