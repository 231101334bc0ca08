// The module cudajit._launch: the quick path of Kernel.launch. It takes only arguments of the kinds
// that the Python code has already checked for this kernel, and leaves every other launch to that
// code. So it has no error messages of its own.
#define Py_LIMITED_API 0x030b0000
#include <Python.h>

#include "cudajit.h"

#include <stdbool.h>

enum { MOST_ARGUMENTS = 32 };

// The items of the tuples that _kernel.py and _arguments.py make.
enum { PLAN_KERNEL, PLAN_DEVICE, PLAN_INDEX, PLAN_RULES, PLAN_READERS };
enum { RULE_KIND, RULE_SIZE, RULE_LEAST, RULE_MOST, RULE_ACCEPTED };
enum { READER_ARRAY, READER_STREAM };
enum { ARRAY_POINTER, ARRAY_ELEMENT, ARRAY_IS_CONTIGUOUS, ARRAY_INDEX };

static PyObject *item(PyObject *tuple, int index) { return PyTuple_GetItem(tuple, index); }

static bool read_size(PyObject *given, uint32_t *size) {
  long long value = PyLong_Check(given) ? PyLong_AsLongLong(given) : 0;
  *size = (uint32_t)value;
  return value > 0 && value <= UINT32_MAX;
}

static bool read_extent(PyObject *given, uint32_t sizes[3]) {
  if (!PyTuple_Check(given)) return read_size(given, sizes);
  Py_ssize_t count = PyTuple_Size(given);
  for (int i = 0; i < count; i++)
    if (i == 3 || !read_size(item(given, i), &sizes[i])) return false;
  return count > 0;
}

static bool accepts(PyObject *rule, PyObject *key) {
  return PySet_Contains(item(rule, RULE_ACCEPTED), key) == 1;
}

static bool read_number(PyObject *rule, PyObject *given, cudajit_arg *arg) {
  if (!accepts(rule, (PyObject *)Py_TYPE(given))) return false;
  if (arg->kind == CUDAJIT_KIND_FLOAT) {
    double value = PyFloat_AsDouble(given);
    *arg = arg->size == sizeof(float) ? cudajit_arg_f32((float)value) : cudajit_arg_f64(value);
    return true;
  }
  arg->value.i64 = PyLong_AsLongLong(given);
  return arg->value.i64 >= PyLong_AsLongLong(item(rule, RULE_LEAST)) &&
         arg->value.i64 <= PyLong_AsLongLong(item(rule, RULE_MOST));
}

// *current is the function that gives the stream of the arrays so far, which they must all share.
static bool read_array(PyObject *plan, PyObject *rule, PyObject *given, cudajit_arg *arg,
                       PyObject **current) {
  PyObject *reader = PyDict_GetItem(item(plan, PLAN_READERS), (PyObject *)Py_TYPE(given));
  PyObject *found =
      reader ? PyObject_CallFunctionObjArgs(item(reader, READER_ARRAY), given, NULL) : NULL;
  if (!found) return false;
  arg->value.pointer = PyLong_AsVoidPtr(item(found, ARRAY_POINTER));
  bool fits = item(found, ARRAY_IS_CONTIGUOUS) == Py_True &&
              accepts(rule, item(found, ARRAY_ELEMENT)) &&
              PyLong_AsLong(item(found, ARRAY_INDEX)) == PyLong_AsLong(item(plan, PLAN_INDEX));
  Py_DECREF(found);
  PyObject *own = item(reader, READER_STREAM);
  if (own == Py_None) return fits;
  fits &= !*current || *current == own;
  *current = own;
  return fits;
}

static bool read_arguments(PyObject *plan, PyObject *given, cudajit_arg *args, PyObject **current) {
  PyObject *rules = item(plan, PLAN_RULES);
  Py_ssize_t count = PyTuple_Size(given);
  if (count > MOST_ARGUMENTS || count != PyTuple_Size(rules)) return false;
  for (int i = 0; i < count; i++) {
    PyObject *rule = item(rules, i);
    args[i] = (cudajit_arg){.kind = (uint32_t)PyLong_AsLong(item(rule, RULE_KIND)),
                            .size = (uint32_t)PyLong_AsLong(item(rule, RULE_SIZE))};
    if (!(args[i].kind == CUDAJIT_KIND_POINTER
              ? read_array(plan, rule, item(given, i), &args[i], current)
              : read_number(rule, item(given, i), &args[i])) ||
        PyErr_Occurred())
      return false;
  }
  return true;
}

static void *native_stream(PyObject *plan, PyObject *current) {
  PyObject *found = PyObject_CallFunctionObjArgs(current, item(plan, PLAN_INDEX), NULL);
  void *native = found ? PyLong_AsVoidPtr(found) : NULL;
  Py_XDECREF(found);
  return native;
}

// launch(plan, grid, block, arguments, shared_bytes, stream): the stream is a cudajit_stream, or 0
// for the arrays' own. Returns None after a success, the address of a cudajit_error after a
// failure, or 0 if it does not take this launch.
static PyObject *launch(PyObject *module, PyObject *const *given, Py_ssize_t count) {
  (void)module;
  if (count != 6) return PyErr_Format(PyExc_TypeError, "launch takes 6 arguments");
  PyObject *plan = given[0];
  PyObject *current = NULL;
  cudajit_arg args[MOST_ARGUMENTS];
  cudajit_launch_desc desc = {sizeof desc, .shared_bytes = PyLong_AsSize_t(given[4]),
                              .stream = PyLong_AsVoidPtr(given[5])};
  bool is_taken = !PyErr_Occurred() && read_extent(given[1], desc.grid) &&
                  read_extent(given[2], desc.block) &&
                  read_arguments(plan, given[3], args, &current);
  void *native = is_taken && current && !desc.stream ? native_stream(plan, current) : NULL;
  if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_Exception)) return NULL;
  if (!is_taken || PyErr_Occurred()) return PyErr_Clear(), PyLong_FromLong(0);

  cudajit_kernel *kernel = PyLong_AsVoidPtr(item(plan, PLAN_KERNEL));
  cudajit_device *device = PyLong_AsVoidPtr(item(plan, PLAN_DEVICE));
  size_t arg_count = (size_t)PyTuple_Size(given[3]);
  PyThreadState *state = PyEval_SaveThread();
  cudajit_error *error = native ? cudajit_stream_wrap(device, native, &desc.stream) : NULL;
  if (!error) error = cudajit_launch(kernel, &desc, args, arg_count);
  if (native) cudajit_stream_release(desc.stream);
  PyEval_RestoreThread(state);
  return error ? PyLong_FromVoidPtr(error) : Py_NewRef(Py_None);
}

static PyMethodDef methods[] = {
    {"launch", (PyCFunction)(void (*)(void))launch, METH_FASTCALL, NULL}, {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_launch", .m_methods = methods};

// NOLINTNEXTLINE(misc-use-internal-linkage)
PyMODINIT_FUNC PyInit__launch(void) { return PyModuleDef_Init(&definition); }
