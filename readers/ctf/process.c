// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/ctf/process.h"

#include "readers/program.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct ksl_ctf_process {
	pid_t pid;
	int socket;
};

static bool find_decoder(struct ksl_buffer *path, struct ksl_error *error)
{
	return ksl_find_program("kslatency-ctf", path) ||
	       KSL_FAIL(error, "reading CTF needs %s, which is not installed",
			ksl_buffer_string(path));
}

static bool launch(struct ksl_ctf_process *process, char *program,
		   const struct ksl_ctf_folders *folders, struct ksl_error *error)
{
	int ends[2], failure = ENOMEM;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		return KSL_FAIL(error, "cannot run %s: %s", program, strerror(errno));

	char **arguments = ksl_array_new(folders->traces.count + 3, sizeof(*arguments));

	if (arguments) {
		arguments[0] = program;
		arguments[1] = folders->root;
		memcpy(arguments + 2, folders->traces.items,
		       folders->traces.count * sizeof(char *));
		failure = ksl_start_program(&process->pid, arguments, ends[1]);
	}
	free(arguments);
	close(ends[1]);
	process->socket = ends[0];
	return !failure || KSL_FAIL(error, "cannot run %s: %s", program, strerror(failure));
}

struct ksl_ctf_process *ksl_ctf_start(const struct ksl_ctf_folders *folders,
				      struct ksl_buffer *description, struct ksl_error *error)
{
	struct ksl_ctf_process *process = malloc(sizeof(*process));
	struct ksl_buffer program = {0};

	if (!process) {
		ksl_no_memory(error);
		return NULL;
	}
	*process = (struct ksl_ctf_process){.socket = -1};
	if (!find_decoder(&program, error) || !launch(process, program.items, folders, error) ||
	    !ksl_ctf_receive(process, description, error)) {
		ksl_ctf_stop(process);
		process = NULL;
	}
	ksl_buffer_release(&program);
	return process;
}

/* Returns the status of waitpid(). */
static int reap(struct ksl_ctf_process *process)
{
	int status = 0;

	if (process->socket >= 0)
		close(process->socket);
	/* Without its socket the decoder ends. */
	while (process->pid > 0 && waitpid(process->pid, &status, 0) < 0 && errno == EINTR)
		continue;
	*process = (struct ksl_ctf_process){.socket = -1};
	return status;
}

void ksl_ctf_stop(struct ksl_ctf_process *process)
{
	if (process)
		reap(process);
	free(process);
}

void ksl_ctf_ask(struct ksl_ctf_process *process, struct ksl_ctf_request request)
{
	while (send(process->socket, &request, sizeof(request), MSG_NOSIGNAL) < 0 && errno == EINTR)
		continue;
}

static bool receive_all(int socket, void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t got = recv(socket, (char *)bytes + done, size - done, MSG_WAITALL);

		if (got > 0)
			done += (size_t)got;
		else if (got == 0 || errno != EINTR)
			return false;
	}
	return true;
}

bool ksl_ctf_receive(struct ksl_ctf_process *process, struct ksl_buffer *frame,
		     struct ksl_error *error)
{
	uint32_t size;

	frame->count = 0;
	if (receive_all(process->socket, &size, sizeof(size)) && size &&
	    size <= KSL_CTF_MAX_FRAME) {
		if (!KSL_RESERVE(*frame, size))
			return ksl_no_memory(error);
		if (receive_all(process->socket, frame->items, size)) {
			frame->count = size;
			return true;
		}
	}

	int status = reap(process);

	if (!WIFSIGNALED(status))
		return KSL_FAIL(error, "the CTF decoder ended with status %d", WEXITSTATUS(status));
	if (WTERMSIG(status) == SIGPROF)
		return KSL_FAIL(error, "libbabeltrace2 hangs on it, so it is probably damaged");
	return KSL_FAIL(error, "libbabeltrace2 crashes on it (%s), so it is probably damaged",
			strsignal(WTERMSIG(status)));
}
