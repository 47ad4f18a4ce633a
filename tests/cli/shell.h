/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Runs command lines as a user types them, in a scratch folder, with the built programs on the
 * PATH. $BEFORE, $MIX, $LOST and $INSTANCES name the bundled traces.
 */
#ifndef KSL_TEST_SHELL_H
#define KSL_TEST_SHELL_H

#include "libcore/base/error.h"
#include "tests/support/testing.h"

#include <json-c/json.h>

#define RUN_IN_SHELL(tests) cmocka_run_group_tests(tests, shell_begin, shell_end)

int shell_begin(void **state);
int shell_end(void **state);

/* What these return lasts until the last test has ended. */
struct outcome {
	int status;
	const char *out, *err;
};

KSL_PRINTF(1) struct outcome shell(const char *format, ...);
/* The command must succeed. */
const char *output_of(const char *command);
json_object *json_of(const char *command);
json_object *parse_json(const char *text);

/* The command must exit with 2, print no result, and have `message` in its error. */
void assert_refused(const char *command, const char *message);
/* Runs kslatency, which must exit with `status`. Returns its output. */
const char *assert_verdict(int status, const char *arguments);
void assert_same_output(const char *command, const char *other);

/* By JSON Pointer: "/metrics/wakeup/rows/0". The member must exist. */
json_object *at(json_object *root, const char *pointer);
int64_t number_at(json_object *root, const char *pointer);
const char *text_at(json_object *root, const char *pointer);
size_t length_at(json_object *root, const char *pointer);

#endif
