#!/usr/bin/env python3
"""Runs the kernels of tests/cases/check/ under compute-sanitizer and under --check, and compares.

usage: sanitizer.py FOLDER [SECONDS]

compute-sanitizer needs nvcc and a GPU, and gets SECONDS (default 50) for everything. Its logs and
results go into FOLDER as they come. If FOLDER already has results, they are used instead, so that
the two sides can run on different machines. Our side needs the tests that ci/test builds.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
OURS = Path(os.environ.get("BUILD", TESTS.parent / "build/tests")) / "cudajit-tests"
TOOLKIT = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
KINDS = ("correct", "race", "init", "global-race", "leak", "memory", "sync")
TOOLS = ("memcheck", "racecheck", "initcheck", "synccheck")
# These bugs lose the context or hang, so each gets a process of its own, under one tool.
ALONE = {"leak": "memcheck", "memory": "memcheck", "sync": "synccheck"}
SECONDS_ALONE, SECONDS_TOGETHER = 15, 30
# A paragraph of the log is a report unless it starts like this. A failed call of the API only follows
# a kernel's fault.
NO_REPORT = re.compile(
    r"COMPUTE-SANITIZER|\w+ SUMMARY|Program hit|CUDA API|Target application|Internal Sanitizer"
    r"|Error: (process|Target|Device not|Failed)|Warning: (?!Race)"
)


@dataclass
class Case:
    kind: str
    name: str
    line: int


def read_cases():
    return [
        Case(kind, found[1], number)
        for kind in KINDS
        for number, line in enumerate(source_of(kind).read_text().splitlines(), 1)
        if (found := re.match(r"(?:BUG|GOOD)\((\w+)", line))
    ]


def source_of(kind):
    return TESTS / f"cases/check/{kind}.cu"


def program(name):
    return shutil.which(name) or shutil.which(name, path=TOOLKIT / "bin")


def reports_in(log, cases):
    """Returns the first report about each case. One that names no case is under None."""
    reports = {}
    for paragraph in re.split(r"={9} (?=\S)", log)[1:]:
        if NO_REPORT.match(paragraph):
            continue
        title = paragraph.splitlines()[0]
        paragraph = re.sub(r"(?m)^@ .*", "", paragraph)
        named = [
            case.name
            for case in cases
            if re.search(rf"\bk_{case.name}\b|\b{case.kind}\.cu:{case.line}\b", paragraph)
        ]
        name = cases[0].name if len(cases) == 1 else named[0] if named else None
        reports.setdefault(name, title)
    return reports


class Sanitizer:
    def __init__(self, folder, work, seconds):
        self.folder, self.work = folder, work
        self.deadline = time.monotonic() + seconds
        self.lock = threading.Lock()
        self.help = subprocess.run(
            [program("compute-sanitizer"), "--help"], capture_output=True, text=True, timeout=20
        ).stdout

    def options_for(self, tool, kind):
        if tool == "memcheck":
            # Without padding, one array may start where another ends. A lost context leaks them all.
            return ["--padding", "1024"] + ["--leak-check", "full"] * (kind != "memory")
        if tool == "initcheck" and "--initcheck-address-space" in self.help:
            return ["--initcheck-address-space", "all"]
        return []

    def run(self, command, log, seconds):
        """Returns whether the command ended in time."""
        seconds = min(seconds, self.deadline - time.monotonic())
        with log.open("w") as out:
            child = subprocess.Popen(
                command, stdout=out, stderr=subprocess.STDOUT, start_new_session=True
            )
        try:
            child.wait(max(seconds, 0))
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            return False
        return True

    def build(self, kind):
        command = [program("nvcc"), "-w", "-lineinfo", "-o", self.work / kind, source_of(kind)]
        command += ["-arch=" + os.environ.get("PEER_ARCH", "native")]
        command += ["-include", TESTS / "peer/sanitizer_host.cuh"]
        self.run(command, self.folder / f"nvcc-{kind}.log", float("inf"))

    def check(self, tool, cases, build):
        build.result()
        while cases and time.monotonic() < self.deadline and (self.work / cases[0].kind).exists():
            log = self.folder / f"{tool}-{cases[0].name}.log"
            command = [program("compute-sanitizer"), "--tool", tool]
            command += self.options_for(tool, cases[0].kind)
            command += ["--print-limit", "0", "--show-backtrace", "device"]
            command += [self.work / cases[0].kind, *(case.name for case in cases)]
            ended = self.run(command, log, SECONDS_TOGETHER if cases[1:] else SECONDS_ALONE)
            text = log.read_text(errors="replace")
            statuses = dict(re.findall(r"@ (\w+) (cuda\w+)", text))
            reports = reports_in(text, cases)
            # A case that hangs or crashes has no status, and those after it have not run.
            finished = sum(case.name in statuses for case in cases)
            count = len(cases) if "no GPU: " in text else max(finished + (not ended), 1)
            with self.lock, (self.folder / "results.jsonl").open("a") as out:
                for case in cases[:count]:
                    status = statuses.get(case.name, "did not run" if ended else "timed out")
                    report = None if "no GPU: " in text else reports.get(case.name)
                    print(json.dumps([tool, case.name, status, report]), file=out)
                if None in reports:
                    print(f"{log} has a report that names no kernel: {reports[None]}", flush=True)
            cases = cases[count:]

    def check_all(self, cases):
        with ThreadPoolExecutor(len(KINDS)) as builders, ThreadPoolExecutor(os.cpu_count()) as pool:
            builds = {kind: builders.submit(self.build, kind) for kind in KINDS}
            runs = []
            for kind in KINDS:
                own = [case for case in cases if case.kind == kind]
                if kind in ALONE:
                    runs += [(ALONE[kind], [case], builds[kind]) for case in own]
                else:
                    runs += [(tool, own, builds[kind]) for tool in TOOLS]
            for done in [pool.submit(self.check, *run) for run in runs]:
                done.result()


def our_reports():
    with tempfile.NamedTemporaryFile("r") as file:
        environment = {**os.environ, "CUDAJIT_TEST_REPORTS": file.name}
        subprocess.run([OURS, "cpu_check_planted"], cwd=TESTS, env=environment, stdout=sys.stderr)
        reports = {}
        for _, name, report in (line.rstrip("\n").split("\t") for line in file):
            reports[name] = reports.get(name) or report
        return reports


def print_tables(cases, results, ours):
    """Returns whether we missed a bug or reported a correct kernel."""
    tools, trouble = {}, {}
    for tool, name, status, report in results:
        tools.setdefault(name, [])
        if report:
            tools[name].append(tool)
        elif status != "cudaSuccess":
            trouble[name] = status
    print("| kernel | kind | compute-sanitizer | --check |\n|---|---|---|---|")
    for case in cases:
        theirs = ", ".join(sorted(tools.get(case.name, ["not run"]))) or "nothing"
        theirs += f" ({trouble[case.name]})" if case.name in trouble else ""
        own = "not run" if case.name not in ours else "reported" if ours[case.name] else "nothing"
        print(f"| {case.name} | {case.kind} | {theirs} | {own} |")
    print("\n| kind | kernels | compute-sanitizer ran | it reports | --check reports |")
    print("|---|---|---|---|---|")
    for kind in KINDS:
        names = [case.name for case in cases if case.kind == kind]
        ran = sum(name in tools and trouble.get(name) != "did not run" for name in names)
        counts = [sum(bool(side.get(name)) for name in names) for side in (tools, ours)]
        print(
            f"| {kind} | {len(names)} | {ran} | {counts[0]} | {counts[1] if ours else 'not run'} |"
        )
    return bool(ours) and any(bool(ours.get(c.name)) == (c.kind == "correct") for c in cases)


def main():
    if not 2 <= len(sys.argv) <= 3:
        sys.exit(__doc__)
    folder, cases = Path(sys.argv[1]), read_cases()
    saved = folder / "results.jsonl"
    if not saved.exists() and program("compute-sanitizer") and program("nvcc"):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as work:
            seconds = float(sys.argv[2]) if sys.argv[2:] else 50
            Sanitizer(folder, Path(work), seconds).check_all(cases)
    results = map(json.loads, saved.read_text().splitlines()) if saved.exists() else []
    return print_tables(cases, results, our_reports() if OURS.exists() else {})


if __name__ == "__main__":
    sys.exit(main())
