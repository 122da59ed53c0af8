// SPDX-License-Identifier: MIT
/* hetcc: compiles CUDA, BANG C and Ascend C for hetacc, by driving clang. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "tools/hetcc/compile.h"
#include "tools/hetcc/process.h"

static bool is_source(const struct input *input)
{
	return input->language || input->plain;
}

static const char *output_of(const struct request *request,
			     const struct input *source)
{
	static const char *const fixed[] = {
		[GOAL_DEPENDENCIES] = "-",	  [GOAL_PREPROCESSED] = "-",
		[GOAL_DEVICE_LINK] = "a_dlink.o", [GOAL_ARCHIVE] = "a.a",
		[GOAL_PROGRAM] = "a.out",
	};
	static const char *const extensions[] = {
		[GOAL_PTX] = "ptx",
		[GOAL_ASSEMBLY] = "s",
		[GOAL_OBJECT] = "o",
	};
	const char *name, *dot;

	if (request->output)
		return request->output;
	if (fixed[request->goal])
		return fixed[request->goal];
	name = basename(source->text);
	dot = strrchr(name, '.');
	return format("%.*s.%s",
		      (int)(dot ? (size_t)(dot - name) : strlen(name)), name,
		      extensions[request->goal]);
}

static void check_inputs(const struct request *request)
{
	struct stat output = { 0 }, file;
	size_t files = 0, sources = 0;

	if (request->output)
		stat(request->output, &output);
	for (size_t i = 0; i < request->nr_inputs; i++) {
		const struct input *input = &request->inputs[i];

		if (input->is_option)
			continue;
		if (stat(input->text, &file))
			die("%s: %s", input->text, strerror(errno));
		if (S_ISREG(file.st_mode) && file.st_dev == output.st_dev &&
		    file.st_ino == output.st_ino)
			die("%s is both an input and the output", input->text);
		files++;
		sources += is_source(input);
	}
	if (!files)
		die("no input files; try --help");
	if (request->goal > GOAL_OBJECT)
		return;
	if (!sources)
		die("no source files; name their language with -x");
	if (request->output && sources > 1)
		die("-o names one file, but %zu sources each make one",
		    sources);
}

int main(int argc, char **argv)
{
	struct request request = {
		.goal = GOAL_PROGRAM,
		.personality = language_of_program(basename(argv[0])),
	};
	struct list program = { 0 };
	const char *output;

	(void)argc;
	options_parse(&request, (const char *const *)argv + 1);
	/* To nvcc, -x may follow the files that it is about. */
	for (size_t i = 0; request.language_unused && i < request.nr_inputs;
	     i++)
		if (!request.inputs[i].is_option)
			language_classify(&request.inputs[i],
					  request.forced_language);
	if (request.verbose && request.personality &&
	    request.personality->introduce)
		request.personality->introduce();
	check_inputs(&request);
	process_init(request.verbose);

	for (size_t i = 0; i < request.nr_inputs; i++) {
		struct input *input = &request.inputs[i];
		const char *target;

		if (!is_source(input))
			continue;
		target = output_of(&request, input);
		output = request.goal > GOAL_OBJECT ? temporary_file(".o") :
						      target;
		compile(&request, input, output, target);
		input->text = output;
	}
	if (request.goal <= GOAL_OBJECT)
		return 0;

	output = output_of(&request, NULL);
	link_inputs(&request, output);
	if (request.run && request.goal == GOAL_PROGRAM) {
		list_add(&program,
			 format("%s%s", *output == '/' ? "" : "./", output));
		process_run(&program);
	}
	return 0;
}
