// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/base/parallel.h"

#include "libcore/base/array.h"

#include <sched.h>
#include <stdatomic.h>
#include <time.h>

size_t ksl_usable_cores(void)
{
	cpu_set_t cores;

	/* The call fails if the machine has more cores than the set can hold. */
	if (sched_getaffinity(0, sizeof(cores), &cores) != 0)
		return KSL_MAX_THREADS;
	return (size_t)KSL_MIN(CPU_COUNT(&cores), KSL_MAX_THREADS);
}

static void *run_helper(void *argument)
{
	const struct ksl_helper *helper = argument;
	const struct ksl_helpers *all = helper->all;

	all->work((size_t)(helper - all->threads) + 1, all->context);
	return NULL;
}

void ksl_helpers_start(struct ksl_helpers *helpers, size_t wanted, ksl_thread_work *work,
		       void *context)
{
	size_t spare_cores = wanted ? ksl_usable_cores() - 1 : 0;

	*helpers = (struct ksl_helpers){.work = work, .context = context};
	for (; helpers->count < KSL_MIN(wanted, spare_cores); helpers->count++) {
		struct ksl_helper *helper = &helpers->threads[helpers->count];

		helper->all = helpers;
		if (pthread_create(&helper->id, NULL, run_helper, helper) != 0)
			break;
	}
}

void ksl_helpers_join(struct ksl_helpers *helpers)
{
	while (helpers->count)
		pthread_join(helpers->threads[--helpers->count].id, NULL);
}

struct jobs {
	atomic_size_t next;
	size_t count;
	ksl_job *job;
	void *context;
};

static void do_jobs(size_t thread, void *context)
{
	struct jobs *jobs = context;

	(void)thread;
	for (size_t index; (index = atomic_fetch_add(&jobs->next, 1)) < jobs->count;)
		jobs->job(index, jobs->context);
}

void ksl_in_parallel(size_t count, ksl_job *job, void *context)
{
	struct jobs jobs = {.count = count, .job = job, .context = context};
	struct ksl_helpers helpers;

	ksl_helpers_start(&helpers, count ? count - 1 : 0, do_jobs, &jobs);
	do_jobs(0, &jobs);
	ksl_helpers_join(&helpers);
}

static void *run_ticker(void *argument)
{
	struct ksl_ticker *ticker = argument;

	for (;;) {
		pthread_mutex_lock(&ticker->lock);

		struct timespec interval = {.tv_nsec = ticker->interval_ns};

		ticker->tick(ticker->context);
		pthread_mutex_unlock(&ticker->lock);
		if (!interval.tv_nsec)
			return NULL;
		nanosleep(&interval, NULL);
	}
}

int ksl_ticker_start(struct ksl_ticker *ticker, long interval_ns, void (*tick)(void *context),
		     void *context)
{
	*ticker = (struct ksl_ticker){.lock = PTHREAD_MUTEX_INITIALIZER,
				      .interval_ns = interval_ns,
				      .tick = tick,
				      .context = context};

	int failure = pthread_create(&ticker->id, NULL, run_ticker, ticker);

	if (failure)
		ticker->interval_ns = 0;
	return failure;
}

void ksl_ticker_stop(struct ksl_ticker *ticker)
{
	if (!ticker->interval_ns)
		return;
	pthread_mutex_lock(&ticker->lock);
	ticker->interval_ns = 0;
	pthread_mutex_unlock(&ticker->lock);
	pthread_join(ticker->id, NULL);
}
