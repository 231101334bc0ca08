"""A process that runs sides, and is replaced when it crashes, hangs or loses its GPU context."""

import multiprocessing
import os
import re
import signal
import time
from dataclasses import dataclass

NUMBER = "0x[0-9a-f]+|[0-9]+"
PATIENCE = 40  # seconds
# After these the process cannot be trusted, and an earlier kernel may have been the cause.
FATAL = ("crashed", "hung", "faulted")


@dataclass
class Outcome:
    verdict: str
    message: str = ""
    results: bytes | None = None
    seconds: float = 0

    @property
    def is_fault(self):
        return self.verdict not in ("ok", "not taken")

    @property
    def signature(self):
        """What faults of one cause have in common."""
        if self.verdict == "wrong":
            return "wrong results"
        message = re.sub(r"^\S+:\d+:\d+: |'[^' ]*_\d[^' ]*'", "", self.message)
        return f"{self.verdict}: {re.sub(NUMBER, 'N', message)[:140]}"


def serve(requests, other_end):
    other_end.close()
    # Compilers and drivers print as they fail, which would bury the report.
    if not os.environ.get("VERBOSE"):
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    while True:
        try:
            function, *arguments = requests.recv()
        except EOFError:
            os._exit(0)
        try:
            requests.send(function(*arguments))
        except Exception as error:
            requests.send(Outcome("crashed", repr(error)))


class Worker:
    process = None

    def start(self):
        context = multiprocessing.get_context("fork")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(theirs, self.pipe), daemon=True)
        self.process.start()
        theirs.close()

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.join()
            self.pipe.close()
            self.process = None

    def answer(self, request):
        try:
            self.pipe.send(request)
            if not self.pipe.poll(PATIENCE):
                return Outcome("hung", f"no answer in {PATIENCE} s")
            return self.pipe.recv()
        except (EOFError, OSError):
            self.process.join(PATIENCE)
            status = self.process.exitcode or 0
            return Outcome(
                "crashed", signal.strsignal(-status) if status < 0 else f"status {status}"
            )

    def call(self, *request):
        """Calls a function that gives an Outcome, with its arguments."""
        began, is_fresh = time.monotonic(), not self.process
        if is_fresh:
            self.start()
        outcome = self.answer(request)
        outcome.seconds = time.monotonic() - began
        if outcome.verdict in FATAL:
            self.stop()
            # A kernel on the CPU can damage the heap, which then crashes a later one.
            if outcome.verdict == "crashed" and not is_fresh:
                return self.call(*request)
        return outcome
