/* SPDX-License-Identifier: MIT */
/* Reading and writing a surface object, whose x counts bytes. */
#ifndef __SURFACE_INDIRECT_FUNCTIONS_H__
#define __SURFACE_INDIRECT_FUNCTIONS_H__

#include <hetacc/device.h>

#include "surface_types.h"
#include "texture_indirect_functions.h"

namespace __hetacc_sampler
{

/* The element at a place, or null for one that the mode ignores. */
template <class T>
HETACC_DEVICE T *locate(unsigned long long object, int x, int y, int z,
			cudaSurfaceBoundaryMode mode)
{
	level lv = of(object).levels[0];
	int near_x = clamp(x, 0, (int)lv.row_bytes - (int)sizeof(T));
	int near_y = clamp(y, 0, lv.size[1] - 1);
	int near_z = clamp(z, 0, lv.size[2] - 1);
	bool inside = x == near_x && y == near_y && z == near_z;

	if (!inside && mode == cudaBoundaryModeTrap)
		hetacc::trap<HETACC_TRAP_ADDRESS>(
			"%d bytes at x %d, y %d, z %d are outside a surface of %u bytes by %d by %d",
			(int)sizeof(T), x, y, z, lv.row_bytes, lv.size[1],
			lv.size[2]);
	if (!inside && mode == cudaBoundaryModeZero)
		return nullptr;
	return (T *)(lv.data + near_z * lv.slice_bytes +
		     (unsigned long long)near_y * lv.row_bytes + near_x);
}

} // namespace __hetacc_sampler

/* X(stem, its type of reference, parameters, arguments, x y and z) */
/* clang-format off */
#define HETACC_SURFACE_SHAPES(X) \
	X(surf1D, cudaSurfaceType1D, (int x), (x), (x, 0, 0)) \
	X(surf2D, cudaSurfaceType2D, (int x, int y), (x, y), (x, y, 0)) \
	X(surf3D, cudaSurfaceType3D, (int x, int y, int z), (x, y, z), \
	  (x, y, z)) \
	X(surf1DLayered, cudaSurfaceType1DLayered, (int x, int layer), \
	  (x, layer), (x, 0, layer)) \
	X(surf2DLayered, cudaSurfaceType2DLayered, (int x, int y, int layer), \
	  (x, y, layer), (x, y, layer)) \
	X(surfCubemap, cudaSurfaceTypeCubemap, (int x, int y, int face), \
	  (x, y, face), (x, y, face)) \
	X(surfCubemapLayered, cudaSurfaceTypeCubemapLayered, \
	  (int x, int y, int face), (x, y, face), (x, y, face))

#define HETACC_BOUNDARY cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap

#define HETACC_ACCESSES(stem, type, params, args, where) \
	template <class T> HETACC_DEVICE T \
	stem##read(cudaSurfaceObject_t object, HETACC_SPREAD params, \
		   HETACC_BOUNDARY) \
	{ \
		const T *at = __hetacc_sampler::locate<T>( \
			object, HETACC_SPREAD where, mode); \
		return at ? *at : T(); \
	} \
	template <class T> HETACC_DEVICE void \
	stem##read(T *result, cudaSurfaceObject_t object, \
		   HETACC_SPREAD params, HETACC_BOUNDARY) \
	{ \
		*result = stem##read<T>(object, HETACC_SPREAD args, mode); \
	} \
	template <class T> HETACC_DEVICE void \
	stem##write(T value, cudaSurfaceObject_t object, HETACC_SPREAD params, \
		    HETACC_BOUNDARY) \
	{ \
		T *at = __hetacc_sampler::locate<T>( \
			object, HETACC_SPREAD where, mode); \
		if (at) \
			*at = value; \
	}

HETACC_SURFACE_SHAPES(HETACC_ACCESSES)
/* clang-format on */

#undef HETACC_ACCESSES

#endif
