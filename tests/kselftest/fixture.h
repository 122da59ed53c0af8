/* SPDX-License-Identifier: MIT */
/*
 * The fixture of nearly every test: an open client. A test cleans nothing up.
 * When its process has gone, the device must have got back every byte by
 * itself.
 */
#ifndef KSELFTEST_FIXTURE_H
#define KSELFTEST_FIXTURE_H

#include <kselftest_harness.h>

#include "lib/program.h"

FIXTURE(hetacc)
{
	struct client client;
};

FIXTURE_SETUP(hetacc)
{
	self->client = client_open("/dev/hetacc");
}

FIXTURE_TEARDOWN_PARENT(hetacc)
{
	EXPECT_TRUE(EVENTUALLY(device_is_unused()));
}

/* A test whose body gets the client. */
#define CLIENT_TEST_TIMEOUT(name, seconds)                  \
	static void name(struct __test_metadata *_metadata, \
			 struct client *client);            \
	TEST_F_TIMEOUT(hetacc, name, seconds)               \
	{                                                   \
		name(_metadata, &self->client);             \
	}                                                   \
	static void name(struct __test_metadata *_metadata  \
			 __attribute__((unused)),           \
			 struct client *client __attribute__((unused)))

#define CLIENT_TEST(name) CLIENT_TEST_TIMEOUT(name, 90)

/* As EXPECT_EQ(), but a failure says which of a table's rows it was. */
#define EXPECT_ROW(row, expected, seen)         \
	do {                                    \
		EXPECT_EQ(expected, seen)       \
		TH_LOG("that was for %s", row); \
	} while (0)

#endif /* KSELFTEST_FIXTURE_H */
