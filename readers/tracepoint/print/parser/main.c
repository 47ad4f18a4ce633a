// SPDX-License-Identifier: LGPL-2.1-only

/*
 * kslatency-formats: parses events' print formats with libtraceevent. See terms.h.
 *
 * It is a program of its own because the library's parser crashes on damaged formats, and keeps
 * state in global variables that it would share with KernelShark's threads.
 */
#include "readers/tracepoint/print/parser/prepare.h"
#include "readers/tracepoint/print/parser/translate.h"
#include "readers/tracepoint/print/terms.h"
#include "readers/words.h"

#include <event-parse.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static void give_up(int signal_number)
{
	_exit(128 + signal_number);
}

/* A damaged format is no reason for a core file, or for a line in the system's log. */
static void end_quietly_on_faults(void)
{
	static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
	static char stack[64 * 1024];
	const struct sigaction action = {.sa_handler = give_up, .sa_flags = SA_ONSTACK};

	sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof(stack)}, NULL);
	for (size_t i = 0; i < KSL_LENGTH(faults); i++)
		sigaction(faults[i], &action, NULL);
	setrlimit(RLIMIT_CPU, &(struct rlimit){1, 1});
}

static bool parse(struct ksl_text format, uint16_t long_size, struct ksl_buffer *terms)
{
	struct tep_handle *tep = tep_alloc();
	struct ksl_buffer prepared = {0};
	struct tep_event *event = NULL;

	prepare_format(format, &prepared);
	if (!tep || prepared.failed)
		return false;
	tep_set_long_size(tep, long_size);
	return tep_parse_format(tep, &event, prepared.items, prepared.count, "any") == 0 && event &&
	       translate_format(&event->print_fmt, long_size, terms);
}

static bool append(const void *bytes, size_t length)
{
	return write(STDIN_FILENO, bytes, length) == (ssize_t)length;
}

/* Each answer is written at once, since the next format may end the program. */
static bool answer(struct ksl_text formats, uint16_t long_size)
{
	uint32_t length;

	while (formats.length >= sizeof(length)) {
		struct ksl_buffer terms = {0};

		memcpy(&length, ksl_take(&formats, sizeof(length)).bytes, sizeof(length));
		length = parse(ksl_take(&formats, length), long_size, &terms)
				 ? (uint32_t)terms.count
				 : 0;

		bool written = append(&length, sizeof(length)) && append(terms.items, length);

		ksl_buffer_release(&terms);
		if (!written)
			return false;
	}
	return true;
}

int main(int count, char **arguments)
{
	if (count != 2 || (strcmp(arguments[1], "4") != 0 && strcmp(arguments[1], "8") != 0)) {
		fputs("kslatency runs this program to print events. It has no use by itself.\n",
		      stderr);
		return 2;
	}
	end_quietly_on_faults();

	off_t size = lseek(STDIN_FILENO, 0, SEEK_END);
	const char *formats = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0);
	bool done =
		formats != MAP_FAILED && append(KSL_TERMS_MARK, strlen(KSL_TERMS_MARK)) &&
		answer((struct ksl_text){formats, (size_t)size}, arguments[1][0] == '4' ? 4 : 8);

	_exit(!done);
}
