// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/perf/names.h"

struct ksl_perf_naming {
	uint64_t time;
	size_t order;
	int32_t pid, parent; /* a fork takes its parent's name */
	size_t name, length;
};

static void add_text(struct ksl_perf_names *names, struct ksl_text text)
{
	if (!KSL_STORE_RESERVE(names->storage, names->text, names->text.count + text.length + 1)) {
		names->out_of_room = true;
		return;
	}
	memcpy(names->text.items + names->text.count, text.bytes, text.length);
	names->text.count += text.length;
}

void ksl_perf_names_add(struct ksl_perf_names *names, const struct ksl_perf_attrs *attrs,
			const struct ksl_perf_record *record)
{
	struct ksl_scan scan = ksl_scan_memory(ksl_perf_body(record), attrs->swap);
	struct ksl_perf_naming naming = {.time = ksl_perf_origin_of(attrs, record).time,
					 .order = names->namings.count,
					 .name = names->text.count};

	ksl_scan_skip(&scan, record->type == KSL_PERF_FORK ? 8 : 4); /* the processes */
	naming.pid = (int32_t)ksl_scan_number(&scan, 4);
	if (record->type == KSL_PERF_FORK) {
		naming.parent = (int32_t)ksl_scan_number(&scan, 4);
	} else {
		struct ksl_text name = ksl_scan_string(&scan);

		add_text(names, name);
		naming.length = name.length;
	}
	if (!scan.problem && naming.pid > 0 && !KSL_STORE(names->storage, names->namings, naming))
		names->out_of_room = true;
}

static int compare_namings(const void *left, const void *right, void *context)
{
	const struct ksl_perf_naming *a = left, *b = right;

	(void)context;
	return a->time != b->time ? KSL_COMPARE(a->time, b->time) : KSL_COMPARE(a->order, b->order);
}

bool ksl_perf_names_apply(struct ksl_perf_names *names, struct ksl_trace *trace)
{
	bool has_room = !names->out_of_room &&
			ksl_storage_sort(names->storage, names->namings.items, names->namings.count,
					 sizeof(*names->namings.items), compare_namings, NULL);

	for (size_t i = 0; i < names->namings.count && has_room; i++) {
		const struct ksl_perf_naming *naming = &names->namings.items[i];
		const char *inherited = ksl_trace_task_name(trace, naming->parent);

		if (naming->length)
			has_room = ksl_trace_name_task(
				trace, naming->pid,
				(struct ksl_text){names->text.items + naming->name,
						  naming->length});
		else if (inherited)
			has_room = ksl_trace_name_task(trace, naming->pid, ksl_text_of(inherited));
	}
	return has_room;
}

void ksl_perf_names_release(struct ksl_perf_names *names)
{
	KSL_UNSTORE(names->storage, names->namings);
	KSL_UNSTORE(names->storage, names->text);
}
