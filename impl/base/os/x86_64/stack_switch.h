// Defines switch_stack for linux/stack.c, and a setjmp and longjmp that no sanitizer intercepts.
#ifndef CJ_X86_64_STACK_SWITCH_H
#define CJ_X86_64_STACK_SWITCH_H

__asm__(".pushsection .text.switch_stack, \"ax\", @progbits\n"
        ".type switch_stack, @function\n"
        "switch_stack: .cfi_startproc\n"
        "  push %rbp; .cfi_def_cfa_offset 16; .cfi_offset %rbp, -16\n"
        "  mov %rsp, %rbp; .cfi_def_cfa_register %rbp\n"
        "  mov %rdx, %rsp\n"
        "  call *%rsi\n"
        "  leave; .cfi_def_cfa %rsp, 8\n"
        "  ret; .cfi_endproc\n"
        ".size switch_stack, . - switch_stack\n"
        ".popsection\n");

typedef void *cj_jump_point[5];
#define cj_set_jump_point __builtin_setjmp
#define cj_jump __builtin_longjmp

#endif
