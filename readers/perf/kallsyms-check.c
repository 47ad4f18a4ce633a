// SPDX-License-Identifier: LGPL-2.1-only

/* Looks in a recording's first events for addresses that a list of symbols cannot explain. */
#include "readers/perf/file.h"
#include "readers/words.h"

#include <inttypes.h>

#define EVENTS_TO_CHECK 200000
#define FRAMES_TO_CHECK 200000
#define X86_CALL_SIZE 5

struct check {
	const struct ksl_symbols *symbols;
	struct ksl_map callbacks; /* those that the symbols name */
	size_t frames_left;
	uint64_t odd_frame; /* the first one; it takes two to refuse the list */
	struct ksl_error *error;
};

/* The function that a timer or a work item runs. NULL for other events. */
static const struct ksl_field *callback_of(const struct ksl_event_type *type)
{
	if (strcmp(type->system, "timer") != 0 && strcmp(type->system, "workqueue") != 0)
		return NULL;

	const struct ksl_field *field = ksl_type_find_field(type, "function");

	return field && field->kind == KSL_FIELD_NUMBER ? field : NULL;
}

static bool has_work(const struct check *check, const struct ksl_trace *trace)
{
	for (size_t i = 0; i < trace->types.count; i++) {
		const struct ksl_event_type *type = trace->types.items[i];

		if (callback_of(type) ||
		    (check->frames_left && ksl_type_find_field(type, KSL_CHAIN_FIELD)))
			return true;
	}
	return false;
}

/* With the right symbols, a callback's address is where a function begins. Thumb code adds 1. */
static bool check_callback(struct check *check, const struct ksl_event *event)
{
	const struct ksl_field *field = callback_of(event->type);
	uint64_t address = field ? (uint64_t)ksl_event_number(event, field) : 0, offset;
	struct ksl_text name;

	if (!field || !ksl_symbols_find(check->symbols, address, &name, &offset))
		return true;
	if (offset > (address & 1))
		return KSL_FAIL(check->error,
				KSL_OTHER_KERNEL "the recording has a function at 0x%" PRIx64
						 ", where this list begins none",
				address);
	return ksl_map_add(&check->callbacks, &address, sizeof(address)) != KSL_MAP_NONE ||
	       ksl_no_memory(check->error);
}

/* The frame after one of these is where x86 was interrupted, which may be at any instruction. */
static bool is_x86_entry(struct ksl_text name)
{
	return ksl_contains(name, "asm_") || ksl_contains(name, "nmi") ||
	       ksl_contains(name, "hypervisor");
}

/* A return address follows a call, so it is not in a function's first few bytes. */
static bool check_chain(struct check *check, const struct ksl_event *event)
{
	const struct ksl_field *chain =
		check->frames_left ? ksl_type_find_field(event->type, KSL_CHAIN_FIELD) : NULL;
	size_t length =
		chain && chain->kind == KSL_FIELD_ARRAY ? ksl_event_array_length(event, chain) : 0;
	bool follows_call = false;

	check->frames_left -= KSL_MIN(length, check->frames_left);
	for (size_t i = 0; i < length; i++) {
		uint64_t address = (uint64_t)ksl_event_array_at(event, chain, i), offset;
		struct ksl_text name;
		bool is_named = ksl_symbols_find(check->symbols, address, &name, &offset);

		if (is_named && follows_call && offset > 0 && offset < X86_CALL_SIZE) {
			if (check->odd_frame && check->odd_frame != address)
				return KSL_FAIL(check->error,
						KSL_OTHER_KERNEL
						"a call returns to 0x%" PRIx64
						", which by this list follows no call",
						address);
			check->odd_frame = address;
		}
		follows_call = is_named && !is_x86_entry(name);
	}
	return true;
}

bool ksl_perf_check_addresses(struct ksl_trace *trace, const struct ksl_symbols *symbols,
			      bool is_same_build, size_t *callbacks, struct ksl_error *error)
{
	/* x86 has had such names for its entry code since Linux 5.8. */
	bool checks_chains =
		!is_same_build && ksl_symbols_address_of(symbols, "asm_exc_page_fault");
	struct check check = {.symbols = symbols,
			      .frames_left = checks_chains ? FRAMES_TO_CHECK : 0,
			      .error = error};

	*callbacks = 0;
	if (!has_work(&check, trace))
		return true;

	struct ksl_cursor *cursor = ksl_cursor_open(trace, error);
	const struct ksl_event *event;
	bool good = cursor != NULL;

	for (size_t i = 0; good && i < EVENTS_TO_CHECK && (event = ksl_cursor_next(cursor)); i++)
		good = check_callback(&check, event) && check_chain(&check, event);
	*callbacks = check.callbacks.count;
	ksl_map_release(&check.callbacks);
	ksl_cursor_close(cursor);
	return good;
}
