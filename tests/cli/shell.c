// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/cli/shell.h"

#include "libcore/config/document.h"

#include "libcore/base/text.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char scratch[] = P_tmpdir "/kslatency-test-XXXXXX";
static KSL_ARRAY(char *) texts;
static json_object *documents;

int shell_begin(void **state __attribute__((unused)))
{
	documents = json_object_new_array();
	return !mkdtemp(scratch) || chdir(scratch) ||
	       setenv("BEFORE", EXAMPLE_TRACES "/rt-before.dat", 1) ||
	       setenv("MIX", TEST_TRACES "/io-mix.dat", 1) ||
	       setenv("LOST", TEST_TRACES "/lost-events.dat", 1) ||
	       setenv("INSTANCES", TEST_TRACES "/instances.dat", 1) ||
	       setenv("PROGRAMS", PROGRAMS, 1);
}

int shell_end(void **state __attribute__((unused)))
{
	int status = shell("rm -r %s", scratch).status;

	for (size_t i = 0; i < texts.count; i++)
		free(texts.items[i]);
	free(texts.items);
	json_object_put(documents);
	return status;
}

static const char *read_and_close(FILE *file)
{
	char *text = NULL;
	size_t capacity = 0;

	rewind(file);
	bool has_text = getdelim(&text, &capacity, '\0', file) > 0;

	fclose(file);
	assert_true(KSL_PUSH(texts, text));
	return has_text ? text : "";
}

struct outcome shell(const char *format, ...)
{
	char command[2048];
	va_list arguments;
	FILE *out = tmpfile(), *err = tmpfile();
	int status;

	va_start(arguments, format);
	vsnprintf(command, sizeof(command), format, arguments);
	va_end(arguments);
	assert_true(out && err);
	pid_t child = fork();

	if (child == 0) {
		dup2(fileno(out), STDOUT_FILENO);
		dup2(fileno(err), STDERR_FILENO);
		/* With no IFS, our variables need no quotes even if a path has spaces. */
		execlp("bash", "bash", "-o", "pipefail", "-c",
		       "IFS=; PATH=$PROGRAMS:$PATH; eval \"$0\" </dev/null", command, NULL);
		_exit(127);
	}
	assert_int_equal(waitpid(child, &status, 0), child);
	return (struct outcome){WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_and_close(out),
				read_and_close(err)};
}

const char *output_of(const char *command)
{
	struct outcome outcome = shell("%s", command);

	if (outcome.status != 0)
		fail_msg("%s: exit status %d: %s", command, outcome.status, outcome.err);
	return outcome.out;
}

json_object *parse_json(const char *text)
{
	json_tokener *tokener = json_tokener_new();
	char *copy = strdup(text);
	bool is_strict = copy && ksl_json_is_strict(tokener, copy);

	json_tokener_reset(tokener);
	json_tokener_set_flags(tokener, JSON_TOKENER_VALIDATE_UTF8);
	json_object *document = is_strict ? json_tokener_parse_ex(tokener, text, -1) : NULL;

	free(copy);
	json_tokener_free(tokener);
	if (!document)
		fail_msg("not JSON: %.200s", text);
	json_object_array_add(documents, document);
	return document;
}

json_object *json_of(const char *command)
{
	return parse_json(output_of(command));
}

void assert_refused(const char *command, const char *message)
{
	struct outcome outcome = shell("%s", command);

	assert_contains(outcome.err, message);
	assert_int_equal(outcome.status, 2);
	assert_string_equal(outcome.out, "");
}

void assert_same_output(const char *command, const char *other)
{
	const char *output = output_of(command);

	assert_string_not_equal(output, "");
	if (strcmp(output, output_of(other)) != 0)
		fail_msg("these print different things:\n%s\n%s", command, other);
}

json_object *at(json_object *root, const char *pointer)
{
	json_object *member = NULL;

	if (json_pointer_get(root, pointer, &member) != 0)
		fail_msg("there is no %s", pointer);
	return member;
}

int64_t number_at(json_object *root, const char *pointer)
{
	assert_int_equal(json_object_get_type(at(root, pointer)), json_type_int);
	return json_object_get_int64(at(root, pointer));
}

const char *text_at(json_object *root, const char *pointer)
{
	assert_int_equal(json_object_get_type(at(root, pointer)), json_type_string);
	return json_object_get_string(at(root, pointer));
}

size_t length_at(json_object *root, const char *pointer)
{
	assert_int_equal(json_object_get_type(at(root, pointer)), json_type_array);
	return json_object_array_length(at(root, pointer));
}

const char *assert_verdict(int status, const char *arguments)
{
	struct outcome outcome = shell("kslatency %s", arguments);

	if (outcome.status != status)
		fail_msg("%s gave %d: %s%s", arguments, outcome.status, outcome.out, outcome.err);
	return outcome.out;
}
