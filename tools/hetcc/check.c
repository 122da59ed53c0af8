// SPDX-License-Identifier: MIT
/* Refuses, at build time, device code that the device could not load. */
#include <string.h>

#include "tools/hetcc/compile.h"

static void check_kernel(const char *name, const struct language *language,
			 struct hetacc_kernel *kernel, const char *hint)
{
	struct hetacc_kernel_info info;
	struct hetacc_resources use;
	const char *excess;

	if (hetacc_kernel_get_info(kernel, &info) ||
	    hetacc_kernel_get_resources(kernel, &use))
		die("%s%s", hetacc_last_message(), hint);
	excess = language && language->excess ? language->excess(&use) : NULL;
	if (excess)
		die("%s: kernel %s needs %s", name, info.pretty_name, excess);
}

void check_device_code(const char *name, const struct language *language,
		       const struct list *texts)
{
	struct hetacc_source *sources =
		resize(NULL, texts->count, sizeof(*sources));
	struct hetacc_module *module;
	struct hetacc_kernel *kernel;
	const char *hint = "";

	if (language && !hetacc_ptx_is_complete(texts->items[0]))
		hint = "\n  if another file defines it, compile with -rdc=true";
	for (size_t i = 0; i < texts->count; i++)
		sources[i] = (struct hetacc_source){ name, texts->items[i] };
	if (hetacc_module_load(sources, texts->count, &module))
		die("%s%s", hetacc_last_message(), hint);
	for (size_t i = 0; !hetacc_kernel_at(module, i, &kernel); i++)
		check_kernel(name, language, kernel, hint);
}

void check_linked_code(const char *path)
{
	static const char start[] = RELOCATABLE_MARK "//\n";
	struct list texts = { 0 };
	size_t bytes;
	const char *at = read_file(path, &bytes), *end = at + bytes;

	while ((at = memmem(at, end - at, start, strlen(start)))) {
		list_add(&texts, at);
		at += strlen(at);
	}
	if (texts.count)
		check_device_code(path, NULL, &texts);
}
