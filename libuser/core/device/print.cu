// SPDX-License-Identifier: MIT
/*
 * The device's half of printf() and assert(): it records the format, the values
 * and the strings that they point to. The host turns records into text.
 */
#include <hetacc/device.h>

#include "conversion.h"
#include "layout.h"

#define DEVICE __attribute__((device))
#define INLINE static __attribute__((device, always_inline)) inline
#define EXPORT extern "C" __attribute__((device, weak, noinline))

/* Stands for the number of slots when the values are packed, as C packs them. */
#define PACKED 0xffffffffu

/* The host sets this when it loads the module. */
DEVICE struct logs *__hetacc_logs;

struct values {
	uint64_t at;
	uint32_t slots;
};

/* Past the last slot, values are 0. */
INLINE uint64_t value_take(struct values *values, bool is_int)
{
	if (values->slots == PACKED && is_int) {
		values->at += 4;
		return *(const int *)(values->at - 4);
	}
	if (!values->slots)
		return 0;
	values->slots -= values->slots != PACKED;
	values->at = (values->at + 15) & ~7ull;
	return *(const uint64_t *)(values->at - 8);
}

/* Counts all that is put, and keeps what fits in @room. */
struct writer {
	char *record;
	uint32_t room;
	uint32_t bytes;
};

INLINE void put_slot(struct writer *writer, uint64_t value)
{
	if (writer->bytes < writer->room)
		*(uint64_t *)(writer->record + writer->bytes) = value;
	writer->bytes += 8;
}

INLINE void put_string(struct writer *writer, const char *text, uint32_t most)
{
	char c;

	do {
		c = most-- && writer->bytes <= MAX_RECORD_BYTES ? *text++ : 0;
		if (writer->bytes < writer->room)
			writer->record[writer->bytes] = c;
		writer->bytes++;
	} while (c);
	writer->bytes = (writer->bytes + 7) & ~7u;
}

/* Returns how many values the format took. */
INLINE int put_call(struct writer *writer, const char *format,
		    struct values values)
{
	int taken = 0;

	put_string(writer, format, MAX_RECORD_BYTES);
	while (*format) {
		if (*format++ != '%')
			continue;

		struct conversion conversion = conversion_read(format);
		uint32_t most = conversion.precision;
		uint64_t value = 0;

		format = conversion.end;
		if (conversion.takes == TAKES_NOTHING)
			continue;
		for (int left = conversion.stars; left >= 0; left--, taken++) {
			if (conversion.precision == PRECISION_STAR)
				most = value;
			value = value_take(&values, left || conversion.takes ==
								    TAKES_INT);
			put_slot(writer, value);
		}
		if (conversion.takes == TAKES_STRING && value)
			put_string(writer, (const char *)value, most);
	}
	return taken;
}

template <typename T>
INLINE T add(T *counter, T amount)
{
	return __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
}

/* Two additions and no retry, so that a wave of threads takes room at once. */
INLINE bool log_take_room(struct log *log, uint64_t bytes)
{
	if (add(&log->used, bytes) + bytes <= log->bytes)
		return true;
	add(&log->used, -bytes);
	return false;
}

INLINE uint64_t block_number(void)
{
	uint64_t row = (uint64_t)__nvvm_read_ptx_sreg_ctaid_z() *
			       __nvvm_read_ptx_sreg_nctaid_y() +
		       __nvvm_read_ptx_sreg_ctaid_y();

	return row * __nvvm_read_ptx_sreg_nctaid_x() +
	       __nvvm_read_ptx_sreg_ctaid_x();
}

/*
 * Returns what printf() does; or for a report, 1 more than the record's position,
 * and 0 if there is none. The first pass measures and the second writes.
 */
static DEVICE __attribute__((noinline)) int64_t log_write(bool report,
							  const char *format,
							  uint64_t at,
							  uint32_t slots)
{
	struct log *log = report ? &__hetacc_logs->reports :
				   &__hetacc_logs->output;
	struct writer writer = {};
	uint64_t position = 0;
	int taken;

	if (!format)
		return report ? 0 : -1;
	for (;;) {
		writer.bytes = sizeof(struct record);
		taken = put_call(&writer, format, { at, slots });
		if (writer.record)
			break;
		if (writer.bytes > MAX_RECORD_BYTES ||
		    (!report && !log_take_room(log, writer.bytes))) {
			add(&log->dropped, 1u);
			return report ? 0 : -2;
		}
		writer.room = writer.bytes;
		position = add(&log->head, (uint64_t)writer.room);
		writer.record = (char *)(log->ring + position % log->bytes);
	}

	struct record *record = (struct record *)writer.record;

	record->block = block_number();
	record->bytes = writer.room;
	record->batch = log->batch;
	__nvvm_membar_sys();
	*(volatile uint64_t *)&record->tag = RECORD_TAG(position);
	return report ? position + 1 : taken;
}

EXPORT int vprintf(const char *format, const char *packed)
{
	return log_write(false, format, (uint64_t)packed, packed ? PACKED : 0);
}

EXPORT int __hetacc_print(const char *format, const unsigned long long *slots,
			  unsigned int count)
{
	return log_write(false, format, (uint64_t)slots, count);
}

EXPORT unsigned long long __hetacc_report(const char *format,
					  const unsigned long long *slots,
					  unsigned int count)
{
	return log_write(true, format, (uint64_t)slots, count);
}

EXPORT void __assertfail(const char *condition, const char *file,
			 unsigned int line, const char *function, __SIZE_TYPE__)
{
	__assert_fail(condition, file, line, function);
}

EXPORT void __cxa_pure_virtual(void)
{
	hetacc::fail("call of a pure virtual function");
}
