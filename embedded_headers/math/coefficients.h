// Made by fit.py.
// clang-format off
#pragma once

constexpr constant pi = {0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53};
constexpr constant half_pi = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
constexpr constant two_over_pi = {0x1.45f306dc9c883p-1, -0x1.6b01ec5417056p-55};
constexpr constant ln2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr constant log2_e = {0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56};
constexpr constant log2_10 = {0x1.a934f0979a371p+1, 0x1.7f2495fb7fa6dp-53};
constexpr constant log10_e = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
constexpr constant log10_2 = {0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59};
constexpr constant log2_three_halves = {0x1.2b803473f7ad1p-1, -0x1.817fd3b7d7e5dp-58};
constexpr constant one_third = {0x1.5555555555555p-2, 0x1.5555555555555p-56};
constexpr constant sqrt_half = {0x1.6a09e667f3bcdp-1, -0x1.bdd3413b26456p-55};
constexpr constant sqrt_ln2 = {0x1.aa4499161cd48p-1, -0x1.8b74b178039d8p-55};
constexpr constant rsqrt_pi = {0x1.20dd750429b6dp-1, 0x1.1ae3a914fed8p-57};
constexpr constant log_pi = {0x1.250d048e7a1bdp+0, 0x1.7abf2ad8d5088p-57};
constexpr constant stirling_offset = {0x1.acfe390c97d69p-2, 0x1.3494bc9001442p-56};
constexpr constant log2_stirling_offset = {0x1.3573fcf6d5af9p-1, 0x1.0e57879459ce1p-55};
constexpr constant log2_reflected_offset = {-0x1.0c0e74ce2307bp+0, 0x1.1af4f8366ae46p-54};

// pi / 2 as a sum. The parts are positive, so taking none of them from -0 leaves -0.
template <class Real> struct half_pi_parts;
template <> struct half_pi_parts<float> {
  static constexpr float
    first = 0x1.921fb4p+0F, second = 0x1.4442dp-24F, third = 0x1.846988p-48F;
};
template <> struct half_pi_parts<double> {
  static constexpr double
    first = 0x1.921fb54442d18p+0, second = 0x1.1a62633145c06p-54, third = 0x1.c1cd129024e08p-107;
};

// 2 / pi in binary: a word of zeros before the point, then the fraction
TABLE unsigned two_over_pi_words[] = {
    0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab,
    0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5,
    0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff,
    0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7,
    0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046};

// exp(t) = 1 + t + t^2 P(t), for t from -0.3467 to 0.3467
POLYNOMIAL(double, exp_tail,
    0x1.ad829p-26, 0x1.28adap-22, 0x1.71df2p-19, 0x1.a01999c01e7d2p-16, 0x1.a01a012e99c1fp-13,
    0x1.6c16c18456eep-10, 0x1.111111112683bp-7, 0x1.5555555550725p-5, 0x1.5555555555501p-3,
    0x1.000000000000ap-1)

// exp(t) = 1 + t + t^2 P(t), for t from -0.288 to 0.406
POLYNOMIAL(float, expm1_tail,
    0x1.7e90cp-10F, 0x1.11e758p-7F, 0x1.5546dp-5F, 0x1.5554e6p-3F, 0x1.000004p-1F)
POLYNOMIAL(double, expm1_tail,
    0x1.c60e4p-26, 0x1.283a2p-22, 0x1.71d42919a4a97p-19, 0x1.a019f72776ad7p-16,
    0x1.a01a04ace7f6fp-13, 0x1.6c16c16acf22dp-10, 0x1.11111110b148dp-7, 0x1.5555555555c63p-5,
    0x1.5555555555645p-3, 0x1.fffffffffffffp-2)

// 2^t = 1 + t P(t), for t from -0.5001 to 0.5001
POLYNOMIAL(float, exp2_tail,
    0x1.3ec23ep-13F, 0x1.5f0caap-10F, 0x1.3b31fcp-7F, 0x1.c6af74p-5F, 0x1.ebfbd6p-3F, 0x1.62e43p-1F)
POLYNOMIAL(double, exp2_tail,
    0x1.e79b3p-32, 0x1.e61b7p-28, 0x1.b5268p-24, 0x1.62bfcp-20, 0x1.ffcbfb8dc386bp-17,
    0x1.430913161802fp-13, 0x1.5d87fe78e3d76p-10, 0x1.3b2ab6fb9be52p-7, 0x1.c6b08d7049e8fp-5,
    0x1.ebfbdff82c5dp-3, 0x1.62e42fefa39fp-1)

// 10^t = 1 + t P(t), for t from -0.1506 to 0.1506
POLYNOMIAL(double, exp10_tail,
    0x1.f994dp-13, 0x1.2f74bp-10, 0x1.4898bp-8, 0x1.41166p-6, 0x1.16e4df71b8553p-4,
    0x1.a7ed709f6e901p-3, 0x1.1429ffd1e3fbcp-1, 0x1.2bd7609fd6061p+0, 0x1.0470591de2ce5p+1,
    0x1.53524c73cea6fp+1, 0x1.26bb1bbb55515p+1)

// sinh(x) = x + x t P(t = x^2), for t from 0 to 1
POLYNOMIAL(float, sinh_tail,
    0x1.ab3fdp-13F, 0x1.10f768p-7F, 0x1.555598p-3F)

// sinh(x) = x + x t P(t = x^2), for t from 0 to 0.1202
POLYNOMIAL(double, sinh_tail,
    0x1.af5ebp-26, 0x1.71dep-19, 0x1.a01a01a8d610ap-13, 0x1.1111111111612p-7, 0x1.555555555554fp-3)

// tanh(x) = x + x t P(t = x^2), for t from 0 to 0.3525
POLYNOMIAL(float, tanh_tail,
    0x1.017ed4p-6F, -0x1.ac3a92p-5F, 0x1.10acdep-3F, -0x1.55538cp-2F)

// tanh(x) = x + x t P(t = x^2), for t from 0 to 0.4727
POLYNOMIAL(double, tanh_tail,
    0x1.4f2e5p-18, -0x1.cf1bap-16, 0x1.7453fp-14, -0x1.ed6cap-13, 0x1.34afcp-11,
    -0x1.7d90532e3838bp-10, 0x1.d6d25584e7ae2p-9, -0x1.226e2b9074e98p-7, 0x1.664f4831cef1bp-6,
    -0x1.ba1ba1b8adeap-5, 0x1.111111110fceep-3, -0x1.5555555555558p-2)

// cosh(x) = 1 + t P(t = x^2), for t from 0 to 0.1202
POLYNOMIAL(double, cosh_tail,
    0x1.28b0ap-22, 0x1.a01996168196p-16, 0x1.6c16c185e844p-10, 0x1.555555554fe6dp-5,
    0x1.000000000000cp-1)

// The logarithm of 1 + t in base 2.718 = t / log(base) + t^2 P(t), for t from -0.293 to 0.4143
POLYNOMIAL(float, log_tail,
    0x1.65fbe4p-4F, -0x1.251982p-3F, 0x1.318416p-3F, -0x1.5359ep-3F, 0x1.98d29cp-3F,
    -0x1.0004bp-2F, 0x1.5556f4p-2F, -0x1.fffffap-2F)

// The logarithm of 1 + t in base 2.0 = t / log(base) + t^2 P(t), for t from -0.293 to 0.4143
POLYNOMIAL(float, log2_tail,
    0x1.023cb6p-3F, -0x1.a6db92p-3F, 0x1.b8c41ap-3F, -0x1.e9945ep-3F, 0x1.26e73ap-2F,
    -0x1.715b3ap-2F, 0x1.ec72f4p-2F, -0x1.715472p-1F)

// The logarithm of 1 + t in base 10.0 = t / log(base) + t^2 P(t), for t from -0.293 to 0.4143
POLYNOMIAL(float, log10_tail,
    0x1.3708bp-5F, -0x1.fd351cp-5F, 0x1.095beep-4F, -0x1.26c0b6p-4F, 0x1.631974p-4F,
    -0x1.bcbfe4p-4F, 0x1.287bdep-3F, -0x1.bcb7acp-3F)

// The logarithm of 1 + t in base 2.718 = t / log(base) + t^2 P(t), for t from -0.2501 to 0.5001
POLYNOMIAL(float, log1p_tail,
    0x1.bbb8b2p-5F, -0x1.ee613p-4F, 0x1.32dc3p-3F, -0x1.5884e2p-3F, 0x1.99218p-3F, -0x1.ffdddcp-3F,
    0x1.5555e6p-2F, -0x1.000014p-1F)

// 2 atanh(s) = 2 s + s t P(t = s^2), for t from 0 to 0.02945
POLYNOMIAL(double, log_tail,
    0x1.2f093p-3, 0x1.39a16p-3, 0x1.74664p-3, 0x1.c71c5222aecc7p-3, 0x1.24924941833fp-2,
    0x1.9999999981048p-2, 0x1.555555555558bp-1)

// 2 atanh(s) = 2 s + s t P(t = s^2), for t from 0 to 0.04001
POLYNOMIAL(double, log1p_tail,
    0x1.3ac0ep-3, 0x1.38528p-3, 0x1.7474e6e11162bp-3, 0x1.c71c014c6df55p-3, 0x1.249249b242c29p-2,
    0x1.99999998f0a06p-2, 0x1.5555555555776p-1)

// 2 atanh(s) / log(2) = (2 / log(2) + t P(t = s^2)) s, for t from 0 to 0.02945
POLYNOMIAL(float, wide_log_tail,
    0x1.59033ep-2F, 0x1.a5cad2p-2F, 0x1.2776e8p-1F, 0x1.ec709ep-1F)

// atanh(s) = s + s t / 3 + s t^2 P(t = s^2), for t from 0 to 0.02945
POLYNOMIAL(double, wide_log_tail,
    0x1.0e466p-4, 0x1.0f7f8p-4, 0x1.3b1efp-4, 0x1.745ce9d77aecbp-4, 0x1.c71c722d49463p-4,
    0x1.2492492458428p-3, 0x1.9999999999b27p-3)

// sin(x) = x + x t P(t = x^2), for t from 0 to 0.6273
POLYNOMIAL(float, sin_tail,
    -0x1.992036p-13F, 0x1.1106cep-7F, -0x1.555544p-3F)
POLYNOMIAL(double, sin_tail,
    0x1.5d805p-33, -0x1.ae5e2p-26, 0x1.71de3513aab26p-19, -0x1.a01a019b8d438p-13,
    0x1.111111110f395p-7, -0x1.5555555555545p-3)

// wide_sin(x) = x + x t P(t = x^2), for t from 0 to 2.641
POLYNOMIAL(float, wide_sin_tail,
    0x1.5c31f8p-19F, -0x1.9f53f8p-13F, 0x1.110e3ap-7F, -0x1.555548p-3F)
POLYNOMIAL(double, wide_sin_tail,
    0x1.87403p-49, -0x1.ae3a5p-41, 0x1.6123bp-33, -0x1.ae6454b2810f5p-26, 0x1.71de3a53f4cfp-19,
    -0x1.a01a01a01fd3dp-13, 0x1.11111111112a2p-7, -0x1.555555555555bp-3)

// cos(x) = 1 + t P(t = x^2), for t from 0 to 0.6273
POLYNOMIAL(float, cos_tail,
    0x1.99e2e6p-16F, -0x1.6c0c1ep-10F, 0x1.55554ap-5F, -0x1p-1F)
POLYNOMIAL(double, cos_tail,
    -0x1.8f6edp-37, 0x1.1ee96p-29, -0x1.27e4fp-22, 0x1.a01a016f9da47p-16, -0x1.6c16c16bb7d57p-10,
    0x1.5555555554ba6p-5, -0x1.fffffffffffecp-2)

// sin(pi x) = pi x + x t P(t = x^2), for t from 0 to 0.0625
POLYNOMIAL(float, sinpi_tail,
    -0x1.2dbd92p-1F, 0x1.465fc4p+1F, -0x1.4abbbep+2F)
POLYNOMIAL(double, sinpi_tail,
    0x1.e3ff1p-12, -0x1.e300ap-8, 0x1.5078301e6481p-4, -0x1.32d2cce34202fp-1, 0x1.466bc67758f14p+1,
    -0x1.4abbce625be48p+2)

// sin(pi x) = pi x + x t P(t = x^2), for t from 0 to 0.25
POLYNOMIAL(double, wide_sinpi_tail,
    0x1.9d367p-21, -0x1.6f7a6p-16, 0x1.e8f36p-12, -0x1.e3074db8591d9p-8, 0x1.507834843aaeep-4,
    -0x1.32d2cce6236ccp-1, 0x1.466bc6775a984p+1, -0x1.4abbce625be5p+2)

// cospi(x) = 1 + t P(t = x^2), for t from 0 to 0.0625
POLYNOMIAL(float, cospi_tail,
    0x1.d61e28p-3F, -0x1.55b684p+0F, 0x1.03c1b6p+2F, -0x1.3bd3ccp+2F)
POLYNOMIAL(double, cospi_tail,
    -0x1.b26fep-14, 0x1.f9cc7p-10, -0x1.a6d1fp-6, 0x1.e1f5069398b33p-3, -0x1.55d3c7e3e414dp+0,
    0x1.03c1f081b5ce9p+2, -0x1.3bd3cc9be45e2p+2)

// tan(x) = x + x t P(t = x^2), for t from 0 to 0.6273
POLYNOMIAL(float, tan_tail,
    0x1.392aeap-7F, 0x1.734686p-9F, 0x1.932aacp-6F, 0x1.b524bp-5F, 0x1.1130cap-3F, 0x1.5554dp-2F)

// D(t) = 1 + t P(t)
POLYNOMIAL(double, tan_below,
    0x1.60720ac981901p-20, -0x1.a6953dbb6e507p-12, 0x1.c203adfdbe196p-6, -0x1.e1eaceff8e198p-2)

// tan(x) D(t) = x + x t P(t = x^2), for t from 0 to 0.617
POLYNOMIAL(double, tan_above,
    0x1.f6e8ap-26, -0x1.e399c5cdec0e6p-16, 0x1.014a44cd43b6ep-8, -0x1.192af3547188ep-3)

// asin(x) = x + x t P(t = x^2), for t from 0 to 0.25
POLYNOMIAL(float, asin_tail,
    0x1.59597ap-5F, 0x1.8c4182p-6F, 0x1.747b7p-5F, 0x1.330206p-4F, 0x1.5555c8p-3F)
POLYNOMIAL(double, asin_tail,
    0x1.0568ap-5, -0x1.09c4fp-6, 0x1.3feb7p-6, 0x1.abdd2p-8, 0x1.8ec16p-7, 0x1.c6fep-7,
    0x1.1c6bde81f32fap-6, 0x1.6e89f481edebcp-6, 0x1.f1c72c32fde66p-6, 0x1.6db6db42b7011p-5,
    0x1.333333336d3aap-4, 0x1.55555555553b5p-3)

// atan(x) = x + x t P(t = x^2), for t from 0 to 1
POLYNOMIAL(float, atan_tail,
    0x1.7eb104p-9F, -0x1.0c1be6p-6F, 0x1.61f11ap-5F, -0x1.355186p-4F, 0x1.b4dedcp-4F,
    -0x1.230a96p-3F, 0x1.9978ecp-3F, -0x1.5554dcp-2F)
POLYNOMIAL(double, atan_tail,
    -0x1.53a78p-16, 0x1.d371p-13, -0x1.3101bp-10, 0x1.f9369p-9, -0x1.2cdebp-7,
    0x1.161be377c27eep-6, -0x1.a716646f8e535p-6, 0x1.170f9809c338fp-5, -0x1.4f414fff0f225p-5,
    0x1.7ee213abe4267p-5, -0x1.ad31f719d9a45p-5, 0x1.e177d695fcab2p-5, -0x1.11089473fada7p-4,
    0x1.3b12b12bb5f44p-4, -0x1.745d01ef7991ep-4, 0x1.c71c70979a305p-4, -0x1.2492491f6fea8p-3,
    0x1.9999999982832p-3, -0x1.5555555555429p-2)

// erf(x) = x + x P(t = x^2), for t from 0 to 1
POLYNOMIAL(float, erf_near,
    -0x1.273ce8p-11F, 0x1.4245bp-8F, -0x1.b5a302p-6F, 0x1.ce0936p-4F, -0x1.812674p-2F,
    0x1.06eba2p-3F)

// erfc(t) = 2^P(t), for t from 1 to 4
POLYNOMIAL(float, erf_far,
    -0x1.b326e4p-10F, 0x1.5d583ap-6F, -0x1.05e4dap-3F, -0x1.e370cp-1F, -0x1.9cb47ap+0F,
    -0x1.f8ff3ep-9F)

// erfc(t) = exp(-t - t P(t)), for t from 0 to 6.001
POLYNOMIAL(double, erf_exponent,
    -0x1.029d8p-48, 0x1.6b558p-43, -0x1.d91fp-39, 0x1.7a1cdp-35, -0x1.9d35ap-32, 0x1.44365p-29,
    -0x1.71edp-27, 0x1.28de476ddd84cp-25, -0x1.1a084f0aa02c1p-24, -0x1.97438ba7d61f3p-27,
    0x1.327c6c9ad13cbp-21, -0x1.117827a6dfee8p-19, 0x1.a48add4c2cap-19, 0x1.a9644a9cbaep-19,
    -0x1.f031d820cceeep-16, 0x1.0e32df2cfec5bp-14, 0x1.b29b1c4c0eca1p-16, -0x1.35663c3aec4c8p-11,
    0x1.bca691e9f09b7p-10, -0x1.b6b6a1d44d801p-13, -0x1.396685908da9ap-6, 0x1.a4f4e2a1a9cep-4,
    0x1.45f306dc9c8d5p-1, 0x1.06eba8214db68p-3)

// (1 + 2 x) erfcx(x) = 1 + P(t = x / (x + 2) - 1/2), for t from -0.5 to 0.5
POLYNOMIAL(float, erfcx_core,
    0x1.f6c764p-4F, 0x1.4f6c7cp-3F, -0x1.6d5152p-3F, -0x1.6d3cd8p-2F, 0x1.3c9c68p-3F,
    0x1.1ca4c6p-1F, -0x1.06a006p-2F, -0x1.bc184ap-1F, 0x1.4ff8cp+0F, -0x1.54083ap-1F,
    -0x1.7bf5dp-3F, 0x1.1ba03ap-2F)

// (1 + 2 x) erfcx(x) = 1 + P(t = x / (x + 4) - 1/2), for t from -0.5 to 0.5
POLYNOMIAL(double, erfcx_core,
    0x1.ee104p-8, 0x1.b149p-8, -0x1.a1c5fp-6, -0x1.1981cp-6, 0x1.c6afbp-5, 0x1.31c06p-6,
    -0x1.b874dp-4, 0x1.3fefdp-6, 0x1.7eec3p-3, -0x1.78a684ba32bbep-3, -0x1.9951faba2bb95p-3,
    0x1.3be1256f138aep-1, -0x1.a1df70941e27ap-2, -0x1.8d4aa9ff34911p-1, 0x1.49c673048ea8dp+1,
    -0x1.0962386eac7bfp+2, 0x1.3079edf478805p+2, -0x1.0fb06dfedb4e1p+2, 0x1.7fee004e24bafp+1,
    -0x1.9ddb23c3e1736p+0, 0x1.16ecefcfa4abap-1, 0x1.f7f5df66fc493p-5, -0x1.1df1ad154a287p-2,
    0x1.dd2c8b74febf7p-3)

// erfinv(x) = x + x P(t = w - 4), where 1 - x^2 = 2.0^-w, for t from -4 to 4
POLYNOMIAL(float, erfinv_near,
    0x1.f6eafcp-37F, -0x1.1bc9c4p-32F, -0x1.06965cp-32F, 0x1.37cb44p-25F, -0x1.2bd1dcp-22F,
    -0x1.a4bcc4p-20F, 0x1.92d3f6p-15F, -0x1.641ccep-12F, -0x1.4187bcp-9F, 0x1.5a8482p-3F,
    0x1.22f906p-1F)

// erfinv(x) = 0.8326 sqrt(w) + P(t = w^(-1/4) - 27/64), for t from -0.1357 to 0.1727
POLYNOMIAL(float, erfinv_far,
    0x1.a86554p+9F, -0x1.1d2eaep+7F, -0x1.d011c8p+5F, -0x1.c3b40ep-3F, -0x1.be6d5cp-4F,
    -0x1.63e578p+0F, 0x1.55a9b2p-1F, 0x1.bf79b6p-1F, -0x1.d450a8p-3F, -0x1.3a337cp-3F)

// erfinv(x) = x + x P(t = w - 3), where 1 - x^2 = 2.718^-w, for t from -3 to 3
POLYNOMIAL(double, erfinv_near,
    -0x1.02f96p-66, -0x1.8d744p-63, 0x1.46c61p-59, 0x1.22a94p-57, -0x1.7f561p-53, 0x1.85628p-52,
    0x1.cbfd2p-48, -0x1.e155dp-45, 0x1.a601ep-48, 0x1.7c3807911c8ebp-39, -0x1.30d18fa26ef7ap-36,
    -0x1.1480699c1ff63p-35, 0x1.3155121b99dbcp-30, -0x1.77b348437fd51p-28, -0x1.96f813fbe6be5p-26,
    0x1.e32b0b7055523p-22, -0x1.d539ca46fbf19p-20, -0x1.aab13d114bddep-17, 0x1.9912c04a85635p-13,
    -0x1.b6666b1539edep-11, -0x1.780def1d3f95fp-8, 0x1.eedbebdce73fdp-3, 0x1.3f40e5dae5b77p-1)

// erfinv(x) = 1.0 sqrt(w) + P(t = w^(-1/4) - 27/64), for t from -0.2305 to 0.2171
POLYNOMIAL(double, erfinv_far,
    0x1.92a7cp+65, -0x1.8bcacp+62, -0x1.b9271p+64, 0x1.56c27p+61, 0x1.bd8ep+62, -0x1.077fp+59,
    -0x1.13e6p+60, 0x1.cac47p+55, 0x1.d5aa2p+56, -0x1.c3d46p+51, -0x1.236e7a801e1d2p+53,
    0x1.05d6e93121adcp+46, 0x1.10115dead804ap+49, 0x1.44305fae327a1p+43, -0x1.820d895d07489p+44,
    -0x1.2e7c20609b8a9p+40, 0x1.98f6c9434dfa7p+39, 0x1.206f4a0899da8p+36, -0x1.2a16ff8ef78e7p+34,
    -0x1.62560fa157801p+31, 0x1.9e57e1318bf6dp+27, 0x1.08f9cbe96d8f6p+26, 0x1.6f03d64df6e16p+21,
    -0x1.10202452305cdp+19, -0x1.a1ea95d0dbe3ep+16, -0x1.7963079d9b7a7p+13, -0x1.1f18e06512811p+10,
    -0x1.73f01b7721baap+6, -0x1.29430af62469p+2, 0x1.2aaf5d78a02e8p-2, 0x1.104747410c077p+1,
    -0x1.a0a37e3d19ec1p-1, -0x1.58044bb995237p-2, -0x1.bfed702fbd08dp-1, 0x1.5075822332565p-1,
    0x1.503479211b26p-1, -0x1.0f2a87ea8ad6ap-2, -0x1.2688ca2674b62p-3)

// lgamma(x) = (x - 1/2) log(x) - x + log(2 pi) / 2 + P(t = 1 / x^2) / x, for t from 0 to 0.08163
POLYNOMIAL(float, stirling_tail,
    0x1.7961d6p-11F, -0x1.6bb78cp-9F, 0x1.55554ep-4F)
POLYNOMIAL(double, stirling_tail,
    0x1.8942p-6, -0x1.e8dbfp-7, 0x1.6384ep-8, -0x1.eb0aap-10, 0x1.b8a68p-11,
    -0x1.381084af82f18p-11, 0x1.a019fa4a79892p-11, -0x1.6c16c16a068efp-9, 0x1.55555555554fep-4)

// 1 / gamma(1 + t) = 1 + t P(t), for t from -0.5 to 0.5
POLYNOMIAL(float, reciprocal_gamma_tail,
    -0x1.11cdcap-10F, 0x1.d16d8p-8F, -0x1.3c851ep-7F, -0x1.598598p-5F, 0x1.551492p-3F,
    -0x1.58182ap-5F, -0x1.4fcf46p-1F, 0x1.2788dp-1F)
POLYNOMIAL(double, reciprocal_gamma_tail,
    -0x1.aee7bp-23, 0x1.3184dp-20, -0x1.5035fp-20, -0x1.51d68p-16, 0x1.0c8abp-13,
    -0x1.c364ce3730582p-13, -0x1.317113823eb3fp-10, 0x1.d919c50004177p-8, -0x1.3b4af2839f9p-7,
    -0x1.59af103bee0ffp-5, 0x1.5512320b44298p-3, -0x1.5815e8fa28dp-5, -0x1.4fcf4026afa3fp-1,
    0x1.2788cfc6fb61dp-1)

// D(t) = 1 + t P(t)
POLYNOMIAL(float, lgamma_below,
    0x1.d707a2p-5F, 0x1.bd8f54p-1F, 0x1.7bd4bp+1F, 0x1.957428p+1F)

// lgamma(x) = (x - 1) (x - 2) (7/16 + P(t = x - 1/2) / D(t)), for t from 0 to 3.5
POLYNOMIAL(float, lgamma_above,
    -0x1.86569p-6F, -0x1.c2cb8p-3F, -0x1.4ca62p-3F, 0x1.cb5fd4p-2F, 0x1.4d780ap-2F)

// D(t) = 1 + t P(t)
POLYNOMIAL(double, lgamma_below,
    0x1.d7111119c682p-13, 0x1.03c5ddb8fa13ap-6, 0x1.40a77e72fc387p-2, 0x1.49d805867c602p+1,
    0x1.4f9d0ccc9ecd4p+3, 0x1.70ae4935d3efap+4, 0x1.c67cf2142e377p+4, 0x1.3880bf4720976p+4,
    0x1.bdadd10b58758p+2)

// lgamma(x) = (x - 1) (x - 2) (7/16 + P(t = x - 1/2) / D(t)), for t from 0 to 3.5
POLYNOMIAL(double, lgamma_above,
    -0x1.968d1a1b5dfe3p-14, -0x1.88bec9ffb78dfp-8, -0x1.850d5dad2cfdap-4, -0x1.1d9ccf2d5b42dp-1,
    -0x1.4c109963e6b5fp+0, -0x1.59c057a3505edp-1, 0x1.d0b2ee58e4db9p+0, 0x1.826a9bcba2247p+1,
    0x1.af50aa8d55a9ep+0, 0x1.4d780c269af4dp-2)

// J0(x) = x^0 (x^2 - square0) (x^2 - square1) P(t = 64 - x^2), for t from 0 to 64
POLYNOMIAL(float, j0_near,
    0x1.45041p-65F, 0x1.6d94d4p-58F, 0x1.1c9614p-49F, 0x1.b96624p-42F, 0x1.0ab0bp-34F,
    0x1.ae4762p-28F, 0x1.a1ffbep-22F, 0x1.86c892p-17F, 0x1.70d78p-14F)
POLYNOMIAL(double, j0_near,
    0x1.b38c6p-112, 0x1.9cc57p-103, 0x1.578bep-93, 0x1.9b3d1p-84, 0x1.a7f3a3b850eebp-75,
    0x1.6891b8d67c32ep-66, 0x1.f0b01602ed697p-58, 0x1.0d97865e2754bp-49, 0x1.bd3c2eec7d09fp-42,
    0x1.0a698d0988123p-34, 0x1.ae528ba6827f1p-28, 0x1.a1fee49614bddp-22, 0x1.86c89ec148fd6p-17,
    0x1.70d77f560145cp-14)
constexpr constant j0_square0 = {0x1.721fb80462bbbp+2, 0x1.db60c816c15d3p-52};
constexpr constant j0_square1 = {0x1.e78a4a621dd6fp+4, -0x1.10d7c5048826bp-52};

// 2 / pi J0(x) = x^0 P(t = x^2), for t from 0 to 0.3906
POLYNOMIAL(float, y0_log_factor,
    -0x1.1a3e9cp-12F, 0x1.45d664p-7F, -0x1.45f2bap-3F, 0x1.45f306p-1F)
POLYNOMIAL(double, y0_log_factor,
    0x1.4759fp-32, -0x1.72d92p-25, 0x1.21bb932afc0a6p-18, -0x1.21bb94524709dp-12,
    0x1.45f306dc9dd36p-7, -0x1.45f306dc9c8bp-3, 0x1.45f306dc9c883p-1)

// Y0(x) = 2 / pi (log(x) J0(x) - 0 / x) + x^0 P(t = x^2), for t from 0 to 0.3906
POLYNOMIAL(float, y0_beside_log,
    0x1.16c614p-11F, -0x1.0754fap-6F, 0x1.6bbcaap-3F, -0x1.2e4d6ap-4F)
POLYNOMIAL(double, y0_beside_log,
    -0x1.a3d3fp-31, 0x1.bce15p-24, -0x1.3e9977751f84fp-17, 0x1.1a6206b6aeb37p-11,
    -0x1.075b1bbf408ddp-6, 0x1.6bbcb41034278p-3, -0x1.2e4d699cbd01ep-4)

// Y0(x) = (x - y0_zero0) P(t = x - 1.375), for t from -0.75 to 0.75
POLYNOMIAL(float, y0_piece0,
    -0x1.12de62p-8F, 0x1.89add4p-8F, -0x1.eabf26p-10F, 0x1.a82ddep-9F, -0x1.38d564p-7F,
    0x1.dd6508p-7F, -0x1.6873c4p-6F, 0x1.247cfp-5F, -0x1.5f15bp-5F, 0x1.09d276p-4F,
    -0x1.7f876ap-2F, 0x1.5a63cep-1F)
POLYNOMIAL(double, y0_piece0,
    -0x1.6cc51p-15, 0x1.f3932p-15, 0x1.6de4ep-14, -0x1.e456dp-14, -0x1.245bfp-13, 0x1.827bep-13,
    0x1.bc4dfp-15, -0x1.fdeccp-15, -0x1.0ea24p-13, 0x1.72424p-13, -0x1.4355ap-13,
    0x1.df0689a9521a6p-13, -0x1.804a338e72b7cp-12, 0x1.186bac2b247f5p-11, -0x1.97dd21d6a7d0fp-11,
    0x1.2d0c6d3526078p-10, -0x1.bf003e4386502p-10, 0x1.4da5f6ea1850dp-9, -0x1.f5ab0940995aap-9,
    0x1.7c60736c04dd7p-8, -0x1.231e84803dde6p-7, 0x1.c32393e9de22p-7, -0x1.6a20cc639be26p-6,
    0x1.255e4c1653b4ap-5, -0x1.5f087286fbabfp-5, 0x1.09cd5663ed1fep-4, -0x1.7f8770bfcc7d5p-2,
    0x1.5a63ce9dc57c6p-1)
constexpr constant y0_zero0 = {0x1.c982eb8d417eap-1, 0x1.ea9d270347f83p-56};

// Y0(x) = (x - y0_zero1) P(t = x - 3.75), for t from -1.625 to 1.625
POLYNOMIAL(float, y0_piece1,
    -0x1.2e2c78p-23F, 0x1.ae08fap-25F, -0x1.1cc206p-18F, 0x1.de812p-15F, 0x1.0ad198p-13F,
    -0x1.342c54p-9F, -0x1.454dbcp-8F, 0x1.fda3cep-5F, 0x1.a5bd16p-6F, -0x1.a4602p-2F)
POLYNOMIAL(double, y0_piece1,
    0x1.75205p-48, -0x1.51d43p-46, -0x1.b653bp-48, 0x1.bca83p-50, 0x1.28d73p-41, -0x1.10f66p-39,
    0x1.8cb0bp-38, -0x1.92d4bp-36, 0x1.a723fp-34, -0x1.a39a8p-32, 0x1.9b94766024a09p-30,
    -0x1.b5bc0fb1c160ap-28, 0x1.020a0745e1785p-25, -0x1.33ad7b457abcep-24, -0x1.c24e552b50396p-23,
    -0x1.2b79ed5da1c63p-18, 0x1.e414560daac31p-15, 0x1.0b6fd9d1da097p-13, -0x1.3442c154177a1p-9,
    -0x1.4550764e581afp-8, 0x1.fda44933289d6p-5, 0x1.a5bd31c016b28p-6, -0x1.a46020b3548fp-2)
constexpr constant y0_zero1 = {0x1.fa9534d98569cp+1, -0x1.f06ae7804384ep-54};

// Y0(x) = (x - y0_zero2) P(t = x - 6.6875), for t from -1.312 to 1.312
POLYNOMIAL(float, y0_piece2,
    0x1.3f5dd2p-21F, 0x1.70a616p-21F, -0x1.a8b6b6p-15F, -0x1.8ee19p-16F, 0x1.32e9cp-9F,
    -0x1.48fd38p-12F, -0x1.9857f2p-5F, 0x1.28e1bep-6F, 0x1.33f91p-2F)
POLYNOMIAL(double, y0_piece2,
    -0x1.17a81p-43, -0x1.590bbp-41, 0x1.24a02p-35, 0x1.671cfp-34, -0x1.73c187838193fp-28,
    -0x1.6bc5f1579e7fcp-27, 0x1.5d235c6d293e1p-21, 0x1.872696d66d145p-21, -0x1.aa12d70766f8ep-15,
    -0x1.8fd66d36b43e8p-16, 0x1.32f015b75c806p-9, -0x1.48f53e3eb083p-12, -0x1.9858206069d26p-5,
    0x1.28e1b92c6db16p-6, 0x1.33f910bc382c8p-2)
constexpr constant y0_zero2 = {0x1.c581dc4e72103p+2, -0x1.9774a495f56cfp-54};

// The modulus of J0 + i Y0 = P(t = 1 / x^2) / sqrt(x), for t from 0 to 0.01562
POLYNOMIAL(float, modulus0,
    0x1.2f62cp-4F, -0x1.9822d8p-5F, 0x1.988452p-1F)
POLYNOMIAL(double, modulus0,
    -0x1.23575p+23, 0x1.dfdb7p+19, -0x1.900ecp+15, 0x1.fb59ep+10, -0x1.4d7e5p+6,
    0x1.2a3731fcfaf49p+2, -0x1.bb82346aca75dp-2, 0x1.524d9062b97a6p-4, -0x1.9884533c3ec67p-5,
    0x1.9884533d4364cp-1)

// Its phase = x - 1 pi / 4 + P(t = 1 / x^2) / x, for t from 0 to 0.01562
POLYNOMIAL(float, phase0,
    -0x1.650818p-3F, 0x1.09a1cp-4F, -0x1.ffff82p-4F)
POLYNOMIAL(double, phase0,
    0x1.06fa6p+26, -0x1.b86d5p+22, 0x1.6d9dbp+18, -0x1.b948ap+13, 0x1.0089bp+9, -0x1.76201p+4,
    0x1.a348c816c4f9dp+0, -0x1.ad33050e87dcep-3, 0x1.0aaaaa9a0d228p-4, -0x1.fffffffffef0cp-4)

// I0(x) = x^0 (2^-0 + t P(t = x^2)), for t from 0 to 64
POLYNOMIAL(float, i0_near,
    0x1.05e592p-54F, 0x1.a9e2dcp-48F, 0x1.715592p-39F, 0x1.fcf6c4p-32F, 0x1.24014cp-24F,
    0x1.c6f90cp-18F, 0x1.c71ffp-12F, 0x1.ffffb2p-7F, 0x1.000002p-2F)
POLYNOMIAL(double, i0_near,
    0x1.1c6dep-110, 0x1.10c54p-101, 0x1.f28c4p-92, 0x1.40a88p-82, 0x1.69e5b8766550dp-73,
    0x1.55ff584f1c291p-64, 0x1.0b315319b0886p-55, 0x1.522a413c97906p-47, 0x1.522a441fdccf9p-39,
    0x1.02e85c06e1c0cp-31, 0x1.23456789c3e3bp-24, 0x1.c71c71c71acfdp-18, 0x1.c71c71c71c811p-12,
    0x1.ffffffffffff9p-7, 0x1p-2)

// I0(x) = exp(x) / sqrt(x) P(t = 1 / x), for t from 0.001389 to 0.125
POLYNOMIAL(float, i0_far,
    0x1.b974a8p-2F, -0x1.d842b6p-6F, 0x1.2447a2p-5F, 0x1.c75faap-6F, 0x1.988d18p-5F, 0x1.988452p-2F)
POLYNOMIAL(double, i0_far,
    0x1.cbe5dp+49, -0x1.5b263p+50, 0x1.de604p+49, -0x1.8fb06p+48, 0x1.c588p+46,
    -0x1.72d8f6b32928fp+44, 0x1.c4b187132ba74p+41, -0x1.a5b1974cf6d06p+38, 0x1.2ff709b040bap+35,
    -0x1.55dbffe8fe161p+31, 0x1.2cfe564f536a6p+27, -0x1.9ea7ce30461efp+22, 0x1.bcce2585396ep+17,
    -0x1.6ff49f0a53f3bp+12, 0x1.d23fe0740b33p+6, -0x1.788cd24107021p+0, 0x1.bd12389e58c29p-4,
    0x1.6d6ef26b8f4c2p-5, 0x1.debdcce9f14c7p-6, 0x1.cb94db9497b1ep-6, 0x1.9884533dac8a6p-5,
    0x1.9884533d4363p-2)

// J1(x) = x^1 (x^2 - square0) (x^2 - square1) P(t = 64 - x^2), for t from 0 to 64
POLYNOMIAL(float, j1_near,
    0x1.de302ap-70F, 0x1.521078p-62F, 0x1.106ac8p-53F, 0x1.eff3fep-46F, 0x1.609a42p-38F,
    0x1.5dbf76p-31F, 0x1.bdc3bcp-25F, 0x1.3848bap-19F, 0x1.517f3p-15F)
POLYNOMIAL(double, j1_near,
    0x1.b9696p-117, 0x1.cd805p-108, 0x1.9742fp-98, 0x1.08cc8p-88, 0x1.29c9977e770aap-79,
    0x1.16e66e2e06586p-70, 0x1.abca86b213a4p-62, 0x1.06415090b1c95p-53, 0x1.f27e2f2405a54p-46,
    0x1.606db3358734p-38, 0x1.5dc281b893ae2p-31, 0x1.bdc39549723d6p-25, 0x1.3848b9914d38ap-19,
    0x1.517f30234baa5p-15)
constexpr constant j1_square0 = {0x1.d5d2b4189822cp+3, -0x1.c6a0d245172bap-54};
constexpr constant j1_square1 = {0x1.89bf66072a432p+5, 0x1.25355661cb79cp-51};

// 2 / pi J1(x) = x^1 P(t = x^2), for t from 0 to 1.562
POLYNOMIAL(float, y1_log_factor,
    0x1.8219f6p-22F, -0x1.1fd74ap-15F, 0x1.b2883ep-10F, -0x1.45f2ccp-5F, 0x1.45f306p-2F)
POLYNOMIAL(double, y1_log_factor,
    -0x1.a542ap-44, 0x1.78a6ep-36, -0x1.ee79fp-29, 0x1.cf9286ba3823fp-22, -0x1.21bb94528819ap-15,
    0x1.b2995e7b7d499p-10, -0x1.45f306dc9c8cp-5, 0x1.45f306dc9c883p-2)

// Y1(x) = 2 / pi (log(x) J1(x) - 1 / x) + x^1 P(t = x^2), for t from 0 to 1.562
POLYNOMIAL(float, y1_beside_log,
    -0x1.08076p-20F, 0x1.2cab6ap-14F, -0x1.835e42p-9F, 0x1.bd398cp-5F, -0x1.918662p-3F)
POLYNOMIAL(double, y1_beside_log,
    0x1.23a0dp-42, -0x1.f0ac7p-35, 0x1.32e578334ea42p-27, -0x1.0a780a852ca64p-20,
    0x1.2c7dbffc6f947p-14, -0x1.835b97894b19cp-9, 0x1.bd3975c75b48fp-5, -0x1.91866143cbc8ap-3)

// Y1(x) = (x - y1_zero0) P(t = x - 2.5), for t from -1.25 to 1.25
POLYNOMIAL(float, y1_piece0,
    -0x1.80cd4ep-17F, 0x1.d06494p-16F, -0x1.eb155ep-17F, 0x1.530248p-15F, -0x1.8fd104p-13F,
    0x1.c9c566p-12F, -0x1.62f2d4p-10F, 0x1.2b2102p-8F, 0x1.2b3e46p-9F, -0x1.146468p-5F,
    -0x1.1caff2p-3F, 0x1.ed5dbp-2F)
POLYNOMIAL(double, y1_piece0,
    -0x1.0b108p-36, 0x1.430dcp-35, 0x1.4a678p-34, -0x1.8088fp-33, -0x1.a4b07p-32, 0x1.ec36ap-31,
    0x1.25b98p-33, -0x1.6cbaap-33, -0x1.17c82p-28, 0x1.530ffp-27, -0x1.43385p-26, 0x1.96b4cp-25,
    -0x1.09400a22e1044p-23, 0x1.4aa656ce13905p-22, -0x1.9a99ecac24cd8p-21, 0x1.fff6a16dd3c21p-20,
    -0x1.3f0135168213p-18, 0x1.8cfc114dbcd1cp-17, -0x1.ee770ed10aaf9p-16, 0x1.3450e4b0378a7p-14,
    -0x1.71dd65e95e3eap-13, 0x1.aaed50f026549p-12, -0x1.649ba1e9c1df1p-10, 0x1.2be166e71a2dap-8,
    0x1.2b6474ff72c8bp-9, -0x1.1467c732d2fd3p-5, -0x1.1caff92120a75p-3, 0x1.ed5db255dc7a6p-2)
constexpr constant y1_zero0 = {0x1.193bed4dff243p+1, -0x1.bd1e50d219bfdp-55};

// Y1(x) = (x - y1_zero1) P(t = x - 5.25), for t from -1.5 to 1.5
POLYNOMIAL(float, y1_piece1,
    -0x1.24515ep-21F, -0x1.0a81c8p-19F, 0x1.9f3298p-15F, 0x1.8d0d52p-14F, -0x1.2a24b4p-9F,
    -0x1.4fbbdcp-9F, 0x1.b03c34p-5F, 0x1.9f6e58p-7F, -0x1.608b8ap-2F)
POLYNOMIAL(double, y1_piece1,
    -0x1.4ff16p-46, 0x1.a6082p-44, -0x1.56d79p-42, 0x1.e8cb4e28154c2p-40, -0x1.234e73d6486c4p-37,
    0x1.2b522675cf297p-36, -0x1.bc86685a11431p-32, 0x1.b5f6766a7da55p-28, 0x1.fafb095354aa9p-27,
    -0x1.36f237d8edfe7p-21, -0x1.1384857f30cf2p-19, 0x1.9fb3d9fe77f32p-15, 0x1.8d821d141be38p-14,
    -0x1.2a25b859456a4p-9, -0x1.4fbe163d55765p-9, 0x1.b03c2fa7352c2p-5, 0x1.9f6e6f7de7f0ep-7,
    -0x1.608b89a3f3ab9p-2)
constexpr constant y1_zero1 = {0x1.5b7fe4e87b02ep+2, 0x1.dfe7bac228e8cp-52};

// Y1(x) = (x - y1_zero2) P(t = x - 7.375), for t from -0.625 to 0.625
POLYNOMIAL(float, y1_piece2,
    -0x1.2b8daap-15F, 0x1.cb765p-13F, 0x1.aa6538p-10F, -0x1.ddde6cp-8F, -0x1.15b1f8p-5F,
    0x1.60198ep-4F, 0x1.cf50bp-3F)
POLYNOMIAL(double, y1_piece2,
    0x1.c8f84p-36, -0x1.159a5p-32, -0x1.218cbp-28, 0x1.35de5p-25, 0x1.06aeep-21,
    -0x1.e1a37ddf25508p-19, -0x1.355d11184d3fdp-15, 0x1.d091a9df1cd8cp-13, 0x1.aa8dc0270fbd2p-10,
    -0x1.dde65a8eb1b8dp-8, -0x1.15b22d06eb1f1p-5, 0x1.6019942058e05p-4, 0x1.cf50b084dba8ap-3)
constexpr constant y1_zero2 = {0x1.13127ae6169b4p+3, 0x1.479cc068d9046p-52};

// The modulus of J1 + i Y1 = P(t = 1 / x^2) / sqrt(x), for t from 0 to 0.01562
POLYNOMIAL(float, modulus1,
    0x1.cae18cp-2F, -0x1.3684d6p-3F, 0x1.325b9ap-3F, 0x1.988454p-1F)
POLYNOMIAL(double, modulus1,
    0x1.53716p+23, -0x1.18dbp+20, 0x1.d8834p+15, -0x1.31026p+11, 0x1.9ef79p+6,
    -0x1.8ab9f59c716bp+2, 0x1.48f80a0657fd6p-1, -0x1.3bf655c578da9p-3, 0x1.32633e6da7cfp-3,
    0x1.9884533d43656p-1)

// Its phase = x - 3 pi / 4 + P(t = 1 / x^2) / x, for t from 0 to 0.01562
POLYNOMIAL(float, phase1,
    0x1.46519cp-2F, -0x1.4f392cp-3F, 0x1.7fffdp-2F)
POLYNOMIAL(double, phase1,
    -0x1.3262p+26, 0x1.01aa1p+23, -0x1.af318p+18, 0x1.08463p+14, -0x1.3cad1p+9, 0x1.e84a7p+4,
    -0x1.2f3f8b8340c78p+1, 0x1.7bccb2a8233c1p-2, -0x1.4ffffff72f10cp-3, 0x1.7fffffffffcb7p-2)

// I1(x) = x^1 (2^-1 + t P(t = x^2)), for t from 0 to 64
POLYNOMIAL(float, i1_near,
    0x1.8f8ffcp-59F, 0x1.a12cb8p-52F, 0x1.697ea6p-43F, 0x1.2484d6p-35F, 0x1.84ede8p-28F,
    0x1.6c0916p-21F, 0x1.c71dbap-15F, 0x1.55554ap-9F, 0x1p-4F)
POLYNOMIAL(double, i1_near,
    0x1.0c96fp-105, 0x1.da7f2p-97, 0x1.95878p-87, 0x1.e0e71p-78, 0x1.f19e61b7d0918p-69,
    0x1.ab7efe1fde62dp-60, 0x1.2c977fc352c45p-51, 0x1.522a411e82032p-43, 0x1.27e4fb9c1de33p-35,
    0x1.845c8a0a76c1p-28, 0x1.6c16c16c305b4p-21, 0x1.c71c71c71b47ap-15, 0x1.55555555555b6p-9,
    0x1.ffffffffffffep-5)

// I1(x) = exp(x) / sqrt(x) P(t = 1 / x), for t from 0.001389 to 0.125
POLYNOMIAL(float, i1_far,
    -0x1.e348b2p-2F, 0x1.0ede96p-6F, -0x1.813e8cp-5F, -0x1.7d263p-5F, -0x1.3264eep-3F,
    0x1.988454p-2F)
POLYNOMIAL(double, i1_far,
    -0x1.945f7p+54, 0x1.10b5p+55, -0x1.5392p+54, 0x1.02cbp+53, -0x1.0dfc1p+51, 0x1.989cbp+48,
    -0x1.d007cp+45, 0x1.93a129ae59cf3p+42, -0x1.1030266392ef5p+39, 0x1.1e3c2ff71a243p+35,
    -0x1.d572edaaa35f2p+30, 0x1.2a6e6965d09c2p+26, -0x1.2228a4e78cb8bp+21, 0x1.a439f7f6b8b0dp+15,
    -0x1.afc34deff248cp+9, 0x1.edc1b06fc1e38p+2, -0x1.2c2ffe4144179p-2, -0x1.c84704e610ec1p-4,
    -0x1.d729dbf078d83p-5, -0x1.4f1cb53e92cefp-5, -0x1.7efc0de1c64d8p-5, -0x1.32633e6df7384p-3,
    0x1.9884533d43657p-2)
