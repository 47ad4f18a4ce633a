// SPDX-License-Identifier: LGPL-2.1-only

/* The file may be far larger than memory, so it is scanned, and not parsed as a whole. */
#include "readers/text/chrome.h"

#include "readers/reader.h"
#include "readers/scan.h"
#include "readers/text/script.h"
#include "readers/text/tokens.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define KEY "\"systemTraceEvents\""
#define BLOCK_SIZE (64 * 1024)
#define LOOK_AHEAD 256 /* more than the key with its blanks, or an escape */

struct json {
	struct ksl_text_input input; /* `start` is where `rest` ends */
	struct ksl_text rest;
	const char *problem;
	char block[BLOCK_SIZE];
};

static bool begins_object(struct ksl_text text)
{
	return ksl_take_char(&text, '{') && ksl_peek(ksl_trim(text)) == '"';
}

/* A title may stand above it, but no event, whose text may quote anything. */
bool ksl_is_chrome_json(struct ksl_text head)
{
	struct ksl_columns columns;

	head = ksl_before_nul(head);
	ksl_take_prefix(&head, "\xef\xbb\xbf");
	for (ksl_skip_blanks(&head); !begins_object(head); ksl_skip_blanks(&head)) {
		struct ksl_text line = ksl_take_until(&head, '\n');

		if (!head.length || ksl_read_columns(line, &columns) || ksl_is_script_line(line))
			return false;
	}
	return ksl_contains(head, "\"traceEvents\"") || ksl_contains(head, KEY);
}

static bool is_last_block(const struct json *json)
{
	return json->input.start == json->input.end;
}

/* Makes `rest` LOOK_AHEAD bytes long, if the file has them. False at its end. */
static bool fill(struct json *json)
{
	if (json->rest.length >= LOOK_AHEAD || is_last_block(json))
		return json->rest.length > 0;

	uint64_t start = json->input.start - json->rest.length;
	size_t length = (size_t)KSL_MIN(sizeof(json->block), json->input.end - start);

	json->problem = ksl_read_at(json->input.fd, json->block, length, start);
	json->input.start = start + length;
	json->rest = (struct ksl_text){json->block, json->problem ? 0 : length};
	return !json->problem;
}

/* Within another string the key's last quote would be escaped. */
static bool find_text(struct json *json)
{
	while (fill(json)) {
		if (!ksl_take_through(&json->rest, KEY)) {
			ksl_take(&json->rest,
				 is_last_block(json) ? SIZE_MAX : json->rest.length - strlen(KEY));
			continue;
		}
		fill(json);
		ksl_skip_blanks(&json->rest);
		if (!ksl_take_char(&json->rest, ':'))
			continue;
		ksl_skip_blanks(&json->rest);
		if (ksl_take_char(&json->rest, '"'))
			return true;
	}
	return false;
}

static bool take_code_unit(struct ksl_text *text, uint64_t *unit)
{
	struct ksl_text digits = ksl_take(text, 4);

	return digits.length == 4 && ksl_take_digits(&digits, 16, unit) && !digits.length;
}

static void write_utf8(uint64_t code, FILE *copy)
{
	static const unsigned int leads[] = {0, 0xc0, 0xe0, 0xf0};
	int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

	putc_unlocked((int)(leads[more] | code >> 6 * more), copy);
	while (more--)
		putc_unlocked((int)(0x80 | (code >> 6 * more & 0x3f)), copy);
}

/* What follows a backslash. */
static bool copy_escape(struct ksl_text *text, FILE *copy)
{
	static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
	char letter = ksl_peek(ksl_take(text, 1));
	const char *known = letter ? strchr(letters, letter) : NULL;
	uint64_t code, low;

	if (known) {
		putc_unlocked(meanings[known - letters], copy);
		return true;
	}
	if (letter != 'u' || !take_code_unit(text, &code))
		return false;

	struct ksl_text rest = *text;

	if (code >> 10 == 0xd800 >> 10 && ksl_take_prefix(&rest, "\\u") &&
	    take_code_unit(&rest, &low) && low >> 10 == 0xdc00 >> 10) {
		code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
		*text = rest;
	}
	write_utf8(code, copy);
	return true;
}

/* Returns why the text ends early, or NULL. `whole_lines` is the size of the lines that ended. */
static const char *copy_text(struct json *json, FILE *copy, uint64_t *whole_lines)
{
	while (fill(json)) {
		char byte = ksl_take(&json->rest, 1).bytes[0];
		bool ends_line = byte == '\\' && ksl_peek(json->rest) == 'n';

		if (byte == '"') {
			fill(json);
			ksl_skip_blanks(&json->rest);
			return json->rest.length && !strchr(",}", json->rest.bytes[0])
				       ? "the JSON has a stray quote"
				       : NULL;
		}
		if (byte != '\\')
			putc_unlocked(byte, copy);
		else if (!copy_escape(&json->rest, copy) && json->rest.length)
			return "the JSON has a bad escape";
		if (ends_line)
			*whole_lines = (uint64_t)ftello(copy);
	}
	return json->problem ? json->problem : "the JSON is cut short";
}

static bool replace_input(struct json *json, FILE *copy, struct ksl_text_input *input)
{
	uint64_t whole_lines = 0;
	const char *problem = copy_text(json, copy, &whole_lines);

	/* The closing quote shows that the last line is whole. */
	if (!problem && (uint64_t)ftello(copy) > whole_lines)
		putc_unlocked('\n', copy);
	if (fflush(copy) != 0 || ferror(copy) || dup3(fileno(copy), input->fd, O_CLOEXEC) < 0)
		return false;
	*input = (struct ksl_text_input){.fd = input->fd,
					 .end = problem ? whole_lines : (uint64_t)ftello(copy),
					 .line_end = '\n',
					 .early_end = problem};
	return true;
}

bool ksl_unwrap_chrome_json(struct ksl_text_input *input, struct ksl_error *error)
{
	struct json json = {.input = *input, .rest = ksl_text_of("")};

	json.input.start = 0;
	if (!find_text(&json))
		return KSL_FAIL(
			error, "%s",
			json.problem
				? json.problem
				: "this is a Chrome JSON trace without the kernel's text (systemTraceEvents). Record it with system tracing on, or give the Perfetto trace that it was made from");

	FILE *copy = ksl_open_temporary();
	bool replaced = (copy && replace_input(&json, copy, input)) ||
			KSL_FAIL(error, "cannot copy its text to a temporary file (see TMPDIR): %s",
				 strerror(errno));

	if (copy)
		fclose(copy);
	return replaced;
}
