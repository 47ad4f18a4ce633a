// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/query/selection.h"
#include "watch/kernel/buffers.h"
#include "watch/kernel/description.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* PROC_PID_INIT_INO, which is the same in every kernel. */
#define FIRST_PID_NAMESPACE 0xEFFFFFFCU

struct ksl_recording {
	struct ksl_instance instance;
	struct ksl_event_choice choice;
	struct ksl_kernel_buffers buffers;
	struct ksl_buffer header;
	char *marker_file;
};

KSL_PRINTF(2)
static void warn(const struct ksl_recording_settings *settings, const char *format, ...)
{
	struct ksl_error text;
	va_list arguments;

	va_start(arguments, format);
	ksl_error_vset(&text, format, arguments);
	va_end(arguments);
	if (settings->warn)
		settings->warn(text.message, settings->context);
}

static bool choose_events(struct ksl_recording *recording,
			  const struct ksl_recording_settings *settings, struct ksl_error *error)
{
	char *available = tracefs_instance_file_read(NULL, "available_events", NULL);
	bool chosen =
		available ? ksl_choose_events(&recording->choice, settings, available, error)
			  : KSL_FAIL(error, "cannot list the kernel's events: %s", strerror(errno));

	free(available);
	if (chosen && recording->choice.missing.count)
		warn(settings, "this kernel has no events for %s, so explanations cannot show that",
		     ksl_buffer_string(&recording->choice.missing));
	return chosen;
}

static bool enable_events(const struct ksl_recording *recording, struct ksl_error *error)
{
	/* A new instance takes these over from the top level. */
	ksl_instance_try(&recording->instance, "options/stacktrace", "0");
	ksl_instance_try(&recording->instance, "options/userstacktrace", "0");
	ksl_instance_try(&recording->instance, "options/markers", "1");
	for (size_t i = 0; i < recording->choice.events.count; i++) {
		if (!ksl_instance_set(&recording->instance, "set_event",
				      recording->choice.events.items[i], error))
			return false;
	}
	return true;
}

/* Tracing every function would slow the machine many times over. */
static bool filter_functions(const struct ksl_instance *instance,
			     const struct ksl_selection *selection, struct ksl_error *error)
{
	bool found = false;

	for (size_t i = 0; i < selection->rows.count; i++) {
		/* After a colon, the kernel would read a command. */
		if (!strchr(selection->rows.items[i], ':'))
			found |= ksl_instance_try(instance, "set_ftrace_filter",
						  selection->rows.items[i]);
	}
	return found || KSL_FAIL(error, "--row must name a function that this kernel can trace");
}

static bool set_tracer(const struct ksl_recording *recording, const struct ksl_selection *selection,
		       struct ksl_error *error)
{
	const char *tracer = recording->choice.tracer;

	if (!tracer)
		return true;
	if (strcmp(tracer, "function_graph") == 0 &&
	    !filter_functions(&recording->instance, selection, error))
		return false;
	return ksl_instance_try(&recording->instance, "current_tracer", tracer) ||
	       KSL_FAIL(error,
			"this kernel cannot run the %s tracer in an instance: %s. Where it has "
			"that tracer, record with trace-cmd",
			tracer, strerror(errno));
}

static bool take_markers(struct ksl_recording *recording,
			 const struct ksl_recording_settings *settings, struct ksl_error *error)
{
	recording->marker_file =
		tracefs_instance_get_file(recording->instance.tracefs, "trace_marker");
	if (!recording->marker_file)
		return ksl_no_memory(error);
	if (!ksl_instance_try(&recording->instance, "options/copy_trace_marker", "1") &&
	    recording->choice.needs_markers)
		warn(settings,
		     "before Linux 6.17, markers in %s/trace_marker do not reach a watch. Write "
		     "them to %s, which COMMAND finds in $" KSL_MARKER_VARIABLE,
		     tracefs_tracing_dir(), recording->marker_file);
	return true;
}

static bool describe(struct ksl_recording *recording, const struct ksl_recording_settings *settings,
		     struct ksl_error *error)
{
	bool hides_symbols;

	if (!ksl_describe_kernel(&recording->header, &recording->choice, recording->buffers.cpus,
				 recording->buffers.page_size, &hides_symbols, error))
		return false;
	recording->buffers.source.header =
		(struct ksl_text){recording->header.items, recording->header.count};
	if (hides_symbols)
		warn(settings, "/proc/kallsyms gives no addresses, so timers and functions have no "
			       "names. As root, it does after: sysctl kernel.kptr_restrict=1");
	return true;
}

static void avoid_watched_cpus(const struct ksl_selection *selection)
{
	size_t size = CPU_ALLOC_SIZE(KSL_MAX_CPUS);
	cpu_set_t *allowed = CPU_ALLOC(KSL_MAX_CPUS);

	if (allowed && sched_getaffinity(0, size, allowed) == 0) {
		for (size_t i = 0; i < selection->cpus.count; i++)
			CPU_CLR_S((size_t)selection->cpus.items[i], size, allowed);
		if (CPU_COUNT_S(size, allowed))
			sched_setaffinity(0, size, allowed);
	}
	CPU_FREE(allowed);
}

struct ksl_recording *ksl_recording_new(const struct ksl_recording_settings *settings,
					struct ksl_error *error)
{
	const struct ksl_selection *selection = ksl_selection_or_all(settings->selection);
	struct ksl_recording *recording = calloc(1, sizeof(*recording));

	if (!recording) {
		ksl_no_memory(error);
		return NULL;
	}
	avoid_watched_cpus(selection);
	/* The tracer cannot be changed once the buffers are open. */
	if (ksl_instance_create(&recording->instance, error) &&
	    choose_events(recording, settings, error) && set_tracer(recording, selection, error) &&
	    ksl_kernel_buffers_open(&recording->buffers, &recording->instance,
				    settings->buffer_size, error) &&
	    describe(recording, settings, error) && take_markers(recording, settings, error) &&
	    enable_events(recording, error))
		return recording;
	ksl_recording_close(recording, NULL);
	return NULL;
}

bool ksl_recording_close(struct ksl_recording *recording, struct ksl_error *error)
{
	if (!recording)
		return true;
	ksl_kernel_buffers_close(&recording->buffers);

	bool removed = ksl_instance_remove(&recording->instance, error);

	ksl_event_choice_release(&recording->choice);
	ksl_buffer_release(&recording->header);
	tracefs_put_tracing_file(recording->marker_file);
	free(recording);
	return removed;
}

struct ksl_page_source *ksl_recording_source(struct ksl_recording *recording)
{
	return &recording->buffers.source;
}

const char *ksl_recording_marker_file(const struct ksl_recording *recording)
{
	return recording->marker_file;
}

int ksl_recording_own_pid(void)
{
	struct stat space;

	return stat("/proc/self/ns/pid", &space) != 0 || space.st_ino == FIRST_PID_NAMESPACE
		       ? gettid()
		       : 0;
}

bool ksl_recording_switch(struct ksl_recording *recording, bool on, struct ksl_error *error)
{
	return ksl_instance_set(&recording->instance, "tracing_on", on ? "1" : "0", error);
}

void ksl_recording_wait(struct ksl_recording *recording, int file, int timeout_ms)
{
	ksl_kernel_buffers_wait(&recording->buffers, file, timeout_ms);
}
