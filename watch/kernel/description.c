// SPDX-License-Identifier: LGPL-2.1-only
#include "watch/kernel/description.h"

#include "readers/tracedat/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <tracefs.h>
#include <unistd.h>

bool ksl_read_kernel_file(struct ksl_buffer *text, const char *path)
{
	int file = open(path, O_RDONLY | O_CLOEXEC);
	char piece[16384];
	ssize_t length;

	if (file < 0)
		return false;
	while ((length = read(file, piece, sizeof(piece))) > 0)
		ksl_buffer_add(text, piece, (size_t)length);
	close(file);
	return length == 0;
}

static void add_number(struct ksl_buffer *header, uint64_t value, size_t size)
{
	size_t skipped = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof(value) - size : 0;

	ksl_buffer_add(header, (const char *)&value + skipped, size);
}

static void add_word(struct ksl_buffer *header, const char *word)
{
	ksl_buffer_add(header, word, strlen(word) + 1);
}

static void add_block(struct ksl_buffer *header, struct ksl_buffer *text, size_t length_size)
{
	add_number(header, text->count, length_size);
	ksl_buffer_add(header, text->items, text->count);
	header->failed |= text->failed;
	ksl_buffer_release(text);
}

/* Of the file events/FOLDER/NAME. Formats are the same in every instance. */
static bool add_format(struct ksl_buffer *header, const char *folder, const char *name,
		       struct ksl_error *error)
{
	struct ksl_buffer text = {0};
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/events/%s/%s", tracefs_tracing_dir(), folder, name);

	bool found = ksl_read_kernel_file(&text, path) ||
		     KSL_FAIL(error, "cannot read %s: %s", path, strerror(errno));

	add_block(header, &text, 8);
	return found;
}

static bool add_ftrace_formats(struct ksl_buffer *header, struct ksl_error *error)
{
	char **names = tracefs_system_events(NULL, "ftrace");
	int count = names ? tracefs_list_size(names) : 0;
	char folder[NAME_MAX];
	bool done = true;

	add_number(header, (uint64_t)count, 4);
	for (int i = 0; done && i < count; i++) {
		snprintf(folder, sizeof(folder), "ftrace/%s", names[i]);
		done = add_format(header, folder, "format", error);
	}
	tracefs_list_free(names);
	return done;
}

/* Each event gets a system of its own, which readers join by its name. */
static bool add_event_formats(struct ksl_buffer *header, const struct ksl_strings *events,
			      struct ksl_error *error)
{
	add_number(header, events->count, 4);
	for (size_t i = 0; i < events->count; i++) {
		char folder[PATH_MAX / 2];
		size_t colon = strcspn(events->items[i], ":");

		snprintf(folder, sizeof(folder), "%.*s", (int)colon, events->items[i]);
		add_word(header, folder);
		add_number(header, 1, 4);
		snprintf(folder, sizeof(folder), "%.*s/%s", (int)colon, events->items[i],
			 events->items[i] + colon + 1);
		if (!add_format(header, folder, "format", error))
			return false;
	}
	return true;
}

/* False if there are none. Under kptr_restrict, every address reads as 0. */
static bool add_symbols(struct ksl_buffer *header)
{
	struct ksl_buffer text = {0};

	ksl_read_kernel_file(&text, "/proc/kallsyms");

	const char *symbols = ksl_buffer_string(&text);
	const char *last = text.count ? memrchr(symbols, '\n', text.count - 1) : NULL;
	bool shown = last && strtoull(last + 1, NULL, 16) != 0;

	if (!shown)
		text.count = 0;
	add_block(header, &text, 4);
	return shown;
}

static void add_strings(struct ksl_buffer *header)
{
	struct ksl_buffer text = {0};
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/printk_formats", tracefs_tracing_dir());
	ksl_read_kernel_file(&text, path);
	add_block(header, &text, 4);
}

static void add_options(struct ksl_buffer *header)
{
	struct ksl_buffer text = {0};
	struct utsname system;

	add_word(header, "options  ");
	if (uname(&system) == 0) {
		add_number(header, KSL_DAT_UNAME, 2);
		ksl_buffer_printf(&text, "%s (none) %s %s%c", system.sysname, system.release,
				  system.machine, 0);
		add_block(header, &text, 4);
	}
	add_number(header, KSL_DAT_CLOCK, 2);
	add_number(header, 0, 4);
	add_number(header, KSL_DAT_OPTIONS, 2);
}

static void add_empty_cpu_table(struct ksl_buffer *header, int cpus)
{
	struct ksl_buffer clock = {0};

	add_word(header, "flyrecord");
	for (int i = 0; i < 2 * cpus; i++)
		add_number(header, 0, 8);
	ksl_buffer_add_string(&clock, "[" KSL_RECORDING_CLOCK "]\n");
	add_block(header, &clock, 8);
}

bool ksl_describe_kernel(struct ksl_buffer *header, const struct ksl_event_choice *choice, int cpus,
			 size_t page_size, bool *hides_symbols, struct ksl_error *error)
{
	static const char *const layouts[] = {"header_page", "header_event"};

	add_word(header, KSL_TRACING_MAGIC "6");
	add_number(header, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__, 1);
	add_number(header, sizeof(long), 1);
	add_number(header, page_size, 4);
	for (size_t i = 0; i < KSL_LENGTH(layouts); i++) {
		add_word(header, layouts[i]);
		if (!add_format(header, ".", layouts[i], error))
			return false;
	}
	if (!add_ftrace_formats(header, error) ||
	    !add_event_formats(header, &choice->events, error))
		return false;
	*hides_symbols = !add_symbols(header);
	add_strings(header);
	add_number(header, 0, 8); /* the scheduler's events name the tasks */
	add_number(header, (uint64_t)cpus, 4);
	add_options(header);
	add_empty_cpu_table(header, cpus);
	return !header->failed || ksl_no_memory(error);
}
