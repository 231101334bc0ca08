"""Takes several compilers' builds of a case's kernel, checks each, and times them in turns."""

import statistics

import numpy as np
from case import Prepared, Struct, Texture, rng, uniform
from nvrtc import open_gpu

ROUNDS = 9
MAX_DYNAMIC_SHARED = 8  # the driver's number for that attribute of a kernel


class Runner:
    def __init__(self, cupy, case):
        uniform.generator = rng()  # so that the inputs do not depend on which cases ran before
        self.cupy, self.case, self.work = cupy, case, case.work()
        self.copies, self.textures = {}, []

    def on_gpu(self, array):
        if id(array) not in self.copies:
            self.copies[id(array)] = array, self.cupy.asarray(array)
        return self.copies[id(array)][1]

    def texture(self, value):
        api, runtime = self.cupy.cuda.texture, self.cupy.cuda.runtime
        height, width = value.plane.shape
        resource = api.ResourceDescriptor(
            runtime.cudaResourceTypePitch2D,
            arr=self.on_gpu(value.plane),
            chDesc=api.ChannelFormatDescriptor(8, 0, 0, 0, runtime.cudaChannelFormatKindUnsigned),
            width=width,
            height=height,
            pitchInBytes=width,
        )
        sampler = api.TextureDescriptor(
            (runtime.cudaAddressModeClamp,) * 2,
            runtime.cudaFilterModePoint,
            runtime.cudaReadModeNormalizedFloat
            if value.normalized
            else runtime.cudaReadModeElementType,
        )
        self.textures.append(api.TextureObject(resource, sampler))
        return np.uint64(self.textures[-1].ptr)

    def argument(self, value):
        if isinstance(value, Texture):
            return self.texture(value)
        if isinstance(value, Prepared):
            data = self.on_gpu(value.array).get()
            return data.view([("bytes", np.uint8, data.shape)])
        if isinstance(value, Struct):
            members = [
                np.uint64(self.on_gpu(m).data.ptr) if isinstance(m, np.ndarray) else m
                for m in value.members
            ]
            layout = np.dtype([(f"m{i}", m.dtype) for i, m in enumerate(members)], align=True)
            return np.array([tuple(members)], layout)
        return self.on_gpu(value) if isinstance(value, np.ndarray) else value

    def checked(self, code, symbols):
        """Loads PTX or a cubin and runs the launches on fresh inputs. Returns the last launch."""
        cuda = self.cupy.cuda
        module = cuda.function.Module()
        module.load(code + b"\0")
        for name, array in self.work.constants.items():
            address, kind = module.get_global_var(name), cuda.runtime.memcpyHostToDevice
            cuda.runtime.memcpy(address, array.ctypes.data, array.nbytes, kind)
        for array, copy in self.copies.values():
            copy.set(array)
        for launch in self.work.launches:
            kernel = module.get_function(launch.kernel or symbols[self.case.source.names[0]])
            cuda.driver.funcSetAttribute(kernel.ptr, MAX_DYNAMIC_SHARED, launch.shared)
            sizes = [n if isinstance(n, tuple) else (n,) for n in (launch.grid, launch.block)]
            call = (*sizes, tuple(map(self.argument, launch.args)), launch.shared)
            kernel(*call)
        if not self.work.check(lambda array: self.on_gpu(array).get()):
            raise ArithmeticError(f"{self.case.name} gives wrong results")
        return lambda: kernel(*call)

    def seconds(self, launches):
        """Returns each launch's median time. The launches use the same memory, and take turns."""
        cuda = self.cupy.cuda

        def once(launch, count):
            start, end = cuda.Event(), cuda.Event()
            launch()  # keeps the GPU busy while the others are queued
            start.record()
            for _ in range(count):
                launch()
            end.record()
            end.synchronize()
            return cuda.get_elapsed_time(start, end) / 1000 / count

        count = 1 + int(0.002 / once(launches[0], 1))
        rounds = [[once(launch, count) for launch in launches] for _ in range(ROUNDS)]
        return [statistics.median(times) for times in zip(*rounds, strict=True)]


def check_and_time(case, routes):
    """Each route is a label, the code and its symbols. Returns their times if all are right."""
    runner, launches, wrong = Runner(open_gpu(), case), [], []
    for label, code, symbols in routes:
        try:
            launches.append(runner.checked(code, symbols))
        except ArithmeticError:
            wrong.append(label)
        except Exception as error:
            raise RuntimeError(f"{label}: {error!r}") from error
    if wrong:
        raise ArithmeticError(f"wrong results from {', '.join(wrong)}")
    return runner.seconds(launches)
