// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/host.h"

#include "libcore/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define HOST "kernelshark"
#define PLUGIN "plugin-kslatency.so"

struct launch {
	KSL_ARRAY(char *) arguments;
};

static bool is_set(const char *variable)
{
	const char *value = getenv(variable);

	return value && *value;
}

static bool check_display(struct ksl_error *error)
{
	return is_set("DISPLAY") || is_set("WAYLAND_DISPLAY") || is_set("QT_QPA_PLATFORM") ||
	       KSL_FAIL(
		       error,
		       "KernelShark needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set.\n"
		       "'kslatency report' gives the same numbers without one.");
}

static bool find_plugin(char plugin[PATH_MAX], struct ksl_error *error)
{
	static const char *const folders[] = {"../lib", KSL_INSTALLED_LIBDIR "/kslatency"};
	char self[PATH_MAX];

	if (!realpath("/proc/self/exe", self))
		return KSL_FAIL(error, "cannot find the program's own folder: %s", strerror(errno));
	const char *own_folder = dirname(self);

	for (size_t i = 0; i < KSL_LENGTH(folders); i++) {
		struct ksl_buffer path = {0};

		ksl_buffer_printf(&path, "%s/%s/" PLUGIN, own_folder, folders[i]);
		bool found = realpath(ksl_buffer_string(&path), plugin) != NULL;

		ksl_buffer_release(&path);
		if (found)
			return true;
	}
	return KSL_FAIL(error,
			"cannot find " PLUGIN
			" in %s/%s or %s/%s; was kslatency built with KSL_PLUGIN=OFF?",
			own_folder, folders[0], own_folder, folders[1]);
}

/* Otherwise the host stops to ask whether it should. If this fails, it still does. */
static void make_cache_folder(void)
{
	const char *folder = getenv("KS_USER_CACHE_DIR");
	char path[PATH_MAX];

	for (size_t length = 1; folder && length <= strlen(folder); length++) {
		if (folder[length] == '/' || !folder[length]) {
			snprintf(path, sizeof(path), "%.*s", (int)length, folder);
			mkdir(path, S_IRWXU);
		}
	}
}

static bool add_argument(struct launch *launch, const char *argument, struct ksl_error *error)
{
	char *copy = strdup(argument);

	if (copy && KSL_PUSH(launch->arguments, copy))
		return true;
	free(copy);
	return ksl_no_memory(error);
}

static bool ends_with(const char *text, const char *suffix)
{
	const char *dot = strrchr(text, '.');

	return dot && strcmp(dot, suffix) == 0;
}

/* The host splits an argument at `separators`, mangles bad UTF-8, and goes by the suffix. */
static bool host_takes(const char *path, const char *separators, const char *suffix)
{
	char *printable = ksl_printable(ksl_text_of(path));
	bool clean = printable && strcmp(printable, path) == 0;

	free(printable);
	return clean && !strpbrk(path, separators) && ends_with(path, suffix);
}

/* The link outlives us: the host reopens its files, and its sessions name them. */
static bool add_link(struct launch *launch, const char *target, const char *suffix,
		     struct ksl_error *error)
{
	char folder[] = P_tmpdir "/kslatency-XXXXXX";
	char link[PATH_MAX];
	const char *name = strrchr(target, '/') + 1;

	if (!mkdtemp(folder))
		return KSL_FAIL(error, "cannot make a folder in " P_tmpdir ": %s", strerror(errno));
	snprintf(link, sizeof(link), "%s/%.255s%s", folder, name,
		 ends_with(name, suffix) ? "" : suffix);
	for (char *at = link + sizeof(folder); *at; at++) {
		if (!isgraph((unsigned char)*at) || *at == ',')
			*at = '_';
	}
	if (symlink(target, link) != 0)
		return KSL_FAIL(error, "cannot make the link %s: %s", link, strerror(errno));
	return add_argument(launch, link, error);
}

static bool add_file(struct launch *launch, const char *option, const char *path,
		     const char *separators, const char *suffix, struct ksl_error *error)
{
	char absolute[PATH_MAX];

	if (!realpath(path, absolute))
		return KSL_FAIL(error, "%s: %s", path, strerror(errno));
	if (!add_argument(launch, option, error))
		return false;
	return host_takes(absolute, separators, suffix) ? add_argument(launch, absolute, error)
							: add_link(launch, absolute, suffix, error);
}

static bool add_arguments(struct launch *launch, const char *const *traces, size_t count,
			  struct ksl_error *error)
{
	char plugin[PATH_MAX];

	/* The plugin comes first, so that it is there when the first file loads. */
	if (!find_plugin(plugin, error) || !add_argument(launch, HOST, error) ||
	    !add_file(launch, "-p", plugin, ",", ".so", error) ||
	    !add_file(launch, "-i", traces[0], "", ".dat", error))
		return false;
	for (size_t i = 1; i < count; i++) {
		if (!add_file(launch, "-a", traces[i], " ", ".dat", error))
			return false;
	}
	return KSL_PUSH(launch->arguments, NULL) || ksl_no_memory(error);
}

void host_start(const char *const *traces, size_t count, struct ksl_error *error)
{
	struct launch launch = {0};

	if (check_display(error) && add_arguments(&launch, traces, count, error)) {
		make_cache_folder();
		execvp(HOST, launch.arguments.items);
		if (errno == ENOENT)
			ksl_error_set(error,
				      "there is no " HOST
				      " on the PATH; on Debian, install it with 'apt install " HOST
				      "'");
		else
			ksl_error_set(error, "cannot start " HOST ": %s", strerror(errno));
	}
	for (size_t i = 0; i < launch.arguments.count; i++)
		free(launch.arguments.items[i]);
	free(launch.arguments.items);
}
