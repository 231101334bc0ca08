// The types of the driver API that a kernel may receive, or share with the host in a header.
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#define CUDA_VERSION 13000

typedef unsigned cuuint32_t;
#ifdef __LP64__
typedef unsigned long cuuint64_t;
#else
typedef unsigned long long cuuint64_t;
#endif

typedef unsigned long long CUdeviceptr_v2;
typedef CUdeviceptr_v2 CUdeviceptr;
typedef int CUdevice_v1;
typedef CUdevice_v1 CUdevice;
typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUlib_st *CUlibrary;
typedef struct CUkern_st *CUkernel;
typedef struct CUarray_st *CUarray;
typedef struct CUmipmappedArray_st *CUmipmappedArray;
typedef struct CUevent_st *CUevent;
typedef struct CUstream_st *CUstream;
typedef unsigned long long CUtexObject_v1;
typedef CUtexObject_v1 CUtexObject;
typedef unsigned long long CUsurfObject_v1;
typedef CUsurfObject_v1 CUsurfObject;
typedef struct CUgraph_st *CUgraph;
typedef struct CUgraphNode_st *CUgraphNode;
typedef struct CUgraphExec_st *CUgraphExec;
typedef struct CUmemPoolHandle_st *CUmemoryPool;
typedef cuuint64_t CUgraphConditionalHandle;
typedef struct CUgraphDeviceUpdatableNode_st *CUgraphDeviceNode;

typedef enum CUarray_format_enum {
  CU_AD_FORMAT_UNSIGNED_INT8 = 1,
  CU_AD_FORMAT_UNSIGNED_INT16,
  CU_AD_FORMAT_UNSIGNED_INT32,
  CU_AD_FORMAT_SIGNED_INT8 = 8,
  CU_AD_FORMAT_SIGNED_INT16,
  CU_AD_FORMAT_SIGNED_INT32,
  CU_AD_FORMAT_HALF = 16,
  CU_AD_FORMAT_FLOAT = 32,
  CU_AD_FORMAT_NV12 = 176,
  CU_AD_FORMAT_UNORM_INT8X1 = 192,
  CU_AD_FORMAT_UNORM_INT8X2,
  CU_AD_FORMAT_UNORM_INT8X4,
  CU_AD_FORMAT_UNORM_INT16X1,
  CU_AD_FORMAT_UNORM_INT16X2,
  CU_AD_FORMAT_UNORM_INT16X4,
  CU_AD_FORMAT_SNORM_INT8X1,
  CU_AD_FORMAT_SNORM_INT8X2,
  CU_AD_FORMAT_SNORM_INT8X4,
  CU_AD_FORMAT_SNORM_INT16X1,
  CU_AD_FORMAT_SNORM_INT16X2,
  CU_AD_FORMAT_SNORM_INT16X4,
  CU_AD_FORMAT_BC1_UNORM = 145,
  CU_AD_FORMAT_BC1_UNORM_SRGB,
  CU_AD_FORMAT_BC2_UNORM,
  CU_AD_FORMAT_BC2_UNORM_SRGB,
  CU_AD_FORMAT_BC3_UNORM,
  CU_AD_FORMAT_BC3_UNORM_SRGB,
  CU_AD_FORMAT_BC4_UNORM,
  CU_AD_FORMAT_BC4_SNORM,
  CU_AD_FORMAT_BC5_UNORM,
  CU_AD_FORMAT_BC5_SNORM,
  CU_AD_FORMAT_BC6H_UF16,
  CU_AD_FORMAT_BC6H_SF16,
  CU_AD_FORMAT_BC7_UNORM,
  CU_AD_FORMAT_BC7_UNORM_SRGB,
  CU_AD_FORMAT_P010,
  CU_AD_FORMAT_P016 = 161,
  CU_AD_FORMAT_NV16,
  CU_AD_FORMAT_P210,
  CU_AD_FORMAT_P216,
  CU_AD_FORMAT_YUY2,
  CU_AD_FORMAT_Y210,
  CU_AD_FORMAT_Y216,
  CU_AD_FORMAT_AYUV,
  CU_AD_FORMAT_Y410,
  CU_AD_FORMAT_Y416 = 177,
  CU_AD_FORMAT_Y444_PLANAR8,
  CU_AD_FORMAT_Y444_PLANAR10,
  CU_AD_FORMAT_YUV444_8bit_SemiPlanar,
  CU_AD_FORMAT_YUV444_16bit_SemiPlanar,
  CU_AD_FORMAT_UNORM_INT_101010_2 = 80,
  CU_AD_FORMAT_MAX = 0x7fffffff
} CUarray_format;

typedef enum CUaddress_mode_enum {
  CU_TR_ADDRESS_MODE_WRAP,
  CU_TR_ADDRESS_MODE_CLAMP,
  CU_TR_ADDRESS_MODE_MIRROR,
  CU_TR_ADDRESS_MODE_BORDER
} CUaddress_mode;

typedef enum CUfilter_mode_enum { CU_TR_FILTER_MODE_POINT, CU_TR_FILTER_MODE_LINEAR } CUfilter_mode;

typedef enum CUmemorytype_enum {
  CU_MEMORYTYPE_HOST = 1,
  CU_MEMORYTYPE_DEVICE,
  CU_MEMORYTYPE_ARRAY,
  CU_MEMORYTYPE_UNIFIED
} CUmemorytype;

#include <cudajit/driver_codes.h>
#include <cudajit/tensor_map.h>

#endif
