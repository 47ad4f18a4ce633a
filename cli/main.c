// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/help.h"
#include "cli/options.h"
#include "libcore/base/text.h"

#include <locale.h>
#include <signal.h>
#include <unistd.h>

const struct command *const commands[] = {
	&view_command,	 &report_command, &explain_command, &compare_command, &check_command,
	&events_command, &info_command,	  &clip_command,    &watch_command,   NULL,
};

static const struct command *find_command(const char *name, struct ksl_error *error)
{
	struct ksl_suggestion suggestion = {.typed = name};

	for (const struct command *const *command = commands; *command; command++) {
		if (strcmp((*command)->name, name) == 0)
			return *command;
		ksl_suggestion_consider(&suggestion, (*command)->name);
	}
	ksl_error_set(error, "there is no command '%s'", name);
	if (!suggestion.best && access(name, F_OK) == 0)
		ksl_error_append(error, "; did you mean 'kslatency report %s'?", name);
	ksl_suggestion_append(&suggestion, error);
	return NULL;
}

static enum status bad_usage(const struct command *command, struct ksl_error *error)
{
	ksl_error_append(error, "\nTry 'kslatency %s%s--help'.", command ? command->name : "",
			 command ? " " : "");
	return STATUS_BAD_INPUT;
}

static bool reads_input_once(const struct request *request, struct ksl_error *error)
{
	size_t count = 0;

	for (size_t i = 0; i < request->trace_count; i++)
		count += strcmp(request->traces[i], "-") == 0;
	return count < 2 || KSL_FAIL(error, "only one trace can be '-', the standard input");
}

static bool check_operands(const struct command *command, const struct request *request,
			   struct ksl_error *error)
{
	if (!command && request->trace_count)
		return KSL_FAIL(error, "the command must come first");
	if (!command)
		return KSL_FAIL(error, "a command is missing");
	if (request->trace_count < command->min_traces)
		return KSL_FAIL(error, "a trace is missing: kslatency %s %s", command->name,
				command->operands);
	if (request->side != NO_SIDE)
		return (request->baseline_count && request->baseline_count < request->trace_count)
			       ? reads_input_once(request, error)
			       : KSL_FAIL(error, "--before and --after each need a run");
	if (request->trace_count > command->max_traces)
		return KSL_FAIL(error, "'%s' is one argument too many: kslatency %s %s",
				request->traces[command->max_traces], command->name,
				command->operands);
	return command->runs_program || reads_input_once(request, error);
}

static enum status run(const struct command *command, const struct request *request,
		       struct ksl_error *error)
{
	if (request->help)
		help_write(command, stdout);
	else if (request->version)
		printf("kslatency %s\n", ksl_version());
	else if (!check_operands(command, request, error))
		return bad_usage(command, error);
	else
		return command->run(request, error);
	return ksl_stream_flush(stdout, "the output", error) ? STATUS_DONE : STATUS_BAD_INPUT;
}

static enum status dispatch(int argc, char **argv, struct ksl_error *error)
{
	struct request request = {.help = strcmp(argv[1], "help") == 0};
	int skipped = request.help ? 1 : 0;
	const char *name = argv[skipped + 1];
	const struct command *command = NULL;

	if (name && name[0] != '-') {
		command = find_command(name, error);
		if (!command)
			return bad_usage(NULL, error);
		skipped++;
	}
	enum status status = request_parse(&request, command, argc - skipped, argv + skipped, error)
				     ? run(command, &request, error)
				     : bad_usage(command, error);

	request_release(&request);
	return status;
}

int main(int argc, char **argv)
{
	struct ksl_error error;

	/* A closed pipe ends us quietly, whatever we inherited; a size limit is a write error. */
	signal(SIGPIPE, SIG_DFL);
	signal(SIGXFSZ, SIG_IGN);
	if (argc < 2) {
		help_write(NULL, stderr);
		return STATUS_BAD_INPUT;
	}
	/* The library measures the width of names in this locale. Held here, it is loaded only
	 * once. */
	locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
	enum status status = dispatch(argc, argv, &error);

	if (utf8)
		freelocale(utf8);
	if (status == STATUS_BAD_INPUT)
		fprintf(stderr, "kslatency: %s\n", error.message);
	return (int)status;
}
