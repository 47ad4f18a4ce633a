// SPDX-License-Identifier: LGPL-2.1-only

/* The input plugin's entry points: KernelShark opens whatever our readers take. */
#include "launch/names.h"
#include "plugin/glue/glue.h"
#include "plugin/input/stream.h"

#include <errno.h>
#include <libkshark-plugin.h>
#include <stdlib.h>
#include <sys/stat.h>

#define FORMAT "kslatency"

static const char *name_format(void)
{
	return FORMAT;
}

/* We take all that no other plugin claims, so that we can say what is wrong with a bad file. */
static bool claims(const char *path)
{
	struct kshark_context *context = NULL;

	if (!kshark_instance(&context))
		return false;
	for (const struct kshark_dri_list *input = context->inputs; input; input = input->next) {
		if (strcmp(input->interface->data_format, FORMAT) != 0 &&
		    input->interface->check_data(path))
			return false;
	}
	return true;
}

/* The analysis reads the file again, which a pipe does not allow. */
static bool check_kind(const char *path, struct ksl_error *error)
{
	struct stat status;

	return stat(path, &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode) ||
	       KSL_FAIL(error, "%s is not a file or a folder; 'kslatency view' can read a pipe",
			path);
}

static void name_for_sessions(struct kshark_data_stream *stream, const char *path)
{
	struct ksl_path bookmark;
	char *copy = ksl_bookmark(path, &bookmark) ? strdup(bookmark.text) : NULL;

	if (copy) {
		free(stream->file);
		stream->file = copy;
	}
}

/* KernelShark gives this plugin of its own only to its own streams, but it suits any. */
static void draw_losses(struct kshark_data_stream *stream)
{
	struct kshark_context *context = NULL;
	const struct kshark_plugin_list *plugin =
		kshark_instance(&context)
			? kshark_find_plugin_by_name(context->plugins, "missed_events")
			: NULL;

	if (plugin && plugin->process_interface)
		kshark_handle_dpi(
			stream,
			kshark_register_plugin_to_stream(stream, plugin->process_interface, true),
			KSHARK_PLUGIN_INIT);
}

/* All events are read here, since a session asks for event names before it loads any entry. */
static int open_input(struct kshark_data_stream *stream)
{
	struct ksl_path path = ksl_original_name(stream->file);
	struct ksl_error error = {"out of memory", 0};
	struct ksl_store *store =
		check_kind(path.text, &error) ? ksl_store_read(path.text, &error) : NULL;
	struct kshark_generic_stream_interface *methods = store ? malloc(sizeof(*methods)) : NULL;

	if (!methods) {
		ksl_store_free(store);
		fprintf(stderr, "kslatency: %s\n", error.message);
		ksl_on_refusal(error.message);
		return -ENODATA;
	}
	*methods = ksl_stream_methods(store);
	stream->interface = methods;
	stream->n_cpus = store->cpus;
	stream->n_events = (int)store->types.count;
	stream->idle_pid = 0;
	name_for_sessions(stream, path.text);
	draw_losses(stream);
	return 0;
}

static int close_input(struct kshark_data_stream *stream)
{
	struct kshark_generic_stream_interface *methods = stream->interface;

	if (methods) {
		ksl_store_free(methods->handle);
		methods->handle = NULL;
	}
	return 0;
}

KSL_EXPORTED const char *KSHARK_INPUT_FORMAT(void) __attribute__((alias("name_format")));
KSL_EXPORTED bool KSHARK_INPUT_CHECK(const char *path) __attribute__((alias("claims")));
KSL_EXPORTED int KSHARK_INPUT_INITIALIZER(struct kshark_data_stream *stream)
	__attribute__((alias("open_input")));
KSL_EXPORTED int KSHARK_INPUT_DEINITIALIZER(struct kshark_data_stream *stream)
	__attribute__((alias("close_input")));
