// SPDX-License-Identifier: LGPL-2.1-only

/* Verdicts as JUnit's XML, which CI servers show: each budget is a test case. */
#include "libcore/base/error.h"
#include "libcore/report/markup.h"
#include "libcore/report/summary.h"
#include "libcore/report/verdicts.h"

#include <stdlib.h>

static void write_attribute(const char *name, const char *value, FILE *stream)
{
	fprintf(stream, " %s=\"", name);
	ksl_markup_write_string(value, stream);
	putc('"', stream);
}

/* The first line below the verdict's own, which gives the row and its value. */
static struct ksl_text first_detail(const char *text)
{
	text += strcspn(text, "\n");
	text += strspn(text, "\n ");
	return (struct ksl_text){text, strcspn(text, "\n")};
}

static void write_message(const struct ksl_verdict *verdict, const char *text, FILE *stream)
{
	fputs(" message=\"", stream);
	ksl_markup_write(verdict->broken ? first_detail(text) : ksl_text_of(verdict->doubt.message),
			 stream);
	if (verdict->explanation) {
		fputs(". ", stream);
		ksl_markup_write_string(verdict->explanation->sentence, stream);
	}
	putc('"', stream);
}

static bool write_case(const struct ksl_verdict *verdict, FILE *stream)
{
	bool holds = !verdict->broken && !ksl_verdict_has_doubt(verdict);
	const char *element = verdict->broken ? "failure" : holds ? "system-out" : "error";
	struct ksl_captured captured;

	if (!ksl_capture_begin(&captured))
		return false;
	ksl_verdict_write_text(verdict, captured.stream);

	const char *text = ksl_capture_take(&captured);

	fputs("    <testcase classname=\"kslatency.", stream);
	ksl_markup_write_string(ksl_budget_metric(verdict->budget), stream);
	putc('"', stream);
	write_attribute("name", verdict->budget->text, stream);
	fprintf(stream, " time=\"0\">\n      <%s", element);
	if (!holds) {
		write_attribute("type", ksl_verdict_name(verdict), stream);
		write_message(verdict, text, stream);
	}
	putc('>', stream);
	ksl_markup_write_string(text, stream);
	fprintf(stream, "</%s>\n    </testcase>\n", element);
	return ksl_capture_end(&captured);
}

static bool write_runs(const struct ksl_write_job *job)
{
	const struct ksl_analysis *baseline = job->query->baseline.analysis;
	struct ksl_captured captured;

	if (!ksl_capture_begin(&captured))
		return false;

	bool written = baseline ? ksl_summary_write_two(baseline, job->analysis, job->selection,
							captured.stream)
				: ksl_summary_write(job->analysis, job->selection, captured.stream);

	fputs("    <system-out>", job->stream);
	ksl_markup_write_string(ksl_capture_take(&captured), job->stream);
	fputs("</system-out>\n", job->stream);
	return ksl_capture_end(&captured) && written;
}

bool ksl_verdicts_write_junit(const struct ksl_verdicts *verdicts, const struct ksl_write_job *job,
			      struct ksl_error *error)
{
	struct ksl_budget_counts counts = ksl_verdicts_count(verdicts);
	bool written = true;

	/* A suite without cases would look like a pass. */
	if (!verdicts->count)
		return KSL_FAIL(error, "junit makes a test case of each budget, and there is none");
	fprintf(job->stream,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
		"  <testsuite name=\"kslatency\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\""
		" skipped=\"0\" time=\"0\">\n",
		verdicts->count, counts.broken, counts.unproven);
	for (size_t i = 0; written && i < verdicts->count; i++)
		written = write_case(&verdicts->items[i], job->stream);
	if (!written || !write_runs(job))
		return ksl_no_memory(error);
	fputs("  </testsuite>\n</testsuites>\n", job->stream);
	return true;
}
