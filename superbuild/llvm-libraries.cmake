# The libraries of LLVM and Clang that we link, whether they are built from source or installed.

# A compile spends its time in these libraries, so they are optimised for speed. All others are
# optimised for size.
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

# CUDAJIT_CPU adds these libraries.
set(CUDAJIT_LLVM_CPU_LIBRARIES LLVMX86CodeGen LLVMX86Desc LLVMX86Info LLVMX86AsmParser LLVMMCDisassembler)
