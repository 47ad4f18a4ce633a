// SPDX-License-Identifier: LGPL-2.1-only

/* Opens a file and hands it to the reader that knows its content. */
#include "libcore/base/array-file.h"
#include "readers/archive/members.h"
#include "readers/archive/packing.h"
#include "readers/archive/unpacked.h"
#include "readers/near-misses.h"
#include "readers/reader.h"
#include "readers/words.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct ksl_reader *const readers[] = {
	&ksl_tracedat_reader, &ksl_perf_reader, &ksl_summary_reader, &ksl_ctf_reader,
	&ksl_perfetto_reader, &ksl_text_reader, /* last, since it has no magic number */
};

const struct ksl_reader *ksl_find_reader(const struct ksl_input *input, struct ksl_error *error)
{
	if (input->head.length == 0 && !input->is_folder) {
		ksl_error_set(error, "the file is empty");
		return NULL;
	}
	for (size_t i = 0; i < KSL_LENGTH(readers); i++) {
		if (readers[i]->recognises(input))
			return readers[i];
	}

	const char *advice = ksl_advice_for(input->head);

	if (advice) {
		ksl_error_set(error, "%s", advice);
		return NULL;
	}
	ksl_error_set(error, "not a trace in a known format (");
	for (size_t i = 0; i < KSL_LENGTH(readers); i++)
		ksl_error_append(error, "%s%s", i ? ", " : "", readers[i]->source.format);
	ksl_error_append(error, ")");
	return NULL;
}

bool ksl_has_magic_number(struct ksl_text head)
{
	const struct ksl_input input = {.fd = -1, .head = head};

	for (size_t i = 0; i < KSL_LENGTH(readers); i++) {
		if (readers[i]->has_magic_number && readers[i]->has_magic_number(&input))
			return true;
	}
	return ksl_packing_of(head) != KSL_NOT_PACKED;
}

FILE *ksl_open_temporary(void)
{
	char *path;

	if (asprintf(&path, "%s/kslatency-XXXXXX", ksl_spool_folder()) < 0)
		return NULL;

	int fd = mkostemp(path, O_CLOEXEC);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "w+");

	if (fd >= 0)
		unlink(path);
	if (fd >= 0 && !file)
		close(fd);
	free(path);
	return file;
}

/* Reads until the block is full or the input ends. */
static bool read_block(int fd, char *block, size_t *length, struct ksl_error *error)
{
	for (*length = 0; *length < KSL_HEAD_SIZE;) {
		ssize_t got = read(fd, block + *length, KSL_HEAD_SIZE - *length);

		if (got == 0)
			break;
		if (got > 0)
			*length += (size_t)got;
		else if (errno != EINTR)
			return KSL_FAIL(error, "%s", strerror(errno));
	}
	return true;
}

static bool cannot_spool(struct ksl_error *error)
{
	return KSL_FAIL(error, "cannot copy it to a temporary file (see TMPDIR): %s",
			strerror(errno));
}

/* Writes the head, which has been read, and the rest of the input to `copy`. */
static bool spool(struct ksl_input *input, FILE *copy, char *block, struct ksl_error *error)
{
	for (struct ksl_text part = input->head; part.length; part.bytes = block) {
		if (fwrite(part.bytes, 1, part.length, copy) != part.length)
			return cannot_spool(error);
		input->size += part.length;
		if (!read_block(input->fd, block, &part.length, error))
			return false;
	}
	input->fd = fileno(copy);
	return fflush(copy) == 0 || cannot_spool(error);
}

static struct ksl_trace *open_path(const char *path, struct ksl_error *error);

static struct ksl_trace *open_member(const struct ksl_unpacked *unpacked, const char *path,
				     const char *member, struct ksl_error *error)
{
	struct ksl_path file;
	struct ksl_error cause;

	snprintf(file.text, sizeof(file.text), "%.2000s%.2090s", unpacked->content.text, member);
	if (access(file.text, F_OK) != 0 || strstr(member, "/..")) {
		ksl_error_set(error, *member ? "the packed file has no such member"
					     : "nothing can be unpacked");
		return NULL;
	}

	size_t length = strlen(file.text);

	while (file.text[length - 1] == '/')
		file.text[--length] = '\0';
	if (!ksl_choose_member(&file, *member, strcmp(path, "-") == 0 ? "/dev/stdin" : path, error))
		return NULL;

	struct ksl_trace *trace = open_path(file.text, &cause);
	const char *chosen = file.text + length;

	if (!trace)
		ksl_error_set(error, "%s%s%s", chosen + (*chosen == '/'), *chosen ? ": " : "",
			      cause.message);
	return trace;
}

static struct ksl_trace *open_packed(const char *path, const char *member,
				     const struct ksl_input *input, struct ksl_error *error)
{
	struct ksl_unpacked unpacked;

	if (!ksl_unpacked_get(input, &unpacked, error))
		return NULL;

	const char *damage = unpacked.damage.message;
	char *name = strdup(path);
	struct ksl_trace *trace = name ? open_member(&unpacked, path, member, error) : NULL;

	if (!trace) {
		if (!name)
			ksl_no_memory(error);
		else if (*damage)
			ksl_error_append(error, "; %s", damage);
		closedir(unpacked.hold);
		free(name);
		return NULL;
	}
	free(trace->path);
	trace->path = name;
	trace->unpacked = unpacked.hold;
	if (*damage)
		ksl_trace_warn(trace, KSL_DAMAGE, "%s", damage);
	return trace;
}

/* Without a reader, the file is packed. */
static struct ksl_trace *read_trace(const struct ksl_reader *reader, const char *path,
				    const char *member, const struct ksl_input *input,
				    struct ksl_error *error)
{
	if (!reader)
		return open_packed(path, member, input, error);

	struct ksl_trace *trace = ksl_trace_new(&reader->source, path);

	if (trace ? reader->open(trace, input, error) : ksl_no_memory(error))
		return trace;
	ksl_trace_close(trace);

	/* The text reader tries any lines that begin with times, as other tools' do too. */
	const char *advice = reader == &ksl_text_reader && !ksl_contains(input->head, "# tracer:")
				     ? ksl_advice_for(input->head)
				     : NULL;

	if (advice)
		ksl_error_set(error, "%s", advice);
	return NULL;
}

/* `blocks` has room for two heads. The format is found first, so endless junk is never copied. */
static struct ksl_trace *open_input(int fd, const char *path, const char *member, char *blocks,
				    struct ksl_error *error)
{
	struct ksl_input input = {.fd = fd, .head.bytes = blocks};
	struct stat status;

	if (fstat(fd, &status) != 0) {
		ksl_error_set(error, "%s", strerror(errno));
		return NULL;
	}
	input.is_folder = S_ISDIR(status.st_mode);

	bool in_place =
		lseek(fd, 0, SEEK_CUR) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;

	if (!input.is_folder && !read_block(fd, blocks, &input.head.length, error))
		return NULL;

	const struct ksl_reader *reader = NULL;

	if (!ksl_packing_of(input.head)) {
		if (*member)
			ksl_error_set(error, "%s", strerror(ENOTDIR));
		else
			reader = ksl_find_reader(&input, error);
		if (!reader)
			return NULL;
	}
	if (in_place || input.is_folder) {
		input.size = (uint64_t)status.st_size;

		struct ksl_trace *trace = read_trace(reader, path, member, &input, error);

		if (trace && reader)
			trace->version = (struct ksl_file_version){
				status.st_dev, status.st_ino, status.st_size, status.st_mtim.tv_sec,
				status.st_mtim.tv_nsec};
		return trace;
	}

	FILE *copy = ksl_open_temporary();
	struct ksl_trace *trace = NULL;

	if (copy ? spool(&input, copy, blocks + KSL_HEAD_SIZE, error) : cannot_spool(error))
		trace = read_trace(reader, path, member, &input, error);
	if (copy)
		fclose(copy);
	return trace;
}

static struct ksl_trace *open_path(const char *path, struct ksl_error *error)
{
	bool is_stdin = strcmp(path, "-") == 0;
	char *blocks = malloc(2 * KSL_HEAD_SIZE);
	struct ksl_path file;
	const char *member = is_stdin ? "" : ksl_split_member(path, &file);
	int fd = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
			  : open(file.text, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	struct ksl_trace *trace = NULL;

	if (fd < 0)
		ksl_error_set(error, "%s", strerror(errno));
	else if (!blocks)
		ksl_no_memory(error);
	else
		trace = open_input(fd, path, member, blocks, error);
	if (fd >= 0)
		close(fd);
	free(blocks);
	return trace;
}

struct ksl_trace *ksl_trace_open(const char *path, struct ksl_error *error)
{
	struct ksl_error cause;
	struct ksl_trace *trace = open_path(path, &cause);

	if (!trace) {
		bool is_stdin = strcmp(path, "-") == 0;
		char *name = ksl_printable(ksl_text_of(is_stdin ? "standard input" : path));

		ksl_error_set(error, "%s: %s", name ? name : "trace", cause.message);
		free(name);
	}
	return trace;
}

struct ksl_trace *ksl_trace_reopen(const struct ksl_trace *first, struct ksl_error *error)
{
	struct ksl_trace *trace = ksl_trace_open(first->path, error);

	if (trace && first->checkpoints && first->source->shares_places && !first->tick_rate &&
	    !trace->checkpoints &&
	    memcmp(&trace->version, &first->version, sizeof(trace->version)) == 0) {
		trace->checkpoints = first->checkpoints;
		trace->borrows_checkpoints = true;
	}
	return trace;
}
