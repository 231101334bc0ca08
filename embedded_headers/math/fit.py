#!/usr/bin/env python3
"""Writes coefficients.h: the constants and polynomials of the math library.

usage: fit.py > coefficients.h

Each polynomial interpolates its function at Chebyshev nodes, which is within a bit of the best
possible, at the lowest degree that meets its tolerance.
"""

import textwrap
from collections.abc import Callable, Iterable

import mpmath as mp
from mpmath import mpf

mp.mp.prec = 240
Function = Callable[[mpf], mpf]


def hexadecimal(value: mpf) -> str:
    return float(value).hex()


def rows(values: Iterable[str]) -> str:
    return textwrap.fill(", ".join(values), 100, initial_indent="    ", subsequent_indent="    ")


def pair(name: str, value: mpf) -> None:
    high = mpf(float(value))
    print(f"constexpr pair {name} = {{{hexadecimal(high)}, {hexadecimal(value - high)}}};")


def interpolate(function: Function, low: mpf, high: mpf, count: int) -> list[mpf]:
    """The coefficients, highest first. The nodes are nudged off 0, where some quotients are 0/0."""
    angles = (mp.pi * (2 * i + 1) / (2 * count) for i in range(count))
    nodes = [(low + high + (high - low) * mp.cos(a)) / 2 + mpf(2) ** -40 for a in angles]
    powers = mp.matrix([[x**k for k in reversed(range(count))] for x in nodes])
    return list(mp.lu_solve(powers, mp.matrix([function(x) for x in nodes])))


def fit(name: str, meaning: str, function: Function, ends: tuple[mpf, mpf], bits: int) -> None:
    """Prints a polynomial whose absolute error before rounding is below 2^-bits."""
    low, high = map(mpf, ends)
    samples = [(x, function(x)) for x in mp.linspace(low + 2**-30, high - 2**-31, 101)]
    for count in range(2, 48):
        coefficients = interpolate(function, low, high, count)
        if max(abs(mp.polyval(coefficients, x) - y) for x, y in samples) < mpf(2) ** -bits:
            break
    else:
        raise ArithmeticError(f"{name} does not converge")
    print(f"\n// {meaning}, for t from {mp.nstr(low, 4)} to {mp.nstr(high, 4)}")
    print(f"POLYNOMIAL({name},\n{rows(map(hexadecimal, coefficients))})")


def odd_tail(function: Function) -> Function:
    return lambda t: (function(mp.sqrt(t)) / mp.sqrt(t) - 1) / t


def erfcx(x: mpf) -> mpf:
    return mp.erfc(x) * mp.exp(x * x)


def elementary() -> None:
    half_ln2 = mp.log(2) / 2 * 1.001
    quarter_turn = (mp.pi / 4 * 1.001) ** 2
    fit(
        "exp_tail",
        "exp(t) = 1 + t + t^2 P(t)",
        lambda t: (mp.expm1(t) - t) / t**2,
        (-half_ln2, half_ln2),
        56,
    )
    fit(
        "log_tail",
        "2 atanh(s) = 2 s + 2/3 s^3 + s^5 P(t = s^2)",
        lambda t: (2 * odd_tail(mp.atanh)(t) - mpf(2) / 3) / t,
        (0, 0.0295),
        60,
    )
    fit("sin_tail", "sin(x) = x + x^3 P(t = x^2)", odd_tail(mp.sin), (0, quarter_turn), 57)
    fit(
        "cos_tail",
        "cos(x) = 1 - t/2 + t^2 P(t = x^2)",
        lambda t: (mp.cos(mp.sqrt(t)) - 1 + t / 2) / t**2,
        (0, quarter_turn),
        56,
    )
    fit("atan_tail", "atan(x) = x + x^3 P(t = x^2)", odd_tail(mp.atan), (0, 1), 56)
    fit("asin_tail", "asin(x) = x + x^3 P(t = x^2)", odd_tail(mp.asin), (0, 0.25), 55)
    fit("sinh_tail", "sinh(x) = x + x^3 P(t = x^2)", odd_tail(mp.sinh), (0, 1), 57)
    fit("tanh_tail", "tanh(x) = x + x^3 P(t = x^2)", odd_tail(mp.tanh), (0, 0.5625), 56)


def error_functions() -> None:
    def scaled_erfcx(t: mpf) -> mpf:
        x = 4 * (1 + t) / (1 - t)
        return (1 + 2 * x) * erfcx(x) - 1

    fit(
        "erf_core",
        "erf(x) = x + x P(t = x^2)",
        lambda t: mp.erf(mp.sqrt(t)) / mp.sqrt(t) - 1,
        (0, 1),
        57,
    )
    fit(
        "erfcx_core", "(1 + 2 x) erfcx(x) = 1 + P(t = (x - 4) / (x + 4))", scaled_erfcx, (-1, 1), 56
    )
    fit(
        "erfinv_core",
        "erfinv(x) = x + x P(t = x^2)",
        lambda t: mp.erfinv(mp.sqrt(t)) / mp.sqrt(t) - 1,
        (0, 0.25),
        56,
    )


def gamma_functions() -> None:
    def stirling(t: mpf) -> mpf:
        x = 1 / mp.sqrt(t)
        return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)

    fit(
        "stirling_tail",
        "lgamma(x) = (x - 1/2) log(x) - x + log(2 pi) / 2 + P(t = 1 / x^2) / x",
        stirling,
        (0, 1 / 64),
        57,
    )
    fit(
        "lgamma_near_1",
        "lgamma(1 + t) = t P(t)",
        lambda t: mp.loggamma(1 + t) / t,
        (-0.25, 0.25),
        57,
    )
    fit(
        "lgamma_near_2",
        "lgamma(2 + t) = t P(t)",
        lambda t: mp.loggamma(2 + t) / t,
        (-0.25, 0.25),
        57,
    )


def bessel_functions(order: int) -> None:
    def hankel(t: mpf) -> mp.mpc:
        x = 8 / mp.sqrt(t)
        phase = x - (2 * order + 1) * mp.pi / 4
        return mp.hankel1(order, x) * mp.sqrt(mp.pi * x / 2) * mp.expj(-phase)

    def modified(t: mpf) -> mpf:
        return mp.besseli(order, 16 / t) * mp.exp(-16 / t) * mp.sqrt(16 / t)

    fit(
        f"hankel_p{order}",
        f"Hankel's P of order {order} = P(t = 64 / x^2)",
        lambda t: hankel(t).real,
        (0, 1),
        55,
    )
    fit(
        f"hankel_q{order}",
        f"Hankel's Q of order {order} = P(t = 64 / x^2) / x",
        lambda t: hankel(t).imag * 8 / mp.sqrt(t),
        (0, 1),
        53,
    )
    fit(
        f"bessel_i{order}_far",
        f"I{order}(x) = exp(x) / sqrt(x) P(t = 16 / x)",
        modified,
        (0, 1),
        56,
    )


def main() -> None:
    print("// Made by fit.py.\n// clang-format off\n#pragma once\n")
    constants = {
        "pi": +mp.pi,
        "half_pi": mp.pi / 2,
        "two_over_pi": 2 / mp.pi,
        "ln2": mp.log(2),
        "ln10": mp.log(10),
        "log2_e": 1 / mp.log(2),
        "log10_e": 1 / mp.log(10),
        "log10_2": mp.log10(2),
        "two_thirds": mpf(2) / 3,
        "sqrt_half": mp.sqrt(0.5),
        "half_sqrt_pi": mp.sqrt(mp.pi) / 2,
        "log_pi": mp.log(mp.pi),
        "half_log_two_pi": mp.log(2 * mp.pi) / 2,
        "euler_minus_ln2": mp.euler - mp.log(2),
    }
    for name, value in constants.items():
        pair(name, value)
    rest = mp.pi / 2 - float(mp.pi / 2)
    print(f"constexpr double half_pi_third_part = {hexadecimal(rest - float(rest))};")

    words = 20
    with mp.workprec(64 * words + 64):
        bits = int(mp.floor(2 / mp.pi * mpf(2) ** (64 * (words - 1))))
    print("\n// 2 / pi in binary: a word of zeros before the point, then the fraction")
    print("TABLE u64 two_over_pi_bits[] = {")
    print(rows(f"{(bits >> 64 * i) % 2**64:#018x}" for i in reversed(range(words))) + "};")

    elementary()
    error_functions()
    gamma_functions()
    bessel_functions(0)
    bessel_functions(1)


if __name__ == "__main__":
    main()
