// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/base/error.h"
#include "libcore/event/checkpoints.h"
#include "libcore/event/warnings.h"

#include <stdlib.h>

struct ksl_trace *ksl_trace_new(const struct ksl_source *source, const char *path)
{
	struct ksl_trace *trace = malloc(sizeof(*trace));

	if (!trace)
		return NULL;
	*trace = (struct ksl_trace){
		.source = source,
		.path = strdup(path),
		.states = ksl_state_codes_modern(),
		.task_names = KSL_MAP(char *),
	};
	if (!trace->path) {
		free(trace);
		return NULL;
	}
	return trace;
}

static void free_type(struct ksl_event_type *type)
{
	for (size_t i = 0; i < type->fields.count; i++) {
		char *name;

		/* The name is const for those who declare a field, but this copy is the type's. */
		memcpy(&name, &type->fields.items[i].name, sizeof(name));
		free(name);
	}
	free(type->fields.items);
	free(type->system);
	free(type->name);
	free(type);
}

static void forget_checkpoints(struct ksl_trace *trace)
{
	if (!trace->borrows_checkpoints)
		ksl_checkpoints_free(trace->checkpoints);
	trace->checkpoints = NULL;
	trace->borrows_checkpoints = false;
}

void ksl_trace_close(struct ksl_trace *trace)
{
	if (!trace)
		return;
	trace->source->close(trace->source_data);
	for (size_t i = 0; i < trace->types.count; i++)
		free_type(trace->types.items[i]);
	ksl_strings_release(&trace->buffers);
	for (uint32_t i = 0; i < trace->task_names.count; i++)
		free(*(char **)ksl_map_value(&trace->task_names, i));
	ksl_map_release(&trace->task_names);
	ksl_warnings_release(&trace->warnings);
	forget_checkpoints(trace);
	free(trace->types.items);
	free(trace->coresight);
	if (trace->unpacked)
		closedir(trace->unpacked);
	free(trace->path);
	free(trace);
}

void ksl_trace_set_fact(char fact[KSL_FACT_SIZE], struct ksl_text value)
{
	size_t length = KSL_MIN(value.length, KSL_FACT_SIZE - 1);

	for (size_t i = 0; i < length; i++)
		fact[i] = (char)(value.bytes[i] >= ' ' && value.bytes[i] <= '~' ? value.bytes[i]
										: '?');
	fact[length] = '\0';
}

void ksl_trace_set_clock(struct ksl_trace *trace, struct ksl_text name)
{
	/* trace-cmd calls x86-tsc "tsc2nsec" when it has saved the rate. */
	static const char *const clocks_in_ns[] = {
		"", "local", "global", "perf", "mono", "mono_raw", "boot", "tai", "tsc2nsec",
	};

	ksl_trace_set_fact(trace->clock, name);
	trace->unit = KSL_UNIT_TICKS;
	for (size_t i = 0; i < KSL_LENGTH(clocks_in_ns); i++) {
		if (strcmp(trace->clock, clocks_in_ns[i]) == 0)
			trace->unit = KSL_UNIT_NS;
	}
}

struct ksl_event_type *ksl_trace_add_type(struct ksl_trace *trace, struct ksl_text system,
					  struct ksl_text name)
{
	if (trace->types.count >= KSL_MAX_TYPES)
		return NULL;

	struct ksl_event_type *type = malloc(sizeof(*type));

	if (!type)
		return NULL;
	*type = (struct ksl_event_type){
		.index = (uint32_t)trace->types.count,
		.system = ksl_printable(system),
		.name = ksl_printable(name),
	};
	if (type->system && type->name && KSL_PUSH(trace->types, type))
		return type;
	free_type(type);
	return NULL;
}

bool ksl_trace_add_buffer(struct ksl_trace *trace, struct ksl_text name)
{
	return trace->buffers.count < KSL_MAX_BUFFERS &&
	       ksl_strings_adopt(&trace->buffers, ksl_printable(name));
}

bool ksl_trace_name_task(struct ksl_trace *trace, int pid, struct ksl_text name)
{
	char **saved = ksl_map_put(&trace->task_names, &pid, sizeof(pid));

	if (!saved)
		return false;
	if (*saved && ksl_text_equals(name, *saved))
		return true;
	free(*saved);
	*saved = ksl_printable(name);
	return *saved != NULL;
}

void ksl_trace_warn(struct ksl_trace *trace, enum ksl_severity severity, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	ksl_warnings_add_formatted(&trace->warnings, severity, format, arguments);
	va_end(arguments);
}

enum ksl_unit ksl_trace_unit(const struct ksl_trace *trace)
{
	return trace->unit;
}

const struct ksl_coresight *ksl_trace_coresight(const struct ksl_trace *trace)
{
	return trace->coresight;
}

bool ksl_trace_set_tick_rate(struct ksl_trace *trace, uint64_t hertz, struct ksl_error *error)
{
	if (!hertz || hertz > KSL_MAX_TICK_RATE)
		return KSL_FAIL(error, "a tick rate is from 1 Hz to 10 GHz");
	if (!trace->takes_tick_rate)
		return KSL_FAIL(error,
				"a tick rate does not apply: the times of this trace are not "
				"the ticks of CoreSight timestamps");
	forget_checkpoints(trace);
	trace->tick_rate = hertz;
	trace->unit = KSL_UNIT_NS;
	return true;
}

bool ksl_trace_load_kallsyms(struct ksl_trace *trace, const char *path, struct ksl_error *error)
{
	if (trace->source->load_kallsyms)
		return trace->source->load_kallsyms(trace, path, error);
	ksl_trace_warn(trace, KSL_NOTICE,
		       "the kallsyms file is not used: only a perf.data takes one");
	return true;
}

const char *ksl_trace_task_name(const struct ksl_trace *trace, int pid)
{
	char **saved = ksl_map_get(&trace->task_names, &pid, sizeof(pid));

	return saved ? *saved : NULL;
}

size_t ksl_trace_buffer_count(const struct ksl_trace *trace)
{
	return trace->buffers.count;
}

const char *ksl_trace_buffer_name(const struct ksl_trace *trace, size_t buffer)
{
	return buffer < trace->buffers.count ? trace->buffers.items[buffer] : "";
}

size_t ksl_trace_type_count(const struct ksl_trace *trace)
{
	return trace->types.count;
}

const struct ksl_event_type *ksl_trace_type(const struct ksl_trace *trace, size_t index)
{
	return trace->types.items[index];
}

const struct ksl_event_type *ksl_trace_find_type(const struct ksl_trace *trace, const char *name)
{
	for (size_t i = 0; i < trace->types.count; i++) {
		if (ksl_type_is(trace->types.items[i], name))
			return trace->types.items[i];
	}
	return NULL;
}
