// SPDX-License-Identifier: LGPL-2.1-only

/* kslatency-unpack: keeps libarchive, which is slow to load, out of the caller. See packing.h. */
#include "readers/archive/packing.h"
#include "readers/archive/unpacker/unpack.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

/* A file says how large a dictionary it needs. */
#define MAX_MEMORY (UINT64_C(2) << 30)

int main(int count, char **arguments)
{
	struct ksl_error problem;

	if (count != 2 || chdir(arguments[1]) != 0) {
		fputs("kslatency runs this program to unpack traces. It has no use by itself.\n",
		      stderr);
		return 2;
	}
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	signal(SIGXFSZ, SIG_IGN);
	setrlimit(RLIMIT_CORE, &(struct rlimit){0});
	if (!SANITIZED)
		setrlimit(RLIMIT_DATA, &(struct rlimit){MAX_MEMORY, MAX_MEMORY});
	setlocale(LC_CTYPE, "C.UTF-8"); /* for members' names */

	/* The file takes its space first, so that it can tell of a full disk. */
	FILE *file = fopen(KSL_UNPACKED_FAILURE, "we");

	if (!file || fputc('\0', file) == EOF || fseek(file, 0, SEEK_SET) != 0)
		return 2;

	bool usable = ksl_unpack_all(STDIN_FILENO, KSL_UNPACKED_CONTENT, &problem);

	fputs(problem.message, file);
	return fclose(file) != 0 || !usable ||
	       rename(KSL_UNPACKED_FAILURE, KSL_UNPACKED_DAMAGE) != 0;
}
