// Defines switch_stack for linux/stack.c, and a setjmp and longjmp that no sanitizer intercepts.
#ifndef CJ_AARCH64_STACK_SWITCH_H
#define CJ_AARCH64_STACK_SWITCH_H

// "hint #34" is BTI's landing pad for a call, which older processors pass over.
__asm__(".pushsection .text.switch_stack, \"ax\", @progbits\n"
        ".balign 4\n"
        ".type switch_stack, @function\n"
        "switch_stack: .cfi_startproc\n"
        "  hint #34\n"
        "  stp x29, x30, [sp, #-16]!; .cfi_def_cfa_offset 16\n"
        "  .cfi_offset x29, -16; .cfi_offset x30, -8\n"
        "  mov x29, sp; .cfi_def_cfa_register x29\n"
        "  mov sp, x2\n"
        "  blr x1\n"
        "  mov sp, x29\n"
        "  ldp x29, x30, [sp], #16; .cfi_def_cfa sp, 0\n"
        "  ret; .cfi_endproc\n"
        ".size switch_stack, . - switch_stack\n"

        ".macro each_saved_pair move\n"
        "  \\move x19, x20, [x0, #0]; \\move x21, x22, [x0, #16]; \\move x23, x24, [x0, #32]\n"
        "  \\move x25, x26, [x0, #48]; \\move x27, x28, [x0, #64]; \\move x29, x30, [x0, #80]\n"
        "  \\move d8, d9, [x0, #96]; \\move d10, d11, [x0, #112]\n"
        "  \\move d12, d13, [x0, #128]; \\move d14, d15, [x0, #144]\n"
        ".endm\n"
        "set_jump_point: hint #34; each_saved_pair stp\n"
        "  mov x2, sp; str x2, [x0, #160]; mov w0, #0; ret\n"
        "jump: hint #34; each_saved_pair ldp\n"
        "  ldr x2, [x0, #160]; mov sp, x2; mov w0, w1; ret\n"
        ".popsection\n");

// Clang has no __builtin_setjmp for aarch64.
typedef void *cj_jump_point[21];
int cj_set_jump_point(cj_jump_point point) __asm__("set_jump_point")
    __attribute__((visibility("hidden"), returns_twice));
void cj_jump(cj_jump_point point, int result) __asm__("jump")
    __attribute__((visibility("hidden"), noreturn));

#endif
