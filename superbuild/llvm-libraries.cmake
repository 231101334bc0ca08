# The libraries of LLVM and Clang that we link, whether they are built from source or installed.

# Clang and LLVM refer to these libraries, but a compile hardly runs them.
set(CUDAJIT_LLVM_RARE
  clangAnalysisLifetimeSafety clangAPINotes clangASTMatchers clangEdit clangRewrite
  LLVMCFGuard LLVMCGData LLVMCoroutines LLVMCoverage LLVMDebugInfoCodeView LLVMFrontendDirective
  LLVMFrontendHLSL LLVMFrontendOffloading LLVMFrontendOpenMP LLVMInstrumentation LLVMObjCARCOpts
  LLVMObject LLVMProfileData LLVMRemarks)

set(CUDAJIT_LLVM_LIBRARIES
  clangLex clangParse clangSema clangAST clangBasic clangSerialization clangCodeGen
  LLVMSupport LLVMCore LLVMAnalysis LLVMInstCombine LLVMScalarOpts LLVMTransformUtils LLVMVectorize
  LLVMCodeGen LLVMCodeGenTypes LLVMSelectionDAG LLVMNVPTXCodeGen LLVMNVPTXDesc LLVMMC
  LLVMBitReader LLVMBitstreamReader
  clangFrontend clangAnalysis clangOptions clangSupport
  LLVMAggressiveInstCombine LLVMAsmPrinter LLVMBinaryFormat LLVMBitWriter LLVMDebugInfoDWARFLowLevel
  LLVMDemangle LLVMGlobalISel LLVMIRPrinter LLVMLinker LLVMMCParser LLVMNVPTXInfo LLVMOption LLVMPasses
  LLVMTarget LLVMTargetParser LLVMipo
  ${CUDAJIT_LLVM_RARE})

# CUDAJIT_CPU adds one of these lists. Each has LLVM's name for the back end.
set(CUDAJIT_LLVM_X86_LIBRARIES LLVMX86CodeGen LLVMX86Desc LLVMX86Info LLVMX86AsmParser LLVMMCDisassembler)
set(CUDAJIT_LLVM_AArch64_LIBRARIES LLVMAArch64CodeGen LLVMAArch64Desc LLVMAArch64Info LLVMAArch64AsmParser LLVMAArch64Utils)
