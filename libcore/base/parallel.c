// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

struct chores {
	atomic_size_t next;
	size_t count;
	ksl_chore *chore;
	void *context;
};

static void *do_chores(void *argument)
{
	struct chores *chores = argument;

	for (size_t index; (index = atomic_fetch_add(&chores->next, 1)) < chores->count;)
		chores->chore(index, chores->context);
	return NULL;
}

void ksl_in_parallel(size_t count, ksl_chore *chore, void *context)
{
	struct chores chores = {.count = count, .chore = chore, .context = context};
	pthread_t helper;
	bool has_helper = count > 1 && pthread_create(&helper, NULL, do_chores, &chores) == 0;

	do_chores(&chores);
	if (has_helper)
		pthread_join(helper, NULL);
}
