// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/ctf/decoder/cuts.h"

#include "readers/ctf/decoder/output.h"

#include <dirent.h>
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define METADATA_MAGIC 0x75d11d57
#define INDEX_MAGIC 0xc1f1dcc1
#define READ_ONLY (O_RDONLY | O_NONBLOCK)

/* 0 if it is missing. */
static uint64_t size_of(int folder, const char *name)
{
	struct stat status;

	return fstatat(folder, name, &status, 0) == 0 ? (uint64_t)status.st_size : 0;
}

static bool read_at(int file, void *bytes, size_t size, uint64_t offset)
{
	return pread(file, bytes, size, (off_t)offset) == (ssize_t)size;
}

/* Metadata that is plain text has no packets. */
static bool has_whole_packets(int metadata, uint64_t size)
{
	enum { CONTENT_BITS_AT = 24, PACKET_BITS_AT = 28, HEADER_SIZE = 37 };
	uint8_t header[HEADER_SIZE];

	for (uint64_t at = 0; at < size;) {
		if (!read_at(metadata, header, sizeof(header), at))
			return false;

		bool swap = ksl_load32(header, true) == METADATA_MAGIC;
		uint32_t content = ksl_load32(header + CONTENT_BITS_AT, swap) / 8;
		uint32_t packet = ksl_load32(header + PACKET_BITS_AT, swap) / 8;

		if (ksl_load32(header, swap) != METADATA_MAGIC)
			return at == 0;
		if (content < HEADER_SIZE || content > packet || content > size - at)
			return false;
		at += packet;
	}
	return size > 0;
}

/* Where the last packet that one of LTTng's index files lists begins, plus 1; or 0. */
static uint64_t least_stream_size(int indexes, const char *name)
{
	struct {
		uint32_t magic, major, minor, entry_size;
	} header;
	uint64_t size = size_of(indexes, name), offset = 0;
	int file = openat(indexes, name, READ_ONLY);

	if (file < 0)
		return 0;

	bool known = size > sizeof(header) && read_at(file, &header, sizeof(header), 0) &&
		     be32toh(header.magic) == INDEX_MAGIC && header.entry_size;
	uint64_t entries = known ? (size - sizeof(header)) / be32toh(header.entry_size) : 0;

	known = entries && read_at(file, &offset, sizeof(offset),
				   sizeof(header) + (entries - 1) * be32toh(header.entry_size));
	close(file);
	return known ? be64toh(offset) + 1 : 0;
}

static void check_streams(int folder, const char *name)
{
	int indexes = openat(folder, "index", O_RDONLY | O_DIRECTORY);
	DIR *list = indexes < 0 ? NULL : fdopendir(indexes);

	for (struct dirent *entry; list && (entry = readdir(list));) {
		const char *suffix = strrchr(entry->d_name, '.');
		char stream[sizeof(entry->d_name)];

		if (!suffix || strcmp(suffix, ".idx") != 0)
			continue;
		snprintf(stream, sizeof(stream), "%.*s", (int)(suffix - entry->d_name),
			 entry->d_name);
		if (size_of(folder, stream) < least_stream_size(indexes, entry->d_name))
			fail_in(name, "stream %s is cut or missing: index/%s lists more packets",
				stream, entry->d_name);
	}
	if (list)
		closedir(list);
}

/* libbabeltrace2 takes every file in the folder for a stream, unless it is hidden or empty. */
static void refuse_strays(const char *folder, const char *name)
{
	DIR *list = opendir(folder);
	char stray[sizeof(((struct dirent *)NULL)->d_name)] = "";
	bool has_magic = false;

	for (struct dirent *entry; list && (entry = readdir(list));) {
		struct stat status;

		if (entry->d_name[0] == '.' || strcmp(entry->d_name, "metadata") == 0 ||
		    fstatat(dirfd(list), entry->d_name, &status, 0) != 0 ||
		    !S_ISREG(status.st_mode) || !status.st_size ||
		    faccessat(dirfd(list), entry->d_name, R_OK, 0) != 0)
			continue;
		if (ksl_ctf_is_stream(dirfd(list), entry->d_name))
			has_magic = true;
		else
			snprintf(stray, sizeof(stray), "%s", entry->d_name);
	}
	if (has_magic && *stray)
		fail_in(name,
			"%s does not begin as a stream does; unless it is a damaged one, move it out of the trace's folder",
			stray);
	if (list)
		closedir(list);
}

void refuse_cut_files(const char *folder, const char *name)
{
	int directory = open(folder, O_RDONLY | O_DIRECTORY);
	int metadata = directory < 0 ? -1 : openat(directory, "metadata", READ_ONLY);

	if (metadata < 0)
		fail_in(name, "cannot read the metadata: %s", strerror(errno));
	if (!has_whole_packets(metadata, size_of(directory, "metadata")))
		fail_in(name, "the metadata is cut or damaged");
	check_streams(directory, name);
	refuse_strays(folder, name);
	close(metadata);
	close(directory);
}
