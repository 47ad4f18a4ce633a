// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/child.h"

#include "cli/terminal.h"

#include <errno.h>
#include <grp.h>
#include <limits.h>
#include <poll.h>
#include <pwd.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define TIME_TO_END_MS 5000
#define LOOK_EVERY_MS 20
#define NOT_RUN 127

static bool become(const struct passwd *user)
{
	return initgroups(user->pw_name, user->pw_gid) == 0 && setgid(user->pw_gid) == 0 &&
	       setuid(user->pw_uid) == 0 && setenv("HOME", user->pw_dir, 1) == 0 &&
	       setenv("USER", user->pw_name, 1) == 0 && setenv("LOGNAME", user->pw_name, 1) == 0;
}

/* The message that starts it is the marker file. If it cannot start, it answers with errno. */
static _Noreturn void wait_and_run(int socket, const char *const *words, const struct passwd *user)
{
	union {
		const char *const *given;
		char *const *as_exec_takes_them;
	} arguments = {words};
	char marker_file[PATH_MAX] = "";

	signal(SIGXFSZ, SIG_DFL);
	if (recv(socket, marker_file, sizeof(marker_file) - 1, 0) <= 0)
		_exit(NOT_RUN);
	if ((!user || become(user)) && setenv(KSL_MARKER_VARIABLE, marker_file, 1) == 0)
		execvp(words[0], arguments.as_exec_takes_them);

	int cause = errno;

	send(socket, &cause, sizeof(cause), MSG_NOSIGNAL);
	_exit(NOT_RUN);
}

static bool cannot_run(const struct child *child, int cause, struct ksl_error *error)
{
	return KSL_FAIL(error, "cannot run %s: %s", child->name, strerror(cause));
}

bool child_prepare(struct child *child, const char *const *words, const char *user,
		   struct ksl_error *error)
{
	const struct passwd *account = user ? getpwnam(user) : NULL;
	int ends[2];

	*child = (struct child){.name = words[0]};
	if (user && !words[0])
		return KSL_FAIL(error, "--user needs a COMMAND to run");
	if (user && !account)
		return KSL_FAIL(error, "--user: there is no user '%s'", user);
	if (!words[0])
		return true;
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
		return cannot_run(child, errno, error);
	/* If we inherited it as ignored, its status would be lost. */
	signal(SIGCHLD, SIG_DFL);

	pid_t pid = fork();
	int cause = errno;

	close(ends[pid == 0 ? 0 : 1]);
	if (pid == 0)
		wait_and_run(ends[1], words, account);
	if (pid < 0) {
		close(ends[0]);
		return cannot_run(child, cause, error);
	}
	child->pid = pid;
	child->socket = ends[0];
	child->waits_to_start = true;
	return true;
}

static void close_socket(struct child *child)
{
	if (child->waits_to_start)
		close(child->socket);
	child->waits_to_start = false;
}

bool child_start(struct child *child, const char *marker_file, struct ksl_error *error)
{
	int cause = 0;

	if (!child->waits_to_start)
		return true;
	/* If it has died, that is found as for any other end. */
	if (send(child->socket, marker_file, strlen(marker_file), MSG_NOSIGNAL) > 0)
		recv(child->socket, &cause, sizeof(cause), 0);
	close_socket(child);
	return !cause || cannot_run(child, cause, error);
}

static bool reap(struct child *child, int *status, int options)
{
	if (child->pid && waitpid(child->pid, status, options) != 0)
		child->pid = 0;
	return !child->pid;
}

bool child_has_ended(struct child *child)
{
	return child->name && reap(child, &child->status, WNOHANG);
}

void child_stop(struct child *child, int signal)
{
	int64_t deadline = now_ms() + TIME_TO_END_MS;

	close_socket(child);
	if (child->pid)
		kill(child->pid, signal);
	while (!reap(child, NULL, WNOHANG) && now_ms() < deadline)
		poll(NULL, 0, LOOK_EVERY_MS);
	if (child->pid) {
		warning("%s did not end within %d s, so it is killed", child->name,
			TIME_TO_END_MS / 1000);
		kill(child->pid, SIGKILL);
	}
}

bool child_check(const struct child *child, struct ksl_error *error)
{
	if (WIFSIGNALED(child->status))
		return KSL_FAIL(error, "%s was ended by signal %d (%s)", child->name,
				WTERMSIG(child->status), strsignal(WTERMSIG(child->status)));
	return !child->status ||
	       KSL_FAIL(error, "%s failed with status %d", child->name, WEXITSTATUS(child->status));
}
