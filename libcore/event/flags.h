/* SPDX-License-Identifier: LGPL-2.1-only */

/* Latency flags as kernels record and print them. */
#ifndef KSL_FLAGS_H
#define KSL_FLAGS_H

#include <kslatency.h>

/* What each value of common_flags means on one kernel. */
struct ksl_flag_codes {
	uint16_t bits[256];
};

/* `release` is the kernel's, or "" if unknown. */
void ksl_flag_codes_init(struct ksl_flag_codes *codes, const char *release);

static inline struct ksl_flags ksl_flags_decode(const struct ksl_flag_codes *codes,
						uint8_t common_flags, uint8_t preempt_count)
{
	return (struct ksl_flags){codes->bits[common_flags], (uint8_t)(preempt_count & 0xf),
				  (uint8_t)(preempt_count >> 4)};
}

/* From letters such as "d.h1.", of any kernel's width. False if they are no flags. */
bool ksl_flags_parse(struct ksl_text letters, struct ksl_flags *flags);

#define KSL_KERNEL(major, minor, patch) (1000000 * (major) + 1000 * (minor) + (patch))

/* "6.1.0-rt5" as KSL_KERNEL(6, 1, 0), or 0. */
int ksl_kernel_version(const char *release);

#endif
