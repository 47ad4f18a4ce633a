// SPDX-License-Identifier: LGPL-2.1-only

/*
 * Android's markers. "B|tgid|name" and "E" nest within the thread that writes them.
 * "S|tgid|name|cookie" and "F|tgid|name|cookie" match across threads.
 */
#include "libcore/event/describe.h"
#include "libcore/metrics/keyed.h"

static struct ksl_text after(struct ksl_text text, size_t length)
{
	return (struct ksl_text){text.bytes + length, text.length - length};
}

/* What follows "X|tgid|". False if the text does not begin that way. */
static bool take_name(struct ksl_text text, struct ksl_text *name)
{
	size_t end = 2;

	while (end < text.length && text.bytes[end] >= '0' && text.bytes[end] <= '9')
		end++;
	if (end == 2 || end >= text.length || text.bytes[end] != '|')
		return false;
	*name = after(text, end + 1);
	return true;
}

static void key_by_thread(struct ksl_tap *tap, const struct ksl_event *event)
{
	uint32_t task = ksl_subject_at(tap->meter.analysis, event, 0).task;

	ksl_starts_key(ksl_starts_of(tap), task, task ? KSL_NO_CPU : event->cpu);
}

static void key_by_text(struct ksl_tap *tap, struct ksl_text text)
{
	ksl_key_begin(&ksl_starts_of(tap)->key);
	ksl_key_add_text(&ksl_starts_of(tap)->key, after(text, 2));
}

static struct ksl_text without_cookie(struct ksl_text name)
{
	const char *bar = memrchr(name.bytes, '|', name.length);

	return (struct ksl_text){name.bytes, bar ? (size_t)(bar - name.bytes) : name.length};
}

static void on_marker(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_text text = ksl_event_line(event, &tap->fields[0]), name;

	if (!text.length || (text.length > 1 && text.bytes[1] != '|'))
		return;
	if (text.bytes[0] == 'E') {
		key_by_thread(tap, event);
		ksl_keyed_close(tap, event);
	} else if (text.bytes[0] == 'B' && take_name(text, &name)) {
		key_by_thread(tap, event);
		ksl_keyed_open(tap, event, KSL_NEST, ksl_series_row(tap->meter.series, name));
	} else if (text.bytes[0] == 'S' && take_name(text, &name)) {
		key_by_text(tap, text);
		ksl_keyed_open(tap, event, KSL_REPLACE,
			       ksl_series_row(tap->meter.series, without_cookie(name)));
	} else if (text.bytes[0] == 'F' && take_name(text, &name)) {
		key_by_text(tap, text);
		ksl_keyed_close(tap, event);
	}
}

static const struct ksl_hook hooks[] = {
	{"print", on_marker, {"?$buf"}},
	{0},
};

const struct ksl_analyser ksl_marker_analyser = {
	KSL_KEYED_ANALYSER(hooks),
	.finish = ksl_keyed_drop_unfinished,
};
