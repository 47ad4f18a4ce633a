// SPDX-License-Identifier: LGPL-2.1-only

/*
 * The plugin's entry points. KernelShark has no call for the begin or the end of a load, nor for
 * adding to the event list, so two of each stream's methods are wrapped.
 */
#include "plugin/glue/glue.h"

#include "plugin/entries/ranks.h"
#include "plugin/glue/loading.h"

#include <malloc.h>

/* By stream id. */
static struct {
	load_entries_func load_entries;
	stream_get_str_func get_info;
} wrapped[INT16_MAX + 1];

static ssize_t load_entries(struct kshark_data_stream *stream, struct kshark_context *context,
			    struct kshark_entry ***rows)
{
	struct ksl_event_span span = {0};

	/* Another thread has allocated the entries before, so their memory would not be reused. */
	if (stream->stream_id == 0)
		malloc_trim(0);
	ksl_on_load_begin(stream);
	ssize_t count = wrapped[stream->stream_id].load_entries(stream, context, rows);

	for (ssize_t row = 0; row < count; row++)
		ksl_event_span_add_entry(&span, stream, (*rows)[row]);
	if (count > 0)
		ksl_ranks_load(stream->stream_id, *rows, (size_t)count);
	ksl_on_load_end(stream, span);
	return count;
}

static char *get_info(struct kshark_data_stream *stream, const struct kshark_entry *entry)
{
	return ksl_on_info(stream, entry, wrapped[stream->stream_id].get_info(stream, entry));
}

static int open_stream(struct kshark_data_stream *stream)
{
	struct kshark_generic_stream_interface *methods = stream->interface;

	if (methods->type != KS_GENERIC_DATA_INTERFACE || !methods->load_entries ||
	    kshark_register_draw_handler(stream, ksl_on_draw) < 0)
		return 0;
	ksl_loading_attach(stream);
	wrapped[stream->stream_id].load_entries = methods->load_entries;
	wrapped[stream->stream_id].get_info = methods->get_info;
	methods->load_entries = load_entries;
	if (methods->get_info)
		methods->get_info = get_info;
	ksl_on_stream_open(stream);
	return 1;
}

static int close_stream(struct kshark_data_stream *stream)
{
	/* On quitting, KernelShark passes a stream of which nothing else is valid. */
	if (stream->stream_id < 0)
		return 0;

	struct kshark_generic_stream_interface *methods = stream->interface;

	methods->load_entries = wrapped[stream->stream_id].load_entries;
	methods->get_info = wrapped[stream->stream_id].get_info;
	ksl_loading_detach(stream);
	ksl_on_stream_close(stream);
	ksl_ranks_load(stream->stream_id, NULL, 0);
	kshark_unregister_draw_handler(stream, ksl_on_draw);
	return 1;
}

/* KernelShark would delete a widget returned from here. Ours belong to the window. */
static void *open_window(void *window)
{
	(void)window;
	ksl_on_window();
	return NULL;
}

/* Every plugin exports these names, so only the static ones are sure to mean our functions. */
KSL_EXPORTED int KSHARK_PLOT_PLUGIN_INITIALIZER(struct kshark_data_stream *stream)
	__attribute__((alias("open_stream")));
KSL_EXPORTED int KSHARK_PLOT_PLUGIN_DEINITIALIZER(struct kshark_data_stream *stream)
	__attribute__((alias("close_stream")));
KSL_EXPORTED void *KSHARK_MENU_PLUGIN_INITIALIZER(void *window)
	__attribute__((alias("open_window")));

void ksl_glue_adopt(struct kshark_data_stream *stream)
{
	struct kshark_context *context = NULL;

	for (struct kshark_dpi_list *listed = stream->plugins; listed; listed = listed->next)
		if (listed->interface->init == open_stream)
			return;
	if (!kshark_instance(&context))
		return;
	for (struct kshark_plugin_list *plugin = context->plugins; plugin; plugin = plugin->next) {
		struct kshark_dpi *calls = plugin->process_interface;

		if (calls && calls->init == open_stream) {
			kshark_handle_dpi(stream,
					  kshark_register_plugin_to_stream(stream, calls, true),
					  KSHARK_PLUGIN_INIT);
			return;
		}
	}
}
