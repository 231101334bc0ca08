// CJ_FORWARDING_FUNCTION is the assembly for a function that passes its call on without knowing its
// parameters. It keeps every register that can hold an argument while it calls `finder`, and then
// jumps to the address that `finder` returned, with the caller's stack.
#ifndef CJ_OS_FORWARDING_H
#define CJ_OS_FORWARDING_H

// clang-format off
#ifdef __aarch64__
#define CJ_FORWARDING_FUNCTION(name, finder) \
  ".pushsection .text\n" \
  ".balign 4\n" \
  ".globl " name "\n" \
  ".type " name ", @function\n" \
  name ":\n" \
  "  .cfi_startproc\n" \
  "  hint #34\n" \
  "  stp x29, x30, [sp, #-224]!\n" \
  "  .cfi_def_cfa_offset 224; .cfi_offset x29, -224; .cfi_offset x30, -216\n" \
  "  .macro each_argument_pair move\n" \
  "    \\move x0, x1, [sp, #16]; \\move x2, x3, [sp, #32]; \\move x4, x5, [sp, #48]\n" \
  "    \\move x6, x7, [sp, #64]; \\move x8, x9, [sp, #80]\n" \
  "    \\move q0, q1, [sp, #96]; \\move q2, q3, [sp, #128]\n" \
  "    \\move q4, q5, [sp, #160]; \\move q6, q7, [sp, #192]\n" \
  "  .endm\n" \
  "  each_argument_pair stp\n" \
  "  bl " finder "\n" \
  "  mov x16, x0\n" \
  "  each_argument_pair ldp\n" \
  "  ldp x29, x30, [sp], #224\n" \
  "  .cfi_def_cfa_offset 0; .cfi_restore x29; .cfi_restore x30\n" \
  "  br x16\n" \
  "  .cfi_endproc\n" \
  ".size " name ", . - " name "\n" \
  ".popsection\n"
#elif defined _WIN32
#define CJ_FORWARDING_FUNCTION(name, finder) \
  ".pushsection .drectve, \"yn\"\n" \
  ".ascii \" -export:" name "\"\n" \
  ".popsection\n" \
  ".pushsection .text\n" \
  ".globl " name "\n" \
  ".seh_proc " name "\n" \
  name ":\n" \
  "  sub $136, %rsp\n" \
  "  .seh_stackalloc 136\n" \
  "  .seh_endprologue\n" \
  "  mov %rcx, 32(%rsp); mov %rdx, 40(%rsp); mov %r8, 48(%rsp); mov %r9, 56(%rsp)\n" \
  "  .irp each, 0, 1, 2, 3; movups %xmm\\each, 64 + 16 * \\each(%rsp); .endr\n" \
  "  call " finder "\n" \
  "  mov 32(%rsp), %rcx; mov 40(%rsp), %rdx; mov 48(%rsp), %r8; mov 56(%rsp), %r9\n" \
  "  .irp each, 0, 1, 2, 3; movups 64 + 16 * \\each(%rsp), %xmm\\each; .endr\n" \
  "  add $136, %rsp\n" \
  "  rex64 jmp *%rax\n" \
  ".seh_endproc\n" \
  ".popsection\n"
#else
#define CJ_FORWARDING_FUNCTION(name, finder) \
  ".pushsection .text\n" \
  ".globl " name "\n" \
  ".type " name ", @function\n" \
  name ":\n" \
  "  .cfi_startproc\n" \
  "  endbr64\n" \
  "  .irp each, rdi, rsi, rdx, rcx, r8, r9, rax\n" \
  "    push %\\each\n" \
  "    .cfi_adjust_cfa_offset 8\n" \
  "  .endr\n" \
  "  sub $128, %rsp\n" \
  "  .cfi_adjust_cfa_offset 128\n" \
  "  .irp each, 0, 1, 2, 3, 4, 5, 6, 7\n" \
  "    movups %xmm\\each, 16 * \\each(%rsp)\n" \
  "  .endr\n" \
  "  call " finder "\n" \
  "  mov %rax, %r11\n" \
  "  .irp each, 0, 1, 2, 3, 4, 5, 6, 7\n" \
  "    movups 16 * \\each(%rsp), %xmm\\each\n" \
  "  .endr\n" \
  "  add $128, %rsp\n" \
  "  .cfi_adjust_cfa_offset -128\n" \
  "  .irp each, rax, r9, r8, rcx, rdx, rsi, rdi\n" \
  "    pop %\\each\n" \
  "    .cfi_adjust_cfa_offset -8\n" \
  "  .endr\n" \
  "  jmp *%r11\n" \
  "  .cfi_endproc\n" \
  ".size " name ", . - " name "\n" \
  ".popsection\n"
#endif
// clang-format on

#endif
