// SPDX-License-Identifier: LGPL-2.1-only

/* Times the delta engine's start and stop with few and with many live keys. */
#include "bench/stopwatch.h"
#include "libcore/base/array.h"

#include <kslatency.h>
#include <math.h>

#define FEW 1000
#define MANY 1000000
#define ROUNDS 3
/* Coprime with both counts, so stepping by it visits every key, far from the one before. */
#define SCATTER 611953

struct pattern {
	const char *name;
	int64_t spacing, step;
};

static double ns_per_operation(const struct pattern *pattern, int64_t keys)
{
	struct ksl_deltas *deltas = ksl_deltas_new(1, 0);
	double best = INFINITY;

	for (int64_t i = 0; deltas && i < keys; i++)
		ksl_deltas_start(deltas, &(struct ksl_key){.number = i * pattern->spacing}, 0);
	for (int round = 0; deltas && round < ROUNDS; round++) {
		double start = milliseconds();

		/* The two calls take different keys, so neither warms the cache for the other. */
		for (int64_t i = 0; i < MANY; i++) {
			int64_t stopped = i * pattern->step % keys,
				started = (stopped + keys / 2) % keys;

			ksl_deltas_stop(deltas,
					&(struct ksl_key){.number = stopped * pattern->spacing},
					MANY + i);
			ksl_deltas_start(
				deltas, &(struct ksl_key){.number = started * pattern->spacing}, i);
		}
		best = fmin(best, milliseconds() - start);
	}
	ksl_deltas_free(deltas);
	return best * 1e6 / (2 * MANY);
}

int main(void)
{
	static const struct pattern patterns[] = {
		{"consecutive keys, in turn", 1, 1},
		{"page-aligned keys, in turn", 4096, 1},
		{"consecutive keys, scattered", 1, SCATTER},
		{"page-aligned keys, scattered", 4096, SCATTER},
	};

	puts("The delta engine, in ns per operation:   1 k keys  1 M keys   ratio");
	for (size_t i = 0; i < KSL_LENGTH(patterns); i++) {
		double few = ns_per_operation(&patterns[i], FEW),
		       many = ns_per_operation(&patterns[i], MANY);

		printf("%-40s %8.1f  %8.1f  %5.1fx\n", patterns[i].name, few, many, many / few);
	}
	return 0;
}
