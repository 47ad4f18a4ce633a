// SPDX-License-Identifier: LGPL-2.1-only

/*
 * perf.data holds no symbols, so they come from a copy of /proc/kallsyms. This machine's own is
 * never a default: the recording may be from anywhere.
 */
#include "readers/perf/file.h"
#include "readers/words.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#define CACHE_FOLDER KSL_PERF_KERNEL_NAME "/"

/* It may be a pipe, or a file in /proc, which has no size. */
static bool read_file(const char *path, struct ksl_buffer *text, struct ksl_error *error)
{
	FILE *stream = fopen(path, "re");
	char block[BUFSIZ];

	if (!stream)
		return KSL_FAIL(error, "%s", strerror(errno));
	while (!feof(stream) && !ferror(stream) && !text->failed && text->count <= KSL_MAX_BLOCK)
		ksl_buffer_add(text, block, fread(block, 1, sizeof(block), stream));

	int problem = ferror(stream) ? errno : 0;

	fclose(stream);
	if (problem)
		return KSL_FAIL(error, "%s", strerror(problem));
	if (text->count > KSL_MAX_BLOCK)
		return KSL_FAIL(error, "it is too large for a copy of /proc/kallsyms");
	return !text->failed || ksl_no_memory(error);
}

static bool parse(struct ksl_symbols *symbols, struct ksl_text lines, struct ksl_error *error)
{
	size_t garbled_line;

	if (!lines.length)
		return KSL_FAIL(error, "the file is empty");
	if (!ksl_symbols_parse(symbols, lines, &garbled_line))
		return ksl_no_memory(error);
	if (garbled_line)
		return KSL_FAIL(error, "line %zu is not as in /proc/kallsyms: ADDRESS TYPE NAME",
				garbled_line);
	return symbols->by_address.count ||
	       KSL_FAIL(error, "all its addresses are 0; copy /proc/kallsyms as root, with "
			       "kernel.kptr_restrict below 2");
}

/* A copy in perf's cache has its build id in its path. */
static bool check_build(const char *path, const char *recorded, bool *is_same,
			struct ksl_error *error)
{
	struct ksl_text rest = ksl_text_of(path);

	if (!*recorded || !ksl_take_through(&rest, CACHE_FOLDER))
		return true;

	struct ksl_text build_id = ksl_take_until(&rest, '/');

	*is_same = ksl_text_equals(build_id, recorded);
	return *is_same || build_id.length != strlen(recorded) ||
	       KSL_FAIL(error, "it is of another kernel: the recorded one has the build id %s",
			recorded);
}

/* If it fails, the file keeps the symbols that it had. */
static bool load(struct ksl_perf_file *file, const char *path, struct ksl_error *error)
{
	struct ksl_buffer text = {0};
	struct ksl_symbols symbols = {0};
	struct ksl_error cause;
	bool is_same_build = false;
	bool loaded = check_build(path, file->kernel.build_id, &is_same_build, &cause) &&
		      read_file(path, &text, &cause) &&
		      parse(&symbols, (struct ksl_text){text.items, text.count}, &cause) &&
		      ksl_perf_fit_symbols(file, &symbols, is_same_build, &cause);

	ksl_buffer_release(&text);
	ksl_symbols_release(loaded ? &file->symbols : &symbols);
	if (loaded) {
		file->symbols = symbols;
		return true;
	}

	char *name = ksl_printable(ksl_text_of(path));

	ksl_error_set(error, "%s: %s", name ? name : "kallsyms", cause.message);
	free(name);
	return false;
}

bool ksl_perf_load_kallsyms(struct ksl_trace *trace, const char *path, struct ksl_error *error)
{
	return load(trace->source_data, path, error);
}

/* Old versions of perf gave the file the name that its folder has now. */
static bool find_in_cache(const char *build_id, char path[PATH_MAX])
{
	static const char *const endings[] = {"/kallsyms", ""};
	const char *cache = secure_getenv("PERF_BUILDID_DIR");
	bool is_named = cache && *cache;
	const char *folder = is_named ? cache : secure_getenv("HOME");
	struct stat status;

	for (size_t i = 0; folder && *build_id && i < KSL_LENGTH(endings); i++) {
		if (snprintf(path, PATH_MAX, "%s%s/" CACHE_FOLDER "%s%s", folder,
			     is_named ? "" : "/.debug", build_id, endings[i]) < PATH_MAX &&
		    stat(path, &status) == 0 && S_ISREG(status.st_mode))
			return true;
	}
	return false;
}

static bool load_or_warn(struct ksl_perf_file *file, const char *path)
{
	struct ksl_error error;

	if (load(file, path, &error))
		return true;
	ksl_trace_warn(file->trace, KSL_NOTICE, "cannot take the kernel's symbols from %s",
		       error.message);
	return false;
}

void ksl_perf_find_kallsyms(struct ksl_perf_file *file)
{
	const char *named = secure_getenv("KSLATENCY_KALLSYMS");
	char cached[PATH_MAX];

	if ((named && *named && load_or_warn(file, named)) || file->symbols.by_address.count)
		return;
	/* The cache keeps the first copy of a build, so it is of use only where it can be moved. */
	if (file->kernel.image.start && find_in_cache(file->kernel.build_id, cached))
		load_or_warn(file, cached);
}
