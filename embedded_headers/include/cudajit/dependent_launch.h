// A kernel's side of a programmatic dependent launch.
#pragma once

#if defined(__CUDAJIT_CPU__) || defined(__CUDAJIT_OPENCL__)
// On these devices a grid starts only when the one before it has ended.
__CUDAJIT_INLINE void cudaTriggerProgrammaticLaunchCompletion() {}
__CUDAJIT_INLINE void cudaGridDependencySynchronize() {}
#else
__CUDAJIT_INLINE void cudaTriggerProgrammaticLaunchCompletion() {
  __asm__ volatile("griddepcontrol.launch_dependents;" ::: "memory");
}
__CUDAJIT_INLINE void cudaGridDependencySynchronize() {
  __asm__ volatile("griddepcontrol.wait;" ::: "memory");
}
#endif
