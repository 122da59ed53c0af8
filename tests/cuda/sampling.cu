// SPDX-License-Identifier: MIT
/* Texture and surface objects of every shape and format, bit for bit. */
#include "show.h"

#define POINTS 256

enum shape {
	LINE,
	PLANE,
	VOLUME,
	LINES,
	PLANES,
	CUBE,
	CUBES,
	GATHER,
	LOD,
	FETCH,
	PITCHED
};

struct format {
	const char *name;
	int bits, channels;
	cudaChannelFormatKind kind;
	bool normalized;
};

static const format formats[] = {
	{ "float", 32, 1, cudaChannelFormatKindFloat, false },
	{ "float4", 32, 4, cudaChannelFormatKindFloat, false },
	{ "half2", 16, 2, cudaChannelFormatKindFloat, false },
	{ "unorm8x4", 8, 4, cudaChannelFormatKindUnsigned, true },
	{ "snorm8", 8, 1, cudaChannelFormatKindSigned, true },
	{ "unorm16", 16, 1, cudaChannelFormatKindUnsigned, true },
	{ "snorm16x2", 16, 2, cudaChannelFormatKindSigned, true },
	{ "char2", 8, 2, cudaChannelFormatKindSigned, false },
	{ "ushort", 16, 1, cudaChannelFormatKindUnsigned, false },
};

template <class T>
__global__ void sample(cudaTextureObject_t t, int shape, const float4 *at,
		       T *out)
{
	float4 p = at[threadIdx.x];
	int layer = (int)threadIdx.x % 6 - 1;

	out += threadIdx.x;
	if (shape == LINE)
		tex1D(out, t, p.x);
	else if (shape == VOLUME)
		*out = tex3D<T>(t, p.x, p.y, p.z);
	else if (shape == LINES)
		*out = tex1DLayered<T>(t, p.x, layer);
	else if (shape == PLANES)
		*out = tex2DLayered<T>(t, p.x, p.y, layer);
	else if (shape == CUBE)
		*out = texCubemap<T>(t, p.x, p.y, layer & 1 ? 2 : -2);
	else if (shape == CUBES)
		*out = texCubemapLayered<T>(t, layer & 1 ? 2 : -2, p.x, p.y,
					    layer);
	else if (shape == GATHER)
		*out = tex2Dgather<T>(t, p.x, p.y, 0);
	else if (shape == LOD)
		*out = tex2DLod<T>(t, p.x, p.y, p.w);
	else if (shape == FETCH)
		*out = tex1Dfetch<T>(t, (int)threadIdx.x - 5);
	else
		*out = tex2D<T>(t, p.x, p.y);
}

/* Random bits; floats lie between 1/8 and 2, with either sign. */
static std::vector<uint32_t> texels(const format &f, uint32_t seed)
{
	std::vector<uint32_t> words = pattern<uint32_t>(2048, 1 << 24, seed);

	for (uint32_t &w : words) {
		w *= 2654435761u;
		if (f.kind == cudaChannelFormatKindFloat)
			w = f.bits == 32 ? (w & 0x81ffffff) | 0x3e000000 :
					   (w & 0x8fff8fff) | 0x30003000;
	}
	return words;
}

static void fill(cudaArray_t array, const format &f, uint32_t seed)
{
	std::vector<uint32_t> words = texels(f, seed);
	cudaChannelFormatDesc desc;
	cudaMemcpy3DParms p = {};

	CHECK(cudaArrayGetInfo(&desc, &p.extent, NULL, array));
	p.extent.height += !p.extent.height;
	p.extent.depth += !p.extent.depth;
	p.srcPtr = make_cudaPitchedPtr(words.data(),
				       p.extent.width * f.bits / 8 * f.channels,
				       0, p.extent.height);
	p.dstArray = array;
	p.kind = H2D;
	CHECK(cudaMemcpy3D(&p));
}

static cudaResourceDesc make_resource(int shape, const format &f)
{
	static const struct {
		cudaExtent size;
		unsigned int flags;
	} arrays[] = {
		{ { 7, 0, 0 }, 0 },
		{ { 7, 5, 0 }, 0 },
		{ { 7, 5, 3 }, 0 },
		{ { 7, 0, 3 }, cudaArrayLayered },
		{ { 7, 5, 3 }, cudaArrayLayered },
		{ { 4, 4, 6 }, cudaArrayCubemap },
		{ { 4, 4, 12 }, cudaArrayCubemap | cudaArrayLayered },
		{ { 7, 5, 0 }, cudaArrayTextureGather },
	};
	int more = f.channels > 2 ? f.bits : 0;
	cudaChannelFormatDesc desc = { f.bits, f.channels > 1 ? f.bits : 0,
				       more, more, f.kind };
	cudaResourceDesc r = {};
	cudaArray_t level;

	if (shape == FETCH) {
		r.resType = cudaResourceTypeLinear;
		r.res.linear = { upload(texels(f, 1)), desc, 400 };
	} else if (shape == PITCHED) {
		r.resType = cudaResourceTypePitch2D;
		r.res.pitch2D = { upload(texels(f, 1)), desc, 7, 5, 128 };
	} else if (shape == LOD) {
		r.resType = cudaResourceTypeMipmappedArray;
		CHECK(cudaMallocMipmappedArray(&r.res.mipmap.mipmap, &desc,
					       make_cudaExtent(12, 6, 0), 3));
		for (int i = 0; i < 3; i++) {
			CHECK(cudaGetMipmappedArrayLevel(
				&level, r.res.mipmap.mipmap, i));
			fill(level, f, i + 1);
		}
	} else {
		CHECK(cudaMalloc3DArray(&r.res.array.array, &desc,
					arrays[shape].size,
					arrays[shape].flags));
		fill(r.res.array.array, f, 1);
	}
	return r;
}

/* From -1 to 2, times the scale. */
static float4 *make_points(float scale)
{
	std::vector<float> v = pattern<float>(4 * POINTS, 3 << 16, 7);

	for (float &x : v)
		x = (x - 65536) / 65536 * scale;
	return (float4 *)upload(v);
}

/* One line: a digest of every address mode, with point and linear filters. */
static void try_modes(int shape, const format &f)
{
	static float4 *points[] = { make_points(6), make_points(1) };
	static uint4 *out = zeros<uint4>(8 * POINTS);
	bool floats = f.normalized || f.kind == cudaChannelFormatKindFloat;
	cudaResourceDesc resource = make_resource(shape, f);
	int modes = floats && shape != FETCH ? 8 : 4;

	for (int mode = 0; mode < modes; mode++) {
		cudaTextureDesc d = {};
		cudaTextureObject_t t;

		for (cudaTextureAddressMode &address : d.addressMode)
			address = (cudaTextureAddressMode)(mode % 4);
		d.filterMode = (cudaTextureFilterMode)(mode / 4);
		d.mipmapFilterMode =
			(cudaTextureFilterMode)(floats && mode % 2);
		d.maxMipmapLevelClamp = 1.75f;
		d.mipmapLevelBias = 0.25f;
		d.readMode = (cudaTextureReadMode)f.normalized;
		d.normalizedCoords = shape != FETCH &&
				     (mode % 2 == 0 || shape == CUBE ||
				      shape == CUBES || shape == LOD);
		d.borderColor[0] = 0.3f;
		d.borderColor[1] = -0.7f;
		CHECK(cudaCreateTextureObject(&t, &resource, &d, NULL));
		if (floats)
			sample<<<1, POINTS>>>(t, shape,
					      points[d.normalizedCoords],
					      (float4 *)out + mode * POINTS);
		else
			sample<<<1, POINTS>>>(t, shape,
					      points[d.normalizedCoords],
					      out + mode * POINTS);
		CHECK(cudaDeviceSynchronize());
		CHECK(cudaDestroyTextureObject(t));
	}
	printf("shape %d ", shape);
	digest(f.name, out, modes * POINTS);
}

static cudaError_t create(const format &f, int filter, int read)
{
	cudaResourceDesc resource = make_resource(PLANE, f);
	cudaTextureDesc d = {};
	cudaTextureObject_t t;

	d.filterMode = (cudaTextureFilterMode)filter;
	d.readMode = (cudaTextureReadMode)read;
	return cudaCreateTextureObject(&t, &resource, &d, NULL);
}

__global__ void touch(cudaSurfaceObject_t flat, cudaSurfaceObject_t deep,
		      int *out)
{
	int x = (int)threadIdx.x - 2, y = (int)threadIdx.y - 1;

	out += 4 * (threadIdx.y * blockDim.x + threadIdx.x);
	out[0] = surf2Dread<int>(flat, 4 * x, y, cudaBoundaryModeClamp);
	out[1] = surf2Dread<int>(flat, 4 * x, y, cudaBoundaryModeZero);
	out[2] = surf3Dread<int>(deep, 4 * x, y, x - y, cudaBoundaryModeClamp);
	__syncthreads();
	surf2Dwrite(x * y, flat, 4 * x, y, cudaBoundaryModeZero);
	surf3Dwrite(x + y, deep, 4 * x, y, 1, cudaBoundaryModeZero);
}

__global__ void overstep(cudaSurfaceObject_t flat)
{
	surf2Dwrite(1, flat, 28, 0);
}

static void surfaces()
{
	cudaChannelFormatDesc desc = cudaCreateChannelDesc<int>();
	int *out = zeros<int>(4 * 11 * 7);
	cudaSurfaceObject_t s[2];

	for (int i = 0; i < 2; i++) {
		cudaResourceDesc r = {};

		CHECK(cudaMalloc3DArray(&r.res.array.array, &desc,
					make_cudaExtent(7, 5, 3 * i),
					cudaArraySurfaceLoadStore));
		fill(r.res.array.array, formats[0], 5);
		CHECK(cudaCreateSurfaceObject(&s[i], &r));
	}
	for (int i = 0; i < 2; i++) {
		touch<<<1, dim3(11, 7)>>>(s[0], s[1], out);
		digest("surfaces", out, 4 * 11 * 7);
	}
	overstep<<<1, 1>>>(s[0]);
	SHOW(cudaDeviceSynchronize());
}

int main()
{
	for (int shape = LINE; shape <= PITCHED; shape++)
		for (const format &f : formats)
			if (shape == PLANE || &f == &formats[1] ||
			    &f == &formats[4] || &f == &formats[7])
				try_modes(shape, f);
	SHOW(create(formats[7], cudaFilterModeLinear, cudaReadModeElementType));
	SHOW(create(formats[0], cudaFilterModePoint,
		    cudaReadModeNormalizedFloat));
	SHOW(create(formats[2], cudaFilterModePoint,
		    cudaReadModeNormalizedFloat));
	SHOW(cudaDestroyTextureObject(0));
	surfaces();
}
