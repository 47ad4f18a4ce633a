// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/archive/unpacked.h"

#include "libcore/base/array-file.h"
#include "readers/archive/packing.h"
#include "readers/program.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

#define PROGRAM "kslatency-unpack"
#define INHERITED "KSLATENCY_UNPACKED"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct ksl_path scratch;

static struct ksl_path join(const char *folder, const char *name)
{
	struct ksl_path path;

	snprintf(path.text, sizeof(path.text), "%.3800s/%.255s", folder, name);
	return path;
}

/* A file's time moves in steps of milliseconds, so a part of its content counts too. */
static struct ksl_path name_of_copy(const struct ksl_input *input, const struct stat *file)
{
	struct ksl_path name;

	snprintf(name.text, sizeof(name.text), "%jx-%jx-%jx-%jx.%lx-%lx", (uintmax_t)file->st_dev,
		 (uintmax_t)file->st_ino, (uintmax_t)file->st_size, (uintmax_t)file->st_ctim.tv_sec,
		 (unsigned long)file->st_ctim.tv_nsec,
		 crc32(0, (const Bytef *)input->head.bytes, (uInt)input->head.length));
	return name;
}

static bool read_message(const char *folder, const char *name, struct ksl_error *text)
{
	FILE *file = fopen(join(folder, name).text, "re");

	if (!file)
		return false;
	text->message[fread(text->message, 1, sizeof(text->message) - 1, file)] = '\0';
	fclose(file);
	return true;
}

static bool hold(const char *folder, struct ksl_unpacked *unpacked)
{
	unpacked->hold = read_message(folder, KSL_UNPACKED_DAMAGE, &unpacked->damage)
				 ? opendir(folder)
				 : NULL;
	if (!unpacked->hold)
		return false;
	flock(dirfd(unpacked->hold), LOCK_SH);
	unpacked->content = join(folder, KSL_UNPACKED_CONTENT);
	return true;
}

static void remove_unheld_copies(void)
{
	DIR *copies = opendir(scratch.text);

	for (struct dirent *copy; copies && (copy = readdir(copies));) {
		struct ksl_path path = join(scratch.text, copy->d_name);
		int folder = copy->d_name[0] == '.' ? -1 : open(path.text, O_RDONLY | O_CLOEXEC);

		if (folder < 0)
			continue;
		if (flock(folder, LOCK_EX | LOCK_NB) == 0)
			ksl_remove_tree(path.text);
		close(folder);
	}
	if (copies)
		closedir(copies);
}

static bool run_program(int input, char *folder, struct ksl_error *error)
{
	struct ksl_buffer program = {0};
	int failure = ENOENT;
	pid_t child;

	if (ksl_find_program(PROGRAM, &program))
		failure = ksl_start_program(&child, (char *[]){program.items, folder, NULL}, input);
	if (failure)
		ksl_error_set(error, "cannot start %s, which unpacks it: %s",
			      ksl_buffer_string(&program), strerror(failure));
	ksl_buffer_release(&program);
	if (failure)
		return false;
	while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
		continue;
	return true;
}

static bool explain_failure(const char *folder, struct ksl_error *error)
{
	struct ksl_error failure;

	if (read_message(folder, KSL_UNPACKED_FAILURE, &failure) && failure.message[0])
		return KSL_FAIL(error, "%s", failure.message);
	return KSL_FAIL(error, PROGRAM " ended before it was unpacked; is %s full?",
			ksl_spool_folder());
}

static bool make_scratch(struct ksl_error *error)
{
	struct ksl_path made;
	struct ksl_error cause;

	if (!ksl_scratch_folder(ksl_spool_folder(), &made, &cause))
		return KSL_FAIL(error, "%s (see TMPDIR)", cause.message);
	return realpath(made.text, scratch.text) || KSL_FAIL(error, "%s", strerror(errno));
}

static bool find_or_make(int input, const char *name, struct ksl_unpacked *unpacked,
			 struct ksl_error *error)
{
	const char *inherited = secure_getenv(INHERITED);

	if (inherited && hold(join(inherited, name).text, unpacked))
		return true;
	if (!scratch.text[0] && !make_scratch(error))
		return false;

	struct ksl_path folder = join(scratch.text, name);

	if (hold(folder.text, unpacked))
		return true;
	remove_unheld_copies();
	if (mkdir(folder.text, S_IRWXU) != 0)
		return KSL_FAIL(error, "cannot make %s: %s", folder.text, strerror(errno));
	if (run_program(input, folder.text, error) &&
	    (hold(folder.text, unpacked) || explain_failure(folder.text, error)))
		return true;
	ksl_remove_tree(folder.text);
	return false;
}

bool ksl_unpacked_get(const struct ksl_input *input, struct ksl_unpacked *unpacked,
		      struct ksl_error *error)
{
	struct stat file;

	if (fstat(input->fd, &file) != 0)
		return KSL_FAIL(error, "%s", strerror(errno));
	pthread_mutex_lock(&lock);

	bool got = find_or_make(input->fd, name_of_copy(input, &file).text, unpacked, error);

	pthread_mutex_unlock(&lock);
	return got;
}

bool ksl_unpacked_pass_on(const struct ksl_trace *trace, struct ksl_error *error)
{
	/* The duplicate is never closed, so its lock lasts. */
	return !trace->unpacked || !scratch.text[0] ||
	       (dup(dirfd(trace->unpacked)) >= 0 && setenv(INHERITED, scratch.text, true) == 0) ||
	       KSL_FAIL(error, "%s", strerror(errno));
}
