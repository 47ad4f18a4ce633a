// SPDX-License-Identifier: LGPL-2.1-only

/*
 * usage: vm-workload SPIKES FIRST_MS STEP_MS PAUSE_MS
 *
 * On CPU 1, the thread "loop" wakes every 2 ms. After each pause a stronger thread, "hog-N", holds
 * that CPU, each for STEP_MS longer than the last. It prints the loop's own count of its wakes.
 */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define MS INT64_C(1000000)
#define PERIOD (2 * MS)

static atomic_bool done;

struct hog {
	long number;
	int64_t length;
};

static int64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000 * MS + time.tv_nsec;
}

static void sleep_for(int64_t length)
{
	struct timespec time = {length / (1000 * MS), length % (1000 * MS)};

	clock_nanosleep(CLOCK_MONOTONIC, 0, &time, NULL);
}

static void become(const char *name, int priority)
{
	struct sched_param parameter = {.sched_priority = priority};
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(1, &cpus);
	if (pthread_setname_np(pthread_self(), name) != 0 ||
	    sched_setscheduler(0, SCHED_FIFO, &parameter) != 0 ||
	    sched_setaffinity(0, sizeof(cpus), &cpus) != 0) {
		perror(name);
		exit(1);
	}
}

static void *run_loop(void *count)
{
	become("loop", 50);
	for (; !done; ++*(long *)count)
		sleep_for(PERIOD);
	return NULL;
}

static void *run_hog(void *argument)
{
	const struct hog *hog = argument;
	char name[32];

	snprintf(name, sizeof(name), "hog-%ld", hog->number);
	/* A weaker thread gets the CPU only once the loop sleeps, so the spike is a late wake. */
	become(name, 10);
	become(name, 90);
	for (int64_t end = now() + hog->length; now() < end;)
		;
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t loop, thread;
	long wakes = 0, numbers[4];

	if (argc != 5)
		return 2;
	for (int i = 0; i < 4; i++)
		numbers[i] = strtol(argv[i + 1], NULL, 10);
	if (pthread_create(&loop, NULL, run_loop, &wakes) != 0)
		return 1;
	for (long i = 0; i < numbers[0]; i++) {
		struct hog hog = {i + 1, (numbers[1] + i * numbers[2]) * MS};

		sleep_for(numbers[3] * MS);
		if (pthread_create(&thread, NULL, run_hog, &hog) != 0)
			return 1;
		pthread_join(thread, NULL);
	}
	sleep_for(numbers[3] * MS);
	done = 1;
	pthread_join(loop, NULL);
	printf("wakes %ld\n", wakes);
	return 0;
}
