// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/host.h"

#include "cli/host-qt.h"
#include "libcore/base/string-list.h"
#include "libcore/base/text.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#define HOST "kernelshark"
#define PLUGIN "plugin-kslatency.so"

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

	if (folder)
		ksl_make_folders(folder);
}

static bool add_argument(struct ksl_strings *arguments, const char *argument,
			 struct ksl_error *error)
{
	return ksl_strings_adopt(arguments, strdup(argument)) || ksl_no_memory(error);
}

/* The host splits the argument of -a at spaces. */
bool host_name_trace(struct ksl_trace *trace, size_t place, struct ksl_path *name,
		     struct ksl_error *error)
{
	return ksl_hand_over(trace, place ? " " : "", name, error);
}

static bool add_arguments(struct ksl_strings *arguments, const struct ksl_path *traces,
			  size_t count, struct ksl_error *error)
{
	char plugin[PATH_MAX];
	struct ksl_path name;

	/* The plugin comes first, so that it is there when the first file loads. */
	if (!find_plugin(plugin, error) || !host_check_qt(HOST, plugin, error) ||
	    !ksl_suitable_name(plugin, ",", ".so", &name, error) ||
	    !add_argument(arguments, HOST, error) || !add_argument(arguments, "-p", error) ||
	    !add_argument(arguments, name.text, error))
		return false;
	for (size_t i = 0; i < count; i++) {
		if (!add_argument(arguments, i ? "-a" : "-i", error) ||
		    !add_argument(arguments, traces[i].text, error))
			return false;
	}
	return KSL_PUSH(*arguments, NULL) || ksl_no_memory(error);
}

void host_start(const struct ksl_path *traces, size_t count, struct ksl_error *error)
{
	struct ksl_strings arguments = {0};

	if (check_display(error) && add_arguments(&arguments, traces, count, error)) {
		make_cache_folder();
		execvp(HOST, arguments.items);
		if (errno == ENOENT)
			ksl_error_set(error,
				      "there is no " HOST
				      " on the PATH; on Debian, install it with 'apt install " HOST
				      "'");
		else
			ksl_error_set(error, "cannot start " HOST ": %s", strerror(errno));
	}
	ksl_strings_release(&arguments);
}
