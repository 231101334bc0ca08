// Up to CCCL 3.0, nearly every header of Thrust brought thrust::distance and thrust::advance along,
// so programs use them without their own headers.
#include_next <thrust/iterator/iterator_traits.h>

#include <thrust/advance.h>
#include <thrust/distance.h>
