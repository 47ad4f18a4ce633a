// SPDX-License-Identifier: LGPL-2.1-only

/*
 * Fits a copy of /proc/kallsyms to a recording. A copy from another boot is moved to where the code
 * lay then, and one from another kernel is refused.
 */
#include "readers/perf/file.h"

#include <inttypes.h>

#define SMALLEST_PAGE UINT64_C(4096)
#define LARGEST_KERNEL (UINT64_C(256) << 20)
#define CALLBACKS_AS_PROOF 3

/* For now `now` and `size` span each module's functions, from the first one to the last. */
static bool span_modules(struct ksl_map *places, const struct ksl_symbols *symbols)
{
	for (size_t i = 0; i < symbols->by_address.count; i++) {
		const struct ksl_symbol *symbol = &symbols->by_address.items[i];
		struct ksl_text module = ksl_symbol_module(symbols, symbol);

		if (!module.length || !symbol->is_code)
			continue;

		struct ksl_placement *place = ksl_map_put(places, module.bytes, module.length);

		if (!place)
			return false;
		if (!place->now)
			place->now = symbol->address;
		place->size = (symbol->address | (SMALLEST_PAGE - 1)) - place->now + 1;
	}
	return true;
}

/*
 * perf tells only where a module began. It can be moved there if its first function begins a page;
 * else it gets names only if it has stayed in place.
 */
static void place_module(struct ksl_placement *place, struct ksl_perf_range recorded)
{
	if (place->now - recorded.start < SMALLEST_PAGE)
		place->then = place->now;
	else if (place->now % SMALLEST_PAGE == 0 && recorded.start % SMALLEST_PAGE == 0)
		place->then = recorded.start;
	/* Code that does not fit is of another build. */
	if (place->then + place->size >= recorded.end + SMALLEST_PAGE)
		place->then = 0;
}

/* A module that the list lacks gets a place too, so that no other's names reach into it. */
static bool place_modules(struct ksl_map *places, const struct ksl_map *recorded)
{
	for (uint32_t i = 0; i < recorded->count; i++) {
		const struct ksl_perf_range *range = ksl_map_value(recorded, i);
		struct ksl_text name = ksl_map_key_of(range);
		struct ksl_placement *place = ksl_map_put(places, name.bytes, name.length);

		if (!place)
			return false;
		if (place->now)
			place_module(place, *range);
		if (!place->then)
			*place = (struct ksl_placement){.then = range->start};
	}
	return true;
}

static bool move(struct ksl_symbols *symbols, const struct ksl_perf_kernel *kernel,
		 uint64_t reference)
{
	struct ksl_map places = KSL_MAP(struct ksl_placement);
	struct ksl_placement *image =
		span_modules(&places, symbols) && place_modules(&places, &kernel->modules)
			? ksl_map_put(&places, "", 0)
			: NULL;

	if (image)
		*image = (struct ksl_placement){kernel->image.start, reference,
						ksl_symbols_kernel_end(symbols) - reference};

	bool moved = image && ksl_symbols_move(symbols, &places);

	ksl_map_release(&places);
	return moved;
}

/* perf ends the kernel's map at one of these symbols. Old versions ran it on to the next map. */
static bool size_differs(const struct ksl_symbols *symbols, const struct ksl_perf_kernel *kernel,
			 uint64_t reference)
{
	static const char *const ends[] = {"_etext", "_edata"};
	uint64_t size = kernel->image.end - kernel->image.start;

	for (size_t i = 0; i < KSL_LENGTH(ends); i++) {
		if (ksl_symbols_address_of(symbols, ends[i]) == reference + size)
			return false;
	}
	for (uint32_t i = 0; i < kernel->modules.count; i++) {
		const struct ksl_perf_range *module = ksl_map_value(&kernel->modules, i);

		if (module->start == kernel->image.end)
			return false;
	}
	return size && size < LARGEST_KERNEL;
}

bool ksl_perf_fit_symbols(struct ksl_perf_file *file, struct ksl_symbols *symbols,
			  bool is_same_build, struct ksl_error *error)
{
	const struct ksl_perf_kernel *kernel = &file->kernel;
	uint64_t reference = ksl_symbols_address_of(symbols, kernel->reference);
	bool has_other_size = false;
	size_t callbacks = 0;

	if (kernel->image.start) {
		if (!reference)
			return KSL_FAIL(error, KSL_OTHER_KERNEL "it lacks %s", kernel->reference);
		has_other_size = size_differs(symbols, kernel, reference);
		if (!move(symbols, kernel, reference))
			return ksl_no_memory(error);
	}
	if (!ksl_perf_check_addresses(file->trace, symbols, is_same_build, &callbacks, error))
		return false;
	if (is_same_build || callbacks >= CALLBACKS_AS_PROOF)
		return true;
	if (has_other_size)
		return KSL_FAIL(error,
				KSL_OTHER_KERNEL "that kernel's size is 0x%" PRIx64
						 ", which neither _etext nor _edata gives here",
				kernel->image.end - kernel->image.start);
	if (!kernel->image.start)
		ksl_trace_warn(file->trace, KSL_NOTICE,
			       "the recording does not tell where the kernel lay, so the names of "
			       "functions are right only if the symbols are from the same boot");
	else if (reference != kernel->image.start)
		ksl_trace_warn(file->trace, KSL_NOTICE,
			       "the symbols are from another boot, so the names of functions are "
			       "right only if it ran the same build of Linux %s",
			       file->trace->kernel);
	return true;
}
