// SPDX-License-Identifier: LGPL-2.1-only

/* Starts the installed KernelShark, with our plugin. */
#include "launch/names.h"

#include "launch/pipe-copy.h"
#include "launch/qt-version.h"
#include "libcore/base/string-list.h"
#include "libcore/base/text.h"
#include "libcore/metrics/pair/measure.h"
#include "libcore/query/selection.h"
#include "readers/archive/unpacked.h"
#include "readers/program.h"
#include "readers/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#define HOST "kernelshark"
#define PLUGIN "plugin-kslatency.so"

struct ksl_launch {
	struct ksl_strings traces; /* under the names that KernelShark gets */
	char *config, *kallsyms;   /* absolute paths, or NULL */
	struct ksl_buffer run;	   /* a summary's absolute path, terminated; or empty */
	size_t run_count;
	struct ksl_buffer pairs;     /* one on each line, and terminated */
	struct ksl_buffer selection; /* likewise, each as NAME=VALUE */
};

struct ksl_launch *ksl_launch_new(void)
{
	return calloc(1, sizeof(struct ksl_launch));
}

void ksl_launch_free(struct ksl_launch *launch)
{
	if (!launch)
		return;
	ksl_strings_release(&launch->traces);
	free(launch->config);
	free(launch->kallsyms);
	ksl_buffer_release(&launch->run);
	ksl_buffer_release(&launch->pairs);
	ksl_buffer_release(&launch->selection);
	free(launch);
}

static bool add_copy(struct ksl_strings *strings, const char *string, struct ksl_error *error)
{
	return ksl_strings_adopt(strings, strdup(string)) || ksl_no_memory(error);
}

/* The panel is given a watch's summary, not its folder. */
static struct ksl_trace *open_trace_or_run(const char *path, struct ksl_error *error)
{
	struct ksl_buffer summary = {0};

	ksl_buffer_printf(&summary, "%s/" KSL_SUMMARY_OF_A_WATCH, path);

	const char *inside = ksl_buffer_string(&summary);
	struct ksl_trace *trace = ksl_trace_open(access(inside, F_OK) == 0 ? inside : path, error);

	ksl_buffer_release(&summary);
	return trace;
}

/* The panel opens the clips, since it must also follow a watch that goes on. They need its pairs.
 */
static bool add_run(struct ksl_launch *launch, struct ksl_trace *summary, struct ksl_error *error)
{
	struct ksl_analysis *run = ksl_analyse(summary, NULL, error);
	char *folder = summary->path[0] == '/' ? NULL : getcwd(NULL, 0);
	bool added = run != NULL;

	launch->run_count++;
	ksl_buffer_printf(&launch->run, "%s%s%s", folder ? folder : "", folder ? "/" : "",
			  summary->path);
	ksl_buffer_string(&launch->run);
	for (size_t i = 0; added && i < ksl_analysis_series_count(run); i++) {
		const struct ksl_pair_metric *metric = ksl_analysis_series(run, i)->pair;

		added = !metric || ksl_launch_add_pair(launch, metric->pair) ||
			ksl_no_memory(error);
	}
	free(folder);
	ksl_analysis_free(run);
	return added && (!launch->run.failed || ksl_no_memory(error));
}

struct ksl_trace *ksl_launch_add_trace(struct ksl_launch *launch, const char *path,
				       struct ksl_error *error)
{
	/* KernelShark splits the name of an appended trace at spaces. */
	const char *separators = launch->traces.count ? " " : "";
	struct ksl_path file, name;
	struct ksl_trace *trace =
		ksl_copy_if_pipe(path, &file, error) ? open_trace_or_run(file.text, error) : NULL;

	if (trace && ksl_unpacked_pass_on(trace, error) &&
	    (trace->source->analyse ? add_run(launch, trace, error)
				    : ksl_name_for_kernelshark(trace, separators, &name, error) &&
					      add_copy(&launch->traces, name.text, error)))
		return trace;
	ksl_trace_close(trace);
	return NULL;
}

static bool set_path(char **absolute, const char *path, struct ksl_error *error)
{
	free(*absolute);
	*absolute = realpath(path, NULL);
	return *absolute ||
	       KSL_FAIL(error, "cannot hand %s to KernelShark: %s", path, strerror(errno));
}

bool ksl_launch_set_config(struct ksl_launch *launch, const char *path, struct ksl_error *error)
{
	return set_path(&launch->config, path, error);
}

bool ksl_launch_set_kallsyms(struct ksl_launch *launch, const char *path, struct ksl_error *error)
{
	return set_path(&launch->kallsyms, path, error);
}

bool ksl_launch_add_pair(struct ksl_launch *launch, const struct ksl_pair *pair)
{
	ksl_buffer_printf(&launch->pairs, "%s%s", launch->pairs.count ? "\n" : "",
			  ksl_pair_text(pair));
	ksl_buffer_string(&launch->pairs);
	return !launch->pairs.failed;
}

/* A trace's names are matched in their printable form, so these lose nothing by it. */
static void add_names(struct ksl_buffer *lines, const char *option, const char *const *names,
		      size_t count)
{
	for (size_t i = 0; i < count; i++) {
		ksl_buffer_printf(lines, "\n%s=", option);
		ksl_buffer_add_printable(lines, ksl_text_of(names[i]));
	}
}

bool ksl_launch_select(struct ksl_launch *launch, const struct ksl_selection *selection,
		       const char *const *metrics, size_t count)
{
	struct ksl_buffer *lines = &launch->selection;

	selection = ksl_selection_or_all(selection);
	lines->count = 0;
	ksl_buffer_printf(lines, "traces=%zu", launch->traces.count);
	add_names(lines, "metric", metrics, count);
	add_names(lines, "task", (const char *const *)selection->tasks.items,
		  selection->tasks.count);
	add_names(lines, "row", (const char *const *)selection->rows.items, selection->rows.count);
	for (size_t i = 0; i < selection->cpus.count; i++)
		ksl_buffer_printf(lines, "\ncpu=%d", selection->cpus.items[i]);
	if (selection->realtime)
		ksl_buffer_add_string(lines, "\nrt=1");
	if (selection->from != INT64_MIN)
		ksl_buffer_printf(lines, "\nfrom=%" PRId64, selection->from);
	if (selection->to != INT64_MAX)
		ksl_buffer_printf(lines, "\nto=%" PRId64, selection->to);
	ksl_buffer_string(lines);
	return !lines->failed;
}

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

static bool check_run(const struct ksl_launch *launch, struct ksl_error *error)
{
	return !launch->run_count ||
	       (launch->run_count == 1 && !launch->traces.count && !launch->selection.count) ||
	       KSL_FAIL(
		       error,
		       "a summary or a watch's folder opens alone, and without a selection; to select a sample, name the clip");
}

static bool find_plugin_from(const char *own_folder, char plugin[PATH_MAX], struct ksl_error *error)
{
	/* In a build tree, from the installed command, and from the installed library. */
	static const char *const folders[] = {"../lib", KSL_INSTALLED_LIBDIR "/kslatency",
					      "kslatency"};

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

static bool find_plugin(char plugin[PATH_MAX], struct ksl_error *error)
{
	char *self = ksl_own_file();

	if (!self)
		return KSL_FAIL(error, "cannot find the program's own folder: %s", strerror(errno));

	bool found = find_plugin_from(dirname(self), plugin, error);

	free(self);
	return found;
}

/* If its cache folder is missing, KernelShark stops at the start to ask about it. */
static void make_cache_folder(void)
{
	const char *folder = getenv("KS_USER_CACHE_DIR");

	if (folder)
		ksl_make_folders(folder);
}

/* KernelShark has no way to pass options to a plugin. */
static bool set_environment(const struct ksl_launch *launch, struct ksl_error *error)
{
	return ((!launch->config || setenv("KSLATENCY_CONFIG", launch->config, true) == 0) &&
		(!launch->kallsyms || setenv("KSLATENCY_KALLSYMS", launch->kallsyms, true) == 0) &&
		(launch->run_count ? setenv("KSLATENCY_RUN", launch->run.items, true)
				   : unsetenv("KSLATENCY_RUN")) == 0 &&
		(!launch->selection.count ||
		 setenv("KSLATENCY_SELECTION", launch->selection.items, true) == 0) &&
		(!launch->pairs.count ||
		 setenv("KSLATENCY_PAIRS", launch->pairs.items, true) == 0)) ||
	       ksl_no_memory(error);
}

static bool add_arguments(struct ksl_strings *arguments, const struct ksl_strings *traces,
			  struct ksl_error *error)
{
	char plugin[PATH_MAX];
	struct ksl_path name;

	/* The plugin comes first, so that it is there when the first file loads. */
	if (!find_plugin(plugin, error) || !ksl_check_qt_version(HOST, plugin, error) ||
	    !ksl_suitable_name(plugin, ",", ".so", &name, error) ||
	    !add_copy(arguments, HOST, error) || !add_copy(arguments, "-p", error) ||
	    !add_copy(arguments, name.text, error))
		return false;
	for (size_t i = 0; i < traces->count; i++) {
		if (!add_copy(arguments, i ? "-a" : "-i", error) ||
		    !add_copy(arguments, traces->items[i], error))
			return false;
	}
	return KSL_PUSH(*arguments, NULL) || ksl_no_memory(error);
}

void ksl_launch_exec(const struct ksl_launch *launch, struct ksl_error *error)
{
	struct ksl_strings arguments = {0};

	if (check_run(launch, error) && check_display(error) &&
	    add_arguments(&arguments, &launch->traces, error) && set_environment(launch, error)) {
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
