# This is how a project builds with nvcc.
NVCC ?= nvcc
FLAGS = -O2 -g -std=c++17 -gencode arch=compute_75,code=sm_75 -gencode=arch=compute_90,code=[sm_90,compute_90] \
  -rdc=true -lineinfo --use_fast_math -Xcompiler -Wall,-fPIC -Xptxas -v -I/usr/local/cuda/include -DDIGIT=3 -MMD

app: main.o libpart.a new.o read.o
	$(NVCC) $(FLAGS) main.o new.o read.o -L. -lpart -lcudart -lm -o $@
libpart.a: part.o
	$(NVCC) -lib $^ -o $@
%.o: %.cu
	$(NVCC) $(FLAGS) -c $< -o $@
%.o: %.cpp
	$(NVCC) $(FLAGS) -c $<
%.o: %.c
	$(NVCC) $(FLAGS) -c $<
-include *.d
