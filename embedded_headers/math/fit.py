#!/usr/bin/env python3
"""Writes coefficients.h: the constants and polynomials of the math library.

usage: fit.py > coefficients.h

Each polynomial has the lowest degree that meets its tolerance with its coefficients rounded. It is
a least-squares fit, reweighted towards the minimax one by Lawson's rule. The coefficients are
rounded one at a time, and those still free make up for each rounding.
"""

import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import mpmath as mp
from mpmath import mpf

mp.mp.prec = 400
Function = Callable[[mpf], mpf]
Range = tuple[mpf, mpf]
PRECISION = {"float": 24, "double": 53}
# A double with this many bits fits in a GPU instruction as an immediate operand. Any other takes
# two more instructions to load.
IMMEDIATE_PRECISION = 21


def rounded(value: mpf, bits: int, rounding: str = "n") -> mpf:
    return mp.fadd(value, 0, prec=bits, rounding=rounding)


def literal(value: mpf, kind: str = "double") -> str:
    digits, exponent = float(value).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}{'F' if kind == 'float' else ''}"


def rows(values: Iterable[str]) -> str:
    return textwrap.fill(", ".join(values), 99, initial_indent="    ", subsequent_indent="    ")


@dataclass
class Sample:
    t: mpf
    value: mpf
    weight: mpf  # turns an error of the polynomial into a relative error of the result
    emphasis: mpf = 1

    def error(self, coefficients: list[mpf]) -> mpf:
        return abs((mp.polyval(coefficients[::-1], self.t) - self.value) * self.weight)


def sample(function: Function, ends: Range, weight: Function | None) -> list[Sample]:
    """Samples at Chebyshev nodes. Without a weight, the error is relative to the polynomial."""
    low, high = map(mpf, ends)
    with mp.workprec(160):
        nodes = [(low + high + (high - low) * mp.cospi((i + 0.5) / 160)) / 2 for i in range(160)]
        values = [function(t) for t in nodes]
        return [
            Sample(t, value, weight(t) if weight else 1 / value)
            for t, value in zip(nodes, values, strict=True)
        ]


def solve(equations: list[list[mpf]], bits: list[int]) -> list[mpf]:
    """Gaussian elimination. The last unknown is found and rounded first."""
    for i, pivot in enumerate(equations):
        for row in equations[i + 1 :]:
            factor = row[i] / pivot[i]
            row[i:] = [a - factor * b for a, b in zip(row[i:], pivot[i:], strict=True)]
    found: list[mpf] = []
    for i, row in reversed(list(enumerate(equations))):
        found.insert(0, rounded((row[-1] - mp.fdot(row[i + 1 : -1], found)) / row[i], bits[i]))
    return found


def least_squares(samples: list[Sample], count: int, bits: int, short: int = 0) -> list[mpf]:
    """Returns the coefficients, lowest power first. The highest `short` fit in an instruction."""
    terms = [s.emphasis * s.weight**2 for s in samples]
    moments, targets = [], []
    for _ in range(2 * count):
        moments.append(mp.fsum(terms))
        targets.append(mp.fdot(terms, [s.value for s in samples]))
        terms = [term * s.t for term, s in zip(terms, samples, strict=True)]
    order = [*reversed(range(count - short)), *range(count - short, count)]
    found = solve(
        [[*(moments[i + k] for k in order), targets[i]] for i in order],
        [bits] * (count - short) + [IMMEDIATE_PRECISION] * short,
    )
    return [found[order.index(power)] for power in range(count)]


def minimax(samples: list[Sample], kind: str, ulps: float) -> list[mpf]:
    bits = PRECISION[kind]

    def excess(coefficients: list[mpf]) -> mpf:
        return max(s.error(coefficients) for s in samples) * 2**bits / ulps

    count = 1
    while count < 40:
        for s in samples:
            s.emphasis = 1
        distance = excess(least_squares(samples, count, 300))
        for _ in range(8 if distance < 3 else 0):
            exact = least_squares(samples, count, 300)
            for s in samples:
                s.emphasis *= s.error(exact)
        best = None
        for short in range(count if kind == "double" else 1):
            if distance >= 3 or excess(found := least_squares(samples, count, bits, short)) > 1:
                break
            best = found
        if best:
            return best
        count += 3 if distance > 1e9 else 1
    raise ArithmeticError("no polynomial meets the tolerance")


def emit(name: str, kind: str, coefficients: list[mpf]) -> None:
    print(f"POLYNOMIAL({kind}, {name},\n{rows(literal(c, kind) for c in coefficients[::-1])})")


def fit(
    name: str,
    meaning: str,
    function: Function,
    ends: Range,
    weight: Function | None = None,
    in_float: float = 0,
    in_double: float = 0,
) -> None:
    """Prints a polynomial for each type that has a tolerance, which is in ulps of the result."""
    print(f"\n// {meaning}, for t from {float(ends[0]):.4g} to {float(ends[1]):.4g}")
    samples = sample(function, ends, weight)
    for kind, ulps in (("float", in_float), ("double", in_double)):
        if ulps:
            emit(name, kind, minimax(samples, kind, ulps))


def fit_denominator(name: str, kind: str, samples: list[Sample], degree: int) -> Function:
    """Prints P, where 1 + t P(t) is the denominator of a rational fit with equal degrees.

    This is Sanathanan and Koerner's iteration. The numerator is then fitted as any polynomial.
    """
    tail = [mpf(0)]

    def denominator(t: mpf) -> mpf:
        return 1 + t * mp.polyval(tail[::-1], t)

    for _ in range(4):
        scales = [(s, s.weight / denominator(s.t)) for s in samples]
        columns = [[w * s.t**k for s, w in scales] for k in range(degree + 1)]
        columns += [[-w * s.value * s.t ** (k + 1) for s, w in scales] for k in range(degree)]
        target = [w * s.value for s, w in scales]
        equations = [[mp.fdot(a, b) for b in [*columns, target]] for a in columns]
        tail = solve(equations, [PRECISION[kind]] * len(columns))[degree + 1 :]
    emit(name, kind, tail)
    return denominator


def fit_odd(name: str, function: Function, end: mpf, **ulps: float) -> None:
    fit(
        f"{name}_tail",
        f"{name}(x) = x + x t P(t = x^2)",
        lambda t: (function(mp.sqrt(t)) / mp.sqrt(t) - 1) / t,
        (0, end**2),
        lambda t: t * mp.sqrt(t) / function(mp.sqrt(t)),
        **ulps,
    )


def constant(name: str, value: mpf) -> None:
    print(f"constexpr constant {name} = {{{literal(value)}, {literal(value - float(value))}}};")


def exponentials() -> None:
    def tail(t: mpf) -> mpf:
        return (mp.expm1(t) - t) / t**2

    def in_base(base: int, end: mpf, **ulps: float) -> None:
        fit(
            f"exp{base}_tail",
            f"{base}^t = 1 + t P(t)",
            lambda t: (base**t - 1) / t,
            (-end, end),
            lambda t: t / base**t,
            **ulps,
        )

    meaning = "exp(t) = 1 + t + t^2 P(t)"
    fit("exp_tail", meaning, tail, (-0.3467, 0.3467), lambda t: t * t / mp.exp(t), in_double=0.1)
    fit("expm1_tail", meaning, tail, (-0.288, 0.406), lambda t: t * t / mp.expm1(t), 0.3, 0.2)
    in_base(2, 0.5001, in_float=0.1, in_double=0.2)
    in_base(10, 0.1506, in_double=0.35)
    fit_odd("sinh", mp.sinh, 1, in_float=0.6)
    fit_odd("sinh", mp.sinh, 0.3467, in_double=0.1)
    fit_odd("tanh", mp.tanh, 0.59375, in_float=1.4)
    fit_odd("tanh", mp.tanh, 0.6875, in_double=0.3)
    fit(
        "cosh_tail",
        "cosh(x) = 1 + t P(t = x^2)",
        lambda t: (mp.cosh(mp.sqrt(t)) - 1) / t,
        (0, 0.1202),
        lambda t: t,
        in_double=0.1,
    )


def logarithms() -> None:
    def in_base(name: str, base: mpf, ends: Range) -> None:
        fit(
            f"{name}_tail",
            f"The logarithm of 1 + t in base {mp.nstr(base, 4)} = t / log(base) + t^2 P(t)",
            lambda t: (mp.log1p(t) - t) / t**2 / mp.log(base),
            ends,
            lambda t: t * t / mp.log(1 + t, base),
            in_float=0.55,
        )

    def series(t: mpf) -> mpf:
        return (mp.atanh(mp.sqrt(t)) / mp.sqrt(t) - 1) / t

    for name, base in (("log", +mp.e), ("log2", mpf(2)), ("log10", mpf(10))):
        in_base(name, base, (-0.293, 0.4143))
    in_base("log1p", +mp.e, (-0.2501, 0.5001))
    for name, end in (("log_tail", 0.02945), ("log1p_tail", 0.04001)):
        meaning = "2 atanh(s) = 2 s + s t P(t = s^2)"
        fit(name, meaning, lambda t: 2 * series(t), (0, end), lambda t: t / 2, in_double=0.15)
    # pow multiplies these errors by as much as the largest exponent.
    fit(
        "wide_log_tail",
        "2 atanh(s) / log(2) = (2 / log(2) + t P(t = s^2)) s",
        lambda t: 2 * series(t) / mp.log(2),
        (0, 0.02945),
        lambda t: t * 31,
        in_float=0.3,
    )
    fit(
        "wide_log_tail",
        "atanh(s) = s + s t / 3 + s t^2 P(t = s^2)",
        lambda t: (series(t) - mpf(1) / 3) / t,
        (0, 0.02945),
        lambda t: t * t * 745,
        in_double=0.2,
    )


def circular_functions() -> None:
    def cosine(name: str, factor: mpf, end: mpf) -> None:
        fit(
            f"{name}_tail",
            f"{name}(x) = 1 + t P(t = x^2)",
            lambda t: (mp.cos(factor * mp.sqrt(t)) - 1) / t,
            (0, end**2),
            lambda t: t,
            0.15,
            0.2,
        )

    def sinpi(name: str, end: mpf, **ulps: float) -> None:
        fit(
            f"{name}_tail",
            "sin(pi x) = pi x + x t P(t = x^2)",
            lambda t: (mp.sinpi(mp.sqrt(t)) / mp.sqrt(t) - mp.pi) / t,
            (0, end**2),
            lambda t: t * mp.sqrt(t) / mp.sinpi(mp.sqrt(t)),
            **ulps,
        )

    def tangent(t: mpf) -> mpf:
        return mp.tan(mp.sqrt(t)) / mp.sqrt(t)

    # For a float the count of quarter turns is inexact, so the reduced angle can exceed pi / 4.
    fit_odd("sin", mp.sin, 0.792, in_float=0.15, in_double=0.2)
    fit_odd("wide_sin", mp.sin, 1.625, in_float=0.3, in_double=0.15)
    cosine("cos", 1, 0.792)
    sinpi("sinpi", 0.25, in_float=0.15, in_double=0.2)
    sinpi("wide_sinpi", 0.5, in_double=0.2)
    cosine("cospi", mp.pi, 0.25)
    fit_odd("tan", mp.tan, 0.792, in_float=0.5)
    print("\n// D(t) = 1 + t P(t)")
    below = fit_denominator("tan_below", "double", sample(tangent, (0, 0.617), None), 4)
    fit(
        "tan_above",
        "tan(x) D(t) = x + x t P(t = x^2)",
        lambda t: (tangent(t) * below(t) - 1) / t,
        (0, 0.617),
        lambda t: t,
        in_double=0.2,
    )
    fit_odd("asin", mp.asin, 0.5, in_float=0.15, in_double=0.2)
    fit_odd("atan", mp.atan, 1, in_float=0.35, in_double=0.35)


def error_functions() -> None:
    def scaled_erfcx(t: mpf, center: int) -> mpf:
        x = center * (0.5 + t) / (0.5 - t)
        return (1 + 2 * x) * mp.erfc(x) * mp.exp(x * x)

    fit(
        "erf_near",
        "erf(x) = x + x P(t = x^2)",
        lambda t: mp.erf(mp.sqrt(t)) / mp.sqrt(t) - 1,
        (0, 1),
        lambda t: mp.sqrt(t) / mp.erf(mp.sqrt(t)),
        in_float=0.7,
    )
    fit(
        "erf_far",
        "erfc(t) = 2^P(t)",
        lambda t: mp.log(mp.erfc(t), 2),
        (1, 4),
        lambda t: mp.erfc(t) * mp.log(2),
        in_float=0.5,
    )
    fit(
        "erf_exponent",
        "erfc(t) = exp(-t - t P(t))",
        lambda t: -mp.log(mp.erfc(t)) / t - 1,
        (0, 6.001),
        lambda t: t * mp.erfc(t) / mp.erf(t),
        in_double=0.4,
    )
    for center, ulps in ((2, (0.75, 0)), (4, (0, 0.7))):
        fit(
            "erfcx_core",
            f"(1 + 2 x) erfcx(x) = 1 + P(t = x / (x + {center}) - 1/2)",
            lambda t, c=center: scaled_erfcx(t, c) - 1,  # type: ignore[misc]
            (-0.5, 0.5),
            lambda t, c=center: 1 / scaled_erfcx(t, c),  # type: ignore[misc]
            *ulps,
        )


def inverse_error_function(base: mpf, middle: mpf, far: Range, **ulps: float) -> None:
    """Fits in w = -log(1 - x^2), in the given base. The near part covers w up to 2 * middle."""

    def inverse(w: mpf) -> mpf:
        target = mp.log(base**-w / (1 + mp.sqrt(1 - base**-w)))
        return mp.findroot(lambda x: mp.log(mp.erfc(x)) - target, mp.sqrt(-target))

    def near(t: mpf) -> mpf:
        return inverse(t + middle) / mp.sqrt(1 - base ** -(t + middle))

    center = 27 / 64
    slope = rounded(mp.sqrt(mp.log(base)), 24)
    fit(
        "erfinv_near",
        f"erfinv(x) = x + x P(t = w - {middle}), where 1 - x^2 = {mp.nstr(base, 4)}^-w",
        lambda t: near(t) - 1,
        (-middle, middle),
        lambda t: 1 / near(t),
        **ulps,
    )
    fit(
        "erfinv_far",
        f"erfinv(x) = {mp.nstr(slope, 4)} sqrt(w) + P(t = w^(-1/4) - 27/64)",
        lambda t: inverse((t + center) ** -4) - slope / (t + center) ** 2,
        (far[1] ** -0.25 - center, far[0] ** -0.25 - center),
        lambda t: (t + center) ** 2 / slope,
        **ulps,
    )


def gamma_functions() -> None:
    def stirling(t: mpf) -> mpf:
        x = 1 / mp.sqrt(t)
        return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)

    def without_zeros(t: mpf) -> mpf:
        return mp.loggamma(t + 0.5) / (t - 0.5) / (t - 1.5)

    def rational(kind: str, degree: int, **ulps: float) -> None:
        print("\n// D(t) = 1 + t P(t)")
        samples = sample(without_zeros, (0, 3.5), None)
        below = fit_denominator("lgamma_below", kind, samples, degree)
        fit(
            "lgamma_above",
            "lgamma(x) = (x - 1) (x - 2) (7/16 + P(t = x - 1/2) / D(t))",
            lambda t: (without_zeros(t) - 0.4375) * below(t),
            (0, 3.5),
            lambda t: 1 / (without_zeros(t) * below(t)),
            **ulps,
        )

    fit(
        "stirling_tail",
        "lgamma(x) = (x - 1/2) log(x) - x + log(2 pi) / 2 + P(t = 1 / x^2) / x",
        stirling,
        (0, 1 / 3.5**2),
        mp.sqrt,
        0.2,
        0.5,
    )
    fit(
        "reciprocal_gamma_tail",
        "1 / gamma(1 + t) = 1 + t P(t)",
        lambda t: (mp.rgamma(1 + t) - 1) / t,
        (-0.5, 0.5),
        lambda t: t * mp.gamma(1 + t),
        0.5,
        0.5,
    )
    rational("float", 4, in_float=0.8)
    rational("double", 9, in_double=0.6)


def bessel_near(order: int) -> None:
    squares = [mp.besseljzero(order, k) ** 2 for k in (1, 2)]

    def without_zeros(t: mpf) -> mpf:
        x = mp.sqrt(64 - t)
        return mp.besselj(order, x) / x**order / (x * x - squares[0]) / (x * x - squares[1])

    def beside_log(t: mpf) -> mpf:
        x = mp.sqrt(t)
        singular = 2 / mp.pi * (mp.log(x) * mp.besselj(order, x) - order / x)
        return (mp.bessely(order, x) - singular) / x**order

    def around_zero(index: int, ends: Range) -> None:
        zero = mp.besselyzero(order, index + 1)
        center = (ends[0] + ends[1]) / 2
        fit(
            f"y{order}_piece{index}",
            f"Y{order}(x) = (x - y{order}_zero{index}) P(t = x - {center})",
            lambda t: mp.bessely(order, t + center) / (t + center - zero),
            (ends[0] - center, ends[1] - center),
            None,
            1.5,
            1.5,
        )
        constant(f"y{order}_zero{index}", zero)

    meaning = f"J{order}(x) = x^{order} (x^2 - square0) (x^2 - square1) P(t = 64 - x^2)"
    fit(f"j{order}_near", meaning, without_zeros, (0, 64), None, 1, 1)
    for index, square in enumerate(squares):
        constant(f"j{order}_square{index}", square)
    edges = (1.25, 3.75, 6.75, 8) if order else (0.625, 2.125, 5.375, 8)
    fit(
        f"y{order}_log_factor",
        f"2 / pi J{order}(x) = x^{order} P(t = x^2)",
        lambda t: 2 / mp.pi * mp.besselj(order, mp.sqrt(t)) / mp.sqrt(t) ** order,
        (0, edges[0] ** 2),
        None,
        1,
        1,
    )
    fit(
        f"y{order}_beside_log",
        f"Y{order}(x) = 2 / pi (log(x) J{order}(x) - {order} / x) + x^{order} P(t = x^2)",
        beside_log,
        (0, edges[0] ** 2),
        lambda t: 3,
        1,
        1,
    )
    for index in range(3):
        around_zero(index, (edges[index], edges[index + 1]))


def bessel_far(order: int) -> None:
    def hankel(t: mpf) -> mp.mpc:
        x = 1 / mp.sqrt(t)
        phase = x - (2 * order + 1) * mp.pi / 4
        return mp.hankel1(order, x) * mp.sqrt(x) * mp.expj(-phase)

    meaning = f"The modulus of J{order} + i Y{order} = P(t = 1 / x^2) / sqrt(x)"
    fit(f"modulus{order}", meaning, lambda t: abs(hankel(t)), (0, 1 / 64), None, 1.5, 8)
    fit(
        f"phase{order}",
        f"Its phase = x - {2 * order + 1} pi / 4 + P(t = 1 / x^2) / x",
        lambda t: mp.arg(hankel(t)) / mp.sqrt(t),
        (0, 1 / 64),
        mp.sqrt,
        1.5,
        8,
    )


def modified_bessel(order: int) -> None:
    def near(t: mpf) -> mpf:
        return mp.besseli(order, mp.sqrt(t)) / mp.sqrt(t) ** order

    fit(
        f"i{order}_near",
        f"I{order}(x) = x^{order} (2^-{order} + t P(t = x^2))",
        lambda t: (near(t) - mpf(2) ** -order) / t,
        (0, 64),
        lambda t: t / near(t),
        0.5,
        0.5,
    )
    fit(
        f"i{order}_far",
        f"I{order}(x) = exp(x) / sqrt(x) P(t = 1 / x)",
        lambda t: mp.besseli(order, 1 / t) * mp.exp(-1 / t) / mp.sqrt(t),
        (1 / 720, 1 / 8),
        None,
        0.7,
        0.9,
    )


def constants() -> None:
    log2_stirling = mp.log(2 * mp.pi / mp.e, 2) / 2
    for name, value in {
        "pi": +mp.pi,
        "half_pi": mp.pi / 2,
        "two_over_pi": 2 / mp.pi,
        "ln2": mp.log(2),
        "log2_e": 1 / mp.log(2),
        "log2_10": mp.log(10, 2),
        "log10_e": 1 / mp.log(10),
        "log10_2": mp.log10(2),
        "log2_three_halves": mp.log(1.5, 2),
        "one_third": mpf(1) / 3,
        "sqrt_half": mp.sqrt(0.5),
        "sqrt_ln2": mp.sqrt(mp.log(2)),
        "rsqrt_pi": 1 / mp.sqrt(mp.pi),
        "log_pi": mp.log(mp.pi),
        "stirling_offset": log2_stirling * mp.log(2),
        "log2_stirling_offset": log2_stirling,
        "log2_reflected_offset": log2_stirling - mp.log(mp.pi, 2),
    }.items():
        constant(name, value)

    print("\n// pi / 2 as a sum. The parts are positive, so taking none of them from -0 leaves -0.")
    print("template <class Real> struct half_pi_parts;")
    for kind, bits in PRECISION.items():
        parts: list[mpf] = []
        for _ in range(3):
            parts.append(rounded(mp.pi / 2 - sum(parts), bits, "d"))
        first, second, third = (literal(part, kind) for part in parts)
        print(f"template <> struct half_pi_parts<{kind}> {{\n  static constexpr {kind}")
        print(f"    first = {first}, second = {second}, third = {third};\n}};")

    count = 38
    with mp.workprec(32 * count + 64):
        digits = int(mp.floor(2 / mp.pi * mpf(2) ** (32 * (count - 1))))
    print("\n// 2 / pi in binary: a word of zeros before the point, then the fraction")
    print("TABLE unsigned two_over_pi_words[] = {")
    print(rows(f"{(digits >> 32 * i) % 2**32:#010x}" for i in reversed(range(count))) + "};")


def main() -> None:
    print("// Made by fit.py.\n// clang-format off\n#pragma once\n")
    constants()
    exponentials()
    logarithms()
    circular_functions()
    error_functions()
    inverse_error_function(mpf(2), 4, (8, 149), in_float=0.4)
    inverse_error_function(+mp.e, 3, (6, 745), in_double=0.9)
    gamma_functions()
    for order in (0, 1):
        bessel_near(order)
        bessel_far(order)
        modified_bessel(order)


if __name__ == "__main__":
    main()
