/* SPDX-License-Identifier: LGPL-2.1-only */

/* What every C test includes. */
#ifndef KSL_TESTING_H
#define KSL_TESTING_H

#include <kslatency.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* The same numbers for the same seed, on any machine. */
uint64_t random_below(uint64_t *seed, uint64_t limit);

void assert_contains(const char *text, const char *part);

/* Only what is absent is a reason to skip: a file that is there and does not open is a failure. */
void skip_without_more_traces(void);
void skip_without_ctf(void);

#endif
