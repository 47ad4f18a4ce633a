// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/text/header.h"

#include "libcore/event/source.h"
#include "readers/text/tokens.h"

/* trace-cmd's "cpus=4" */
static bool read_cpu_count(struct ksl_text line, int64_t *cpus)
{
	return ksl_take_prefix(&line, "cpus=") && ksl_take_count(&line, KSL_MAX_CPUS, cpus) &&
	       !line.length;
}

bool ksl_text_begins_dump(struct ksl_text line)
{
	line = ksl_trim(line);
	return ksl_starts_with(line, "Dumping ftrace ") && ksl_take_suffix(&line, " buffer:");
}

bool ksl_text_begins_script(struct ksl_text line)
{
	return ksl_starts_with(ksl_trim(line), "# captured on");
}

bool ksl_text_begins_header(struct ksl_text line)
{
	int64_t cpus;

	line = ksl_trim(line);
	return ksl_starts_with(line, "# tracer: ") || read_cpu_count(line, &cpus) ||
	       ksl_text_begins_dump(line) || ksl_text_begins_script(line);
}

bool ksl_text_names_input(struct ksl_text line)
{
	int64_t cpus;

	return ksl_take_through(&line, ": ") && read_cpu_count(line, &cpus);
}

/* Perfetto's traceconv and the tools that copy its header; Qualcomm's RAM dump parser. */
static bool is_constant(struct ksl_text line)
{
	return ksl_contains(line, "entries-written: 30624/30624   #P:4") ||
	       ksl_contains(line, "entries-written: 315882/1727030   #P:8");
}

bool ksl_text_read_entries(struct ksl_text line, struct ksl_entries *entries)
{
	struct ksl_entries found;

	ksl_skip_blanks(&line);
	if (ksl_peek(line) != '#' || is_constant(line) ||
	    !(ksl_take_through(&line, "entries-written: ") || ksl_take_through(&line, " us, #")) ||
	    !ksl_take_count(&line, INT64_MAX, &found.kept) || !ksl_take_char(&line, '/') ||
	    !ksl_take_count(&line, INT64_MAX, &found.written))
		return false;
	*entries = found;
	return true;
}

bool ksl_text_read_cpus(struct ksl_text line, int *cpus)
{
	int64_t count;

	if (is_constant(line) ||
	    !(read_cpu_count(ksl_trim(line), &count) ||
	      (ksl_take_through(&line, "#P:") && ksl_take_count(&line, KSL_MAX_CPUS, &count))))
		return false;
	*cpus = (int)count;
	return true;
}
