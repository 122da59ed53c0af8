# SPDX-License-Identifier: MIT
# A project that knows only of nvcc.
vector_add: vector_add.o
	nvcc $< -o $@ -Labsent-toolkit/lib64 -lcudart

%.o: %.cu
	nvcc -O2 -gencode arch=compute_80,code=sm_80 -Xcompiler -Wall -c $<
