import numpy

import cudajit

device = cudajit.Device("any")
module = device.compile("__global__ void square(float *x) { x[threadIdx.x] *= x[threadIdx.x]; }")
x = numpy.arange(8, dtype=numpy.float32)
module["square"].launch(1, len(x), x)
print(f"7 * 7 = {x[7]:g}")
