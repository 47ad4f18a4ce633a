// SPDX-License-Identifier: LGPL-2.1-only

/* kslatency-ctf: decodes CTF for the reader. See protocol.h. It frees nothing before it ends. */
#include "readers/ctf/decoder/output.h"
#include "readers/ctf/decoder/session.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

/* libbabeltrace2 believes any length that a stream claims. */
#define MAX_MEMORY (UINT64_C(2) << 30)
#define SECONDS_TO_OPEN 120
#define SECONDS_PER_FRAME 10

#if SANITIZED
/* A sanitizer's shadow memory would count against the limit, so it has to keep that itself. */
__attribute__((visibility("default"))) const char *
sanitizer_options(void) __asm__("__asan_default_options");

const char *sanitizer_options(void)
{
	return "max_allocation_size_mb=256:hard_rss_limit_mb=2048:allocator_may_return_null=1";
}
#endif

static void set_limit(int resource, rlim_t wanted)
{
	struct rlimit limit;

	if (getrlimit((unsigned int)resource, &limit) == 0) {
		limit.rlim_cur = KSL_MIN(wanted, limit.rlim_max);
		setrlimit((unsigned int)resource, &limit);
	}
}

static void confine(void)
{
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	signal(SIGPROF, SIG_DFL);
	set_limit(RLIMIT_CORE, 0);
	set_limit(RLIMIT_NOFILE, RLIM_INFINITY); /* every stream keeps a file open */
	if (!SANITIZED)
		set_limit(RLIMIT_DATA, MAX_MEMORY);
}

/* Of CPU time, so a slow disk or a busy machine does not count. Then SIGPROF ends the program. */
static void allow_seconds(time_t seconds)
{
	setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

static void serve(struct session *session, struct ksl_buffer *frame)
{
	struct ksl_ctf_request request;

	while (recv(STDIN_FILENO, &request, sizeof(request), MSG_WAITALL) == sizeof(request)) {
		if (request.verb == KSL_CTF_SKIP) {
			need_memory(KSL_COVER(session->writer.skipped, request.index));
			session->writer.skipped.items[request.index] = true;
		} else if (request.index < session->streams.count) {
			allow_seconds(SECONDS_PER_FRAME);
			frame->count = 0;
			read_stream(&session->streams.items[request.index], &session->writer,
				    frame);
			if (request.verb == KSL_CTF_READ)
				send_frame(frame);
		}
	}
}

int main(int count, char **arguments)
{
	struct session session = {0};
	struct ksl_buffer frame = {0};

	if (count < 3) {
		fputs("kslatency runs this program to read CTF traces. It has no use by itself.\n",
		      stderr);
		return 2;
	}
	confine();
	allow_seconds(SECONDS_TO_OPEN);
	session.graph.root = arguments[1];
	open_graph(&session.graph, arguments + 2, (size_t)count - 2);
	open_session(&session, &frame);
	send_frame(&frame);
	serve(&session, &frame);
	_exit(0);
}
