// Loads the ELF object of a program that was compiled for the CPU. It needs none of LLVM.
#ifndef CJ_OBJECT_H
#define CJ_OBJECT_H

#include "program/program.h"

typedef struct {
  const char *name;
  void (*address)(void);
} cj_import;
#define CJ_IMPORT(function) {#function, (void (*)(void))(function)},

// 0 when the table lacks the name.
uintptr_t cj_import_find(const cj_import *table, size_t count, const char *name);
// The functions that the code generator calls by itself.
uintptr_t cj_import_helper(const char *name);
float cj_float_of_half(uint16_t half);

typedef struct {
  // Gives the address for a name that the object uses and does not define, or 0.
  uintptr_t (*resolve)(const void *context, const char *name);
  const void *context;
  void *handle; // what the object's __dso_handle points to
} cj_linking;

typedef struct cj_object cj_object;

// Why this processor cannot run the program, or NULL.
cudajit_error *cj_object_accepts(const cudajit_program *program);
cudajit_error *cj_object_load(const cudajit_program *program, cj_linking linking,
                              cj_object **object);
// Of a global symbol that it defines, or NULL.
void *cj_object_symbol(const cj_object *object, const char *name);
bool cj_object_contains(const cj_object *object, const void *address, size_t size);
// Runs its constructors, or its destructors.
void cj_object_run(const cj_object *object, bool constructors);
void cj_object_free(cj_object *object);

#endif
