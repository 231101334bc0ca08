#!/usr/bin/python3
"""Generates CUDA kernels from seeds, and holds each side's results against a host compiler's.

The sides:
  ptxas          NVIDIA's assembler takes our PTX, for sm_90, sm_80 or sm_75
  cpu            our CPU device
  opencl         our translation to OpenCL, for the kernels that keep to its subset
  gpu            our PTX on an sm_90 GPU
  nvrtc          NVRTC's code on that GPU; it checks the reference, and its differences fail no run
  nvrtc-compile  NVRTC takes the kernel; this needs no GPU

An OpenCL fault may be the OpenCL compiler's own: run the kept translation elsewhere to tell.

PACKAGE names the package to test, or WHOLE_LIBRARY a shared library that holds its whole archive.
CXX names the host compiler. VERBOSE=1 shows what the sides print. With CUDAJIT_TEST_NEED_GPU=1, a
missing GPU is a failure. With no arguments it is the short run of the tests.
"""

import argparse
import math
import multiprocessing
import os
import sys
import tempfile
import time
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from pathlib import Path

os.environ.update(CUDA_CACHE_DISABLE="1", POCL_KERNEL_CACHE="0", OPENBLAS_NUM_THREADS="1")
# By default PoCL 3.1 vectorises across work-items, and then gives wrong results for some kernels
# with private arrays, such as seed 4. This method still optimises each work-item's code.
os.environ.setdefault("POCL_WORK_GROUP_METHOD", "loops")
import report  # noqa: E402
import sides  # noqa: E402
from checker import Checker  # noqa: E402
from kernel import generate  # noqa: E402
from reference import Reference, program_text  # noqa: E402
from worker import Worker  # noqa: E402

BATCH = 20  # kernels to one run of the host compiler
LONGEST_REDUCTION = 90  # seconds
checker = None  # each job inherits its own copy


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--first", type=int, default=0, metavar="SEED")
    add("--count", type=int, default=200, metavar="N")
    add(
        "--jobs",
        type=int,
        default=int(os.environ.get("JOBS", len(os.sched_getaffinity(0)))),
        metavar="N",
    )
    add(
        "--seconds",
        type=float,
        default=math.inf,
        metavar="N",
        help="start no kernel after this time",
    )
    add(
        "--sides",
        nargs="*",
        choices=sides.OURS + sides.THEIRS,
        default=[*sides.OURS, "nvrtc"],
        metavar="SIDE",
        help="with none, only the reference runs",
    )
    add(
        "--every",
        nargs="+",
        default=[],
        metavar="SIDE=N",
        help="run that side on every Nth seed, and on those where another side fails",
    )
    add(
        "--reduce",
        type=float,
        default=0,
        metavar="SECONDS",
        help="then shrink failing kernels for this long, and name their kinds",
    )
    add("--out", type=Path, metavar="FOLDER", help="keep the failing kernels and their PTX here")
    add(
        "--answers",
        type=Path,
        metavar="FILE",
        help="take digests of the right results from this file, and add new ones",
    )
    add(
        "--sanitize",
        action="store_true",
        help="check the kernels for undefined behaviour on the host",
    )
    add("--print", type=int, metavar="SEED", help="print that kernel")
    add("--print-host", type=int, metavar="SEED", help="print it as the host compiler sees it")
    return parser.parse_args()


def usable(wanted):
    """The sides that this machine can run, and how many of the others fail the run."""
    found, failures, worker = [], 0, Worker()
    for side in wanted:
        outcome = worker.call(sides.probe, side, None)
        if outcome.verdict == "ok":
            found.append(side)
            continue
        is_needed = side in ("gpu", "nvrtc") and bool(os.environ.get("CUDAJIT_TEST_NEED_GPU"))
        is_needed |= outcome.verdict != "missing"
        print(f"{'FAILED ' if is_needed else 'SKIPPED'} generated_{side}: {outcome.message}")
        failures += is_needed
    worker.stop()
    return found, failures


def check(*arguments):
    return checker.check(*arguments)


def reduced(*arguments):
    return checker.reduced(*arguments)


def check_all(pool, options, deadline):
    seeds, results = range(options.first, options.first + options.count), []
    size = max(1, min(BATCH, options.count // options.jobs // 4))
    batches = [seeds[i : i + size] for i in range(0, len(seeds), size)]
    told = time.monotonic()
    for batch in pool.map(check, batches, [deadline] * len(batches)):
        results += batch
        if time.monotonic() > told + 60:
            told, faults = time.monotonic(), report.faults_of(results, sides.OURS)
            print(f"{len(results)} kernels so far, with {len(faults)} faults of ours")
    return results


def reduce_some(pool, options, results):
    triage, deadline, running = report.Triage(results), time.monotonic() + options.reduce, set()
    while True:
        while (
            len(running) < options.jobs and time.monotonic() < deadline and (fault := triage.next())
        ):
            running.add(
                pool.submit(reduced, *fault, min(deadline, time.monotonic() + LONGEST_REDUCTION))
            )
        if not running:
            return triage.reduced
        done, running = wait(running, return_when=FIRST_COMPLETED)
        for checked in filter(None, (each.result() for each in done)):
            triage.add(checked)
            ((side, outcome),) = checked.outcomes.items()
            features = " ".join(sorted(checked.features))
            print(
                f"seed {checked.seed}, {side}, {checked.size} bytes: {outcome.signature} [{features}]"
            )


def main():
    global checker
    options, began = parse_arguments(), time.monotonic()
    if options.print is not None:
        return print(generate(options.print).source, end="")
    if options.print_host is not None:
        return print(program_text([generate(options.print_host)]), end="")
    sys.stdout.reconfigure(line_buffering=True)
    found, failed = usable(options.sides)
    skipped = len(options.sides) - len(found) - failed
    if options.out:
        options.out.mkdir(parents=True, exist_ok=True)
    answers = {}
    if options.answers and options.answers.exists():
        answers = dict(line.split() for line in options.answers.read_text().splitlines())
    with tempfile.TemporaryDirectory() as folder:
        os.environ["POCL_CACHE_DIR"] = folder
        every = {side: int(n) for side, n in (each.split("=") for each in options.every)}
        strides = {side: every.get(side, 1) for side in found}
        checker = Checker(strides, Reference(Path(folder), options.sanitize), answers, options.out)
        with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("fork")) as pool:
            results = check_all(pool, options, began + options.seconds)
            if options.answers:
                answers.update(each.answer for each in results if each.answer)
                options.answers.write_text("".join(f"{a} {b}\n" for a, b in answers.items()))
            print(
                f"{len(results)} kernels from seed {options.first} in {time.monotonic() - began:.0f} s"
            )
            report.print_report(results, found)
            if options.reduce and report.faults_of(results, found):
                print("\nReduced:")
                report.print_kinds(reduce_some(pool, options, results))
    bad = {each.seed for each, _ in report.faults_of(results, ("reference", *sides.OURS))}
    if bad:
        print(
            f"\nTo shrink one: {sys.argv[0]} --first {min(bad)} --count 1 --reduce 90 --out FOLDER"
        )
    print(f"{len(results) - len(bad)} passed, {failed + len(bad)} failed, {skipped} skipped")
    return int(bool(failed or bad))


if __name__ == "__main__":
    sys.exit(main())
