"""Tests the installed wheel on the CPU, and on a GPU with CuPy, PyTorch and JAX where they are."""

import copy
import ctypes
import gc
import importlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

import numpy
from numpy.testing import assert_array_equal

import cudajit

SAXPY = """__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}"""
TUNABLE = """__constant__ float shift[1];
__global__ void k(int n, float a, const float *x, float *y) {
  static_assert(EACH != 8, "too many");
  for (int j = 0, i = (blockIdx.x * WIDTH + threadIdx.x) * EACH; j < EACH; j++)
    if (i + j < n && j < 3) y[i + j] += a * x[i + j] + *shift;
}"""


def ramp(count=100):
    return numpy.arange(count, dtype=numpy.float32)


def python(code, *options):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "script.py").write_text(code)
        done = subprocess.run(
            [sys.executable, *options, f"{folder}/script.py", "word"],
            capture_output=True,
            text=True,
        )
    return done.stdout.strip() if not done.returncode else done.stderr


class Compiling(unittest.TestCase):
    def test_a_program_needs_no_device(self):
        program = cudajit.compile(SAXPY, target="sm_90")
        self.assertIn(".target sm_90", program.ptx)
        self.assertEqual(
            [str(p) for p in program.kernel("saxpy").parameters],
            ["int n", "float a", "const float *x", "float *y"],
        )
        self.assertEqual(pickle.loads(pickle.dumps(program)).ptx, program.ptx)
        self.assertEqual(
            cudajit.Program.from_code(program.ptx).kernels[0].symbol, "_Z5saxpyifPKfPf"
        )
        self.assertEqual(program.cubin, b"")
        self.assertIn("kernel void", cudajit.translate(SAXPY).opencl)
        self.assertIn("LLVM", cudajit.licenses())

    def test_errors_carry_diagnostics(self):
        with self.assertRaisesRegex(cudajit.CompileError, r"é\.cu:2:9: error") as caught:
            cudajit.compile("\ufeff#warning w\r\nint x = y;", name="é.cu")
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual(
            [(d.severity, d.line) for d in error.diagnostics], [("warning", 1), ("error", 2)]
        )
        with self.assertRaises(cudajit.Error) as caught:
            cudajit.compile("", options=["--fast"])
        self.assertEqual(caught.exception.code, "option")
        self.assertRaisesRegex(TypeError, "list of strings", cudajit.compile, "", options="-DA")
        self.assertRaisesRegex(TypeError, "no keyword 'arch'", cudajit.compile, "", arch="sm_90")
        self.assertRaisesRegex(
            TypeError, "cudajit.Cache", cudajit.compile, "", cache=cudajit.Cancel()
        )
        self.assertRaisesRegex(ValueError, "NUL", cudajit.compile, "", options=["-DA\0B"])
        self.assertRaises(TypeError, copy.copy, cudajit.Cancel())

    def test_headers_come_from_memory_and_callbacks(self):
        source = "#include <a.h>\n#include <b.h>\n#include <c.h>\n__constant__ int v[A + B];"
        supply = {"b.h": "#define B 3", "c.h": ""}.get
        program = cudajit.compile(source, headers={"a.h": "#define A 2"}, include=supply)
        self.assertEqual(
            [(v.name, v.size, v.space) for v in program.globals], [("v", 20, "constant")]
        )
        self.assertRaises(ZeroDivisionError, cudajit.compile, source, include=lambda name: 1 / 0)

    def test_a_compile_lets_other_threads_run_and_cancel_it(self):
        cancel, started = cudajit.Cancel(), threading.Event()
        thread = threading.Thread(target=lambda: started.wait() and cancel.request())
        thread.start()
        source = "#include <first.h>\n#include <cub/cub.cuh>"
        with self.assertRaisesRegex(cudajit.Error, "cancelled"):
            cudajit.compile(
                source,
                cancel=cancel,
                include=lambda name: (started.set() or "") if name == "first.h" else None,
            )
        thread.join()

    def test_the_cache_the_isolator_linking_and_specialising(self):
        with tempfile.TemporaryDirectory() as folder:
            cache = cudajit.Cache(Path(folder, "my cache"))
            for _ in range(2):
                cudajit.compile(SAXPY, cache=cache, isolator=cudajit.Isolator())
            self.assertEqual((cache.statistics["hits"], cache.trim(0)), (1, 0))
        sources = (
            "__device__ int f(int n) { return 4000 + n; }",
            "__device__ int f(int); __global__ void k(int *p, int n) { *p = f(n); }",
        )
        linked = cudajit.link(*(cudajit.compile(s, options=["-dc", "--keep-ir"]) for s in sources))
        self.assertIn("4321", linked.specialize("k", {"n": 321}).ptx)

    def test_the_drop_in_takes_nvrtcs_name(self):
        probe = """import ctypes, sys
ctypes.CDLL("libnvrtc.so.13").nvrtcVersion(*map(ctypes.byref, v := [ctypes.c_int(), ctypes.c_int()]))
print(v[0].value, sys.argv[1], "cudajit-nvrtc" in open("/proc/self/maps").read())"""
        self.assertEqual(python(probe, "-m", "cudajit"), "13 word True")
        self.assertEqual(
            python("import cudajit; cudajit.replace_nvrtc(12)\n" + probe.replace("13", "12")),
            "12 word True",
        )
        self.assertIn(
            "already loaded",
            python("import cudajit; cudajit.replace_nvrtc(12); cudajit.replace_nvrtc(13)"),
        )


class OnTheCpu(unittest.TestCase):
    id_of_device = "cpu"

    @classmethod
    def setUpClass(cls):
        try:
            cls.device = cudajit.Device(cls.id_of_device)
        except cudajit.Error as error:
            if cls.id_of_device != "cuda" or os.environ.get("CUDAJIT_TEST_NEED_GPU"):
                raise
            raise unittest.SkipTest("NO GPU") from error
        cls.saxpy = cls.device.compile(SAXPY)["saxpy"]

    def test_numpy_arrays_are_read_and_written(self):
        x, y = ramp(), numpy.ones((10, 10), numpy.float32)
        x.flags.writeable = False
        self.saxpy.launch(4, 32, 99, 2, x, y)
        assert_array_equal(y.ravel(), [*(1 + 2 * ramp(99)), 1])
        same = ramp()
        self.saxpy.launch((4,), [32, 1], 100, 1.0, same, same)
        assert_array_equal(same, 2 * ramp())

    def test_repeated_launches_convert_as_the_first_does(self):
        kernel = self.device.compile(
            "__global__ void k(double *out, signed char a, unsigned b, size_t c, float d, double e, bool f) {"
            "  out[0] = a, out[1] = b, out[2] = c, out[3] = d, out[4] = e, out[5] = f; }"
        )["k"]
        out = self.device.zeros(6, numpy.float64)
        cases = [
            (-128, 2**32 - 1, 2**63, 0.5, 0.1, True),
            (5, 7, 9, 3, 4, 0),
            (
                numpy.int64(-3),
                numpy.uint8(200),
                numpy.uint64(2**62),
                numpy.float64(1.5),
                numpy.float32(2.5),
                numpy.True_,
            ),
        ]
        for values in cases * 2:
            kernel.launch(1, 1, out, *values)
            assert_array_equal(out.get(), list(map(float, values)))
        for index, bad in (0, 128), (1, -1), (1, 2**32), (2, -1), (2, 2**64), (5, 2):
            values = list(cases[1])
            values[index] = bad
            self.assertRaisesRegex(OverflowError, "does not fit", kernel.launch, 1, 1, out, *values)

    def test_what_does_not_fit_is_refused_every_time(self):
        x = self.device.array(ramp())
        for _ in range(2):
            for kind, message, args in [
                (TypeError, "takes 4 arguments", (1, 2.0, x)),
                (TypeError, "int n cannot take a float", (1.5, 2.0, x, x)),
                (TypeError, "an array of float64", (1, 2.0, numpy.ones(4), x)),
                (TypeError, "an array of int32", (1, 2.0, x, self.device.zeros(4, "i4"))),
                (TypeError, "cannot take a list", (1, 2.0, [1.0], x)),
                (TypeError, "an array of >f4", (1, 2.0, numpy.ones(4, ">f4"), x)),
                (ValueError, "not contiguous", (1, 2.0, ramp()[::2], x)),
                (ValueError, "read-only", (1, 2.0, x, numpy.broadcast_to(ramp(), 100))),
            ]:
                self.assertRaisesRegex(kind, message, self.saxpy.launch, 1, 1, *args)
            for grid in 0, -1, 2**32 + 1, (1, 1, 1, 1), ():
                self.assertRaisesRegex(ValueError, "grid", self.saxpy.launch, grid, 1, 1, 2.0, x, x)
            self.assertRaisesRegex(
                cudajit.Error, "block", self.saxpy.launch, 1, 1 << 20, 1, 2.0, x, x
            )
            self.saxpy.launch(1, 1, 0, 2.0, x, x)

    def test_structs_templates_and_variables(self):
        module = self.device.compile(
            "struct Pair { int a; float b; }; __device__ float scale[2];"
            "template <class T> __global__ void k(Pair p, T *out, T *none) { *out = (p.a + p.b) * scale[1] + !none; }",
            name_expressions=["k<float>"],
        )

        class Pair(ctypes.Structure):
            _fields_ = [("a", ctypes.c_int), ("b", ctypes.c_float)]

        kernel, scale, out = module["k<float>"], module.variable("scale", "f4"), ramp(1)
        del module
        gc.collect()
        scale.set([0, 10])
        for pair in Pair(2, 0.5), numpy.array((2, 0.5), "i4,f4")[()]:
            out[0] = 0
            kernel.launch(1, 1, pair, out, None)
            self.assertEqual(out[0], 26)
        self.assertRaisesRegex(cudajit.Error, "Pair p", kernel.launch, 1, 1, b"abc", out, None)

    def test_streams_events_and_graphs(self):
        x, y, stream = self.device.array(ramp()), self.device.zeros(100, "f4"), self.device.stream()
        self.saxpy.launch(1, 100, 100, 1.0, x, y, stream=stream)
        with stream.capture() as graph:
            self.saxpy.launch(1, 100, 100, 1.0, x, y, stream=stream)
        start = self.device.event(stream)
        for _ in range(3):
            graph.launch(stream)
        self.assertGreaterEqual(self.device.event(stream).milliseconds_since(start), 0)
        x.set(y, stream)
        assert_array_equal(x.get(), 4 * ramp())
        self.assertTrue(stream.done)

    def tune(self, y, **more):
        return cudajit.tune(
            self.device,
            TUNABLE,
            100,
            2,
            ramp(),
            y,
            parameters={"WIDTH": [32, 64], "EACH": (1, 2, 4, 8)},
            constraints=["WIDTH > 32 || EACH < 2"],
            size=100,
            block="WIDTH",
            tile="WIDTH * EACH",
            variables={"shift": numpy.float32([10])},
            **more,
        )

    def test_tuning(self):
        y, seen = numpy.ones(100, numpy.float32), []
        with tempfile.TemporaryDirectory() as folder:
            output, cache = cudajit.Output(y, 11 + 2 * ramp()), cudajit.Cache(folder)
            found = self.tune(
                output, cache=cache, progress=lambda trial, done, total: seen.append((done, total))
            )
            again = self.tune(output, cache=cache)
        self.assertEqual(
            [t.outcome for t in found.trials], ["passed"] * 3 + ["wrong", "failed_to_compile"]
        )
        self.assertEqual((found.trials[3].settings, seen[-1]), ({"WIDTH": 64, "EACH": 4}, (5, 5)))
        self.assertEqual((again.trials, again.best.settings), ([], found.best.settings))
        again.launch(100, 2, ramp(), y)
        assert_array_equal(y, 11 + 2 * ramp())

    def test_an_exception_or_ctrl_c_ends_a_tuning(self):
        y = cudajit.Output(ramp())
        self.assertRaises(ZeroDivisionError, self.tune, y, progress=lambda *_: 1 / 0)
        self.assertRaisesRegex(
            TypeError, "float64", self.tune, cudajit.Output(numpy.ones(100)), max_trials=1
        )

        def interrupt(trial, done, total):
            if done == 1:
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

        self.addCleanup(
            signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler)
        )
        self.assertRaises(KeyboardInterrupt, self.tune, y, progress=interrupt)


class OnOpenCl(OnTheCpu):
    id_of_device = os.environ.get("CUDAJIT_TEST_OPENCL", "opencl")

    def test_arrays_of_another_device_are_refused(self):
        x, other = self.device.array(ramp()), cudajit.Device("cpu").array(ramp())
        self.saxpy.launch(1, 1, 0, 1.0, x, x)
        self.assertRaisesRegex(
            ValueError, "another device", self.saxpy.launch, 1, 1, 1, 1.0, x, other
        )
        host = ramp()
        self.assertRaisesRegex(
            ValueError, "overlap", self.saxpy.launch, 1, 1, 1, 1.0, host[1:], host
        )


class OnAGpu(OnTheCpu):
    id_of_device = "cuda"
    # Adds 1 after a tenth of a second, so that work on an unrelated stream would overtake it.
    SLOW = "__global__ void k(float *y) { for (long long t = clock64(); clock64() - t < 200000000;); y[threadIdx.x] += 1; }"

    def need(self, name):
        try:
            return importlib.import_module(name)
        except ImportError:
            self.skipTest(f"{name} is not installed")

    def test_cupy_arrays_run_on_the_current_stream(self):
        cupy, slow = self.need("cupy"), self.device.compile(self.SLOW)["k"]
        with cupy.cuda.Stream(non_blocking=True):
            y = cupy.zeros(32, "f4")
            for expected in 2, 6, 14:
                slow.launch(1, 32, y)
                y *= 2
                self.assertEqual(y.get().tolist(), [expected] * 32)
        for bad in y[::2], y.astype("f8"):
            self.assertRaises((ValueError, TypeError), slow.launch, 1, 1, bad)
        ours = self.device.array(ramp())
        cupy.asarray(ours)[3] = -1
        self.assertEqual(ours.get()[3], -1)

    def test_tensors_run_on_the_current_stream(self):
        torch, slow = self.need("torch"), self.device.compile(self.SLOW)["k"]
        with torch.cuda.stream(stream := torch.cuda.Stream()):
            y = torch.zeros(32, device="cuda")
            for expected in 2, 6, 14:
                slow.launch(1, 32, y)
                self.assertEqual(y.mul_(2).tolist(), [expected] * 32)
        slow.launch(1, 32, y, stream=stream)
        self.assertFalse(stream.query())
        stream.synchronize()
        for bad in y[::2], y.half():
            self.assertRaises((ValueError, TypeError), slow.launch, 1, 1, bad)
        on_host = torch.zeros(32)
        slow.launch(1, 32, on_host)
        self.assertEqual(on_host.tolist(), [1] * 32)
        found = self.tune(cudajit.Output(torch.ones(100, device="cuda"), 11 + 2 * ramp()))
        self.assertEqual(found.best.outcome, "passed")

    def test_arrays_of_two_libraries_wait_for_each_other(self):
        cupy, torch = self.need("cupy"), self.need("torch")
        slow = self.device.compile(self.SLOW)["k"]
        with cupy.cuda.Stream(non_blocking=True), torch.cuda.stream(torch.cuda.Stream()):
            x, y = cupy.zeros(32, "f4"), torch.zeros(32, device="cuda")
            for expected in 3, 7:
                slow.launch(1, 32, x), slow.launch(1, 32, y), slow.launch(1, 32, y)
                self.saxpy.launch(1, 32, 32, 1.0, x, y)
                self.assertEqual(y.tolist(), [expected] * 32)

    def test_jax_arrays_are_inputs(self):
        os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
        x, y = self.need("jax.numpy").arange(100, dtype="float32") * 3, self.device.zeros(100, "f4")
        self.saxpy.launch(1, 100, 100, 2.0, x, y)
        assert_array_equal(y.get(), 6 * ramp())
        self.assertRaisesRegex(ValueError, "read-only", self.saxpy.launch, 1, 1, 1, 1.0, x, x)

    def test_any_array_with_the_cuda_interface(self):
        y = self.device.zeros(100, "f4")
        other = type("Other", (), {"__cuda_array_interface__": y.__cuda_array_interface__})()
        self.saxpy.launch(1, 100, 100, 2.0, ramp(), other)
        assert_array_equal(y.get(), 2 * ramp())

    def test_cupy_and_pytorch_compile_with_the_drop_in(self):
        self.need("cupy"), self.need("torch")
        probe = """import os
os.environ.update(CUPY_CACHE_IN_MEMORY="1", USE_PYTORCH_KERNEL_CACHE="0", CUDAJIT_CACHE_DIR=os.path.dirname(__file__) + "/kept")
import cupy, torch
count = lambda: len(os.listdir(os.environ["CUDAJIT_CACHE_DIR"]))
total, first = int((cupy.arange(10) * 3).sum()), count()
print(total, round(torch.special.i1e(torch.ones(1).cuda()).item(), 4), 0 < first < count())"""
        self.assertEqual(python(probe, "-m", "cudajit"), "135 0.2079 True")


if __name__ == "__main__":
    unittest.main()
