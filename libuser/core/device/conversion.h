/* SPDX-License-Identifier: MIT */
/*
 * Reads a printf() conversion. The device does, to know what to record, and the
 * host does, to print it; they share this so that they agree.
 */
#ifndef CORE_DEVICE_CONVERSION_H
#define CORE_DEVICE_CONVERSION_H

#include <stdbool.h>

#ifdef __CUDA__
#define CONVERSION_FUNCTION static __attribute__((device, always_inline)) inline
#else
#define CONVERSION_FUNCTION static inline
#endif

/* What a conversion takes. One that is unknown takes nothing, as does %%. */
enum takes {
	TAKES_NOTHING,
	TAKES_INT,
	TAKES_LONG,
	TAKES_DOUBLE,
	TAKES_POINTER,
	TAKES_STRING,
};

/**
 * struct conversion - what follows a '%'
 * @length: where its length modifier starts, or would
 * @end: just past its letter
 * @stars: how many ints come before its value, for a width and a precision
 * @precision: as written; PRECISION_NONE, or PRECISION_STAR for the last of them
 * @takes: its value
 */
struct conversion {
	const char *length;
	const char *end;
	int stars;
	int precision;
	enum takes takes;
};

#define PRECISION_NONE (-1)
#define PRECISION_STAR (-2)

/* Sets of characters from ' ' to '_', and from '@' to DEL, as 64-bit masks. */
#define SIGN(c) (1ull << ((c) - ' '))
#define LETTER(c) (1ull << ((c) - '@'))

#define FLAG_SIGNS (SIGN(' ') | SIGN('#') | SIGN('+') | SIGN('-') | SIGN('\''))
#define LONG_LETTERS (LETTER('l') | LETTER('j') | LETTER('z') | LETTER('t'))
#define LENGTH_LETTERS (LONG_LETTERS | LETTER('h') | LETTER('L'))
#define INTEGER_LETTERS                                                        \
	(LETTER('d') | LETTER('i') | LETTER('o') | LETTER('u') | LETTER('x') | \
	 LETTER('X'))
#define FLOAT_LETTERS                                                          \
	(LETTER('a') | LETTER('A') | LETTER('e') | LETTER('E') | LETTER('f') | \
	 LETTER('F') | LETTER('g') | LETTER('G'))

CONVERSION_FUNCTION bool in_set(char c, char first, unsigned long long set)
{
	unsigned int bit = (unsigned int)(c - first);

	return bit < 64 && (set >> bit & 1);
}

CONVERSION_FUNCTION bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

CONVERSION_FUNCTION enum takes letter_takes(char letter, bool is_long)
{
	if (in_set(letter, '@', INTEGER_LETTERS))
		return is_long ? TAKES_LONG : TAKES_INT;
	if (in_set(letter, '@', FLOAT_LETTERS))
		return TAKES_DOUBLE;
	if (letter == 'c')
		return TAKES_INT;
	if (letter == 'p')
		return TAKES_POINTER;
	return letter == 's' ? TAKES_STRING : TAKES_NOTHING;
}

CONVERSION_FUNCTION struct conversion conversion_read(const char *at)
{
	struct conversion read = { at, at, 0, PRECISION_NONE, TAKES_NOTHING };
	bool is_long = false;

	while (in_set(*at, ' ', FLAG_SIGNS) || is_digit(*at))
		at++;
	if (*at == '*') {
		read.stars++;
		at++;
	}
	if (*at == '.' && at[1] == '*') {
		read.precision = PRECISION_STAR;
		read.stars++;
		at += 2;
	} else if (*at == '.') {
		for (read.precision = 0; is_digit(*++at);)
			if (read.precision < 100000000)
				read.precision =
					read.precision * 10 + *at - '0';
	}
	for (read.length = at; in_set(*at, '@', LENGTH_LETTERS); at++)
		is_long |= in_set(*at, '@', LONG_LETTERS);
	read.takes = letter_takes(*at, is_long);
	read.end = *at ? at + 1 : at;
	if (read.takes == TAKES_NOTHING)
		read.stars = 0;
	return read;
}

#endif /* CORE_DEVICE_CONVERSION_H */
