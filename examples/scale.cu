template <class T> __global__ void scale(T *values, T factor) { values[threadIdx.x] *= factor; }
