// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/ctf/decoder/repair.h"

#include "libcore/base/array-file.h"
#include "readers/ctf/decoder/cuts.h"
#include "readers/ctf/decoder/metadata.h"
#include "readers/ctf/decoder/output.h"
#include "readers/scratch.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#define INDEX_SUFFIX ".idx"

struct stream_file {
	const char *name;
	struct extent extent;
};

struct contents {
	const char *path;
	int directory;
	struct damaged_files *damaged;
	struct ksl_buffer metadata;
	struct layout layout;
	bool has_layout, needs_repair;
	KSL_ARRAY(struct stream_file) streams;
};

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.' && strcmp(entry->d_name, "metadata") != 0;
}

/* A stream begins with its magic number, which is not ASCII, or has zero bytes in its times. */
static bool is_text(int directory, const char *name)
{
	int file = openat(directory, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	char head[BUFSIZ];
	ssize_t got = file < 0 ? -1 : read(file, head, sizeof(head));

	if (file >= 0)
		close(file);
	return got > 0 && !memchr(head, 0, (size_t)got) && isascii(head[0]);
}

/* One that is named like a stream but does not begin as one is damaged. */
static bool is_stream(const struct contents *contents, const char *name)
{
	bool has_magic = contents->has_layout && contents->layout.fields[MAGIC].size;

	if (ksl_ctf_is_stream(contents->directory, name))
		return true;
	if (is_text(contents->directory, name))
		return false;
	return ksl_ctf_cpu_in_name(name) >= 0 || (!has_magic && !strchr(name, '.'));
}

struct damaged_file *find_damaged(const struct damaged_files *damaged, const char *name)
{
	for (size_t i = 0; i < damaged->files.count; i++) {
		if (strcmp(damaged->files.items[i].name, name) == 0)
			return &damaged->files.items[i];
	}
	return NULL;
}

static void add_stream(struct contents *contents, const char *name)
{
	if (find_damaged(contents->damaged, name)) {
		contents->needs_repair = true;
		return;
	}

	struct stream_file stream = {
		name, measure_stream(contents->directory, name,
				     contents->has_layout ? &contents->layout : NULL)};

	contents->needs_repair |= stream.extent.problem != NULL;
	need_memory(KSL_PUSH(contents->streams, stream));
}

static void list_files(struct contents *contents)
{
	struct dirent **entries = NULL;
	int count = scandirat(contents->directory, ".", &entries, is_visible, versionsort);

	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;
		struct stat status;

		if (fstatat(contents->directory, name, &status, 0) != 0 || !S_ISREG(status.st_mode))
			continue;
		if (is_stream(contents, name))
			add_stream(contents, name);
		else
			contents->needs_repair = true;
	}
}

static bool is_listed(const struct contents *contents, const char *name)
{
	for (size_t i = 0; i < contents->streams.count; i++) {
		if (strcmp(contents->streams.items[i].name, name) == 0)
			return true;
	}
	return false;
}

/* LTTng's index names the streams that should be there. */
static void list_missing_files(struct contents *contents)
{
	struct dirent **entries = NULL;
	int count = scandirat(contents->directory, "index", &entries, is_visible, versionsort);

	for (int i = 0; i < count; i++) {
		char *name = entries[i]->d_name, *suffix = strrchr(name, '.');

		if (!suffix || strcmp(suffix, INDEX_SUFFIX) != 0)
			continue;
		*suffix = '\0';
		if (!is_listed(contents, name))
			add_stream(contents, name);
	}
}

static void need_space(bool done)
{
	if (!done)
		fail("cannot copy its readable part to a temporary folder (see TMPDIR): %s",
		     strerror(errno));
}

static int create(int directory, const char *name)
{
	int file =
		openat(directory, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);

	need_space(file >= 0);
	return file;
}

static void copy_stream(const struct contents *contents, const struct stream_file *stream,
			int target)
{
	const struct extent *extent = &stream->extent;
	int from = openat(contents->directory, stream->name, O_RDONLY | O_CLOEXEC);
	int to = create(target, stream->name);

	for (off_t at = 0; (uint64_t)at < extent->size;)
		need_space(sendfile(to, from, &at,
				    (size_t)KSL_MIN(extent->size - (uint64_t)at, INT_MAX)) > 0);
	need_space(extent->size == extent->whole_size ||
		   shorten_last_packet(to, extent, &contents->layout));
	close(from);
	close(to);
}

static void link_to(const struct contents *contents, const char *name, int target)
{
	struct ksl_path original;

	snprintf(original.text, sizeof(original.text), "%s/%s", contents->path, name);
	need_space(symlinkat(original.text, target, name) == 0);
}

static void copy_without_version(struct ksl_buffer *metadata, bool is_ctf2, int target)
{
	static const char key[] = "tracer_major";
	char *version = memmem(metadata->items, metadata->count, key, sizeof(key) - 1);
	int file = create(target, "metadata");

	if (version)
		memcpy(version, HIDDEN_MAJOR_VERSION, sizeof(key) - 1);
	/* Text that was in packets need not say what it is. */
	need_space(dprintf(file, "%s%s", is_ctf2 ? "" : "/* CTF 1.8 */\n",
			   ksl_buffer_string(metadata)) > 0);
	close(file);
}

static const char *make_folder(void)
{
	static struct ksl_path scratch;
	struct ksl_error error;
	char *path;

	if (!scratch.text[0] && !ksl_scratch_folder(ksl_spool_folder(), &scratch, &error))
		fail("%s (see TMPDIR)", error.message);
	need_memory(asprintf(&path, "%s/XXXXXX", scratch.text) > 0);
	need_space(mkdtemp(path) != NULL);

	/* libbabeltrace2 names streams by their absolute paths. */
	char *absolute = realpath(path, NULL);

	need_space(absolute != NULL);
	free(path);
	return absolute;
}

static void fill_folder(struct contents *contents, struct folder *folder)
{
	int target = open(folder->readable, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	bool has_cut_packet = false;

	need_space(target >= 0);
	for (size_t i = 0; i < contents->streams.count; i++) {
		const struct stream_file *stream = &contents->streams.items[i];
		const struct extent *extent = &stream->extent;
		struct damaged_file damaged = {folder->name, stream->name, extent->problem,
					       extent->cpu, false};

		need_memory(!extent->problem || KSL_PUSH(contents->damaged->files, damaged));
		if (extent->size && extent->problem)
			copy_stream(contents, stream, target);
		else if (extent->size)
			link_to(contents, stream->name, target);
		has_cut_packet |= extent->size > extent->whole_size;
	}
	if (has_cut_packet)
		copy_without_version(&contents->metadata, folder->is_ctf2, target);
	else
		link_to(contents, "metadata", target);
	close(target);
}

struct folder repair_folder(const char *path, const char *name, struct damaged_files *damaged)
{
	struct folder folder = {.name = name, .readable = path};
	struct contents contents = {.path = path,
				    .damaged = damaged,
				    .directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};

	if (contents.directory < 0)
		fail_in(name, "%s", strerror(errno));
	contents.metadata = read_metadata(contents.directory, name);
	folder.is_ctf2 = contents.metadata.items[0] == RECORD_SEPARATOR;
	if (folder.is_ctf2 && !READS_CTF2)
		fail_in(name,
			"this is CTF 2, the default from LTTng 2.15 on, and kslatency was built with a libbabeltrace2 before 2.1, which cannot read it; "
			"build with a later one, or record with 'lttng create --trace-format=ctf-1.8'");
	contents.has_layout = (folder.is_ctf2 ? find_ctf2_layout : find_layout)(
		(struct ksl_text){contents.metadata.items, contents.metadata.count},
		&contents.layout);
	list_files(&contents);
	list_missing_files(&contents);
	if (contents.needs_repair) {
		folder.readable = make_folder();
		fill_folder(&contents, &folder);
	}
	close(contents.directory);
	ksl_buffer_release(&contents.metadata);
	free(contents.streams.items);
	return folder;
}
