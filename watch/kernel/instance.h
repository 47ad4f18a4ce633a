/* SPDX-License-Identifier: LGPL-2.1-only */

/* A tracing instance of our own, which no other watch removes while we live. */
#ifndef KSL_INSTANCE_H
#define KSL_INSTANCE_H

#include "libcore/base/text.h"

#include <tracefs.h>

/* A zeroed one does not exist. */
struct ksl_instance {
	struct tracefs_instance *tracefs;
	int held_file;
};

/* Removes those that killed watches left, and makes a new one, with tracing off. */
bool ksl_instance_create(struct ksl_instance *instance, struct ksl_error *error);
/* Close its files first. */
bool ksl_instance_remove(struct ksl_instance *instance, struct ksl_error *error);

bool ksl_instance_set(const struct ksl_instance *instance, const char *file, const char *value,
		      struct ksl_error *error);
/* For a file that not every kernel has. False if it could not be set. */
bool ksl_instance_try(const struct ksl_instance *instance, const char *file, const char *value);
/* No program that we start inherits it. -1 on failure. */
int ksl_instance_open(const struct ksl_instance *instance, const char *file, int flags);

#endif
