// SPDX-License-Identifier: MIT
/* Makes programs, shared libraries and archives of objects. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/hetcc/compile.h"
#include "tools/hetcc/process.h"

/* libhetacc is all of these. Left out, they cannot find a vendor's copy. */
static const char *const runtime_libraries[] = {
	"-lcuda",  "-lcudart", "-lcudart_static", "-lcudadevrt", "-lcurand",
	"-lnvrtc", "-lcnrt",   "-lcndrv",	  "-lascendcl",	 "-lnvToolsExt",
	NULL
};

static void add_inputs(struct list *command, const struct request *request,
		       bool with_options)
{
	for (size_t i = 0; i < request->nr_inputs; i++) {
		const struct input *input = &request->inputs[i];

		/* clang's code needs LLVM's OpenMP, which serves for GCC's too. */
		if (with_options && !strcmp(input->text, "-lgomp"))
			list_add(command, "-lomp");
		else if (!input->is_option ||
			 (with_options &&
			  !is_one_of(input->text, runtime_libraries)))
			list_add(command, input->text);
	}
}

static void link_program(const struct request *request, const char *output)
{
	const char *libraries = installed_path("lib");
	struct stat made;
	struct list command = { 0 };

	list_add(&command, HETCC_CLANG, "-Qunused-arguments", "-o", output);
	list_add_all(&command, request->linker.items);
	add_inputs(&command, request, true);
	list_add(&command, format("-L%s/hetacc/openmp", libraries));
	list_add(&command, format("-L%s", libraries), "-Xlinker", "-rpath",
		 "-Xlinker", libraries, "-lhetacc", "-lstdc++", "-lm");
	process_run(&command);
	if (stat(output, &made) || !S_ISREG(made.st_mode))
		return;
	remove_on_failure(output);
	check_linked_code(output);
	remove_on_failure(NULL);
}

void link_inputs(const struct request *request, const char *output)
{
	struct list command = { 0 };

	if (request->goal == GOAL_PROGRAM) {
		link_program(request, output);
		return;
	}
	if (request->goal == GOAL_ARCHIVE) {
		unlink(output);
		list_add(&command, "ar", "qcs", output);
		add_inputs(&command, request, false);
	} else {
		/* The library links device code, so this object is empty. */
		list_add(&command, HETCC_CLANG, "-c", "-x", "c", "/dev/null",
			 "-o", output);
	}
	process_run(&command);
}
