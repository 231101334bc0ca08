// Loads the ELF object of a program that was compiled for the CPU. It needs none of LLVM.
#ifndef CJ_OBJECT_H
#define CJ_OBJECT_H

#include "base/os/machine_code.h"
#include "program/program.h"
#include "run/cpu/allocations.h"

// Returns 0 if the table lacks the name.
uintptr_t cj_import_find(const cj_import *table, size_t count, const char *name);
// Finds a helper function that the code generator calls implicitly, or returns 0.
uintptr_t cj_import_helper(const char *name);
float cj_float_of_half(uint16_t half);

typedef struct {
  // Returns the address of a symbol that the object uses but does not define, or 0.
  uintptr_t (*resolve)(const void *context, const char *name);
  const void *context;
  void *handle; // what the object's __dso_handle points to
} cj_linking;

typedef struct cj_object cj_object;

// Returns an error that says why this processor cannot run the program, or NULL if it can.
cudajit_error *cj_object_accepts(const cudajit_program *program);
cudajit_error *cj_object_load(const cudajit_program *program, cj_linking linking,
                              cj_object **object);
// Returns the address of a global symbol that the object defines, or NULL.
void *cj_object_symbol(const cj_object *object, const char *name);
cj_range cj_object_range(const cj_object *object);
bool cj_object_contains(const cj_object *object, const void *address, size_t size);
// Runs the object's constructors, or its destructors.
void cj_object_run(const cj_object *object, bool constructors);
void cj_object_free(cj_object *object);

#endif
