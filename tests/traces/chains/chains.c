// SPDX-License-Identifier: LGPL-2.1-only

/*
 * Delays three of a victim's operations by a known cause that is several wakes away, and traces
 * only while it does. The victim is on CPU 0, and the tasks that it waits for are on CPU 1.
 *
 *   chains locks    a mutex, a rwlock and a file lock, whose last holder is preempted
 *   chains forks    a pipeline of processes, whose last stage has a grandchild that sleeps
 *   chains disk     a pipeline of threads, whose last stage makes large direct writes
 */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define ROUNDS 40
#define VICTIM_CPU 0
#define CHAIN_CPU 1
#define NOT_REAL_TIME 0
#define LARGEST_DELAY 60
#define COPIES 6
#define MIB (1 << 20)

/* A thread that runs `step` for ever. */
struct task {
	const char *name;
	int cpu, priority;
	void (*step)(void);
};

/* What is planted in each round: milliseconds, or for the disk mebibytes. */
static const int delays[ROUNDS] = {[11] = 30, [23] = LARGEST_DELAY, [34] = 45};
static _Atomic int delay;
static int marker_file;

static void require(int succeeded, const char *what)
{
	if (!succeeded) {
		perror(what);
		exit(1);
	}
}

static int open_file(const char *path, int flags)
{
	int file = open(path, flags, 0600);

	require(file >= 0, path);
	return file;
}

static void set_tracing(const char *on)
{
	require(write(open_file("/sys/kernel/tracing/tracing_on", O_WRONLY), on, 1) == 1, "trace");
}

static void begin(const char *name)
{
	char text[64];
	int length = snprintf(text, sizeof(text), "B|%d|%s", getpid(), name);

	require(write(marker_file, text, (size_t)length) == length, "marker");
}

static void end(void)
{
	char text[64];
	int length = snprintf(text, sizeof(text), "E|%d", getpid());

	require(write(marker_file, text, (size_t)length) == length, "marker");
}

static long now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void spin_us(long duration)
{
	for (long until = now_us() + duration; now_us() < until;)
		continue;
}

static void become(const char *name, int cpu, int priority)
{
	cpu_set_t cpus;

	prctl(PR_SET_NAME, name);
	CPU_ZERO(&cpus);
	CPU_SET(cpu, &cpus);
	require(sched_setaffinity(0, sizeof(cpus), &cpus) == 0, "affinity");
	require(sched_setscheduler(0, priority ? SCHED_FIFO : SCHED_OTHER,
				   &(struct sched_param){priority}) == 0,
		"priority");
}

static void *run_task(void *argument)
{
	const struct task *task = argument;

	become(task->name, task->cpu, task->priority);
	for (;;)
		task->step();
	return NULL;
}

static void start_threads(struct task *tasks)
{
	for (pthread_t thread; tasks->name; tasks++)
		require(pthread_create(&thread, NULL, run_task, tasks) == 0, "thread");
}

static void start_processes(struct task *tasks)
{
	for (; tasks->name; tasks++) {
		if (fork() == 0) {
			prctl(PR_SET_PDEATHSIG, SIGKILL);
			run_task(tasks);
		}
	}
}

/* Eight bytes that are not zero suit a pipe, a socket and an eventfd alike. */
static void send_number(int file, eventfd_t number)
{
	require(eventfd_write(file, number + 1) == 0, "send");
}

static eventfd_t receive_number(int file)
{
	eventfd_t number = 0;

	require(eventfd_read(file, &number) == 0, "receive");
	return number - 1;
}

/* Innocent tasks: two are always busy, and one is busy on the victim's CPU in each slow round. */

static sem_t slow_round_begun;

static void fill_idle_time(void)
{
	sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){0});
	for (;;)
		continue;
}

static void spin_in_slow_round(void)
{
	sem_wait(&slow_round_begun);
	usleep(3000);
	spin_us(delay * 250L);
}

static struct task decoys[] = {
	{"indexer", VICTIM_CPU, NOT_REAL_TIME, fill_idle_time},
	{"scrubber", CHAIN_CPU, NOT_REAL_TIME, fill_idle_time},
	{"telemetry", VICTIM_CPU, 40, spin_in_slow_round},
	{0},
};

/* locks: each holder starts the next, so that the locks are taken in the same order each round. */

static pthread_mutex_t scene_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t glyph_lock = PTHREAD_RWLOCK_INITIALIZER;
static sem_t round_begun, file_locked, glyphs_locked, scene_locked, frame_ready;
static int journal_file, glyphs_file;

static void journal(void)
{
	sem_wait(&round_begun);
	flock(journal_file, LOCK_EX);
	sem_post(&file_locked);
	if (delay)
		sem_post(&frame_ready);
	spin_us(1500);
	flock(journal_file, LOCK_UN);
}

static void glyphs(void)
{
	sem_wait(&file_locked);
	pthread_rwlock_wrlock(&glyph_lock);
	sem_post(&glyphs_locked);
	flock(glyphs_file, LOCK_EX);
	flock(glyphs_file, LOCK_UN);
	pthread_rwlock_unlock(&glyph_lock);
}

static void layout(void)
{
	sem_wait(&glyphs_locked);
	pthread_mutex_lock(&scene_lock);
	sem_post(&scene_locked);
	pthread_rwlock_rdlock(&glyph_lock);
	pthread_rwlock_unlock(&glyph_lock);
	pthread_mutex_unlock(&scene_lock);
}

static void encoder(void)
{
	sem_wait(&frame_ready);
	spin_us(delay * 1000L);
}

static void redraw(void)
{
	sem_post(&round_begun);
	sem_wait(&scene_locked);
	begin("redraw");
	pthread_mutex_lock(&scene_lock);
	pthread_mutex_unlock(&scene_lock);
	end();
}

static struct task start_locks(void)
{
	static struct task tasks[] = {
		{"journal", CHAIN_CPU, 10, journal},
		{"glyphs", CHAIN_CPU, 20, glyphs},
		{"layout", CHAIN_CPU, 30, layout},
		{"encoder", CHAIN_CPU, 50, encoder},
		{0},
	};

	sem_init(&round_begun, 0, 0);
	sem_init(&file_locked, 0, 0);
	sem_init(&glyphs_locked, 0, 0);
	sem_init(&scene_locked, 0, 0);
	sem_init(&frame_ready, 0, 0);
	journal_file = open_file("/tmp/chains.lock", O_RDWR | O_CREAT);
	glyphs_file = open_file("/tmp/chains.lock", O_RDWR);
	start_threads(tasks);
	return (struct task){"display", VICTIM_CPU, 70, redraw};
}

/* forks */

static int portal_socket[2], jobs_pipe[2], results_pipe[2];

static void run_child(const char *name, void (*work)(int), int argument)
{
	pid_t child = fork();

	require(child >= 0, "fork");
	if (child == 0) {
		prctl(PR_SET_NAME, name);
		work(argument);
		_exit(0);
	}
	waitpid(child, NULL, 0);
}

static void resolver(int sleep_ms)
{
	if (sleep_ms)
		usleep((useconds_t)sleep_ms * 1000);
}

static void hook(int sleep_ms)
{
	run_child("resolver", resolver, sleep_ms);
}

static void runner(void)
{
	run_child("hook", hook, (int)receive_number(jobs_pipe[0]));
	send_number(results_pipe[1], 0);
}

static void portal(void)
{
	send_number(jobs_pipe[1], receive_number(portal_socket[1]));
	send_number(portal_socket[1], receive_number(results_pipe[0]));
}

static void submit(void)
{
	begin("submit");
	send_number(portal_socket[0], delay);
	receive_number(portal_socket[0]);
	end();
}

static struct task start_forks(void)
{
	static struct task tasks[] = {
		{"portal", CHAIN_CPU, NOT_REAL_TIME, portal},
		{"runner", CHAIN_CPU, NOT_REAL_TIME, runner},
		{0},
	};

	require(socketpair(AF_UNIX, SOCK_STREAM, 0, portal_socket) == 0, "socket");
	require(pipe(jobs_pipe) == 0 && pipe(results_pipe) == 0, "pipe");
	start_processes(tasks);
	return (struct task){"shell", VICTIM_CPU, NOT_REAL_TIME, submit};
}

/* disk */

static sem_t save_asked, save_done;
static int store_asked, store_done, blocks_pipe[2], written_pipe[2], data_file;
static char *data;

static void write_data(ssize_t size)
{
	require(pwrite(data_file, data, (size_t)size, 0) == size, "write");
}

static void writer(void)
{
	ssize_t mebibytes = (ssize_t)receive_number(blocks_pipe[0]);

	for (int copy = 0; copy < (mebibytes ? COPIES : 1); copy++)
		write_data(mebibytes ? mebibytes * MIB : 4096);
	send_number(written_pipe[1], 0);
}

static void store(void)
{
	send_number(blocks_pipe[1], receive_number(store_asked));
	send_number(store_done, receive_number(written_pipe[0]));
}

static void model(void)
{
	sem_wait(&save_asked);
	send_number(store_asked, delay);
	receive_number(store_done);
	sem_post(&save_done);
}

static void save(void)
{
	begin("save");
	sem_post(&save_asked);
	sem_wait(&save_done);
	end();
}

static struct task start_disk(void)
{
	static struct task tasks[] = {
		{"model", CHAIN_CPU, NOT_REAL_TIME, model},
		{"store", CHAIN_CPU, NOT_REAL_TIME, store},
		{"writer", CHAIN_CPU, NOT_REAL_TIME, writer},
		{0},
	};

	sem_init(&save_asked, 0, 0);
	sem_init(&save_done, 0, 0);
	store_asked = eventfd(0, 0);
	store_done = eventfd(0, 0);
	require(pipe(blocks_pipe) == 0 && pipe(written_pipe) == 0, "pipe");
	/* With huge pages, and blocks that the file already has, a write needs little CPU time. */
	data = mmap(NULL, LARGEST_DELAY * MIB, PROT_READ | PROT_WRITE,
		    MAP_PRIVATE | MAP_ANONYMOUS | MAP_HUGETLB | MAP_POPULATE, -1, 0);
	require(data != MAP_FAILED, "huge pages");
	data_file = open_file("/var/chains.data", O_WRONLY | O_CREAT | O_DIRECT);
	write_data(LARGEST_DELAY * MIB);
	fsync(data_file);
	start_threads(tasks);
	return (struct task){"editor", VICTIM_CPU, NOT_REAL_TIME, save};
}

int main(int argc, char **argv)
{
	const char *name = argc == 2 ? argv[1] : "";
	struct task victim;

	if (strcmp(name, "locks") == 0) {
		victim = start_locks();
	} else if (strcmp(name, "forks") == 0) {
		victim = start_forks();
	} else if (strcmp(name, "disk") == 0) {
		victim = start_disk();
	} else {
		fputs("usage: chains locks|forks|disk\n", stderr);
		return 2;
	}
	marker_file = open_file("/sys/kernel/tracing/trace_marker", O_WRONLY);
	sem_init(&slow_round_begun, 0, 0);
	start_threads(decoys);
	become(victim.name, victim.cpu, victim.priority);
	usleep(300000);
	set_tracing("1");
	for (int round = 0; round < ROUNDS; round++) {
		delay = delays[round];
		if (delay)
			sem_post(&slow_round_begun);
		victim.step();
		usleep(5000);
	}
	set_tracing("0");
	return 0;
}
