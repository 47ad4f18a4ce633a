// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/archive/unpacker/unpack.h"

#include "libcore/base/error.h"
#include "readers/archive/packing.h"
#include "readers/archive/unpacker/endings.h"
#include "readers/scratch.h"
#include "readers/words.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_GIB 64
#define MAX_RATIO 500
#define FREE_MIB 64 /* before the ratio counts */
#define MAX_MEMBERS 20000
#define MAX_LAYERS 6
#define MAX_PATH 2048

#define BLOCK_SIZE (128 * 1024)
#define TAR_BLOCK 512
#define UNPACK_YOURSELF "; if you trust it, unpack it yourself"

/* Its functions return false once the whole file is refused. Damage only ends a member or layer. */
struct job {
	struct ksl_error *problem;
	struct archive *outermost;
	uint64_t read, written;
	unsigned int members;
};

static bool note_damage(struct job *job, const char *cause)
{
	if (!job->problem->message[0])
		ksl_error_set(job->problem, "the packed file is cut or damaged: %s", cause);
	return true;
}

static bool note_failure(struct job *job, struct archive *archive)
{
	const char *cause = archive_error_string(archive);

	return note_damage(job, cause ? cause : "it ends early");
}

static bool cannot_write(struct job *job)
{
	if (errno == EISDIR || errno == ENOTDIR || errno == ENAMETOOLONG)
		return note_damage(job, "a member's name is too long, or clashes with another");
	return KSL_FAIL(job->problem, "cannot unpack it to a temporary folder (see TMPDIR): %s",
			strerror(errno));
}

static bool count_member(struct job *job)
{
	return ++job->members <= MAX_MEMBERS ||
	       KSL_FAIL(job->problem, "it holds more than %d files and folders" UNPACK_YOURSELF,
			MAX_MEMBERS);
}

static bool check_size(struct job *job, uint64_t more)
{
	return more <= ((uint64_t)MAX_GIB << 30) - job->written ||
	       KSL_FAIL(job->problem, "it unpacks to more than %d GiB" UNPACK_YOURSELF, MAX_GIB);
}

/* Against what has been read so far, so that a large file is refused as early as a small one. */
static bool count_bytes(struct job *job, uint64_t more)
{
	if (!check_size(job, more))
		return false;
	job->read = KSL_MAX(job->read, (uint64_t)archive_filter_bytes(job->outermost, -1));
	job->written += more;
	return job->written <= ((uint64_t)FREE_MIB << 20) + MAX_RATIO * job->read ||
	       KSL_FAIL(job->problem, "it unpacks to more than %d times its size" UNPACK_YOURSELF,
			MAX_RATIO);
}

static bool copy_data(struct job *job, struct archive *archive, FILE *file)
{
	char block[BLOCK_SIZE];
	la_ssize_t got;

	while ((got = archive_read_data(archive, block, sizeof(block))) > 0) {
		if (!count_bytes(job, (uint64_t)got))
			return false;
		if (fwrite(block, 1, (size_t)got, file) != (size_t)got)
			return cannot_write(job);
	}
	return got == 0 || note_failure(job, archive);
}

/* Without an archive, the file is empty. */
static bool write_file(struct job *job, struct archive *archive, const char *path)
{
	FILE *file = fopen(path, "we");

	if (!file)
		return cannot_write(job);

	bool good = !archive || copy_data(job, archive, file);

	return fclose(file) == 0 ? good : good && cannot_write(job);
}

static bool unpack(struct job *job, int input, const char *path, int layers);

static enum ksl_packing packing_of(int file)
{
	char head[KSL_PACKING_HEAD];
	ssize_t got = pread(file, head, sizeof(head), 0);

	return ksl_packing_of((struct ksl_text){head, (size_t)KSL_MAX(got, 0)});
}

static bool replace_if_packed(struct job *job, const char *path, int layers)
{
	int file = open(path, O_RDONLY | O_CLOEXEC);

	if (file < 0)
		return true;

	bool good = !packing_of(file) ||
		    (unlink(path) == 0 ? unpack(job, file, path, layers) : cannot_write(job));

	close(file);
	return good;
}

static bool is_from_finder(const char *name)
{
	const char *slash = strrchr(name, '/');

	return strstr(name, "__MACOSX/") || strncmp(slash ? slash + 1 : name, "._", 2) == 0;
}

/*
 * Makes the folders that lead to a member. The path stays below `folder`, since it gets no ".." and
 * no link is ever made. It is cut at MAX_PATH, which the caller sees by its length.
 */
static bool place_member(struct job *job, const char *folder, const char *name,
			 struct ksl_path *path)
{
	int length = snprintf(path->text, sizeof(path->text), "%s", folder);

	for (struct ksl_text rest = ksl_text_of(name); rest.length && length < MAX_PATH;) {
		struct ksl_text part = ksl_take_until(&rest, '/');

		if (!part.length || ksl_text_equals(part, ".") || ksl_text_equals(part, ".."))
			continue;
		if (mkdir(path->text, S_IRWXU) == 0 && !count_member(job))
			return false;
		length += snprintf(path->text + length, sizeof(path->text) - (size_t)length,
				   "/%.*s", (int)KSL_MIN(part.length, NAME_MAX + 1), part.bytes);
	}
	return true;
}

static bool unpack_member(struct job *job, struct archive *archive, struct archive_entry *entry,
			  const char *folder, int layers)
{
	const char *name = archive_entry_pathname(entry);
	struct ksl_path path;

	if (!count_member(job))
		return false;
	if (!name)
		return note_damage(job, "a member's name cannot be read");
	if (archive_entry_filetype(entry) == AE_IFDIR || is_from_finder(name))
		return true;
	if (archive_entry_is_encrypted(entry))
		return KSL_FAIL(job->problem, "it needs a password; unpack it first, with unzip");
	if (!place_member(job, folder, name, &path))
		return false;
	if (strlen(path.text) >= MAX_PATH)
		return note_damage(job, "a member's name is too long");
	/* A link or device becomes an empty file, by which a CTF trace sees that it lacks a stream.
	 */
	if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry))
		return access(path.text, F_OK) == 0 || write_file(job, NULL, path.text);
	return check_size(job, (uint64_t)archive_entry_size(entry)) &&
	       write_file(job, archive, path.text) && replace_if_packed(job, path.text, layers);
}

static bool unpack_members(struct job *job, struct archive *archive, int input, const char *folder,
			   int layers)
{
	struct archive_entry *entry;
	int status;

	if (mkdir(folder, S_IRWXU) != 0)
		return cannot_write(job);
	while ((status = archive_read_next_header(archive, &entry)) == ARCHIVE_OK ||
	       status == ARCHIVE_WARN) {
		if (!unpack_member(job, archive, entry, folder, layers))
			return false;
	}
	if (status != ARCHIVE_EOF)
		return note_failure(job, archive);

	/* libarchive takes a cut between two members for the end. A tar ends with zero blocks. */
	bool has_end = packing_of(input) == KSL_ZIP
			       ? ksl_zip_has_end(input)
			       : archive_filter_bytes(archive, 0) >=
					 archive_read_header_position(archive) + TAR_BLOCK;

	return has_end || note_damage(job, "its end is missing");
}

static bool check_layers(struct job *job, int layers)
{
	return layers <= MAX_LAYERS ||
	       KSL_FAIL(job->problem, "it is packed more than %d times over" UNPACK_YOURSELF,
			MAX_LAYERS);
}

static bool unpack_stream(struct job *job, struct archive *archive, int input, const char *path,
			  int layers)
{
	/* libarchive takes off several layers of one kind at once. The file counts as a filter. */
	int further = archive_filter_count(archive) - 2;
	struct archive_entry *entry;

	if (further < 0)
		return note_damage(job, "its header cannot be read");
	if (!check_layers(job, layers + further))
		return false;

	int status = archive_read_next_header(archive, &entry);

	if (status == ARCHIVE_EOF)
		return write_file(job, NULL, path);
	if (status != ARCHIVE_OK)
		return note_failure(job, archive);
	if (!write_file(job, archive, path))
		return false;
	if (packing_of(input) == KSL_GZIP && !further && !job->problem->message[0] &&
	    !ksl_gzip_checksum_holds(input, path))
		note_damage(job, "its checksum is wrong");
	/* libarchive stops without a word where the next of several joined streams is damaged. */
	if (packing_of(input) == KSL_BZIP2 &&
	    !ksl_only_padding_follows(input, archive_filter_bytes(archive, -1)))
		note_damage(job, "something else follows its end");
	return replace_if_packed(job, path, layers + further);
}

/* One layer at a time, so that each is read to its end, where its checksum is. */
static bool unpack(struct job *job, int input, const char *path, int layers)
{
	static int (*const supports[])(struct archive *) = {
		[KSL_NOT_PACKED] = archive_read_support_filter_none,
		[KSL_GZIP] = archive_read_support_filter_gzip,
		[KSL_XZ] = archive_read_support_filter_xz,
		[KSL_ZSTD] = archive_read_support_filter_zstd,
		[KSL_BZIP2] = archive_read_support_filter_bzip2,
		[KSL_ZIP] = archive_read_support_format_zip,
		[KSL_TAR] = archive_read_support_format_tar,
	};
	enum ksl_packing packing = packing_of(input);
	bool has_members = packing == KSL_ZIP || packing == KSL_TAR, good;

	if (!check_layers(job, ++layers))
		return false;

	struct archive *archive = archive_read_new();

	if (!archive)
		return ksl_no_memory(job->problem);
	if (!job->outermost)
		job->outermost = archive;
	if (!has_members) {
		archive_read_support_format_raw(archive);
		archive_read_support_format_empty(archive);
	}
	lseek(input, 0, SEEK_SET);
	/* With a warning, it would run a program such as xz. */
	if (supports[packing](archive) != ARCHIVE_OK)
		good = KSL_FAIL(job->problem,
				"libarchive was built without this compression; unpack it first");
	else if (archive_read_open_fd(archive, input, BLOCK_SIZE) != ARCHIVE_OK)
		good = note_failure(job, archive);
	else
		good = (has_members ? unpack_members : unpack_stream)(job, archive, input, path,
								      layers);
	archive_read_free(archive);
	return good;
}

bool ksl_unpack_all(int input, const char *path, struct ksl_error *problem)
{
	problem->message[0] = '\0';
	return unpack(&(struct job){.problem = problem}, input, path, 0);
}
