// usage: host DEVICE
// Many goroutines run a kernel, while Go moves them between threads, ends threads, and sends
// signals for its profiler and its garbage collector.
package main

// #cgo LDFLAGS: -lcudajit -ldl -lpthread -lm
// #include "cudajit.h"
import "C"

import (
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"runtime/pprof"
	"sync"
	"unsafe"
)

const source = "__global__ void add(int *sums) { sums[threadIdx.x] += threadIdx.x; }"
const workers, rounds, threads = 32, 100, 8

func check(failure *C.cudajit_error) {
	if failure != nil {
		log.Fatal(C.GoString(C.cudajit_error_message(failure)))
	}
}

func work(device *C.cudajit_device, kernel *C.cudajit_kernel) {
	var sums [threads]int32
	var memory unsafe.Pointer
	size := C.size_t(unsafe.Sizeof(sums))
	check(C.cudajit_alloc(device, size, &memory))
	check(C.cudajit_fill(device, memory, 0, size, nil))
	launch := C.cudajit_launch_desc{grid: [3]C.uint32_t{1}, block: [3]C.uint32_t{threads}}
	launch.struct_size = C.sizeof_cudajit_launch_desc
	argument := C.cudajit_arg_pointer(memory)
	for round := 0; round < rounds; round++ {
		check(C.cudajit_launch(kernel, &launch, &argument, 1))
		if round%10 == 0 {
			runtime.GC()
		}
		runtime.Gosched()
	}
	check(C.cudajit_download(device, unsafe.Pointer(&sums), memory, size, nil))
	for i, sum := range sums {
		if int(sum) != i*rounds {
			log.Fatalf("sum %d is %d", i, sum)
		}
	}
	check(C.cudajit_free(device, memory))
}

func main() {
	if failure := pprof.StartCPUProfile(io.Discard); failure != nil {
		log.Fatal(failure)
	}
	var device *C.cudajit_device
	var program *C.cudajit_program
	var module *C.cudajit_module
	var kernel *C.cudajit_kernel
	check(C.cudajit_device_open(C.CString(os.Args[1]), &device))
	compile := C.cudajit_compile_desc{struct_size: C.sizeof_cudajit_compile_desc}
	compile.source = C.CString(source)
	compile.target = C.cudajit_device_describe(device).target
	check(C.cudajit_compile(&compile, &program))
	check(C.cudajit_module_load(device, program, &module))
	check(C.cudajit_module_kernel(module, C.CString("add"), &kernel))

	var group sync.WaitGroup
	for worker := 0; worker < workers; worker++ {
		group.Add(1)
		go func(endsItsThread bool) {
			defer group.Done()
			if endsItsThread {
				runtime.LockOSThread()
			}
			work(device, kernel)
		}(worker%2 == 0)
	}
	group.Wait()
	fmt.Println("all sums are right")
}
