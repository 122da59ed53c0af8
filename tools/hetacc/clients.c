// SPDX-License-Identifier: MIT
/* Finds the module's clients by the usage that it reports in fdinfo. */
#include <err.h>
#include <glob.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients.h"
#include "command.h"

static const struct {
	const char *key;
	size_t offset;
} numbers[] = {
	{ "drm-client-id", offsetof(struct client, id) },
	{ "drm-total-memory", offsetof(struct client, memory_bytes) },
	{ "drm-total-pinned", offsetof(struct client, pinned_bytes) },
	{ "drm-engine-compute", offsetof(struct client, compute_ns) },
	{ "drm-engine-copy", offsetof(struct client, copy_ns) },
};

/* A process may end at any moment, so a file that is gone is no error. */
static bool read_fdinfo(const char *path, struct client *client)
{
	FILE *file = fopen(path, "re");
	char line[256];

	if (!file)
		return false;
	while (fgets(line, sizeof(line), file)) {
		char *value = line;
		const char *key = strsep(&value, ":");

		if (value && !strcmp(key, "hetacc-device"))
			sscanf(value, "%31s", client->device);
		for (size_t i = 0; i < sizeof(numbers) / sizeof(*numbers); i++)
			if (value && !strcmp(key, numbers[i].key))
				*(unsigned long long *)((char *)client +
							numbers[i].offset) =
					strtoull(value, NULL, 10);
	}
	fclose(file);
	return *client->device;
}

static void read_command(struct client *client)
{
	char *path = format_string("/proc/%d/comm", client->pid);
	FILE *file = fopen(path, "re");

	if (file) {
		size_t length = fread(client->command, 1,
				      sizeof(client->command), file);

		client->command[length ? length - 1 : 0] = '\0';
		fclose(file);
	}
	free(path);
}

/* Several descriptors, in several processes, may share one open file. */
static bool is_listed(const struct client *client, const struct client *clients,
		      size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (clients[i].id == client->id &&
		    !strcmp(clients[i].device, client->device))
			return true;
	return false;
}

struct client *clients_find(size_t *count)
{
	struct client *clients;
	glob_t paths = {};

	glob("/proc/[0-9]*/fdinfo/*", 0, NULL, &paths);
	clients = calloc(paths.gl_pathc + 1, sizeof(*clients));
	if (!clients)
		err(EXIT_FAILURE, "cannot list the clients");
	*count = 0;
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		const char *path = paths.gl_pathv[i];
		struct client client = { .pid = atoi(path + strlen("/proc/")) };

		if (client.pid == getpid() || !read_fdinfo(path, &client) ||
		    is_listed(&client, clients, *count))
			continue;
		read_command(&client);
		clients[(*count)++] = client;
	}
	globfree(&paths);
	return clients;
}
