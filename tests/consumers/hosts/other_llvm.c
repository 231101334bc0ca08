// A host that makes PTX with an LLVM of its own, before and after it uses cudajit.
#include "use.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

static int use_own_llvm(void) {
  const char *triple = "nvptx64-nvidia-cuda";
  LLVMTargetRef target;
  char *message;
  if (LLVMGetTargetFromTriple(triple, &target, &message)) return 1;
  LLVMModuleRef module = LLVMModuleCreateWithName("host");
  LLVMValueRef function =
      LLVMAddFunction(module, "answer", LLVMFunctionType(LLVMInt32Type(), NULL, 0, 0));
  LLVMBuilderRef builder = LLVMCreateBuilder();
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlock(function, ""));
  LLVMBuildRet(builder, LLVMConstInt(LLVMInt32Type(), 4242, 0));
  LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
      target, triple, "sm_50", "", LLVMCodeGenLevelDefault, LLVMRelocDefault, LLVMCodeModelDefault);
  LLVMMemoryBufferRef ptx;
  if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMAssemblyFile, &message, &ptx))
    return 1;
  return !memmem(LLVMGetBufferStart(ptx), LLVMGetBufferSize(ptx), "4242", 4);
}

int main(void) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  int before = use_own_llvm();
  return before || use_cudajit() || use_own_llvm();
}
