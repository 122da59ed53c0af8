// SPDX-License-Identifier: MIT
/*
 * The many names for a copy or a fill. Each shape has one function here, which
 * serves both the blocking and the Async call.
 */
#include "libuser/cuda/work.h"

/* Where a call puts its work, and whether it may wait. */
struct turn {
	cudaStream_t stream;
	unsigned int flags;
};

static const struct turn blocking = { NULL, CUDART_BLOCKING };

static struct turn async(cudaStream_t stream)
{
	return (struct turn){ stream, 0 };
}

static cudaError_t box(struct turn turn, const struct cudaMemcpy3DParms *copy)
{
	struct cudart_work work = { .type = cudaGraphNodeTypeMemcpy };

	if (!copy)
		return cudaErrorInvalidValue;
	if (cudart_copy_is_empty(copy))
		return cudart_enter();
	work.copy = *copy;
	return cudart_submit(turn.stream, &work, turn.flags);
}

static cudaError_t line(struct turn turn, void *dst, const void *src,
			size_t bytes, enum cudaMemcpyKind kind)
{
	struct cudaMemcpy3DParms copy =
		cudart_linear_copy(dst, src, bytes, kind);

	return box(turn, &copy);
}

static cudaError_t peer_line(struct turn turn, void *dst, int dst_device,
			     const void *src, int src_device, size_t bytes)
{
	return STEPS(cudart_check_device(dst_device),
		     cudart_check_device(src_device),
		     line(turn, dst, src, bytes, cudaMemcpyDeviceToDevice));
}

static cudaError_t peer_box(struct turn turn,
			    const struct cudaMemcpy3DPeerParms *p)
{
	struct cudaMemcpy3DParms copy;

	if (!p)
		return cudaErrorInvalidValue;
	copy = (struct cudaMemcpy3DParms){
		p->srcArray, p->srcPos, p->srcPtr, p->dstArray,
		p->dstPos,   p->dstPtr, p->extent, cudaMemcpyDeviceToDevice,
	};
	return STEPS(cudart_check_device(p->dstDevice),
		     cudart_check_device(p->srcDevice), box(turn, &copy));
}

static cudaError_t check_direction(enum cudaMemcpyKind kind,
				   enum cudaMemcpyKind usual)
{
	return cudart_require(kind == usual ||
				      kind == cudaMemcpyDeviceToDevice ||
				      kind == cudaMemcpyDefault,
			      cudaErrorInvalidMemcpyDirection);
}

static cudaError_t to_symbol(struct turn turn, const void *symbol,
			     const void *src, size_t bytes, size_t offset,
			     enum cudaMemcpyKind kind)
{
	void *dst = NULL;

	return STEPS(cudart_symbol(symbol, offset, bytes, &dst),
		     check_direction(kind, cudaMemcpyHostToDevice),
		     line(turn, dst, src, bytes, kind));
}

static cudaError_t from_symbol(struct turn turn, void *dst, const void *symbol,
			       size_t bytes, size_t offset,
			       enum cudaMemcpyKind kind)
{
	void *src = NULL;

	return STEPS(cudart_symbol(symbol, offset, bytes, &src),
		     check_direction(kind, cudaMemcpyDeviceToHost),
		     line(turn, dst, src, bytes, kind));
}

/* One side of a two-dimensional copy: rows in memory, or a place in an array. */
struct rows {
	const void *start;
	size_t pitch;
	bool is_array;
	cudaArray_const_t array;
	size_t x, y; /* x counts bytes */
};

static struct rows in_memory(const void *start, size_t pitch)
{
	return (struct rows){ .start = start, .pitch = pitch };
}

static struct rows in_array(cudaArray_const_t array, size_t x, size_t y)
{
	return (struct rows){ .is_array = true, .array = array, .x = x, .y = y };
}

/* Finds the memory of a place in an array, where there is room for the rows. */
static cudaError_t locate(struct rows *side, size_t width, size_t height,
			  enum cudaMemcpyKind kind, enum cudaMemcpyKind usual)
{
	cudaArray_const_t array = side->array;
	size_t rows;
	cudaError_t err;

	if (!side->is_array)
		return cudaSuccess;
	err = STEPS(cudart_check_array(array), check_direction(kind, usual));
	if (err)
		return err;
	side->pitch =
		array->extent.width * cudart_element_bytes(&array->format);
	rows = array->extent.height ?: 1;
	if (side->x > side->pitch || width > side->pitch - side->x ||
	    side->y > rows || height > rows - side->y)
		return cudaErrorInvalidValue;
	side->start = array->data + side->y * side->pitch + side->x;
	return cudaSuccess;
}

static cudaError_t rectangle(struct turn turn, struct rows dst, struct rows src,
			     size_t width, size_t height,
			     enum cudaMemcpyKind kind)
{
	cudaError_t err = STEPS(
		locate(&dst, width, height, kind, cudaMemcpyHostToDevice),
		locate(&src, width, height, kind, cudaMemcpyDeviceToHost));
	struct cudaMemcpy3DParms copy = {
		.dstPtr = { (void *)dst.start, dst.pitch, width, height },
		.srcPtr = { (void *)src.start, src.pitch, width, height },
		.extent = make_cudaExtent(width, height, 1),
		.kind = kind,
	};

	return STEPS(err, box(turn, &copy));
}

/* The removed calls see an array as its rows end to end, which it is here. */
static cudaError_t run_of_rows(struct turn turn, struct rows dst,
			       struct rows src, size_t bytes,
			       enum cudaMemcpyKind kind)
{
	return STEPS(locate(&dst, 1, 1, kind, cudaMemcpyHostToDevice),
		     locate(&src, 1, 1, kind, cudaMemcpyDeviceToHost),
		     line(turn, (void *)dst.start, src.start, bytes, kind));
}

static cudaError_t fill(struct turn turn, void *dst, size_t pitch, int value,
			size_t width, size_t height)
{
	struct cudart_work work = {
		.type = cudaGraphNodeTypeMemset,
		.fill = { dst, pitch, (unsigned char)value, 1, width, height },
	};

	return cudart_submit(turn.stream, &work, turn.flags);
}

static cudaError_t fill_box(struct turn turn, struct cudaPitchedPtr dst,
			    int value, struct cudaExtent size)
{
	cudaError_t err =
		cudart_valid(size.depth <= 1 || size.height <= dst.ysize);

	if (!size.width || !size.height)
		return cudaSuccess;
	for (size_t z = 0; z < size.depth && !err; z++)
		err = fill(turn, (char *)dst.ptr + z * dst.pitch * dst.ysize,
			   dst.pitch, value, size.width, size.height);
	return err;
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t bytes,
		       enum cudaMemcpyKind kind)
{
	return cudart_leave(line(blocking, dst, src, bytes, kind));
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t bytes,
			    enum cudaMemcpyKind kind, cudaStream_t stream)
{
	return cudart_leave(line(async(stream), dst, src, bytes, kind));
}

cudaError_t cudaMemcpyPeer(void *dst, int dst_device, const void *src,
			   int src_device, size_t bytes)
{
	return cudart_leave(
		peer_line(blocking, dst, dst_device, src, src_device, bytes));
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int dst_device, const void *src,
				int src_device, size_t bytes,
				cudaStream_t stream)
{
	return cudart_leave(peer_line(async(stream), dst, dst_device, src,
				      src_device, bytes));
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *copy)
{
	return cudart_leave(box(blocking, copy));
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *copy,
			      cudaStream_t stream)
{
	return cudart_leave(box(async(stream), copy));
}

cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *copy)
{
	return cudart_leave(peer_box(blocking, copy));
}

cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *copy,
				  cudaStream_t stream)
{
	return cudart_leave(peer_box(async(stream), copy));
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src,
			       size_t bytes, size_t offset,
			       enum cudaMemcpyKind kind)
{
	return cudart_leave(
		to_symbol(blocking, symbol, src, bytes, offset, kind));
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src,
				    size_t bytes, size_t offset,
				    enum cudaMemcpyKind kind,
				    cudaStream_t stream)
{
	return cudart_leave(
		to_symbol(async(stream), symbol, src, bytes, offset, kind));
}

cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t bytes,
				 size_t offset, enum cudaMemcpyKind kind)
{
	return cudart_leave(
		from_symbol(blocking, dst, symbol, bytes, offset, kind));
}

cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol,
				      size_t bytes, size_t offset,
				      enum cudaMemcpyKind kind,
				      cudaStream_t stream)
{
	return cudart_leave(
		from_symbol(async(stream), dst, symbol, bytes, offset, kind));
}

cudaError_t cudaMemcpy2D(void *dst, size_t dpitch, const void *src,
			 size_t spitch, size_t width, size_t height,
			 enum cudaMemcpyKind kind)
{
	return cudart_leave(rectangle(blocking, in_memory(dst, dpitch),
				      in_memory(src, spitch), width, height,
				      kind));
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src,
			      size_t spitch, size_t width, size_t height,
			      enum cudaMemcpyKind kind, cudaStream_t stream)
{
	return cudart_leave(rectangle(async(stream), in_memory(dst, dpitch),
				      in_memory(src, spitch), width, height,
				      kind));
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t x, size_t y,
				const void *src, size_t spitch, size_t width,
				size_t height, enum cudaMemcpyKind kind)
{
	return cudart_leave(rectangle(blocking, in_array(dst, x, y),
				      in_memory(src, spitch), width, height,
				      kind));
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t x, size_t y,
				     const void *src, size_t spitch,
				     size_t width, size_t height,
				     enum cudaMemcpyKind kind,
				     cudaStream_t stream)
{
	return cudart_leave(rectangle(async(stream), in_array(dst, x, y),
				      in_memory(src, spitch), width, height,
				      kind));
}

cudaError_t cudaMemcpy2DFromArray(void *dst, size_t dpitch,
				  cudaArray_const_t src, size_t x, size_t y,
				  size_t width, size_t height,
				  enum cudaMemcpyKind kind)
{
	return cudart_leave(rectangle(blocking, in_memory(dst, dpitch),
				      in_array(src, x, y), width, height,
				      kind));
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *dst, size_t dpitch,
				       cudaArray_const_t src, size_t x,
				       size_t y, size_t width, size_t height,
				       enum cudaMemcpyKind kind,
				       cudaStream_t stream)
{
	return cudart_leave(rectangle(async(stream), in_memory(dst, dpitch),
				      in_array(src, x, y), width, height,
				      kind));
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t dst, size_t dx, size_t dy,
				     cudaArray_const_t src, size_t sx,
				     size_t sy, size_t width, size_t height,
				     enum cudaMemcpyKind kind)
{
	return cudart_leave(rectangle(blocking, in_array(dst, dx, dy),
				      in_array(src, sx, sy), width, height,
				      kind));
}

cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t x, size_t y,
			      const void *src, size_t bytes,
			      enum cudaMemcpyKind kind)
{
	return cudart_leave(run_of_rows(blocking, in_array(dst, x, y),
					in_memory(src, 0), bytes, kind));
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t dst, size_t x, size_t y,
				   const void *src, size_t bytes,
				   enum cudaMemcpyKind kind,
				   cudaStream_t stream)
{
	return cudart_leave(run_of_rows(async(stream), in_array(dst, x, y),
					in_memory(src, 0), bytes, kind));
}

cudaError_t cudaMemcpyFromArray(void *dst, cudaArray_const_t src, size_t x,
				size_t y, size_t bytes,
				enum cudaMemcpyKind kind)
{
	return cudart_leave(run_of_rows(blocking, in_memory(dst, 0),
					in_array(src, x, y), bytes, kind));
}

cudaError_t cudaMemcpyFromArrayAsync(void *dst, cudaArray_const_t src, size_t x,
				     size_t y, size_t bytes,
				     enum cudaMemcpyKind kind,
				     cudaStream_t stream)
{
	return cudart_leave(run_of_rows(async(stream), in_memory(dst, 0),
					in_array(src, x, y), bytes, kind));
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t dst, size_t dx, size_t dy,
				   cudaArray_const_t src, size_t sx, size_t sy,
				   size_t bytes, enum cudaMemcpyKind kind)
{
	return cudart_leave(run_of_rows(blocking, in_array(dst, dx, dy),
					in_array(src, sx, sy), bytes, kind));
}

cudaError_t cudaMemset(void *dst, int value, size_t bytes)
{
	return cudart_leave(fill(blocking, dst, bytes, value, bytes, 1));
}

cudaError_t cudaMemsetAsync(void *dst, int value, size_t bytes,
			    cudaStream_t stream)
{
	return cudart_leave(fill(async(stream), dst, bytes, value, bytes, 1));
}

cudaError_t cudaMemset2D(void *dst, size_t pitch, int value, size_t width,
			 size_t height)
{
	return cudart_leave(fill(blocking, dst, pitch, value, width, height));
}

cudaError_t cudaMemset2DAsync(void *dst, size_t pitch, int value, size_t width,
			      size_t height, cudaStream_t stream)
{
	return cudart_leave(
		fill(async(stream), dst, pitch, value, width, height));
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr dst, int value,
			 struct cudaExtent extent)
{
	return cudart_leave(fill_box(blocking, dst, value, extent));
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr dst, int value,
			      struct cudaExtent extent, cudaStream_t stream)
{
	return cudart_leave(fill_box(async(stream), dst, value, extent));
}
