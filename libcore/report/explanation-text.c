// SPDX-License-Identifier: LGPL-2.1-only

/* Explanations and blame, for people. */
#include "libcore/query/explain/wording.h"

#include "libcore/base/saturate.h"
#include "libcore/report/columns.h"

#define MOST_PARTS 8
#define MOST_MIGRATIONS 6
#define MOST_STEPS 6
/* A step of less is not why the sample was slow. */
#define TELLING_STEP_SHARE 0.03

static void add_part(struct ksl_columns *columns, const struct ksl_part *part, uint64_t of_samples,
		     enum ksl_unit unit)
{
	struct ksl_label samples = {""};

	if (of_samples && part->samples)
		snprintf(samples.text, sizeof(samples.text), "%.20s of %.20s",
			 ksl_format_count(part->samples).text, ksl_format_count(of_samples).text);
	ksl_columns_cell(columns, ksl_format_share(part->share).text);
	ksl_columns_cell(columns, ksl_format_duration((double)part->duration, unit).text);
	ksl_columns_cell(columns, samples.text);
	ksl_columns_cell(columns, part->label);
}

/* `of_samples` is 0 for the parts of one sample, which need no titles. */
static bool write_parts(const struct ksl_part *parts, size_t count, uint64_t of_samples,
			enum ksl_unit unit, FILE *stream)
{
	size_t shown = count > MOST_PARTS + 1 ? MOST_PARTS : count;
	struct ksl_columns columns = {0};
	struct ksl_label others;
	struct ksl_part rest = {.label = others.text};

	ksl_columns_add(&columns, of_samples ? "share" : "", KSL_ALIGN_RIGHT);
	ksl_columns_add(&columns, of_samples ? "time" : "", KSL_ALIGN_RIGHT);
	ksl_columns_add(&columns, of_samples ? "in samples" : "", KSL_ALIGN_RIGHT);
	ksl_columns_add(&columns, of_samples ? "cause" : "", KSL_ALIGN_LEFT);
	for (size_t i = 0; i < shown; i++)
		add_part(&columns, &parts[i], of_samples, unit);
	for (size_t i = shown; i < count; i++) {
		rest.duration = ksl_add_saturated(rest.duration, parts[i].duration);
		rest.share += parts[i].share;
	}
	snprintf(others.text, sizeof(others.text), "%zu smaller causes", count - shown);
	if (shown < count)
		add_part(&columns, &rest, of_samples, unit);
	return ksl_columns_write(&columns, stream);
}

/* Parts that only say who had the CPU repeat the causes. */
static bool tell_more_than_causes(const struct ksl_part *parts, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (parts[i].kind != KSL_PART_HELD && parts[i].kind != KSL_PART_RUNNING)
			return true;
	}
	return false;
}

static int64_t length_of(const struct ksl_path_step *step)
{
	return step->end - step->start;
}

/* In time order. Returns how many. */
static size_t find_longest_steps(const struct ksl_explanation *explanation,
				 const struct ksl_path_step *longest[MOST_STEPS + 1])
{
	size_t count = 0;

	for (size_t i = 0; i < explanation->step_count; i++) {
		size_t shortest = 0;

		if ((double)length_of(&explanation->path[i]) >=
		    TELLING_STEP_SHARE * (double)explanation->sample.duration)
			longest[count++] = &explanation->path[i];
		if (count <= MOST_STEPS)
			continue;
		for (size_t j = 1; j < count; j++)
			shortest = length_of(longest[j]) <= length_of(longest[shortest]) ? j
											 : shortest;
		for (count--; shortest < count; shortest++)
			longest[shortest] = longest[shortest + 1];
	}
	return count;
}

/* The long steps, where they add to the causes: through whom, and inside what. */
static bool write_path(const struct ksl_explanation *explanation, enum ksl_unit unit, FILE *stream)
{
	const struct ksl_path_step *shown[MOST_STEPS + 1];
	size_t count = find_longest_steps(explanation, shown);
	bool adds = false;

	for (size_t i = 0; i < count; i++)
		adds |= shown[i]->depth > 0;
	if (!adds)
		return true;

	struct ksl_columns columns = {0};
	struct ksl_buffer text = {0};

	fprintf(stream, "  The longest of its %s steps:\n",
		ksl_format_count(explanation->step_count).text);
	ksl_columns_add(&columns, "", KSL_ALIGN_RIGHT);
	ksl_columns_add(&columns, "", KSL_ALIGN_RIGHT);
	ksl_columns_add(&columns, "", KSL_ALIGN_LEFT);
	for (size_t i = 0; i < count; i++) {
		const struct ksl_path_step *step = shown[i];

		text.count = 0;
		ksl_buffer_printf(
			&text, "at +%s",
			ksl_format_duration((double)(step->start - explanation->sample.start), unit)
				.text);
		ksl_columns_cell(&columns, ksl_buffer_string(&text));
		ksl_columns_cell(&columns, ksl_format_duration((double)length_of(step), unit).text);
		text.count = 0;
		if (step->on.kind && step->on.pid != step->actor.pid)
			ksl_buffer_printf(&text, "%s-%d%s: ", step->on.name, step->on.pid,
					  step->kind == KSL_PART_HELD ? " waits" : "");
		ksl_buffer_add_string(&text, step->label);
		if (step->inside)
			ksl_buffer_printf(&text, " [%s]", step->inside);
		ksl_columns_cell(&columns, ksl_buffer_string(&text));
	}

	bool written = ksl_columns_write(&columns, stream) && !text.failed;

	ksl_buffer_release(&text);
	return written;
}

static void write_movements(const struct ksl_explanation *explanation, enum ksl_unit unit,
			    FILE *stream)
{
	for (size_t i = 0; i < explanation->waker_count; i++) {
		const struct ksl_waker *waker = &explanation->wakers[i];

		fprintf(stream, "  %s by %s on CPU %d at %s\n", i ? "  which was woken" : "Woken",
			waker->label, waker->cpu,
			ksl_format_time(waker->time, unit, KSL_NANOSECONDS).text);
	}
	for (size_t i = 0; i < KSL_MIN(explanation->migration_count, MOST_MIGRATIONS); i++) {
		const struct ksl_migration *move = &explanation->migrations[i];

		fprintf(stream, "  Moved from CPU %d to CPU %d at %s\n", move->from, move->to,
			ksl_format_time(move->time, unit, KSL_NANOSECONDS).text);
	}
	if (explanation->migration_count > MOST_MIGRATIONS)
		fprintf(stream, "  ... and %zu more moves\n",
			explanation->migration_count - MOST_MIGRATIONS);
}

static void write_stack(const struct ksl_stack *stack, FILE *stream)
{
	fprintf(stream, "  Kernel stack %s, on CPU %d:\n", stack->title, stack->cpu);
	for (const char *frame = stack->frames; *frame;) {
		int length = (int)strcspn(frame, "\n");

		fprintf(stream, "    %.*s\n", length, frame);
		frame += length + (frame[length] != '\0');
	}
}

bool ksl_explanation_write(const struct ksl_explanation *explanation, FILE *stream)
{
	const struct ksl_sample *sample = &explanation->sample;
	enum ksl_unit unit = sample->series->analysis->summary.unit;

	fprintf(stream, "%s\n  %s from %s to %s, %s\n", explanation->sentence,
		ksl_series_metric(sample->series)->name,
		ksl_format_time(sample->start, unit, KSL_NANOSECONDS).text,
		ksl_format_time(sample->end, unit, KSL_NANOSECONDS).text,
		ksl_format_exact(sample->duration, unit).text);
	if (!write_parts(explanation->causes, explanation->cause_count, 0, unit, stream))
		return false;
	for (size_t i = 0; i < explanation->finding_count; i++)
		fprintf(stream, "  ! %s\n", explanation->findings[i]);
	if (!write_path(explanation, unit, stream))
		return false;
	if (tell_more_than_causes(explanation->parts, explanation->part_count)) {
		fputs("  As the task saw it:\n", stream);
		if (!write_parts(explanation->parts, explanation->part_count, 0, unit, stream))
			return false;
	}
	write_movements(explanation, unit, stream);
	if (explanation->flags.bits & KSL_FLAGS_KNOWN)
		fprintf(stream, "  As the wait began: %s (%s)\n",
			ksl_describe_flags(explanation->flags).text,
			ksl_format_flags(KSL_NO_CPU, explanation->flags).text);
	for (size_t i = 0; i < explanation->missing_count; i++)
		fprintf(stream, "  ? %s\n", explanation->missing[i]);
	for (size_t i = 0; i < explanation->stack_count; i++)
		write_stack(&explanation->stacks[i], stream);
	return true;
}

bool ksl_blame_write(const struct ksl_blame *blame, enum ksl_unit unit, FILE *stream)
{
	if (!blame->samples) {
		fputs("There are no samples to blame.\n", stream);
		return true;
	}
	fprintf(stream, "Blame for the %s sample%s of %s or more, %s in all%s\n",
		ksl_format_count(blame->samples).text, ksl_plural(blame->samples),
		ksl_format_duration((double)blame->threshold, unit).text,
		ksl_format_duration((double)blame->total, unit).text,
		blame->cause_count ? ":" : ".");
	if (!write_parts(blame->root_causes, blame->root_cause_count, blame->samples, unit, stream))
		return false;
	if (!tell_more_than_causes(blame->causes, blame->cause_count))
		return true;
	fputs("As the tasks saw it:\n", stream);
	return write_parts(blame->causes, blame->cause_count, blame->samples, unit, stream);
}
