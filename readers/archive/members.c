// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/archive/members.h"

#include "libcore/event/has-events.h"
#include "readers/archive/packing.h"
#include "readers/archive/unpacked.h"
#include "readers/near-misses.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_NAMED 8

struct search {
	struct ksl_strings traces;
	struct ksl_path ctf;	    /* the deepest folder that holds all CTF files, or empty */
	struct ksl_error near_miss; /* of the first file that is one */
	size_t root_length;
	char head[KSL_HEAD_SIZE];
};

const char *ksl_split_member(const char *path, struct ksl_path *file)
{
	struct stat status;

	snprintf(file->text, sizeof(file->text), "%s", path);
	while (stat(file->text, &status) != 0 && errno == ENOTDIR && strchr(file->text, '/'))
		*strrchr(file->text, '/') = '\0';
	return path + strlen(file->text);
}

static bool is_folder(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Notes may quote a trace. */
static bool is_note(const char *name)
{
	return name[0] == '.' || fnmatch("readme*", name, FNM_CASEFOLD) == 0 ||
	       fnmatch("*.md", name, FNM_CASEFOLD) == 0;
}

static void add_ctf_file(struct ksl_path *folder, const char *file)
{
	if (!folder->text[0])
		snprintf(folder->text, sizeof(folder->text), "%s", file);
	while (strncmp(folder->text, file, strlen(folder->text)) != 0 ||
	       file[strlen(folder->text)] != '/')
		*strrchr(folder->text, '/') = '\0';
}

static bool read_head(struct search *search, const char *path, struct ksl_input *input)
{
	FILE *file = fopen(path, "re");

	if (!file)
		return false;
	*input = (struct ksl_input){
		.fd = -1, .head = {search->head, fread(search->head, 1, KSL_HEAD_SIZE, file)}};
	fclose(file);
	return true;
}

static bool add_file(struct search *search, const char *path, struct ksl_error *error)
{
	struct ksl_input input;

	if (!read_head(search, path, &input))
		return KSL_FAIL(error, "cannot read %s: %s", path, strerror(errno));

	const struct ksl_reader *reader = ksl_find_reader(&input, NULL);
	const char *advice = reader ? NULL : ksl_advice_for(input.head);

	if (advice && !search->near_miss.message[0])
		ksl_error_set(&search->near_miss, "; of %s: %s", path + search->root_length + 1,
			      advice);
	if (reader == &ksl_ctf_reader)
		add_ctf_file(&search->ctf, path);
	else if (reader && !ksl_strings_adopt(&search->traces, strdup(path)))
		return ksl_no_memory(error);
	return true;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
	return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static bool find_traces(struct search *search, char *root, struct ksl_error *error)
{
	FTS *tree = fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
	bool good = tree || ksl_no_memory(error);

	search->root_length = strlen(root);
	for (FTSENT *entry; good && (entry = fts_read(tree));) {
		if (entry->fts_info == FTS_F && !is_note(entry->fts_name))
			good = add_file(search, entry->fts_path, error);
	}
	if (tree)
		fts_close(tree);
	return good && (!search->ctf.text[0] ||
			ksl_strings_adopt(&search->traces, strdup(search->ctf.text)) ||
			ksl_no_memory(error));
}

/* Text has no magic number, so a log may look like a trace until it is read. */
static bool is_text_without_events(struct search *search, const char *path)
{
	struct ksl_input input;

	if (!read_head(search, path, &input) || ksl_find_reader(&input, NULL) != &ksl_text_reader)
		return false;

	struct ksl_trace *trace = ksl_trace_open(path, NULL);
	bool lacks = !trace || !ksl_trace_has_events(trace, false, NULL, NULL);

	ksl_trace_close(trace);
	return lacks;
}

static void drop_logs(struct search *search)
{
	struct ksl_strings *traces = &search->traces;

	for (size_t i = traces->count; i-- > 0 && traces->count > 1;) {
		if (!is_text_without_events(search, traces->items[i]))
			continue;
		free(traces->items[i]);
		memmove(&traces->items[i], &traces->items[i + 1],
			(--traces->count - i) * sizeof(char *));
	}
}

static const char *member_name(const struct search *search, size_t index)
{
	const char *name = search->traces.items[index] + search->root_length;

	return *name ? name + 1 : ".";
}

static bool name_traces(const struct search *search, const char *shown, struct ksl_error *error)
{
	const struct ksl_strings *traces = &search->traces;

	ksl_error_set(error, "it holds %zu traces; name one, as in %s%s. They are ", traces->count,
		      shown, traces->items[0] + search->root_length);
	for (size_t i = 0; i < KSL_MIN(traces->count, MOST_NAMED); i++)
		ksl_error_append(error, "%s%s", i ? ", " : "", member_name(search, i));
	if (traces->count > MOST_NAMED)
		ksl_error_append(error, " and %zu more", traces->count - MOST_NAMED);
	return false;
}

static bool choose(struct search *search, struct ksl_path *path, bool is_named, const char *shown,
		   struct ksl_error *error)
{
	if (!find_traces(search, path->text, error))
		return false;
	if (is_named && strcmp(search->ctf.text, path->text) == 0)
		return true;
	drop_logs(search);
	if (!search->traces.count)
		return KSL_FAIL(error, "it holds no trace in a known format%s",
				search->near_miss.message);
	if (search->traces.count > 1)
		return name_traces(search, shown, error);
	snprintf(path->text, sizeof(path->text), "%s", search->traces.items[0]);
	return true;
}

bool ksl_choose_member(struct ksl_path *path, bool is_named, const char *shown,
		       struct ksl_error *error)
{
	if (!is_folder(path->text))
		return true;

	struct search *search = calloc(1, sizeof(*search));

	if (!search)
		return ksl_no_memory(error);

	bool chosen = choose(search, path, is_named, shown, error);

	ksl_strings_release(&search->traces);
	free(search);
	return chosen;
}

static void list_members(struct search *search, int file, ksl_member_visitor *visit, void *context)
{
	ssize_t got = pread(file, search->head, sizeof(search->head), 0);
	const struct ksl_input input = {.fd = file,
					.head = {search->head, (size_t)KSL_MAX(got, 0)}};
	struct ksl_unpacked unpacked;

	if (!ksl_packing_of(input.head) || !ksl_unpacked_get(&input, &unpacked, NULL))
		return;
	if (is_folder(unpacked.content.text) && find_traces(search, unpacked.content.text, NULL)) {
		drop_logs(search);
		for (size_t i = 0; i < search->traces.count; i++)
			visit(member_name(search, i), context);
	}
	ksl_strings_release(&search->traces);
	closedir(unpacked.hold);
}

void ksl_list_members(const char *path, ksl_member_visitor *visit, void *context)
{
	struct search *search = calloc(1, sizeof(*search));
	int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (search && file >= 0)
		list_members(search, file, visit, context);
	if (file >= 0)
		close(file);
	free(search);
}
