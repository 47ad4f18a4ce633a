// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/tracedat/clock.h"

#include "libcore/event/source.h"

#include <stdlib.h>

#define INTERPOLATE_FLAG 1

void ksl_dat_clock_read_offset(struct ksl_dat_clock *clock, struct ksl_scan *scan, uint64_t unit)
{
	struct ksl_text text = ksl_scan_bytes(scan, ksl_scan_left(scan));
	char digits[32], *end;

	snprintf(digits, sizeof(digits), "%.*s", (int)text.length, text.bytes);
	clock->offset += (uint64_t)strtoll(digits, &end, 0) * unit;
	if (end == digits)
		ksl_scan_fail(scan, "the time offset is no number");
}

/* The option's third number, an offset, is not applied by libtracecmd either. */
void ksl_dat_clock_read_rate(struct ksl_dat_clock *clock, struct ksl_scan *scan)
{
	clock->multiplier = (uint32_t)ksl_scan_number(scan, 4);
	clock->shift = (uint32_t)ksl_scan_number(scan, 4);
	if (clock->shift > 32)
		ksl_scan_fail(scan, "the clock's rate is impossible");
}

static int compare_samples(const void *left, const void *right)
{
	const struct ksl_clock_sample *a = left, *b = right;

	return KSL_COMPARE(a->time, b->time);
}

static void sort_samples(struct ksl_clock_samples *samples)
{
	size_t kept = 0;

	ksl_sort(samples->items, samples->count, sizeof(*samples->items), compare_samples);
	for (size_t i = 0; i < samples->count; i++) {
		if (kept == 0 || samples->items[i].time != samples->items[kept - 1].time)
			samples->items[kept++] = samples->items[i];
	}
	samples->count = kept;
}

static void read_samples(struct ksl_dat_clock *clock, struct ksl_scan *scan)
{
	struct ksl_clock_samples samples = {.count = (size_t)ksl_scan_number(scan, 4)};

	if (samples.count > ksl_scan_left(scan) / (3 * sizeof(uint64_t)) ||
	    clock->guest_cpus.count == KSL_MAX_CPUS) {
		ksl_scan_fail(scan, "a count of clock corrections is impossible");
		return;
	}
	samples.items = ksl_array_new(samples.count, sizeof(*samples.items));
	if (!samples.items || !KSL_PUSH(clock->guest_cpus, samples)) {
		free(samples.items);
		ksl_scan_fail(scan, "out of memory");
		return;
	}
	for (size_t i = 0; i < samples.count; i++)
		samples.items[i].time = (int64_t)ksl_scan_number(scan, 8);
	for (size_t i = 0; i < samples.count; i++)
		samples.items[i].offset = (int64_t)ksl_scan_number(scan, 8);
	for (size_t i = 0; i < samples.count; i++)
		samples.items[i].scaling = ksl_scan_number(scan, 8);
}

void ksl_dat_clock_read_guest(struct ksl_dat_clock *clock, struct ksl_scan *scan)
{
	ksl_dat_clock_release(clock);
	ksl_scan_skip(scan, 8); /* the id of the host's trace */
	clock->interpolates = ksl_scan_number(scan, 4) & INTERPOLATE_FLAG;
	for (uint64_t left = ksl_scan_number(scan, 4); left > 0 && !scan->problem; left--)
		read_samples(clock, scan);

	bool has_fractions = ksl_scan_left(scan) > 0;

	for (size_t cpu = 0; cpu < clock->guest_cpus.count; cpu++) {
		struct ksl_clock_samples *samples = &clock->guest_cpus.items[cpu];

		for (size_t i = 0; has_fractions && i < samples->count; i++) {
			samples->items[i].fraction_bits = ksl_scan_number(scan, 8);
			if (samples->items[i].fraction_bits > 63)
				ksl_scan_fail(scan, "a clock correction is impossible");
		}
		sort_samples(samples);
	}
}

/* The arithmetic is unsigned so that damaged numbers wrap and do no harm. */
static uint64_t to_host_time(const struct ksl_clock_samples *samples, bool interpolates,
			     uint64_t time)
{
	if (samples->count < 2)
		return samples->count ? time + (uint64_t)samples->items[0].offset : time;

	size_t low = 0, high = samples->count - 1;

	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		if ((uint64_t)samples->items[middle].time <= time)
			low = middle;
		else
			high = middle;
	}

	const struct ksl_clock_sample *before = &samples->items[low], *after = before + 1;
	int64_t span = (int64_t)((uint64_t)after->time - (uint64_t)before->time);
	uint64_t offset = (uint64_t)before->offset;

	if (interpolates && span > 0) {
		uint64_t drift =
			(time - (uint64_t)before->time) * ((uint64_t)after->offset - offset);

		offset += (uint64_t)((int64_t)(drift + (uint64_t)span / 2) / span);
	}
	return (time * before->scaling >> before->fraction_bits) + offset;
}

bool ksl_dat_clock_changes_time(const struct ksl_dat_clock *clock)
{
	return clock->guest_cpus.count || clock->multiplier || clock->offset;
}

uint64_t ksl_dat_clock_convert(const struct ksl_dat_clock *clock, int cpu, uint64_t time)
{
	if ((size_t)cpu < clock->guest_cpus.count)
		time = to_host_time(&clock->guest_cpus.items[cpu], clock->interpolates, time);
	if (clock->multiplier)
		time = ((time & UINT32_MAX) * clock->multiplier >> clock->shift) +
		       ((time >> 32) * clock->multiplier << (32 - clock->shift));
	return time + clock->offset;
}

void ksl_dat_clock_release(struct ksl_dat_clock *clock)
{
	for (size_t i = 0; i < clock->guest_cpus.count; i++)
		free(clock->guest_cpus.items[i].items);
	free(clock->guest_cpus.items);
	memset(&clock->guest_cpus, 0, sizeof(clock->guest_cpus));
}
