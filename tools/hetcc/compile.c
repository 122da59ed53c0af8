// SPDX-License-Identifier: MIT
/*
 * Compiles one source file. One with device code goes through clang's CUDA
 * mode twice: the device pass makes PTX, and the host pass embeds it.
 *
 * The host pass needs the PTX only once it has parsed the whole file, so both
 * run at once and the PTX goes through a pipe.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/hetcc/compile.h"
#include "tools/hetcc/process.h"

enum side {
	HOST,
	DEVICE
};

/* One side's view of the file. */
struct pass {
	const struct request *request;
	const struct input *input;
	enum side side;
	const char *target;
	const char *rewritten; /* the source, if the language has rules */
	const char *exports; /* see <hetacc/exports.h> */
	const char *log;
	pid_t child;
};

/* clang-format off */
static const char *const cuda_mode[] = {
	/* Never look at an installed toolkit, but launch as a recent one does. */
	"-nocudainc", "-nocudalib", "--cuda-path=/nonexistent",
	"-Xclang", "-target-sdk-version=12.0",
	"--cuda-gpu-arch=sm_80", "--cuda-feature=+ptx78",
	"-Xclang", "-fcuda-allow-variadic-functions",
	/* Libraries, libstdc++ too, keep from the device what it cannot do. */
	"-D__CUDACC__", "-U__FLOAT128__", "-U__SIZEOF_FLOAT128__",
	NULL
};

static const char *const device_code[] = {
	"-gline-directives-only",
	/*
	 * Fuses as an expression is written (the first product of a sum), before
	 * the optimiser reorders it; the back end then fuses across statements.
	 */
	"-ffp-contract=on", "-mllvm", "-nvptx-fma-level=2",
	/* Keeps addresses as base plus index, which the engine does best. */
	"-mllvm", "-disable-lsr",
	/* Makes __builtin_sinf a call to sinf, which the maths library has. */
	"-fmath-errno",
	/* Multiplies and divides complex numbers in line, with no library. */
	"-fcomplex-arithmetic=improved",
	/* The host pass sees the same functions, and does the warning. */
	"-w",
	NULL
};

/* What the vendors' compilers let pass, and clang by default does not. */
static const char *const leniency[] = {
	"-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument",
	"-Wno-invalid-source-encoding", "-Wno-c++11-narrowing",
	"-Wno-register", "-Wno-reserved-user-defined-literal",
	"-Wno-vla-cxx-extension", "-Wno-pass-failed", "-Wno-cuda-compat",
	"-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int",
	"-Qunused-arguments",
	NULL
};
/* clang-format on */

/* Our headers need C++11; the vendors' compilers allow GNU extensions. */
static const char *standard_option(const struct request *request,
				   const struct language *language)
{
	const char *year =
		request->standard ? strstr(request->standard, "++") + 2 : "17";

	if (is_one_of(year, STRINGS("98", "03")))
		year = "11";
	if (language && language->oldest_standard &&
	    is_one_of(year, STRINGS("0x", "11", "1y", "14")))
		year = language->oldest_standard;
	return format("-std=gnu++%s", year);
}

static struct list begin_command(const struct pass *pass)
{
	const struct request *request = pass->request;
	const struct input *input = pass->input;
	struct list command = { 0 };

	list_add(&command, HETCC_CLANG, "-fno-crash-diagnostics");
	list_add_all(&command, leniency);
	if (isatty(STDERR_FILENO))
		list_add(&command, "-fcolor-diagnostics");
	if (input->language || !strcmp(input->plain, "c++"))
		list_add(&command, standard_option(request, input->language));
	if (input->language) {
		list_add_all(&command, cuda_mode);
		list_add_all(&command, input->language->flags);
		list_add(&command, pass->side == HOST ? "--cuda-host-only" :
							"--cuda-device-only");
	}
	list_add_all(&command, request->compiler.items);
	if (pass->side == HOST) {
		list_add_all(&command, request->host.items);
		/* Else the stand-ins for variables cannot be made global. */
		if (request->relocatable)
			list_add(&command, "-fdata-sections");
		return command;
	}
	list_add(&command, request->debug_device ? "-O0" : "-O3");
	list_add_all(&command, device_code);
	list_add(&command, "-Xclang", "-mlink-builtin-bitcode", "-Xclang",
		 installed_path("lib/hetacc/math.bc"));
	list_add_all(&command, request->device.items);
	return command;
}

/* clang would name the rule and its file after our temporary output. */
static void add_dependencies(const struct pass *pass, struct list *command)
{
	const char *const *given = pass->request->dependencies.items;
	const char *dot = strrchr(basename(pass->target), '.');
	int stem = (int)(dot ? (size_t)(dot - pass->target) :
			       strlen(pass->target));

	list_add_all(command, given);
	if (!is_one_of("-MD", given) && !is_one_of("-MMD", given))
		return;
	if (!is_one_of("-MF", given))
		list_add(command, "-MF", format("%.*s.d", stem, pass->target));
	if (!is_one_of("-MT", given) && !is_one_of("-MQ", given))
		list_add(command, "-MQ", pass->target);
}

static void add_original_source(const struct pass *pass, struct list *command)
{
	static const char *const folders[] = { "include", "include/cuda",
					       "include/bang",
					       "include/ascend" };
	const struct request *request = pass->request;
	const struct language *language = pass->input->language;

	for (size_t i = 0; i < ARRAY_SIZE(folders); i++)
		list_add(command, "-isystem", installed_path(folders[i]));
	list_add(command, "-D__HETACC__");
	if (language) {
		list_add_all(command, language->macros);
		if (language->describe_chip)
			language->describe_chip(command);
		if (pass->side == DEVICE)
			list_add_all(command, language->device_macros);
		if (request->relocatable)
			list_add(command, "-D__CUDACC_RDC__");
		if (request->debug_device)
			list_add(command, "-D__CUDACC_DEBUG__");
		list_add(command, "-include", language->prelude);
	}
	if (pass->exports)
		list_add(command, "-include", "hetacc/exports.h",
			 format("-DHETACC_EXPORTS=\"%s\"", pass->exports));
	list_add_all(command, request->preprocessor.items);
	if (pass->side == HOST || request->goal == GOAL_PTX)
		add_dependencies(pass, command);
	list_add(command, "-x", language ? "cuda" : pass->input->plain,
		 pass->input->text);
}

static void add_source(const struct pass *pass, struct list *command)
{
	/* Warnings that macros are spared would be wrong once they are gone. */
	if (pass->rewritten)
		list_add(command, "-Wno-parentheses-equality",
			 "-Wno-unused-value", "-Wno-self-assign",
			 "-Wno-constant-logical-operand",
			 "-Wno-tautological-compare", "-undef", "-x", "cuda",
			 pass->rewritten);
	else
		add_original_source(pass, command);
}

static void start(struct pass *pass, const char *const *options)
{
	struct list command = begin_command(pass);

	list_add_all(&command, options);
	add_source(pass, &command);
	pass->log = temporary_file(".log");
	pass->child = process_start(&command, pass->log);
}

/* Both passes would report most errors, so the first to fail has the say. */
static void finish(const struct pass *pass)
{
	bool succeeded = process_wait(pass->child);

	fputs(read_file(pass->log, NULL), stderr);
	if (!succeeded)
		exit(1);
}

static void rewrite(struct pass *passes, size_t count)
{
	const struct language *language = passes->input->language;
	const char *files[2];

	if (!language->rewrite)
		return;
	for (size_t i = 0; i < count; i++) {
		files[i] = temporary_file(".cui");
		start(&passes[i], STRINGS("-E", "-o", files[i]));
	}
	for (size_t i = 0; i < count; i++) {
		struct tokens source;

		finish(&passes[i]);
		source = tokens_read(files[i]);
		language->rewrite(&source);
		tokens_write(&source, files[i]);
		passes[i].rewritten = files[i];
	}
}

static const char *make_ptx(struct pass *device)
{
	const char *file = temporary_file(".ptx");

	start(device, STRINGS("-S", "-o", file));
	finish(device);
	return format("%s%s",
		      device->request->relocatable ? RELOCATABLE_MARK : "",
		      read_file(file, NULL));
}

/* A host pass that has failed reads nothing, and says why itself. */
static void send_ptx(int pipe_end, const char *ptx)
{
	sighandler_t handler = signal(SIGPIPE, SIG_IGN);

	dprintf(pipe_end, "%s%c", ptx, '\0');
	close(pipe_end);
	signal(SIGPIPE, handler);
}

static void make_object(struct pass *device, struct pass *host,
			const char *stage, const char *output)
{
	const struct input *input = host->input;
	struct list ptx = { 0 };
	int ends[2];

	if (pipe(ends) || fcntl(ends[1], F_SETFD, FD_CLOEXEC))
		die("cannot make a pipe: %s", strerror(errno));
	start(host, STRINGS(stage, "-o", output, "-Xclang",
			    "-fcuda-include-gpubinary", "-Xclang",
			    format("/dev/fd/%d", ends[0])));
	close(ends[0]);

	list_add(&ptx, make_ptx(device));
	if (!host->request->relocatable)
		check_device_code(input->text, input->language, &ptx);
	write_file(host->exports,
		   exports_assembly(host->request, input->language,
				    ptx.items[0]));
	send_ptx(ends[1], ptx.items[0]);
	finish(host);
}

void compile(const struct request *request, const struct input *input,
	     const char *output, const char *target)
{
	struct pass passes[] = {
		{ request, input, DEVICE, .target = target },
		{ request, input, HOST, .target = target },
	};
	struct pass *device = &passes[0], *host = &passes[1];
	const char *stage = request->goal <= GOAL_PREPROCESSED ? "-E" :
			    request->goal == GOAL_ASSEMBLY     ? "-S" :
								 "-c";

	if (request->goal == GOAL_PTX) {
		if (!input->language)
			die("%s has no device code to write", input->text);
		rewrite(device, 1);
		write_file(output, make_ptx(device));
	} else if (!input->language || request->goal <= GOAL_PREPROCESSED) {
		start(host, STRINGS(stage, "-o", output));
		finish(host);
	} else {
		host->exports = inherited_file();
		rewrite(passes, ARRAY_SIZE(passes));
		make_object(device, host, stage, output);
	}
}
