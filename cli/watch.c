// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/budgets.h"
#include "cli/child.h"
#include "cli/live-table.h"
#include "libcore/base/text.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/signalfd.h>
#include <time.h>
#include <unistd.h>

#define USUAL_CLIPS 10
#define FINAL_ROWS 10
#define STEP_MS 250
#define REDRAW_MS 1000
#define NS_PER_MS 1000000

/* wakeup alone would miss a timer that fires late. */
static const char *const usual_metrics[] = {"wakeup", "timer-wakeup"};

struct watching {
	struct job job;
	KSL_ARRAY(const char *) metrics; /* whose worst samples are kept */
	int64_t above;
	struct child child;
	int signals;   /* a signalfd, or -1 */
	int passed_on; /* the signal that is to end COMMAND, or 0 if it has had it */
	struct ksl_recording *recording;
	struct ksl_watch *watch;
	struct live_table table; /* without a stream if there is no terminal */
};

/* ---- Before recording ---- */

static bool is_kept(const struct watching *watching, const char *metric)
{
	for (size_t i = 0; i < watching->metrics.count; i++) {
		if (strcasecmp(watching->metrics.items[i], metric) == 0)
			return true;
	}
	return false;
}

static bool is_measured(const struct watching *watching, const char *metric)
{
	const struct ksl_budget *budget;

	for (size_t i = 0; (budget = ksl_config_budget(watching->job.pairs.config, i)); i++) {
		if (strcasecmp(ksl_budget_metric(budget), metric) == 0)
			return true;
	}
	return is_kept(watching, metric);
}

static bool add_metric(struct watching *watching, const char *name)
{
	return is_kept(watching, name) || (KSL_PUSH(watching->metrics, name) &&
					   ksl_options_add_metric(watching->job.run.options, name));
}

/* Those of --metric; or else of the typed pairs and the budgets; or else the usual ones. */
static bool choose_metrics(struct watching *watching)
{
	const struct ksl_strings *named = &watching->job.request->metrics;
	const struct pairs *pairs = &watching->job.pairs;
	const struct ksl_budget *budget;
	const struct ksl_pair *pair;
	bool added = true;

	for (size_t i = 0; i < named->count; i++)
		added &= add_metric(watching, named->items[i]);
	if (named->count)
		return added;
	for (size_t i = pairs->first_typed; (pair = ksl_config_pair(pairs->config, i)); i++)
		added &= add_metric(watching, ksl_pair_get_parts(pair)->name);
	for (size_t i = 0; (budget = ksl_config_budget(pairs->config, i)); i++)
		added &= add_metric(watching, ksl_budget_metric(budget));
	if (watching->metrics.count)
		return added;
	for (size_t i = 0; i < KSL_LENGTH(usual_metrics); i++)
		added &= add_metric(watching, usual_metrics[i]);
	return added;
}

/* They are read between steps, so none can end us with the instance still there. */
static bool catch_signals(struct watching *watching, struct ksl_error *error)
{
	static const int caught[] = {SIGINT, SIGTERM, SIGQUIT, SIGCHLD};
	struct sigaction on_hangup;
	sigset_t set;

	sigemptyset(&set);
	for (size_t i = 0; i < KSL_LENGTH(caught); i++)
		sigaddset(&set, caught[i]);
	if (sigaction(SIGHUP, NULL, &on_hangup) == 0 && on_hangup.sa_handler != SIG_IGN)
		sigaddset(&set, SIGHUP);
	signal(SIGPIPE, SIG_IGN);
	sigprocmask(SIG_BLOCK, &set, NULL);
	watching->signals = signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
	return watching->signals >= 0 ||
	       KSL_FAIL(error, "cannot catch signals: %s", strerror(errno));
}

static void warn_of_kernel(const char *text, void *context)
{
	(void)context;
	warning("%s", text);
}

static bool open_recording(struct watching *watching, struct ksl_error *error)
{
	const struct job *job = &watching->job;
	struct ksl_recording_settings settings = {
		.options = job->run.options,
		.selection = job->run.selection,
		.events = job->request->events.items,
		.event_count = job->request->events.count,
		.buffer_size = job->request->buffer_size,
		.warn = warn_of_kernel,
	};

	watching->recording = ksl_recording_new(&settings, error);
	return watching->recording != NULL;
}

static bool read_id(const char *variable, uint32_t *id)
{
	const char *text = getenv(variable);
	char *end = NULL;
	unsigned long number = text ? strtoul(text, &end, 10) : 0;

	*id = (uint32_t)number;
	return text && end != text && !*end && number < UINT32_MAX;
}

static void log_new_worst(const struct ksl_caught *clip, void *context)
{
	time_t now = time(NULL);
	struct tm local;
	char date[32];

	(void)context;
	strftime(date, sizeof(date), "%F %T", localtime_r(&now, &local));
	printf("%s new worst %s: %s\n", date, clip->metric, clip->cause);
	fflush(stdout);
}

static bool open_watch(struct watching *watching, struct ksl_error *error)
{
	const struct job *job = &watching->job;
	struct ksl_watch_settings settings = {
		.options = job->run.options,
		.selection = job->run.selection,
		.metrics = watching->metrics.items,
		.metric_count = watching->metrics.count,
		.above = watching->above,
		.keep = job->request->keep ? job->request->keep : USUAL_CLIPS,
		.folder = job->request->output,
		.own_pid = ksl_recording_own_pid(),
		.new_worst = live_table_fits(stdout) ? NULL : log_new_worst,
	};

	if (!settings.new_worst)
		watching->table =
			(struct live_table){.stream = stdout, .selection = job->run.selection};
	settings.sets_owner = geteuid() == 0 && read_id("SUDO_UID", &settings.uid) &&
			      read_id("SUDO_GID", &settings.gid);
	watching->watch =
		ksl_watch_new(&settings, ksl_recording_source(watching->recording), error);
	return watching->watch != NULL;
}

/* A mistyped field must show now, and not after a day. */
static bool check_pairs(const struct watching *watching, struct ksl_error *error)
{
	const struct pairs *pairs = &watching->job.pairs;
	const struct ksl_pair *pair;

	for (size_t i = 0; (pair = ksl_config_pair(pairs->config, i)); i++) {
		const char *name = ksl_pair_get_parts(pair)->name;
		bool is_typed = i >= pairs->first_typed;
		struct ksl_error cause;

		if (!is_measured(watching, name)) {
			if (is_typed)
				warning("the pair %s is not measured, since --metric does not name it",
					name);
		} else if (!ksl_pair_check(pair, ksl_watch_trace(watching->watch), &cause)) {
			return refuse_text(is_typed ? "--pair" : watching->job.request->config,
					   ksl_pair_text(pair), &cause, error);
		}
	}
	return true;
}

static bool prepare(struct watching *watching, struct ksl_error *error)
{
	struct job *job = &watching->job;
	const struct request *request = job->request;

	if (!request->output)
		return KSL_FAIL(error, "a watch needs a folder: give -o FOLDER");
	return job_prepare(job, error) && (choose_metrics(watching) || ksl_no_memory(error)) &&
	       (!request->above ||
		job_parse_duration(job, "--above", request->above, "", &watching->above, error)) &&
	       child_prepare(&watching->child, request->traces, request->user, error) &&
	       catch_signals(watching, error) && open_recording(watching, error) &&
	       open_watch(watching, error) && check_pairs(watching, error);
}

/* ---- While recording ---- */

static bool is_interrupted(struct watching *watching)
{
	struct signalfd_siginfo got;

	while (read(watching->signals, &got, sizeof(got)) == sizeof(got)) {
		bool is_from_keyboard = got.ssi_code == SI_KERNEL && got.ssi_signo != SIGHUP;

		if (got.ssi_signo == SIGCHLD)
			continue;
		watching->passed_on = is_from_keyboard ? 0 : (int)got.ssi_signo;
		return true;
	}
	return false;
}

/* A signal that reached us both may have ended COMMAND first. That is no failure of its own. */
static bool should_stop(struct watching *watching)
{
	bool has_ended = child_has_ended(&watching->child);

	if (!is_interrupted(watching))
		return has_ended;
	watching->child.status = 0;
	return true;
}

static bool redraw(struct watching *watching, int64_t elapsed_ms, struct ksl_error *error)
{
	struct ksl_analysis *results = ksl_watch_results(watching->watch, error);

	if (!results)
		return false;
	live_table_draw(&watching->table, results, ksl_watch_clip(watching->watch, 0), elapsed_ms);
	ksl_analysis_free(results);
	return true;
}

static bool start(struct watching *watching, struct ksl_error *error)
{
	if (is_interrupted(watching))
		return KSL_FAIL(error, "interrupted before anything was recorded");
	if (!ksl_recording_switch(watching->recording, true, error))
		return false;
	printf("Watching");
	for (size_t i = 0; i < watching->metrics.count; i++)
		printf("%s %s", i ? "," : "", watching->metrics.items[i]);
	printf("; the worst go to %s\n", watching->job.request->output);
	fflush(stdout);
	return child_start(&watching->child, ksl_recording_marker_file(watching->recording), error);
}

static bool step_until_done(struct watching *watching, struct ksl_error *error)
{
	int64_t limit = watching->job.request->watch_time;
	int64_t limit_ms = limit ? (limit - 1) / NS_PER_MS + 1 : INT64_MAX;
	int64_t start_ms = now_ms(), next_draw_ms = 0;

	for (int64_t elapsed_ms = 0; !should_stop(watching) && elapsed_ms < limit_ms;
	     elapsed_ms = now_ms() - start_ms) {
		if (!ksl_watch_step(watching->watch, error))
			return false;
		if (watching->table.stream && elapsed_ms >= next_draw_ms) {
			if (!redraw(watching, elapsed_ms, error))
				return false;
			next_draw_ms = (elapsed_ms / REDRAW_MS + 1) * REDRAW_MS;
		}
		ksl_recording_wait(watching->recording, watching->signals,
				   (int)KSL_MIN(STEP_MS, limit_ms - elapsed_ms));
	}
	return true;
}

/* The first failure is the one to tell. What was caught until then is still saved. */
static bool record(struct watching *watching, struct ksl_error *error)
{
	struct ksl_error later;
	bool done = step_until_done(watching, error);

	done &= ksl_recording_switch(watching->recording, false, done ? error : &later);
	live_table_clear(&watching->table);
	done &= ksl_watch_finish(watching->watch, done ? error : &later);
	return done;
}

/* ---- After recording ---- */

static void list_clips(const struct watching *watching)
{
	const struct ksl_caught *clip;

	putchar('\n');
	for (size_t i = 0; (clip = ksl_watch_clip(watching->watch, i)); i++)
		printf("%s: %s\n", clip->file, clip->cause);
	if (!ksl_watch_clip(watching->watch, 0))
		puts("No clip was kept.");
}

static bool write_tables(const struct job *job, struct ksl_error *error)
{
	ksl_writer_set_top(job->writer, FINAL_ROWS);
	return ksl_write_report(job->writer, job->query, error);
}

static bool write_verdicts(const struct ksl_writer *writer, const struct ksl_query *query,
			   const struct ksl_verdicts *verdicts, struct ksl_error *error)
{
	(void)writer;
	(void)query;
	(void)error;
	putchar('\n');
	ksl_verdicts_write_text(verdicts, stdout);
	return true;
}

static bool write_results(struct watching *watching, struct ksl_error *error)
{
	struct job *job = &watching->job;

	job->run.analysis = ksl_watch_results(watching->watch, error);
	if (!job->run.analysis || !job_write_analysis(job, write_tables, error))
		return false;
	list_clips(watching);
	return (!ksl_config_budget(job->pairs.config, 0) ||
		budgets_judge(job, write_verdicts, error)) &&
	       ksl_stream_flush(stdout, "the output", error);
}

static void release(struct watching *watching)
{
	struct ksl_error leftover;

	job_release(&watching->job);
	ksl_watch_free(watching->watch);
	if (!ksl_recording_close(watching->recording, &leftover))
		warning("%s", leftover.message);
	if (watching->signals >= 0)
		close(watching->signals);
	free(watching->metrics.items);
}

static enum status run(const struct request *request, struct ksl_error *error)
{
	struct request completed = *request;
	struct outcome outcome = {.status = STATUS_DONE};
	struct watching watching = {
		.job = {.request = &completed, .stream = stdout, .outcome = &outcome},
		.signals = -1,
		.passed_on = SIGTERM,
	};

	completed.budget_use = BUDGETS_TOO;
	completed.format = KSL_FORMAT_TEXT;

	bool done =
		prepare(&watching, error) && start(&watching, error) && record(&watching, error);

	child_stop(&watching.child, watching.passed_on);
	completed.output = NULL; /* the results go to the standard output */
	done = done && write_results(&watching, error);
	/* If COMMAND failed, that is likely why there was nothing to measure. */
	done &= child_check(&watching.child, error);
	release(&watching);
	if (!done)
		return STATUS_BAD_INPUT;
	*error = outcome.reason;
	return outcome.status;
}

const struct command watch_command = {
	.name = "watch",
	.operands = "[COMMAND]",
	.max_traces = SIZE_MAX,
	.runs_program = true,
	.options = OPTIONS_SUBJECT | OPTIONS_ARCH | OPTIONS_CONFIG | OPTIONS_BUDGETS |
		   OPTIONS_KEEP | OPTIONS_FOLDER | OPTIONS_WATCH,
	.summary = "measure the running kernel, and keep clips of the worst",
	.details =
		"Measures every sample until COMMAND ends, --for runs out, or Ctrl+C. The folder after\n"
		"-o gets summary.json, and a small trace.dat around each of the worst samples. Without\n"
		"--metric, it watches the pairs and budgets given, or else wakeup and timer-wakeup. It\n"
		"needs the right to trace, which usually means sudo. COMMAND runs without a shell.\n"
		"\n"
		"The exit status is that of check, and 2 if COMMAND fails.",
	.examples =
		(const char *const[]){
			"-m timer-wakeup -t my-loop --keep 5 -o run/ -- ./my-app",
			"--rt --for 8h --budget 'wakeup.max < 200us' -o night/",
			"-m syscall --row fsync --above 50ms -o slow/",
			NULL,
		},
	.run = run,
};
