"""Calls functions in other processes, so that a crash, a hang or a fault of the GPU fails only
that call."""

import multiprocessing
import queue

CONTEXT = multiprocessing.get_context("spawn")  # CUDA does not work in a forked process


class Failure(Exception):
    pass


def serve(pipe):
    while True:
        function, args = pipe.recv()
        try:
            pipe.send(function(*args))
        except Exception as error:
            pipe.send(Failure(f"{type(error).__name__}: {error}"))


def start():
    pipe, other_end = CONTEXT.Pipe()
    process = CONTEXT.Process(target=serve, args=(other_end,), daemon=True)
    process.start()
    other_end.close()
    return process, pipe


def stop(process):
    process.kill()
    process.join()


class Workers:
    """Has as many processes as there are calls at once. A process is reused until a call fails."""

    def __init__(self, seconds):
        self.seconds, self.idle = seconds, queue.SimpleQueue()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        while not self.idle.empty():
            stop(self.idle.get()[0])

    def call(self, function, *args):
        try:
            process, pipe = self.idle.get_nowait()
        except queue.Empty:
            process, pipe = start()
        try:
            pipe.send((function, args))
            answered = pipe.poll(self.seconds)
            result = pipe.recv() if answered else Failure(f"no result after {self.seconds} s")
        except (EOFError, ConnectionError):
            process.join()
            result = Failure(f"the process ended with status {process.exitcode}")
        if isinstance(result, Failure):
            stop(process)
            raise result
        self.idle.put((process, pipe))
        return result
