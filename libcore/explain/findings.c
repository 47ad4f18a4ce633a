// SPDX-License-Identifier: LGPL-2.1-only

/* What the events prove about a sample, and what they cannot. */
#include "libcore/explain/draft.h"

/* Below these shares of a sample, a fact is true of almost every wait. */
#define WEAKER_TASK_SHARE 0.1
#define IDLE_ELSEWHERE_SHARE 0.25
#define IDLE_HERE_SHARE 0.5

struct idleness {
	int64_t total;
	struct ksl_stretch longest; /* in an idle state, if any was */
};

struct evidence {
	const struct ksl_draft *draft;
	int64_t weaker_total;
	struct ksl_stretch weaker_longest;
	struct idleness idle;
	int64_t behind_others;
	bool queued_on[KSL_MAX_CPUS];
};

static int64_t length_of(const struct ksl_stretch *stretch)
{
	return stretch->end - stretch->start;
}

static void note_idleness(const struct ksl_stretch *stretch, void *context)
{
	struct idleness *idle = context;

	if (stretch->who.kind != KSL_ACTOR_IDLE)
		return;
	idle->total += length_of(stretch);
	if (length_of(stretch) > length_of(&idle->longest))
		idle->longest = *stretch;
}

static void note_stretch(const struct ksl_stretch *stretch, void *context)
{
	struct evidence *evidence = context;
	int prio = evidence->draft->result.sample.prio;
	bool is_queued =
		stretch->kind == KSL_PART_PREEMPTED || stretch->kind == KSL_PART_WOKEN ||
		(stretch->kind == KSL_PART_HELD && ksl_draft_is_wait_for_cpu(evidence->draft));

	if (is_queued || stretch->kind == KSL_PART_TIMER_LATE)
		note_idleness(stretch, &evidence->idle);
	if (!is_queued || stretch->cpu < 0)
		return;
	evidence->queued_on[stretch->cpu] = true;
	if (stretch->who.kind > KSL_ACTOR_IDLE)
		evidence->behind_others += length_of(stretch);
	if (stretch->who.kind == KSL_ACTOR_TASK && ksl_prio_is_realtime(prio) &&
	    stretch->who.prio != KSL_NO_PRIO && stretch->who.prio > prio) {
		evidence->weaker_total += length_of(stretch);
		if (length_of(stretch) > length_of(&evidence->weaker_longest))
			evidence->weaker_longest = *stretch;
	}
}

static bool reaches(const struct ksl_draft *draft, int64_t duration, double share)
{
	return duration > 0 && (double)duration >= share * (double)draft->result.sample.duration;
}

static struct ksl_label duration_in(const struct ksl_draft *draft, int64_t duration)
{
	return ksl_format_duration((double)duration, draft->analysis->summary.unit);
}

static void keep_finding(struct ksl_draft *draft)
{
	const char *finding = ksl_texts_keep(&draft->texts);

	draft->texts.failed |= !KSL_PUSH(draft->findings, finding);
}

static void find_weaker_task(struct ksl_draft *draft, const struct evidence *evidence)
{
	const struct ksl_stretch *longest = &evidence->weaker_longest;

	if (!reaches(draft, evidence->weaker_total, WEAKER_TASK_SHARE))
		return;
	ksl_buffer_add_string(&draft->texts.draft, "A lower-priority task kept the CPU: ");
	ksl_word_actor(&draft->texts.draft, ksl_actor_of(draft->analysis, longest->who));
	ksl_buffer_printf(&draft->texts.draft, " ran for %s at a stretch on CPU %d.",
			  duration_in(draft, length_of(longest)).text, longest->cpu);
	keep_finding(draft);
}

static void find_slow_idle_exit(struct ksl_draft *draft, const struct evidence *evidence)
{
	const struct ksl_stretch *longest = &evidence->idle.longest;

	if (!reaches(draft, evidence->idle.total, IDLE_HERE_SHARE))
		return;
	ksl_buffer_printf(
		&draft->texts.draft,
		"Leaving idle was slow: CPU %d had nothing else to do, yet stayed idle for %s",
		longest->cpu, duration_in(draft, evidence->idle.total).text);
	if (longest->who.id)
		ksl_buffer_printf(&draft->texts.draft, " (idle state %u)", longest->who.id - 1);
	ksl_buffer_add_string(&draft->texts.draft, ".");
	keep_finding(draft);
}

static void find_idle_cpu(struct ksl_draft *draft, const struct evidence *evidence)
{
	const struct ksl_sample *sample = &draft->result.sample;
	struct idleness most = {0};

	if (!ksl_draft_is_wait_for_cpu(draft) ||
	    !reaches(draft, evidence->behind_others, IDLE_HERE_SHARE))
		return;
	for (int cpu = 0; cpu < draft->analysis->summary.cpus; cpu++) {
		struct idleness idle = {0};

		if (!evidence->queued_on[cpu])
			ksl_visit_cpu(draft->analysis->history, cpu, sample->start, sample->end,
				      note_idleness, &idle);
		if (idle.total > most.total)
			most = idle;
	}
	if (!reaches(draft, most.total, IDLE_ELSEWHERE_SHARE))
		return;
	ksl_buffer_printf(
		&draft->texts.draft,
		"CPU %d sat idle for %s meanwhile; the trace does not say whether the task may run there.",
		most.longest.cpu, duration_in(draft, most.total).text);
	keep_finding(draft);
}

static void find_interrupted(struct ksl_draft *draft)
{
	const struct ksl_sample *sample = &draft->result.sample;
	bool is_handler = false;

	for (size_t i = 0; draft->view == KSL_VIEW_CPU && i < draft->result.part_count; i++)
		is_handler |= draft->result.parts[i].kind == KSL_PART_RUNNING;

	struct ksl_who before =
		ksl_holder_at(draft->analysis->history, sample->start_cpu, sample->start - 1);

	if (!is_handler || before.kind == KSL_ACTOR_UNKNOWN)
		return;
	ksl_buffer_add_string(&draft->texts.draft, "It took the CPU from ");
	ksl_word_actor(&draft->texts.draft, ksl_actor_of(draft->analysis, before));
	ksl_buffer_add_string(&draft->texts.draft, ".");
	keep_finding(draft);
}

static void find_other_requests(struct ksl_draft *draft)
{
	const struct ksl_sample *sample = &draft->result.sample;
	const struct ksl_series *series = sample->series;
	size_t device_length = strcspn(sample->row, " "), completed = 0, overtook = 0;

	if (draft->view != KSL_VIEW_DEVICE)
		return;
	for (size_t i = ksl_series_seek(series, sample->start);
	     i < series->samples.count && series->samples.items[i].end <= sample->end; i++) {
		const struct ksl_stored_sample *other = &series->samples.items[i];
		const char *row =
			series->rows.texts.items[series->owners.items[other->owner].subject.row];

		if (i != sample->index &&
		    (row == sample->row || strncmp(row, sample->row, device_length + 1) == 0)) {
			completed++;
			overtook += other->end - other->duration > sample->start;
		}
	}
	ksl_buffer_printf(&draft->texts.draft, "Device %.*s completed ", (int)device_length,
			  sample->row);
	if (completed)
		ksl_buffer_printf(&draft->texts.draft,
				  "%zu more meanwhile, %zu of them issued later.", completed,
				  overtook);
	else
		ksl_buffer_add_string(&draft->texts.draft, "nothing else meanwhile.");
	keep_finding(draft);
}

void ksl_draft_add_findings(struct ksl_draft *draft)
{
	struct evidence evidence = {.draft = draft};

	ksl_visit_sample(&draft->result.sample, note_stretch, &evidence);
	find_weaker_task(draft, &evidence);
	find_slow_idle_exit(draft, &evidence);
	find_idle_cpu(draft, &evidence);
	find_interrupted(draft);
	find_other_requests(draft);
}

static bool has_part(const struct ksl_draft *draft, enum ksl_actor_kind kind, double share)
{
	for (size_t i = 0; i < draft->result.part_count; i++) {
		if (draft->result.parts[i].actor.kind == kind &&
		    draft->result.parts[i].share >= share)
			return true;
	}
	return false;
}

void ksl_draft_add_missing(struct ksl_draft *draft)
{
	const struct ksl_analysis *analysis = draft->analysis;
	bool about_cpus = draft->view != KSL_VIEW_DEVICE;
	const struct ksl_recorded *has = &analysis->history->recorded;
	bool is_x86 = strstr(analysis->summary.arch, "86") != NULL;
	const struct {
		bool matters, recorded;
		const char *consequence;
	} wishes[] = {
		{about_cpus, has->switches,
		 "No sched_switch events were recorded, so it is not known which task ran (-e sched)."},
		{about_cpus, has->interrupts,
		 "No interrupts were recorded, so their time counts for what they interrupted (-e irq -e irq_vectors)."},
		{about_cpus && has->handlers && is_x86, has->vectors,
		 "Timer interrupts and IPIs were not recorded, so their time counts for what they interrupted (-e irq_vectors)."},
		{about_cpus && has->interrupts, has->softirqs,
		 "No softirqs were recorded, so their time counts for what they interrupted (-e irq)."},
		{draft->has_wake && !draft->wakers.count, has->wakers,
		 "Only sched_waking would name the waker (-e sched:sched_waking)."},
		{draft->view == KSL_VIEW_TASK && has_part(draft, KSL_ACTOR_UNKNOWN, 0), has->wakes,
		 "No wakes were recorded, so sleep cannot be told from waiting for a CPU (-e sched)."},
		{draft->moved_unseen, has->migrations,
		 "The task changed CPUs at a time that was not recorded, so the parts are those of the CPU that it got (-e sched:sched_migrate_task)."},
		{has_part(draft, KSL_ACTOR_IDLE, IDLE_HERE_SHARE), has->idle_states,
		 "Idle states were not recorded (-e power:cpu_idle)."},
	};

	for (size_t i = 0; i < KSL_LENGTH(wishes); i++) {
		if (wishes[i].matters && !wishes[i].recorded)
			draft->texts.failed |= !KSL_PUSH(draft->missing, wishes[i].consequence);
	}
}
