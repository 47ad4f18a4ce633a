/* SPDX-License-Identifier: LGPL-2.1-only */

/* Each array has a slot, sixteen times the last that it outgrew. A region holds slots of one size.
 */
#include "libcore/base/array-file.h"

#include "libcore/base/array.h"
#include "libcore/base/parallel.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define SLOT_SIZES 6
#define SMALLEST_SLOT_BITS 18
#define SMALLEST_REGION ((uint64_t)256 << 20)
/*
 * Large pages are quicker to write, but one touch takes in all of one. So they are not for arrays
 * that are small or many.
 */
#define SMALLEST_SLOT_FOR_LARGE_PAGES ((uint64_t)64 << 20)
#define MOST_SLOTS_WITH_LARGE_PAGES 16 /* of each size */
/* What the process may take in before it is handed back. Each array adds a page, up to a limit. */
#define RESIDENT_BYTES ((long)96 << 20)
#define MOST_ARRAYS_COUNTED 12288
/* Past this, readers wait. It leaves each of them the pages that it keeps coming back to. */
#define MOST_RESIDENT_BYTES ((long)160 << 20)
#define MOST_RESIDENT_BYTES_PER_CORE ((long)64 << 20)
#define CHECK_EVERY_NS 3000000

struct region {
	char *start;
	uint64_t offset, size;
	unsigned int size_class;
};

struct slots {
	char *next, *end; /* of those never used */
	uint64_t count;
	KSL_ARRAY(char *) released;
};

struct ksl_array_file {
	int fd;
	uint64_t size;
	struct slots slots[SLOT_SIZES];

	struct ksl_ticker ticker; /* its lock guards changes to what follows */
	KSL_ARRAY(struct region) regions;
	long arrays;
	int statm;
	/* Since pages were last handed back: by the ticker, and by a reader. */
	atomic_long least_resident, least_for_readers;
	long pages_for_readers;
};

/* Not /tmp by default, which is often memory. */
const char *ksl_spool_folder(void)
{
	const char *folder = secure_getenv("TMPDIR");

	return folder && *folder ? folder : "/var/tmp";
}

/* Of all files that the process has mapped. */
static long resident_file_pages(const struct ksl_array_file *file)
{
	char text[128] = "", *rest = text;
	long pages = 0;

	if (pread(file->statm, text, sizeof(text) - 1, 0) > 0) {
		for (int column = 0; column < 3; column++)
			pages = strtol(rest, &rest, 10);
	}
	return pages;
}

static bool has_grown_by(const struct ksl_array_file *file, atomic_long *least, long pages)
{
	long resident = resident_file_pages(file);

	if (resident < *least)
		*least = resident;
	return resident - *least >= pages;
}

/* The content stays in the file, so this is safe whatever other threads are doing. */
static void hand_back_past(struct ksl_array_file *file, atomic_long *least, long pages)
{
	if (!has_grown_by(file, least, pages + KSL_MIN(file->arrays, MOST_ARRAYS_COUNTED)))
		return;
	for (size_t i = 0; i < file->regions.count; i++)
		madvise(file->regions.items[i].start, (size_t)file->regions.items[i].size,
			MADV_DONTNEED);

	/* What is left belongs to other files, or was taken in again meanwhile. */
	long left = resident_file_pages(file), most = *least + RESIDENT_BYTES / getpagesize();

	*least = KSL_MIN(left, most);
}

static void hand_back_pages(void *context)
{
	struct ksl_array_file *file = context;

	hand_back_past(file, &file->least_resident, RESIDENT_BYTES / getpagesize());
}

void ksl_array_file_keep_level(struct ksl_array_file *file)
{
	if (!has_grown_by(file, &file->least_for_readers, file->pages_for_readers))
		return;
	pthread_mutex_lock(&file->ticker.lock);
	hand_back_past(file, &file->least_for_readers, file->pages_for_readers);
	pthread_mutex_unlock(&file->ticker.lock);
}

struct ksl_array_file *ksl_array_file_open(void)
{
	struct ksl_array_file *file = calloc(1, sizeof(*file));

	if (!file)
		return NULL;
	file->statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
	file->least_resident = file->least_for_readers = resident_file_pages(file);
	file->pages_for_readers =
		MOST_RESIDENT_BYTES / getpagesize() +
		(long)ksl_usable_cores() * (MOST_RESIDENT_BYTES_PER_CORE / getpagesize());
	file->fd = open(ksl_spool_folder(), O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);

	int failure = file->fd < 0 ? errno
				   : ksl_ticker_start(&file->ticker, CHECK_EVERY_NS,
						      hand_back_pages, file);

	if (!failure)
		return file;
	ksl_array_file_close(file);
	errno = failure;
	return NULL;
}

void ksl_array_file_close(struct ksl_array_file *file)
{
	if (!file)
		return;
	ksl_ticker_stop(&file->ticker);
	for (size_t i = 0; i < file->regions.count; i++)
		munmap(file->regions.items[i].start, (size_t)file->regions.items[i].size);
	for (size_t i = 0; i < SLOT_SIZES; i++)
		free(file->slots[i].released.items);
	free(file->regions.items);
	if (file->fd >= 0)
		close(file->fd);
	if (file->statm >= 0)
		close(file->statm);
	free(file);
}

static uint64_t slot_size(unsigned int size_class)
{
	return UINT64_C(1) << (SMALLEST_SLOT_BITS + 4 * size_class);
}

static const struct region *region_of(const struct ksl_array_file *file, const void *block)
{
	for (size_t i = 0; i < file->regions.count; i++) {
		const struct region *region = &file->regions.items[i];

		if ((uintptr_t)block - (uintptr_t)region->start < region->size)
			return region;
	}
	return NULL;
}

bool ksl_array_file_has(const struct ksl_array_file *file, const void *block)
{
	return region_of(file, block) != NULL;
}

static off_t offset_of(const struct ksl_array_file *file, const char *block)
{
	const struct region *region = region_of(file, block);

	return region ? (off_t)(region->offset + (uint64_t)(block - region->start)) : -1;
}

/* These two give an errno. */
static int add_region(struct ksl_array_file *file, unsigned int size_class)
{
	struct region region = {.offset = file->size,
				.size = KSL_MAX(slot_size(size_class), SMALLEST_REGION),
				.size_class = size_class};

	if (region.size > SIZE_MAX / 2)
		return ENOMEM;
	region.start = mmap(NULL, (size_t)region.size, PROT_READ | PROT_WRITE, MAP_SHARED, file->fd,
			    (off_t)region.offset);
	if (region.start == MAP_FAILED)
		return errno;
	madvise(region.start, (size_t)region.size, MADV_DONTDUMP);
	if (slot_size(size_class) < SMALLEST_SLOT_FOR_LARGE_PAGES ||
	    file->slots[size_class].count >= MOST_SLOTS_WITH_LARGE_PAGES)
		madvise(region.start, (size_t)region.size, MADV_RANDOM);
	pthread_mutex_lock(&file->ticker.lock);

	bool added = KSL_PUSH(file->regions, region);

	pthread_mutex_unlock(&file->ticker.lock);
	if (!added) {
		munmap(region.start, (size_t)region.size);
		return ENOMEM;
	}
	file->size += region.size;
	file->slots[size_class].count += region.size / slot_size(size_class);
	file->slots[size_class].next = region.start;
	file->slots[size_class].end = region.start + region.size;
	return 0;
}

/* Without this, a full disk or a limit on the size of files would end the process with a signal. */
static int allocate(const struct ksl_array_file *file, const char *block, size_t from, size_t to)
{
	off_t offset = offset_of(file, block);
	struct rlimit limit;

	if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)offset + to > limit.rlim_cur)
		return EFBIG;
	return posix_fallocate(file->fd, offset + (off_t)from, (off_t)(to - from));
}

static void count_arrays(struct ksl_array_file *file, long more)
{
	pthread_mutex_lock(&file->ticker.lock);
	file->arrays += more;
	pthread_mutex_unlock(&file->ticker.lock);
}

static void *reserve_slot(struct ksl_array_file *file, size_t size)
{
	unsigned int size_class = 0;

	while (size_class < SLOT_SIZES && slot_size(size_class) < size)
		size_class++;
	errno = ENOMEM;
	if (size_class == SLOT_SIZES)
		return NULL;

	struct slots *slots = &file->slots[size_class];

	if (!slots->released.count && slots->next == slots->end &&
	    (errno = add_region(file, size_class)))
		return NULL;

	char *slot = slots->released.count ? slots->released.items[slots->released.count - 1]
					   : slots->next;

	if ((errno = allocate(file, slot, 0, size)))
		return NULL;
	if (slots->released.count)
		slots->released.count--;
	else
		slots->next += slot_size(size_class);
	count_arrays(file, 1);
	return slot;
}

void *ksl_array_file_reserve(struct ksl_array_file *file, void *block, size_t size, size_t wanted)
{
	const struct region *region = region_of(file, block);

	if (!region || wanted > slot_size(region->size_class))
		return reserve_slot(file, wanted);
	errno = allocate(file, block, size, wanted);
	return errno ? NULL : block;
}

void ksl_array_file_release(struct ksl_array_file *file, void *block, size_t size)
{
	const struct region *region = region_of(file, block);
	uint64_t whole_pages = size + -size % (size_t)getpagesize();

	fallocate(file->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset_of(file, block),
		  (off_t)whole_pages);
	/* A slot that cannot be listed is only not used again. */
	if (region)
		(void)KSL_PUSH(file->slots[region->size_class].released, block);
	count_arrays(file, -1);
}
