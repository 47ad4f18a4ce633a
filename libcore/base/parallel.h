/* SPDX-License-Identifier: LGPL-2.1-only */

/* The one place where the library starts threads. No result may depend on how many it gets. */
#ifndef KSL_PARALLEL_H
#define KSL_PARALLEL_H

#include <pthread.h>
#include <stddef.h>

#define KSL_MAX_THREADS 64 /* that work on one job, the caller's own included */

/* From 1 to KSL_MAX_THREADS. */
size_t ksl_usable_cores(void);

/* `thread` numbers the helpers from 1. The caller's own thread is 0. */
typedef void ksl_thread_work(size_t thread, void *context);

struct ksl_helper {
	pthread_t id;
	struct ksl_helpers *all;
};

/* A zeroed one has no threads. It must not move while it has any. */
struct ksl_helpers {
	ksl_thread_work *work;
	void *context;
	size_t count;
	struct ksl_helper threads[KSL_MAX_THREADS - 1];
};

/* Starts up to `wanted` threads, one for each further core that the process may use. */
void ksl_helpers_start(struct ksl_helpers *helpers, size_t wanted, ksl_thread_work *work,
		       void *context);
/* Waits until each has returned from its work. */
void ksl_helpers_join(struct ksl_helpers *helpers);

typedef void ksl_job(size_t index, void *context);

/* Does each job from 0 to `count` once, on the caller's thread and on any helpers. */
void ksl_in_parallel(size_t count, ksl_job *job, void *context);

/* A thread that calls a function at intervals. A zeroed one has none. It must not move. */
struct ksl_ticker {
	pthread_mutex_t lock; /* held during each call */
	pthread_t id;
	long interval_ns; /* 0 unless it runs */
	void (*tick)(void *context);
	void *context;
};

/* The interval is below a second. Gives 0 or an errno. */
int ksl_ticker_start(struct ksl_ticker *ticker, long interval_ns, void (*tick)(void *context),
		     void *context);
void ksl_ticker_stop(struct ksl_ticker *ticker);

#endif
