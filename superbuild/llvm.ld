/* For the partial link of the bridge with LLVM. Merges a quarter of a million sections into a few,
 * so that users' links are quick, and takes the static constructors out of .init_array, so that
 * impl/bridge/guard.cpp runs them at the first compile instead of the loader at every start. */
SECTIONS {
  .text.unlikely.cudajit 0 : { *(.text.startup .text.startup.* .text.unlikely .text.unlikely.*) }
  .text.cudajit 0 : { *(.text .text.*) }
  .rodata.str1.1 0 : { *(.rodata.str1.1 .rodata.*.str1.1) }
  .rodata.cudajit 0 : { *(.rodata .rodata.*) }
  .data.rel.ro.cudajit 0 : {
    cj_constructors = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(*(.init_array))
    cj_constructors_end = .;
    *(.data.rel.ro .data.rel.ro.*)
  }
  .data.cudajit 0 : { cj_data = .; *(.data .data.*) cj_data_end = .; }
  .bss.cudajit 0 : { cj_zeros = .; *(.bss .bss.*) cj_zeros_end = .; }
  .tdata 0 : { *(.tdata .tdata.*) }
  .tbss 0 : { *(.tbss .tbss.*) }
  /* Nothing unwinds through LLVM: a compile ends by returning or by longjmp. */
  /DISCARD/ : {
    *(.eh_frame .gcc_except_table .gcc_except_table.* .llvm_addrsig .comment .debug_* .note.stapsdt
      .stapsdt.base .note.gnu.property .tm_clone_table .fini_array .fini_array.* .linker-options)
  }
}
