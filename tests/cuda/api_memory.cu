// SPDX-License-Identifier: MIT
/* Every kind of memory, and every shape of copy, used rightly and wrongly. */
#include "show.h"

__device__ int table[8] = { 1, 2, 3 };
__managed__ int shared_word;

__global__ void increment(int *p)
{
	p[threadIdx.x]++;
}

static int host[4096];
static int *dev, *pinned, *managed;

static void describe(const char *what, const void *p)
{
	cudaPointerAttributes a;

	CHECK(cudaPointerGetAttributes(&a, p));
	printf("%s: type %d device %d for device %d for host %d\n", what,
	       a.type, a.device, a.devicePointer == p, a.hostPointer == p);
}

static void kinds()
{
	unsigned int flags = 99;
	size_t size, pitch = 99;
	void *p = host;

	describe("device", dev + 1);
	describe("pinned", pinned + 1);
	describe("managed", managed + 1);
	describe("pageable", host);
	SHOW(cudaMalloc(&p, 0));
	VALUE(p == NULL);
	SHOW(cudaMallocManaged(&p, 0));
	SHOW(cudaMallocManaged(&p, 8, 0));
	SHOW(cudaMallocHost(&p, 0));
	SHOW(cudaHostAlloc(&p, 8, 64));
	SHOW(cudaMallocPitch(&p, &pitch, 0, 4));
	VALUE(pitch);
	SHOW(cudaMallocPitch(&p, &pitch, 513, 4));
	VALUE(pitch);
	SHOW(cudaFree(pinned));
	SHOW(cudaFreeHost(dev));
	SHOW(cudaFreeHost(managed));
	SHOW(cudaFreeHost(host));
	SHOW(cudaFreeHost(NULL));
	SHOW(cudaHostGetFlags(&flags, pinned));
	VALUE(flags);
	SHOW(cudaHostGetFlags(&flags, dev));
	SHOW(cudaHostGetDevicePointer(&p, host, 0));
	SHOW(cudaHostGetDevicePointer(&p, dev, 0));
	SHOW(cudaHostGetDevicePointer(&p, managed, 0));
	SHOW(cudaHostGetDevicePointer(&p, pinned + 1, 0));
	VALUE(p == pinned + 1);

	SHOW(cudaHostUnregister(host));
	SHOW(cudaHostUnregister(pinned));
	SHOW(cudaHostRegister(pinned, 64, 0));
	SHOW(cudaHostRegister(host, 0, 0));
	SHOW(cudaHostRegister(host + 3, 4000, cudaHostRegisterMapped));
	SHOW(cudaHostRegister(host + 5, 64, 0));
	describe("registered", host + 4);
	increment<<<1, 2>>>(host + 3);
	SHOW(cudaDeviceSynchronize());
	VALUE(host[4]);
	SHOW(cudaFreeHost(host + 3));
	SHOW(cudaHostUnregister(host + 4));
	SHOW(cudaHostUnregister(host + 3));

	SHOW(cudaGetSymbolSize(&size, table));
	VALUE(size);
	SHOW(cudaGetSymbolAddress(&p, table));
	describe("variable", p);
	SHOW(cudaFree(p));
	SHOW(cudaGetSymbolAddress(&p, "table"));
	SHOW(cudaGetSymbolAddress(&p, shared_word));
	describe("managed variable", p);
	SHOW(cudaMemcpyToSymbol(table, host, 8, 24));
	SHOW(cudaMemcpyToSymbol(table, host, 8, 28));
	SHOW(cudaMemcpyToSymbol(table, host, 8, 0, D2H));
	SHOW(cudaMemcpyFromSymbol(host, table, 8, 0, H2D));
	SHOW(cudaMemcpyFromSymbol(dev, table, 8, 4, D2D));
	VALUE(peek(dev + 1));

	cudaMemLocation here = { cudaMemLocationTypeDevice, 0 };
	cudaMemLocation nowhere = { cudaMemLocationTypeDevice, 99 };

	SHOW(cudaMemPrefetchAsync(managed, 64, here, 0));
	SHOW(cudaMemPrefetchAsync(managed, 64, nowhere, 0));
	SHOW(cudaMemPrefetchAsync(dev, 64, here, 0));
	SHOW(cudaMemAdvise(managed, 64, cudaMemAdviseSetReadMostly, here));
	SHOW(cudaMemAdvise(dev, 64, cudaMemAdviseSetReadMostly, here));
	SHOW(cudaStreamAttachMemAsync(0, managed, 0, cudaMemAttachHost));
	SHOW(cudaStreamAttachMemAsync(0, managed, 0, cudaMemAttachGlobal));
	SHOW(cudaStreamAttachMemAsync(0, dev, 0, cudaMemAttachGlobal));
}

/* Which sides each direction takes: pageable, pinned, managed, device. */
static void directions()
{
	int *sides[] = { host, pinned, managed, dev };

	for (int kind = 0; kind <= cudaMemcpyDefault; kind++) {
		printf("direction %d:", kind);
		for (int *dst : sides) {
			putchar(' ');
			for (int *src : sides)
				printf("%d", cudaMemcpy(dst, src + 8, 8,
							(cudaMemcpyKind)kind));
		}
		putchar('\n');
	}
	SHOW(cudaMemcpy(dev, NULL, 4, H2D));
	SHOW(cudaMemcpy(NULL, dev, 4, D2H));
	SHOW(cudaMemcpy(dev, host, 0, (cudaMemcpyKind)9));
	SHOW(cudaMemcpy(dev + 4095, host, 8, H2D));
	SHOW(cudaMemcpy(pinned + 4095, dev, 8, D2H));
	SHOW(cudaMemcpyPeer(dev, 0, dev + 8, 0, 8));
	SHOW(cudaMemcpyPeer(dev, 0, dev + 8, 99, 8));
	SHOW(cudaMemset(dev + 4095, 0, 8));
	SHOW(cudaMemset(NULL, 0, 0));
	SHOW(cudaMemset(pinned, 0x1234, 4));
	VALUE(pinned[0]);
	SHOW(cudaMemset2D(dev, 8, 0, 16, 2));
	SHOW(cudaMemset2D(dev, 8, 0, 16, 1));
	SHOW(cudaMemcpy2D(dev, 8, host, 16, 16, 2, H2D));
	SHOW(cudaMemcpy2D(dev, 0, host, 0, 16, 1, H2D));
	SHOW(cudaMemcpy2D(dev, 16, host, 16, 16, 0, H2D));
}

static void boxes()
{
	cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
	cudaMemcpy3DParms p = {};
	cudaPitchedPtr cube;
	cudaArray_t array;

	for (int i = 0; i < 4096; i++)
		host[i] = i * i;
	CHECK(cudaMalloc3D(&cube, make_cudaExtent(40, 6, 5)));
	CHECK(cudaMemset3D(cube, 1, make_cudaExtent(40, 6, 5)));
	CHECK(cudaMemset3D(cube, 2, make_cudaExtent(12, 3, 4)));
	CHECK(cudaMalloc3DArray(&array, &format, make_cudaExtent(10, 6, 5)));

	p.srcPtr = make_cudaPitchedPtr(host, 64, 16, 8);
	p.srcPos = make_cudaPos(4, 1, 2);
	p.dstPtr = cube;
	p.dstPos = make_cudaPos(8, 2, 1);
	p.extent = make_cudaExtent(20, 3, 3);
	p.kind = H2D;
	SHOW(cudaMemcpy3D(&p));
	p.extent.height = 5;
	SHOW(cudaMemcpy3D(&p));
	p.extent = make_cudaExtent(68, 2, 2);
	SHOW(cudaMemcpy3D(&p));

	p = {};
	p.srcPtr = cube;
	p.dstArray = array;
	p.extent = make_cudaExtent(10, 6, 5);
	p.kind = D2D;
	SHOW(cudaMemcpy3DAsync(&p));
	p.dstPos.x = 1;
	SHOW(cudaMemcpy3D(&p));
	p.dstPos = make_cudaPos(0, 0, 1);
	SHOW(cudaMemcpy3D(&p));
	p.dstPos.z = 0;
	p.kind = D2H;
	SHOW(cudaMemcpy3D(&p));
	p.kind = D2D;
	p.dstPtr = cube;
	SHOW(cudaMemcpy3D(&p));

	CHECK(cudaMemset(dev, 0, 4096));
	p = {};
	p.srcArray = array;
	p.srcPos = make_cudaPos(1, 1, 1);
	p.dstPtr = make_cudaPitchedPtr(dev, 40, 10, 6);
	p.extent = make_cudaExtent(9, 5, 4);
	p.kind = cudaMemcpyDefault;
	SHOW(cudaMemcpy3D(&p));
	digest("box", dev, 300);
}

static void arrays()
{
	cudaChannelFormatDesc format = cudaCreateChannelDesc<short2>();
	cudaChannelFormatDesc three = { 8, 8, 8, 0,
					cudaChannelFormatKindSigned };
	cudaChannelFormatDesc mixed = { 8, 16, 0, 0,
					cudaChannelFormatKindSigned };
	cudaMipmappedArray_t mipmap;
	cudaArray_t a, b, c;
	cudaExtent size;

	SHOW(cudaMallocArray(&c, &three, 4, 4));
	SHOW(cudaMallocArray(&c, &mixed, 4, 4));
	SHOW(cudaMallocArray(&c, &format, 0, 4));
	SHOW(cudaMallocArray(&c, &format, 1 << 20, 4));
	SHOW(cudaMallocArray(&c, &format, 4, 4, cudaArrayLayered));
	SHOW(cudaMalloc3DArray(&c, &format, make_cudaExtent(4, 0, 4)));
	SHOW(cudaMalloc3DArray(&c, &format, make_cudaExtent(4, 5, 6),
			       cudaArrayCubemap));
	SHOW(cudaMalloc3DArray(&c, &format, make_cudaExtent(4, 4, 7),
			       cudaArrayCubemap | cudaArrayLayered));
	SHOW(cudaFreeArray(NULL));

	CHECK(cudaMallocArray(&a, &format, 7, 5));
	CHECK(cudaMallocArray(&b, &format, 7, 5));
	SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 32, 28, 5, H2D));
	SHOW(cudaMemcpy2DToArray(a, 4, 0, host, 32, 28, 5, H2D));
	SHOW(cudaMemcpy2DToArray(a, 0, 1, host, 32, 28, 5, H2D));
	SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 32, 28, 5, D2H));
	SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 16, 28, 5, H2D));
	SHOW(cudaMemcpy2DToArray(b, 2, 0, host, 32, 8, 2, H2D));
	SHOW(cudaMemcpy2DToArray(b, 0, 0, host, 32, 6, 2, H2D));
	SHOW(cudaMemcpyToArray(b, 0, 0, host + 100, 140, H2D));
	SHOW(cudaMemcpyToArray(b, 8, 1, host + 200, 60, H2D));
	SHOW(cudaMemcpy2DArrayToArray(b, 4, 3, a, 8, 1, 16, 2));
	SHOW(cudaMemcpy2DFromArray(dev, 28, b, 0, 0, 28, 5, D2D));
	SHOW(cudaMemcpyFromArray(dev + 35, a, 12, 2, 40, D2D));
	digest("array", dev, 45);

	CHECK(cudaMallocMipmappedArray(&mipmap, &format,
				       make_cudaExtent(20, 3, 0), 9));
	SHOW(cudaGetMipmappedArrayLevel(&c, mipmap, 5));
	SHOW(cudaGetMipmappedArrayLevel(&c, mipmap, 2));
	SHOW(cudaArrayGetInfo(&format, &size, NULL, c));
	printf("level %zu %zu %zu of %d %d %d\n", size.width, size.height,
	       size.depth, format.x, format.y, format.z);
	SHOW(cudaFreeMipmappedArray(mipmap));
}

static void pools()
{
	cudaMemPoolProps props = {};
	cudaMemPool_t pool, own, current;
	unsigned long long used = 99;
	cudaStream_t stream;
	int *p, *q;

	CHECK(cudaStreamCreate(&stream));
	CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
	SHOW(cudaMallocAsync(&p, 0, stream));
	SHOW(cudaMallocAsync(&p, 1024, stream));
	SHOW(cudaMallocAsync(&q, 2048, stream));
	describe("from a pool", p);
	CHECK(cudaMemsetAsync(p, 0, 1024, stream));
	increment<<<1, 32, 0, stream>>>(p);
	CHECK(cudaMemcpyAsync(pinned, p, 4, D2H, stream));
	SHOW(cudaFreeAsync(p + 1, stream));
	SHOW(cudaFreeAsync(p, stream));
	SHOW(cudaFreeAsync(NULL, stream));
	CHECK(cudaStreamSynchronize(stream));
	VALUE(pinned[0]);
	SHOW(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent,
				     &used));
	VALUE(used);
	SHOW(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &used));
	VALUE(used);
	SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &used));
	SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold,
				     &used));
	SHOW(cudaFree(q));
	CHECK(cudaMalloc(&q, 64));
	SHOW(cudaFreeAsync(q, stream));
	SHOW(cudaFreeAsync(host, stream));
	SHOW(cudaMemPoolDestroy(pool));

	SHOW(cudaMemPoolCreate(&own, &props));
	props.allocType = cudaMemAllocationTypePinned;
	props.location.type = cudaMemLocationTypeDevice;
	SHOW(cudaMemPoolCreate(&own, &props));
	SHOW(cudaDeviceSetMemPool(0, own));
	SHOW(cudaMallocAsync(&p, 512, stream));
	SHOW(cudaMemPoolGetAttribute(own, cudaMemPoolAttrUsedMemCurrent,
				     &used));
	VALUE(used);
	SHOW(cudaMemPoolDestroy(own));
	SHOW(cudaDeviceGetMemPool(&current, 0));
	VALUE(current == pool);
	SHOW(cudaFreeAsync(p, stream));
	SHOW(cudaMemPoolTrimTo(pool, 0));
}

int main()
{
	CHECK(cudaMalloc(&dev, sizeof(host)));
	CHECK(cudaMallocHost(&pinned, sizeof(host)));
	CHECK(cudaMallocManaged(&managed, sizeof(host)));
	kinds();
	directions();
	boxes();
	arrays();
	pools();
}
