# This file is included into LLVM's own CMake project. It makes the build cheaper and the code
# smaller without patching LLVM: it leaves out files that are never linked, precompiles headers, and
# optimises for speed only the files in llvm-profiled.txt, where compiles spend their time. Those
# files also follow CUDAJIT_PROFILE. All others are optimised for size.

# These files rarely run, so they are made as small as can be. They serve other languages, other
# processors, or debugging the compiler.
set(cudajit_cold_files
  "ObjC|OpenMP|OpenACC|HLSL|SYCL|Microsoft|Swift|APINotes|CodeComplete|Coroutine|CGBlocks|Coverage"
  "|ASTImporter|Dumper|Printer\\.|StructuralEquiv|ODRDiags|Comment|FormatString|ByteCode/"
  "|Sema(AMDGPU|ARM|AVR|BPF|DirectX|Hexagon|LoongArch|M68k|MIPS|MSP430|PPC|RISCV|SPIRV|SystemZ|Wasm|X86)"
  "|Targets/|TargetBuiltins/|LiveDebugValues|RegAlloc|Sched|Pipeliner|Outliner|WinEH|Wasm|COFF|MachO"
  "|CodeView|GOFF|DXContainer|DXIL|Statepoint|Matrix|SampleProfile|FastISel")
string(JOIN "" cudajit_cold_files ${cudajit_cold_files})

function(cudajit_precompiled_headers library out)
  set(support llvm/ADT/DenseMap.h llvm/ADT/STLExtras.h llvm/ADT/SmallVector.h llvm/ADT/StringRef.h
    llvm/Support/Error.h llvm/Support/raw_ostream.h)
  set(ir llvm/IR/Constants.h llvm/IR/IRBuilder.h llvm/IR/Instructions.h llvm/IR/IntrinsicInst.h
    llvm/IR/Module.h llvm/IR/PassManager.h llvm/Support/CommandLine.h)
  set(machine llvm/CodeGen/MachineFunctionPass.h llvm/CodeGen/MachineInstrBuilder.h
    llvm/CodeGen/MachineRegisterInfo.h llvm/CodeGen/TargetInstrInfo.h llvm/CodeGen/TargetLowering.h
    llvm/Target/TargetMachine.h)
  set(ast clang/AST/ASTContext.h clang/AST/Attr.h clang/AST/DeclObjC.h clang/AST/DeclTemplate.h
    clang/AST/ExprCXX.h clang/Basic/TargetInfo.h)
  set(headers)
  if(library STREQUAL clangCodeGen)
    set(headers "${LLVM_MAIN_SRC_DIR}/../clang/lib/CodeGen/CodeGenFunction.h")
  elseif(library MATCHES "^clang(Sema|Parse)$")
    set(headers ${ast} clang/Lex/Preprocessor.h clang/Sema/Sema.h)
  elseif(library MATCHES "^clang(AST|Analysis|Serialization|Frontend)$")
    set(headers ${ast})
  elseif(library MATCHES "CodeGen$|^LLVM(SelectionDAG|AsmPrinter|GlobalISel)$")
    set(headers ${ir} ${machine})
  elseif(library MATCHES "^LLVM(Core|Analysis|InstCombine|ScalarOpts|TransformUtils|Vectorize|ipo|Instrumentation|Coroutines)$")
    set(headers ${ir})
  elseif(library MATCHES "^(clangBasic|clangLex|LLVMMC|LLVMObject|LLVMDebugInfo(DWARF|CodeView))$")
    set(headers ${support})
  endif()
  list(TRANSFORM headers REPLACE "^(.+)$" "$<$<COMPILE_LANGUAGE:CXX>:<\\1$<ANGLE-R>>")
  set(${out} "${headers}" PARENT_SCOPE)
endfunction()

function(cudajit_tune_library library unlinked profiled)
  set(target ${library})
  if(TARGET obj.${library})
    set(target obj.${library})
  endif()
  target_compile_options(${target} PRIVATE -Os)
  set(hot_options -O2)
  set(cold_options)
  # Only Clang can use one precompiled header at two optimisation levels.
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    list(APPEND hot_options -Xclang -fno-validate-pch)
    if(CUDAJIT_PROFILE STREQUAL generate)
      list(APPEND hot_options -fprofile-generate)
    elseif(CUDAJIT_PROFILE)
      list(APPEND hot_options "-fprofile-use=${CUDAJIT_PROFILE}" -mllvm -pgo-cold-func-opt=minsize)
    endif()
    set(cold_options -Oz -Xclang -fno-validate-pch)
    cudajit_precompiled_headers(${library} headers)
    target_precompile_headers(${target} PRIVATE ${headers})
  endif()

  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.(c|cpp)$")
  set(stale ${unlinked} ${profiled})
  foreach(source IN LISTS sources)
    get_filename_component(name "${source}" NAME_WE)
    get_filename_component(path "${source}" ABSOLUTE BASE_DIR "${folder}")
    set(on SOURCE "${path}" TARGET_DIRECTORY ${target})
    if(name IN_LIST unlinked)
      set_property(${on} PROPERTY HEADER_FILE_ONLY ON)
      list(REMOVE_ITEM stale ${name})
    elseif(name IN_LIST profiled)
      set_property(${on} APPEND PROPERTY COMPILE_OPTIONS ${hot_options})
      list(REMOVE_ITEM stale ${name})
    elseif(library IN_LIST CUDAJIT_LLVM_RARE
        OR (source MATCHES "${cudajit_cold_files}" AND NOT path MATCHES "/Target/|SelectionDAG/|ScheduleDAG"))
      set_property(${on} APPEND PROPERTY COMPILE_OPTIONS ${cold_options})
    endif()
    if(name IN_LIST cudajit_without_pch)
      set_property(${on} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
  if(stale)
    message(SEND_ERROR "llvm-unlinked.txt or llvm-profiled.txt lists files that ${library} does not have: ${stale}. "
      "See docs/upgrading-llvm.md.")
  endif()
endfunction()

# These files define a name that the precompiled headers make ambiguous.
set(cudajit_without_pch CGLoopInfo TextDiagnostic)

function(cudajit_tune)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  include("${here}/llvm-libraries.cmake")
  foreach(kind unlinked profiled)
    set(file "${here}/llvm-${kind}.txt")
    if(kind STREQUAL unlinked AND TARGET LLVMAArch64CodeGen)
      set(file "${here}/llvm-unlinked-aarch64.txt")
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    file(STRINGS "${file}" lines REGEX "^[^#]")
    foreach(line IN LISTS lines)
      string(REPLACE " " ";" names "${line}")
      list(POP_FRONT names library)
      list(APPEND ${kind}_${library} ${names})
    endforeach()
  endforeach()
  # Unless an installed TableGen is used, the build links its own, which needs more of these. A
  # build folder keeps its first choice, even if TableGen is installed later.
  if(NOT IS_ABSOLUTE "${LLVM_TABLEGEN}" OR NOT IS_ABSOLUTE "${CLANG_TABLEGEN}")
    unset(unlinked_LLVMSupport)
    unset(unlinked_LLVMDemangle)
  endif()
  # llvm::call_once needs this file there.
  if(WIN32)
    list(REMOVE_ITEM unlinked_LLVMSupport Atomic)
  endif()
  foreach(library IN LISTS CUDAJIT_LLVM_LIBRARIES CUDAJIT_LLVM_X86_LIBRARIES CUDAJIT_LLVM_AArch64_LIBRARIES)
    if(TARGET ${library})
      cudajit_tune_library(${library} "${unlinked_${library}}" "${profiled_${library}}")
    endif()
  endforeach()
endfunction()

cmake_language(DEFER CALL cudajit_tune)
