/* SPDX-License-Identifier: LGPL-2.1-only */

/* The options that shift or scale time, computed as libtracecmd does, to the last digit. */
#ifndef KSL_DAT_CLOCK_H
#define KSL_DAT_CLOCK_H

#include "readers/scan.h"

/* How a guest's clock stood to its host's at one moment. */
struct ksl_clock_sample {
	int64_t time, offset;
	uint64_t scaling, fraction_bits;
};

struct ksl_clock_samples {
	struct ksl_clock_sample *items;
	size_t count;
};

/* A zeroed one changes nothing. */
struct ksl_dat_clock {
	KSL_ARRAY(struct ksl_clock_samples) guest_cpus;
	bool interpolates;
	uint32_t multiplier, shift; /* from cycles to nanoseconds, if there is a multiplier */
	uint64_t offset;
};

/* Each takes an option's data, and leaves any problem in the scan. */
void ksl_dat_clock_read_offset(struct ksl_dat_clock *clock, struct ksl_scan *scan, uint64_t unit);
void ksl_dat_clock_read_rate(struct ksl_dat_clock *clock, struct ksl_scan *scan);
void ksl_dat_clock_read_guest(struct ksl_dat_clock *clock, struct ksl_scan *scan);

bool ksl_dat_clock_changes_time(const struct ksl_dat_clock *clock);
uint64_t ksl_dat_clock_convert(const struct ksl_dat_clock *clock, int cpu, uint64_t time);
void ksl_dat_clock_release(struct ksl_dat_clock *clock);

#endif
