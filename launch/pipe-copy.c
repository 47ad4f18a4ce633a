// SPDX-License-Identifier: LGPL-2.1-only
#include "launch/pipe-copy.h"

#include "libcore/base/array-file.h"
#include "readers/archive/packing.h"
#include "readers/reader.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#define BLOCK_SIZE (64 * 1024)

/* The format is found first, so endless junk is never copied. */
static bool copy_trace(FILE *from, FILE *to, struct ksl_error *error)
{
	static char block[BLOCK_SIZE];
	size_t length = fread(block, 1, sizeof(block), from);
	const struct ksl_input input = {.fd = -1, .head = {block, length}};

	if (!ferror(from) && !ksl_packing_of(input.head) && !ksl_find_reader(&input, error))
		return false;
	while (length && fwrite(block, 1, length, to) == length)
		length = fread(block, 1, sizeof(block), from);
	if (ferror(from))
		return KSL_FAIL(error, "%s", strerror(errno));
	return (!length && fflush(to) == 0) ||
	       KSL_FAIL(error, "cannot copy it to a temporary file (see TMPDIR): %s",
			strerror(errno));
}

static bool copy_to_scratch(FILE *from, const char *name, struct ksl_path *file,
			    struct ksl_error *error)
{
	if (!ksl_scratch_folder(ksl_spool_folder(), file, error))
		return false;

	size_t length = strlen(file->text);

	snprintf(file->text + length, sizeof(file->text) - length, "/%s", name);

	FILE *to = fopen(file->text, "we");

	if (!to)
		return KSL_FAIL(error, "cannot write %s: %s", file->text, strerror(errno));

	bool copied = copy_trace(from, to, error);

	fclose(to);
	return copied;
}

bool ksl_copy_if_pipe(const char *path, struct ksl_path *file, struct ksl_error *error)
{
	bool is_stdin = strcmp(path, "-") == 0;
	struct stat status;
	struct ksl_error cause;

	snprintf(file->text, sizeof(file->text), "%s", path);
	if (!is_stdin &&
	    (stat(path, &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
		return true;

	FILE *from = is_stdin ? stdin : fopen(path, "re");
	bool copied =
		from ? copy_to_scratch(from, is_stdin ? "standard-input" : "pipe", file, &cause)
		     : KSL_FAIL(&cause, "%s", strerror(errno));

	if (from && !is_stdin)
		fclose(from);
	return copied ||
	       KSL_FAIL(error, "%s: %s", is_stdin ? "standard input" : path, cause.message);
}
