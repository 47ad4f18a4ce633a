// SPDX-License-Identifier: LGPL-2.1-only

/*
 * Holds off a real-time "ticker" on CPU 1 in a known way, and traces only while it does.
 *
 *   plant softirq     each broadcast is copied to many loopback sockets, inside NET_RX
 *   plant big-poller  a normal task makes a long syscall that has no preemption point
 */
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#define ROUNDS 12
#define SOCKETS 900
#define POLLED 1000000
#define LOOPBACK_BROADCAST 0x7fffffff

static void set_tracing(const char *on)
{
	if (write(open("/sys/kernel/tracing/tracing_on", O_WRONLY), on, 1) != 1)
		exit(1);
}

static void tick(void)
{
	prctl(PR_SET_NAME, "ticker");
	sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){80});
	for (;;)
		usleep(1000);
}

static int new_socket(int option)
{
	int on = 1, made = socket(AF_INET, SOCK_DGRAM, 0);

	setsockopt(made, SOL_SOCKET, option, &on, sizeof(on));
	return made;
}

int main(int argc, char **argv)
{
	static struct pollfd polled[POLLED];
	struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(9999)};
	int in_softirq = argc > 1 && strcmp(argv[1], "softirq") == 0;
	pid_t ticker = fork();

	if (ticker == 0)
		tick();
	prctl(PR_SET_NAME, in_softirq ? "broadcaster" : "big-poller");
	memset(polled, 0xff, sizeof(polled));
	for (int i = 0; in_softirq && i < SOCKETS; i++) {
		if (bind(new_socket(SO_REUSEADDR), (struct sockaddr *)&address, sizeof(address)) !=
		    0)
			return 1;
	}
	address.sin_addr.s_addr = htonl(LOOPBACK_BROADCAST);
	sleep(1);
	set_tracing("1");
	for (int round = 0, sender = new_socket(SO_BROADCAST); round < ROUNDS; round++) {
		if (in_softirq)
			sendto(sender, "x", 1, 0, (struct sockaddr *)&address, sizeof(address));
		else
			poll(polled, POLLED, 0);
		usleep(9000);
	}
	set_tracing("0");
	return kill(ticker, SIGKILL);
}
