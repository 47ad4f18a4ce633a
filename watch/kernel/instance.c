// SPDX-License-Identifier: LGPL-2.1-only

/*
 * The kernel refuses to remove an instance while one of its files is open. Each watch holds one, so
 * whatever can be removed was left behind. That needs no pid, which may be reused or belong to
 * another namespace.
 */
#include "watch/kernel/instance.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define PREFIX "kslatency-watch-"
#define ATTEMPTS 20

static bool check_tracefs(struct ksl_error *error)
{
	const char *path;

	/* Any other call would mount it, and leave it mounted. */
	if (tracefs_tracing_dir_is_mounted(false, &path) == 1)
		return true;
	if (access("/sys/kernel/tracing", F_OK) != 0 && errno == ENOENT)
		return KSL_FAIL(error,
				"there is no /sys/kernel/tracing. Watching needs a kernel that was "
				"built with CONFIG_FTRACE, and in a container the host's tracefs");
	return KSL_FAIL(error, "tracefs is not mounted. Mount it with:\n"
			       "  sudo mount -t tracefs tracefs /sys/kernel/tracing");
}

static bool explain_refusal(struct ksl_error *error)
{
	int cause = errno;

	ksl_error_set(error, "cannot make a tracing instance in %s: %s", tracefs_tracing_dir(),
		      strerror(cause));
	if (cause == EROFS)
		ksl_error_append(error, ". Mount it for writing:\n  sudo mount -o remount,rw %s",
				 tracefs_tracing_dir());
	else if (geteuid() != 0)
		ksl_error_append(error,
				 ". Run it with sudo; --user runs COMMAND without root's rights");
	else if (cause == EPERM || cause == EACCES)
		ksl_error_append(error,
				 ". A container, or the kernel's lockdown, may forbid tracing");
	return false;
}

static int remove_if_left(const char *name, void *context)
{
	struct tracefs_instance *left = NULL;

	(void)context;
	if (strncmp(name, PREFIX, strlen(PREFIX)) == 0)
		left = tracefs_instance_alloc(NULL, name);
	if (left)
		tracefs_instance_destroy(left);
	tracefs_instance_free(left);
	return 0;
}

/* Fails with EAGAIN if the name was taken, or if another watch removed it before we held it. */
static bool create_and_hold(struct ksl_instance *instance)
{
	struct timespec now;
	char name[64];
	int cause = EAGAIN;

	clock_gettime(CLOCK_MONOTONIC, &now);
	snprintf(name, sizeof(name), PREFIX "%d-%lx", getpid(), now.tv_nsec);
	instance->tracefs = tracefs_instance_create(name);
	if (!instance->tracefs)
		return false;
	if (tracefs_instance_is_new(instance->tracefs)) {
		/* When this file closes, after SIGKILL too, the kernel frees the buffer. */
		instance->held_file = ksl_instance_open(instance, "free_buffer", O_WRONLY);
		if (instance->held_file >= 0)
			return true;
		if (errno != ENOENT && errno != ENODEV)
			cause = errno;
		tracefs_instance_destroy(instance->tracefs);
	}
	tracefs_instance_free(instance->tracefs);
	instance->tracefs = NULL;
	errno = cause;
	return false;
}

bool ksl_instance_create(struct ksl_instance *instance, struct ksl_error *error)
{
	if (!check_tracefs(error))
		return false;
	tracefs_instances_walk(remove_if_left, NULL);
	for (int attempt = 1; !create_and_hold(instance); attempt++) {
		if (errno != EAGAIN || attempt == ATTEMPTS)
			return explain_refusal(error);
	}
	ksl_instance_try(instance, "options/disable_on_free", "1");
	return ksl_instance_set(instance, "tracing_on", "0", error);
}

bool ksl_instance_remove(struct ksl_instance *instance, struct ksl_error *error)
{
	if (!instance->tracefs)
		return true;
	/* In case another program holds it open, it is to cost nothing while it stays. */
	ksl_instance_try(instance, "events/enable", "0");
	ksl_instance_try(instance, "options/copy_trace_marker", "0");
	ksl_instance_try(instance, "current_tracer", "nop");
	close(instance->held_file);

	bool removed = tracefs_instance_destroy(instance->tracefs) == 0 || errno == ENOENT ||
		       errno == ENODEV;

	if (!removed)
		ksl_error_set(error,
			      "cannot remove the tracing instance %s: %s. It is switched off, and "
			      "the next watch removes it once no program has its files open",
			      tracefs_instance_get_name(instance->tracefs), strerror(errno));
	tracefs_instance_free(instance->tracefs);
	instance->tracefs = NULL;
	return removed;
}

bool ksl_instance_try(const struct ksl_instance *instance, const char *file, const char *value)
{
	/* libtracefs would warn of a file that is missing. */
	errno = ENOENT;
	return tracefs_file_exists(instance->tracefs, file) &&
	       tracefs_instance_file_append(instance->tracefs, file, value) > 0;
}

bool ksl_instance_set(const struct ksl_instance *instance, const char *file, const char *value,
		      struct ksl_error *error)
{
	return ksl_instance_try(instance, file, value) ||
	       KSL_FAIL(error, "cannot set the tracer's %s to %s: %s", file, value,
			strerror(errno));
}

int ksl_instance_open(const struct ksl_instance *instance, const char *file, int flags)
{
	return tracefs_instance_file_open(instance->tracefs, file, flags | O_CLOEXEC);
}
