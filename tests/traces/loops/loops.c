// SPDX-License-Identifier: LGPL-2.1-only

/*
 * Runs a periodic loop on each kind of timer, and prints what each loop measured of itself.
 *
 *   loops calm          every job is in time
 *   loops disturbed     a stronger task takes the CPU three times, and two jobs of dl-loop overrun
 *   loops overloaded    20 jobs in a row of sleep-loop each need more than its period
 */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

#define US 1000LL
#define MS 1000000LL
#define SECOND 1000000000LL
#define LENGTH (1200 * MS)

struct task {
	const char *name;
	void (*run)(struct task *task);
	int priority;
	long long period, work;
	/* `skipped` counts the releases that got no job of their own. */
	long long jobs, misses, skipped, longest;
	pthread_t thread;
};

static bool is_disturbed, is_overloaded;
static long long origin;

static void require(bool worked, const char *what)
{
	if (worked)
		return;
	perror(what);
	_exit(1);
}

static long long now(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * SECOND + time.tv_nsec;
}

static struct timespec timespec_of(long long time)
{
	return (struct timespec){time / SECOND, time % SECOND};
}

static void sleep_until(long long time)
{
	struct timespec until = timespec_of(time);

	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

static void compute(long long duration)
{
	long long end = now(CLOCK_THREAD_CPUTIME_ID) + duration;

	while (now(CLOCK_THREAD_CPUTIME_ID) < end) {
		for (volatile int i = 0; i < 500; i++)
			continue;
	}
}

static void run_job(struct task *task, long long release, long long work)
{
	compute(work);

	long long response = now(CLOCK_MONOTONIC) - release;

	task->jobs++;
	task->misses += response > task->period;
	if (response > task->longest)
		task->longest = response;
}

/* Every release gets its job, however late. */
static void loop_on_sleep(struct task *task)
{
	for (long long release = origin;; release += task->period) {
		bool is_heavy = is_overloaded && task->jobs >= 40 && task->jobs < 60;

		sleep_until(release);
		if (release >= origin + LENGTH)
			return;
		run_job(task, release, is_heavy ? task->period * 11 / 10 : task->work);
	}
}

/* A job answers all the expiries so far, and its release is the first of them. */
static void loop_on_expiries(struct task *task, long long (*wait)(void *timer), void *timer)
{
	for (long long release = origin;;) {
		long long expiries = wait(timer);

		if (release >= origin + LENGTH)
			return;
		run_job(task, release, task->work);
		task->skipped += expiries - 1;
		release += expiries * task->period;
	}
}

static long long wait_for_timerfd(void *fd)
{
	uint64_t expiries;

	require(read(*(int *)fd, &expiries, sizeof(expiries)) > 0, "read");
	return (long long)expiries;
}

static void loop_on_timerfd(struct task *task)
{
	struct itimerspec times = {timespec_of(task->period), timespec_of(origin)};
	int fd = timerfd_create(CLOCK_MONOTONIC, 0);

	require(timerfd_settime(fd, TFD_TIMER_ABSTIME, &times, NULL) == 0, "timerfd_settime");
	loop_on_expiries(task, wait_for_timerfd, &fd);
	close(fd);
}

static long long wait_for_signal(void *signals)
{
	siginfo_t info;

	require(sigwaitinfo(signals, &info) > 0, "sigwaitinfo");
	return 1 + info.si_overrun;
}

static void loop_on_posix_timer(struct task *task)
{
	struct itimerspec times = {timespec_of(task->period), timespec_of(origin)};
	struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGALRM};
	sigset_t signals;
	timer_t timer;

	event._sigev_un._tid = gettid();
	sigemptyset(&signals);
	sigaddset(&signals, SIGALRM);
	pthread_sigmask(SIG_BLOCK, &signals, NULL);
	require(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0, "timer_create");
	require(timer_settime(timer, TIMER_ABSTIME, &times, NULL) == 0, "timer_settime");
	loop_on_expiries(task, wait_for_signal, &signals);
	timer_delete(timer);
}

/* The kernel does not tell the releases. They are counted from just before sched_setattr(). */
static void loop_on_deadline(struct task *task)
{
	struct {
		uint32_t size, policy;
		uint64_t flags;
		uint32_t nice, priority;
		int64_t runtime, deadline, period;
	} attributes = {
		.size = sizeof(attributes),
		.policy = SCHED_DEADLINE,
		.runtime = 2 * task->work,
		.deadline = task->period,
		.period = task->period,
	};
	long long release = now(CLOCK_MONOTONIC);

	require(syscall(SYS_sched_setattr, 0, &attributes, 0) == 0, "sched_setattr");
	for (;;) {
		bool overruns = is_disturbed && (task->jobs == 15 || task->jobs == 35);

		sched_yield();

		long long periods = (now(CLOCK_MONOTONIC) - release) / task->period;

		release += periods * task->period;
		if (release >= origin + LENGTH)
			return;
		task->skipped += periods - 1;
		run_job(task, release, overruns ? 3 * task->work : task->work);
	}
}

static void sleep_irregularly(struct task *task)
{
	unsigned seed = 1;

	for (long long until = origin; until < origin + LENGTH;
	     until += 2 * MS + rand_r(&seed) % 20000 * US) {
		sleep_until(until);
		compute(task->work);
	}
}

static void disturb(struct task *task)
{
	static const long long starts[] = {203 * MS, 571 * MS, 1009 * MS};

	for (size_t i = 0; is_disturbed && i < sizeof(starts) / sizeof(*starts); i++) {
		sleep_until(origin + starts[i]);
		compute(task->work);
	}
}

static void *start(void *argument)
{
	struct task *task = argument;
	struct sched_param parameters = {task->priority};

	prctl(PR_SET_NAME, task->name);
	require(sched_setscheduler(0, SCHED_FIFO, &parameters) == 0, "sched_setscheduler");
	task->run(task);
	return NULL;
}

int main(int argc, char **argv)
{
	static struct task tasks[] = {
		{"sleep-loop", loop_on_sleep, 50, .period = 10 * MS, .work = 1000 * US},
		{"timerfd-loop", loop_on_timerfd, 70, .period = 8 * MS, .work = 500 * US},
		{"posix-loop", loop_on_posix_timer, 60, .period = 12 * MS, .work = 700 * US},
		{"dl-loop", loop_on_deadline, 1, .period = 20 * MS, .work = 1000 * US},
		{"irregular", sleep_irregularly, 55, .work = 200 * US},
		{"intruder", disturb, 90, .work = 27 * MS},
	};
	struct task *end = tasks + sizeof(tasks) / sizeof(*tasks);

	is_disturbed = argc > 1 && strcmp(argv[1], "disturbed") == 0;
	is_overloaded = argc > 1 && strcmp(argv[1], "overloaded") == 0;
	origin = now(CLOCK_MONOTONIC) + 30 * MS;
	for (struct task *task = tasks; task < end; task++)
		require(pthread_create(&task->thread, NULL, start, task) == 0, "pthread_create");
	for (struct task *task = tasks; task < end; task++)
		pthread_join(task->thread, NULL);
	for (struct task *task = tasks; task < end; task++) {
		if (task->period)
			printf("%s %lld %lld %lld %lld %lld\n", task->name, task->period,
			       task->jobs, task->misses, task->skipped, task->longest);
	}
	return 0;
}
