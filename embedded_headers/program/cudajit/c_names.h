// The headers with CUDA's types use these names without `struct` or `enum`, as C++ allows. This
// file makes the same text valid in C.
#pragma once

#define __CUDAJIT_VECTORS(stem)                                                                    \
  typedef struct stem##1 stem##1;                                                                  \
  typedef struct stem##2 stem##2;                                                                  \
  typedef struct stem##3 stem##3;                                                                  \
  typedef struct stem##4 stem##4;
#define __CUDAJIT_WIDE_VECTORS(stem)                                                               \
  __CUDAJIT_VECTORS(stem)                                                                          \
  typedef struct stem##4_16a stem##4_16a;                                                          \
  typedef struct stem##4_32a stem##4_32a;
__CUDAJIT_VECTORS(char)
__CUDAJIT_VECTORS(uchar)
__CUDAJIT_VECTORS(short)
__CUDAJIT_VECTORS(ushort)
__CUDAJIT_VECTORS(int)
__CUDAJIT_VECTORS(uint)
__CUDAJIT_VECTORS(float)
__CUDAJIT_WIDE_VECTORS(long)
__CUDAJIT_WIDE_VECTORS(ulong)
__CUDAJIT_WIDE_VECTORS(longlong)
__CUDAJIT_WIDE_VECTORS(ulonglong)
__CUDAJIT_WIDE_VECTORS(double)
#undef __CUDAJIT_VECTORS
#undef __CUDAJIT_WIDE_VECTORS

typedef struct dim3 dim3;
typedef union cudaLaunchAttributeValue cudaLaunchAttributeValue;
typedef struct cudaDeviceProp cudaDeviceProp;
typedef struct cudaMemcpyNodeParams cudaMemcpyNodeParams;
typedef struct cudaHostNodeParamsV2 cudaHostNodeParamsV2;
typedef struct cudaMemAllocNodeParamsV2 cudaMemAllocNodeParamsV2;
typedef struct cudaMemFreeNodeParams cudaMemFreeNodeParams;
typedef struct cudaKernelNodeParamsV2 cudaKernelNodeParamsV2;
typedef struct cudaExternalSemaphoreSignalNodeParamsV2 cudaExternalSemaphoreSignalNodeParamsV2;
typedef struct cudaExternalSemaphoreWaitNodeParamsV2 cudaExternalSemaphoreWaitNodeParamsV2;
typedef struct cudaConditionalNodeParams cudaConditionalNodeParams;
typedef struct cudaChildGraphNodeParams cudaChildGraphNodeParams;
typedef struct cudaHostNodeParams cudaHostNodeParams;
typedef struct cudaKernelNodeParams cudaKernelNodeParams;
typedef struct cudaMemsetParams cudaMemsetParams;
typedef struct cudaEventRecordNodeParams cudaEventRecordNodeParams;
typedef struct cudaEventWaitNodeParams cudaEventWaitNodeParams;
typedef struct cudaChannelFormatDesc cudaChannelFormatDesc;
typedef struct cudaResourceDesc cudaResourceDesc;
typedef struct cudaResourceViewDesc cudaResourceViewDesc;
typedef struct cudaTextureDesc cudaTextureDesc;
typedef struct cudaExternalSemaphoreSignalParams cudaExternalSemaphoreSignalParams;
typedef struct cudaExternalSemaphoreWaitParams cudaExternalSemaphoreWaitParams;
typedef struct cudaFuncAttributes cudaFuncAttributes;
typedef struct cudaPitchedPtr cudaPitchedPtr;
typedef struct cudaExtent cudaExtent;
typedef struct cudaPos cudaPos;
typedef struct cudaMemcpy3DParms cudaMemcpy3DParms;
typedef struct cudaMemsetParamsV2 cudaMemsetParamsV2;
typedef struct cudaAccessPolicyWindow cudaAccessPolicyWindow;
typedef struct cudaPointerAttributes cudaPointerAttributes;
typedef struct cudaMemLocation cudaMemLocation;
typedef struct cudaMemAccessDesc cudaMemAccessDesc;
typedef struct cudaMemPoolProps cudaMemPoolProps;
typedef struct cudaOffset3D cudaOffset3D;
typedef struct cudaMemcpy3DOperand cudaMemcpy3DOperand;
typedef enum cudaLimit cudaLimit;
typedef enum cudaDeviceAttr cudaDeviceAttr;
typedef enum cudaGraphConditionalNodeType cudaGraphConditionalNodeType;
typedef enum cudaGraphNodeType cudaGraphNodeType;
typedef enum cudaGraphChildGraphNodeOwnership cudaGraphChildGraphNodeOwnership;
typedef enum cudaGraphExecUpdateResult cudaGraphExecUpdateResult;
typedef enum cudaGraphInstantiateResult cudaGraphInstantiateResult;
typedef enum cudaGraphKernelNodeField cudaGraphKernelNodeField;
typedef enum cudaChannelFormatKind cudaChannelFormatKind;
typedef enum cudaResourceType cudaResourceType;
typedef enum cudaResourceViewFormat cudaResourceViewFormat;
typedef enum cudaTextureAddressMode cudaTextureAddressMode;
typedef enum cudaTextureFilterMode cudaTextureFilterMode;
typedef enum cudaTextureReadMode cudaTextureReadMode;
typedef enum cudaExternalMemoryHandleType cudaExternalMemoryHandleType;
typedef enum cudaExternalSemaphoreHandleType cudaExternalSemaphoreHandleType;
typedef enum cudaStreamCaptureStatus cudaStreamCaptureStatus;
typedef enum cudaStreamCaptureMode cudaStreamCaptureMode;
typedef enum cudaSynchronizationPolicy cudaSynchronizationPolicy;
typedef enum cudaClusterSchedulingPolicy cudaClusterSchedulingPolicy;
typedef enum cudaFuncAttribute cudaFuncAttribute;
typedef enum cudaFuncCache cudaFuncCache;
typedef enum cudaSharedMemConfig cudaSharedMemConfig;
typedef enum cudaLaunchMemSyncDomain cudaLaunchMemSyncDomain;
typedef enum cudaLaunchAttributeID cudaLaunchAttributeID;
typedef enum cudaMemPoolAttr cudaMemPoolAttr;
typedef enum cudaMemoryType cudaMemoryType;
typedef enum cudaMemcpyKind cudaMemcpyKind;
typedef enum cudaAccessProperty cudaAccessProperty;
typedef enum cudaMemoryAdvise cudaMemoryAdvise;
typedef enum cudaMemLocationType cudaMemLocationType;
typedef enum cudaMemAccessFlags cudaMemAccessFlags;
typedef enum cudaMemAllocationType cudaMemAllocationType;
typedef enum cudaMemAllocationHandleType cudaMemAllocationHandleType;
typedef enum cudaMemcpySrcAccessOrder cudaMemcpySrcAccessOrder;
typedef enum cudaMemcpy3DOperandType cudaMemcpy3DOperandType;
