// SPDX-License-Identifier: LGPL-2.1-only

/* The Common Trace Format, as LTTng and `perf data convert` write it. */
#include "libcore/event/record.h"
#include "readers/ctf/walk.h"
#include "readers/facts.h"
#include "readers/reader.h"
#include "readers/words.h"

#include <stdlib.h>

static bool recognises(const struct ksl_input *input)
{
	/* Metadata as text, then packets of metadata and of events in either byte order. */
	static const char *const beginnings[] = {"/* CTF 1.", "\x57\x1d\xd1\x75",
						 "\x75\xd1\x1d\x57", "\xc1\x1f\xfc\xc1",
						 "\xc1\xfc\x1f\xc1"};

	for (size_t i = 0; i < KSL_LENGTH(beginnings); i++) {
		if (ksl_starts_with(input->head, beginnings[i]))
			return true;
	}
	/* CTF 2's metadata is JSON texts, each after a record separator. */
	return input->is_folder ||
	       (ksl_starts_with(input->head, "\x1e") && ksl_contains(input->head, "\"preamble\""));
}

/* An index file is a part of a trace too, but no way to open one. */
static bool has_magic_number(const struct ksl_input *input)
{
	return recognises(input) || ksl_starts_with(input->head, "\xc1\xf1\xdc\xc1");
}

/* The terminated text that `rest` begins with. NULL if there is none, or it is empty. */
static const char *alias_in(struct ksl_text rest)
{
	return rest.length > 1 && !rest.bytes[rest.length - 1] ? rest.bytes : NULL;
}

static bool add_type(struct ksl_trace *trace, struct ksl_text system, struct ksl_text rest)
{
	struct ksl_event_type *type =
		ksl_trace_add_type(trace, system, ksl_take_until(&rest, '\0'));

	if (type)
		type->alias = alias_in(rest);
	return type != NULL;
}

static bool add_field(struct ksl_trace *trace, const struct ksl_ctf_item *item,
		      struct ksl_text name, struct ksl_text rest)
{
	struct ksl_field field = {.name = name.bytes,
				  .alias = alias_in(rest),
				  .kind = item->field.kind,
				  .display = item->field.display,
				  .is_signed = item->field.is_signed};

	return trace->types.count && rest.length &&
	       ksl_record_declare(trace->types.items[trace->types.count - 1], field);
}

static bool take_in(struct ksl_trace *trace, const struct ksl_ctf_item *item, struct ksl_text texts)
{
	struct ksl_ctf *ctf = trace->source_data;
	struct ksl_text rest = texts, first = ksl_take_until(&rest, '\0');

	switch (item->kind) {
	case KSL_CTF_MACHINE:
		ksl_trace_set_fact(trace->clock, first);
		ksl_trace_set_fact(trace->kernel, ksl_take_until(&rest, '\0'));
		ksl_trace_set_fact(trace->arch, ksl_take_until(&rest, '\0'));
		ksl_infer_arch(trace);
		trace->states.preempted = item->preempted_state;
		return true;
	case KSL_CTF_BUFFER:
		return ksl_trace_add_buffer(trace, first);
	case KSL_CTF_TYPE:
		return add_type(trace, first, rest);
	case KSL_CTF_FIELD:
		return add_field(trace, item, first, rest);
	case KSL_CTF_STREAM:
		trace->cpus = KSL_MAX(trace->cpus, item->cpu + 1);
		return item->cpu >= 0 && item->cpu < KSL_MAX_CPUS &&
		       KSL_PUSH(ctf->streams,
				(struct ksl_ctf_stream){first, item->cpu, item->buffer});
	case KSL_CTF_LOST_STREAM:
		ksl_trace_warn(trace, KSL_DAMAGE, "%.*s", (int)first.length, first.bytes);
		trace->cpus = KSL_MAX(trace->cpus, item->cpu + 1);
		return item->cpu >= 0 && item->cpu < KSL_MAX_CPUS &&
		       KSL_PUSH(ctf->lost_cpus, item->cpu);
	default:
		ksl_trace_warn(trace, KSL_MISSING, "%.*s", (int)first.length, first.bytes);
		return true;
	}
}

static bool read_description(struct ksl_trace *trace, struct ksl_text frame,
			     struct ksl_error *error)
{
	struct ksl_ctf_item item;

	for (struct ksl_text texts; ksl_ctf_take_item(&frame, &item, &texts);) {
		if (item.kind == KSL_CTF_FAILURE)
			return KSL_FAIL(error, "%.*s", (int)texts.length, texts.bytes);
		if (!take_in(trace, &item, texts))
			return ksl_no_memory(error);
	}
	return true;
}

static void warn_of_missing_parts(struct ksl_trace *trace, const struct ksl_ctf_folders *folders)
{
	for (size_t i = 0; i < folders->without_metadata.count; i++)
		ksl_trace_warn(trace, KSL_DAMAGE,
			       "the streams in %s are left out: their metadata file is missing",
			       folders->without_metadata.items[i]);
	for (size_t i = 0; i < folders->empty_files.count; i++) {
		const char *name = folders->empty_files.items[i];
		/* A program may well keep off a CPU, but the kernel runs on all. */
		bool is_kernels = trace->kernel[0] && !strstr(name, "ust/");

		ksl_trace_warn(trace, is_kernels ? KSL_MISSING : KSL_NOTICE,
			       "stream %s is empty: it was cut, or its CPU recorded nothing", name);
	}
}

static bool open_ctf(struct ksl_trace *trace, const struct ksl_input *input,
		     struct ksl_error *error)
{
	struct ksl_ctf *ctf = trace->source_data = calloc(1, sizeof(*ctf));

	if (!ctf)
		return ksl_no_memory(error);
	if (!ksl_ctf_folders_find(&ctf->folders, trace->path, input->is_folder, error))
		return false;
	if (!KSL_WITH_CTF)
		return KSL_FAIL(
			error,
			"this is a CTF trace, and kslatency was built without libbabeltrace2, which reads them");
	trace->unit = KSL_UNIT_NS;
	trace->implicit_pids = true;
	ctf->unused = ksl_ctf_start(&ctf->folders, &ctf->description, error);
	if (!ctf->unused ||
	    !read_description(trace,
			      (struct ksl_text){ctf->description.items, ctf->description.count},
			      error))
		return false;
	warn_of_missing_parts(trace, &ctf->folders);
	return true;
}

static void close_ctf(void *source_data)
{
	struct ksl_ctf *ctf = source_data;

	if (!ctf)
		return;
	ksl_ctf_stop(ctf->unused);
	ksl_ctf_folders_release(&ctf->folders);
	ksl_buffer_release(&ctf->description);
	free(ctf->streams.items);
	free(ctf->lost_cpus.items);
	free(ctf);
}

const struct ksl_reader ksl_ctf_reader = {
	.source = {.format = "CTF",
		   .begin = ksl_ctf_begin,
		   .progress = ksl_ctf_progress,
		   .end = ksl_ctf_end,
		   .close = close_ctf},
	.recognises = recognises,
	.open = open_ctf,
	.has_magic_number = has_magic_number,
};
