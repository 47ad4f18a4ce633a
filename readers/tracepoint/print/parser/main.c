// SPDX-License-Identifier: LGPL-2.1-only

/*
 * kslatency-formats: parses one event's print format with libtraceevent. See terms.h.
 *
 * It is a program of its own because the library's parser crashes on damaged formats, and keeps
 * state in global variables that it would share with KernelShark's threads. It frees nothing.
 */
#include "readers/tracepoint/print/parser/prepare.h"
#include "readers/tracepoint/print/parser/translate.h"
#include "readers/tracepoint/print/terms.h"

#include <event-parse.h>
#include <signal.h>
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

int main(int count, char **arguments)
{
	static char format[KSL_MAX_FORMAT_SIZE];
	struct ksl_buffer terms = {0};

	if (count != 2 || (strcmp(arguments[1], "4") != 0 && strcmp(arguments[1], "8") != 0)) {
		fputs("kslatency runs this program to print events. It has no use by itself.\n",
		      stderr);
		return 2;
	}
	end_quietly_on_faults();

	ssize_t length = pread(STDIN_FILENO, format, sizeof(format), 0);
	bool done = length > 0 &&
		    parse((struct ksl_text){format, (size_t)length}, arguments[1][0] == '4' ? 4 : 8,
			  &terms) &&
		    pwrite(STDIN_FILENO, terms.items, terms.count, length) == (ssize_t)terms.count;

	_exit(!done);
}
