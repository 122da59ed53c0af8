// SPDX-License-Identifier: MIT
/* hetacc disasm: prints the instructions that a file's kernels become. */
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command.h"
#include "libuser/headers/hetacc.h"

/* Where clang puts what a program carries for the device. */
#define PTX_SECTION ".nv_fatbin"

/* The bytes are followed by a NUL. */
struct file {
	const char *name;
	char *data;
	size_t bytes;
};

static void file_read(struct file *file, int fd)
{
	struct stat status;

	if (fd < 0 || fstat(fd, &status))
		err(EXIT_FAILURE, "%s", file->name);
	if (!S_ISREG(status.st_mode))
		errx(EXIT_FAILURE, "%s is not a regular file", file->name);
	file->bytes = status.st_size;
	file->data = calloc(file->bytes + 1, 1);
	if (!file->data || read(fd, file->data, file->bytes) != status.st_size)
		err(EXIT_FAILURE, "cannot read %s", file->name);
	close(fd);
}

static bool file_is_elf(const struct file *file)
{
	return !strncmp(file->data, ELFMAG, SELFMAG);
}

static char *file_at(const struct file *file, uint64_t offset, uint64_t bytes)
{
	if (offset > file->bytes || bytes > file->bytes - offset)
		errx(EXIT_FAILURE, "%s is damaged", file->name);
	return file->data + offset;
}

static Elf64_Shdr section_at(const struct file *file, size_t index)
{
	const Elf64_Ehdr *head = (Elf64_Ehdr *)file_at(file, 0, sizeof(*head));
	Elf64_Shdr section;

	memcpy(&section,
	       file_at(file, head->e_shoff + index * sizeof(section),
		       sizeof(section)),
	       sizeof(section));
	return section;
}

/* Gives the PTX texts of an ELF file, with NULs between them. */
static char *find_ptx(const struct file *file, size_t *bytes)
{
	const Elf64_Ehdr *head = (Elf64_Ehdr *)file_at(file, 0, sizeof(*head));
	uint64_t names = section_at(file, head->e_shstrndx).sh_offset;

	for (size_t i = 0; i < head->e_shnum; i++) {
		Elf64_Shdr section = section_at(file, i);
		const char *name = file_at(file, names + section.sh_name, 0);

		if (!strcmp(name, PTX_SECTION)) {
			*bytes = section.sh_size;
			return file_at(file, section.sh_offset, *bytes);
		}
	}
	errx(EXIT_FAILURE, "%s has no device code", file->name);
}

static void check(enum hetacc_status status)
{
	if (status)
		errx(EXIT_FAILURE, "%s", hetacc_last_message());
}

/* Gives the number of kernels whose names hold @wanted. */
static size_t print_module(const struct hetacc_source *sources, size_t count,
			   const char *wanted)
{
	struct hetacc_module *module;
	struct hetacc_kernel *kernel;
	size_t printed = 0;

	check(hetacc_module_load(sources, count, &module));
	for (size_t i = 0; !hetacc_kernel_at(module, i, &kernel); i++) {
		struct hetacc_kernel_info info;

		check(hetacc_kernel_get_info(kernel, &info));
		if (!strstr(info.pretty_name, wanted) &&
		    !strstr(info.name, wanted))
			continue;
		printf("%s:\n", info.pretty_name);
		check(hetacc_kernel_disassemble(kernel, stdout));
		putchar('\n');
		printed++;
	}
	hetacc_module_unload(module);
	return printed;
}

static size_t print_texts(const char *name, const char *texts, size_t bytes,
			  const char *wanted)
{
	struct hetacc_source *sources = NULL;
	size_t count = 0, printed = 0;
	bool link = false;

	for (size_t at = 0; at < bytes; at += strlen(texts + at) + 1) {
		if (!texts[at])
			continue;
		sources = reallocarray(sources, count + 1, sizeof(*sources));
		if (!sources)
			errx(EXIT_FAILURE, "out of memory");
		sources[count++] = (struct hetacc_source){ name, texts + at };
		link |= !hetacc_ptx_is_complete(texts + at);
	}
	for (size_t i = 0; i < count; i += link ? count : 1)
		printed += print_module(sources + i, link ? count : 1, wanted);
	free(sources);
	return printed;
}

static int disasm(int argc, char **argv)
{
	const char *wanted = "", *texts, *suffix;
	struct file file;
	size_t bytes;

	for (int i = 1; i + 1 < argc; i++) {
		if (strcmp(argv[i], "--kernel"))
			continue;
		wanted = argv[i + 1];
		argc -= 2;
		memmove(argv + i, argv + i + 2, (argc - i) * sizeof(*argv));
		break;
	}
	if (argc < 2)
		usage_error("no file given");
	file.name = argv[argc - 1];
	file_read(&file, open(file.name, O_RDONLY | O_NONBLOCK));
	suffix = strrchr(file.name, '.') ?: "";
	if (!file_is_elf(&file) && strcmp(suffix, ".ptx") != 0) {
		free(file.data);
		argv[0] = "-c";
		file_read(&file, compile(argc, argv));
	} else if (argc > 2) {
		usage_error("unexpected argument '%s'", argv[1]);
	}

	bytes = file.bytes;
	texts = file_is_elf(&file) ? find_ptx(&file, &bytes) : file.data;
	if (!print_texts(file.name, texts, bytes, wanted))
		errx(EXIT_FAILURE, "%s has no kernel%s%s", file.name,
		     *wanted ? " named like " : "", wanted);
	free(file.data);
	return 0;
}

const struct command disasm_command = {
	.name = "disasm",
	.arguments = "[--kernel NAME] [HETCC OPTIONS] FILE",
	.summary = "Print the instructions of a file's kernels",
	.details =
		"FILE is a source file, a .ptx file, or an object, library or program that\n"
		"hetcc built. --kernel keeps the kernels whose names contain NAME.\n",
	.run = disasm,
};
