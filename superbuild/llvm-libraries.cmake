# The libraries of LLVM and Clang that the archive draws on, for either provider.

# A compile spends its time in these: they are optimised for speed, all others for size.
set(CUDAJIT_LLVM_HOT
  clangLex clangParse clangSema clangAST clangBasic clangSerialization clangCodeGen
  LLVMSupport LLVMCore LLVMAnalysis LLVMInstCombine LLVMScalarOpts LLVMTransformUtils LLVMVectorize
  LLVMCodeGen LLVMCodeGenTypes LLVMSelectionDAG LLVMNVPTXCodeGen LLVMNVPTXDesc LLVMMC
  LLVMBitReader LLVMBitstreamReader)

set(CUDAJIT_LLVM_LIBRARIES ${CUDAJIT_LLVM_HOT}
  clangFrontend clangAnalysis clangAnalysisLifetimeSafety clangAPINotes clangASTMatchers clangEdit
  clangOptions clangRewrite clangSupport
  LLVMAggressiveInstCombine LLVMAsmPrinter LLVMBinaryFormat LLVMBitWriter LLVMCFGuard
  LLVMCGData LLVMCoroutines LLVMCoverage LLVMDebugInfoCodeView
  LLVMDebugInfoDWARFLowLevel LLVMDemangle LLVMFrontendDirective
  LLVMFrontendHLSL LLVMFrontendOffloading LLVMFrontendOpenMP LLVMGlobalISel
  LLVMIRPrinter LLVMInstrumentation LLVMLinker LLVMMCParser LLVMNVPTXInfo
  LLVMObjCARCOpts LLVMObject LLVMOption LLVMPasses LLVMProfileData LLVMRemarks
  LLVMTarget LLVMTargetParser LLVMipo)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set(CUDAJIT_HOST_TARGET AArch64)
  set(host_parts CodeGen Desc Info AsmParser Utils)
else()
  set(CUDAJIT_HOST_TARGET X86)
  set(host_parts CodeGen Desc Info AsmParser)
endif()

# What CUDAJIT_CPU adds: the host's back end and ORC.
list(TRANSFORM host_parts PREPEND LLVM${CUDAJIT_HOST_TARGET} OUTPUT_VARIABLE CUDAJIT_LLVM_CPU_LIBRARIES)
list(APPEND CUDAJIT_LLVM_CPU_LIBRARIES
  LLVMOrcJIT LLVMOrcShared LLVMOrcTargetProcess LLVMJITLink LLVMExecutionEngine LLVMRuntimeDyld
  LLVMMCDisassembler)
