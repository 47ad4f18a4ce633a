// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/tracepoint/print/parsing.h"

#include "readers/program.h"
#include "readers/scan.h"
#include "readers/tracepoint/print/terms.h"
#include "readers/words.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_ANSWERS_SIZE (16 << 20)
#define WARNING(cause)                                                                             \
	"the program libexec/kslatency/kslatency-formats " cause                                   \
	", so events print as name=value and pairs show numbers for names"

void ksl_parsing_add(struct ksl_parsing *parsing, struct ksl_text format)
{
	ksl_buffer_add(&parsing->formats, &(uint32_t){(uint32_t)format.length}, sizeof(uint32_t));
	ksl_buffer_add(&parsing->formats, format.bytes, format.length);
}

static void read_answers(struct ksl_parsing *parsing, int file)
{
	struct ksl_buffer *answers = &parsing->answers;
	off_t written = lseek(file, 0, SEEK_END) - (off_t)parsing->formats.count;
	size_t size = written > 0 ? (size_t)KSL_MIN(written, MAX_ANSWERS_SIZE) : 0;

	if (ksl_buffer_make_room(answers, size) &&
	    !ksl_read_at(file, answers->items, size, parsing->formats.count))
		parsing->unread = (struct ksl_text){answers->items, size};
}

static bool run_program(struct ksl_parsing *parsing, char *program, uint32_t long_size)
{
	const struct ksl_buffer *formats = &parsing->formats;
	char size[] = {long_size == 4 ? '4' : '8', '\0'};
	int file = memfd_create("formats", MFD_CLOEXEC);
	pid_t pid;

	if (file < 0)
		return false;
	if (write(file, formats->items, formats->count) == (ssize_t)formats->count &&
	    ksl_start_program(&pid, (char *[]){program, size, NULL}, file) == 0) {
		while (waitpid(pid, NULL, 0) < 0 && errno == EINTR)
			continue;
		read_answers(parsing, file);
	}
	close(file);
	return parsing->unread.length && ksl_take_prefix(&parsing->unread, KSL_TERMS_MARK);
}

void ksl_parsing_run(struct ksl_parsing *parsing, uint32_t long_size)
{
	struct ksl_buffer program = {0};

	if (!parsing->formats.count)
		return;
	if (!ksl_find_program("kslatency-formats", &program))
		parsing->warning = WARNING("is not installed");
	else if (!run_program(parsing, program.items, long_size))
		parsing->warning = WARNING("cannot be run");
	ksl_buffer_release(&program);
}

bool ksl_parsing_take(struct ksl_parsing *parsing, struct ksl_text *terms)
{
	uint32_t length;

	if (parsing->warning || parsing->unread.length < sizeof(length))
		return false;
	memcpy(&length, ksl_take(&parsing->unread, sizeof(length)).bytes, sizeof(length));
	*terms = ksl_take(&parsing->unread, length);
	return terms->length == length;
}

void ksl_parsing_release(struct ksl_parsing *parsing)
{
	ksl_buffer_release(&parsing->formats);
	ksl_buffer_release(&parsing->answers);
}
