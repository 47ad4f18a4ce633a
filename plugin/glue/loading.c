// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/glue/loading.h"

#include "plugin/input/stream.h"
#include "plugin/load/dat-loader.h"

#include <errno.h>
#include <libkshark-plugin.h>
#include <libkshark-tepdata.h>

/* They are the same for all of KernelShark's own streams. */
static load_entries_func host_load_entries;
static stream_get_str_func host_get_info;

static struct ksl_dat_loader *loaders[INT16_MAX + 1]; /* by stream id */

static void drop_loader(const struct kshark_data_stream *stream)
{
	ksl_dat_loader_free(loaders[stream->stream_id]);
	loaders[stream->stream_id] = NULL;
}

static struct ksl_dat_loader *loader_of(struct kshark_data_stream *stream)
{
	if (!loaders[stream->stream_id])
		loaders[stream->stream_id] = ksl_dat_loader_new(stream);
	return loaders[stream->stream_id];
}

/*
 * KernelShark's sched_events plugin keeps its pointers to the entries that a reload frees, and
 * follows them once a task's graph is drawn, as on our next jump. Restarting it makes it forget
 * them.
 */
static void restart_sched_events(struct kshark_data_stream *stream)
{
	for (struct kshark_dpi_list *plugin = stream->plugins; plugin; plugin = plugin->next)
		if (plugin->status & KSHARK_PLUGIN_LOADED &&
		    strcmp(plugin->interface->name, "sched_events") == 0)
			kshark_handle_dpi(stream, plugin, KSHARK_PLUGIN_UPDATE);
}

static ssize_t load_entries(struct kshark_data_stream *stream, struct kshark_context *context,
			    struct kshark_entry ***rows)
{
	struct ksl_dat_loader *loader = loader_of(stream);
	struct ksl_range excerpt;

	if (stream->tasks->count)
		restart_sched_events(stream);

	ssize_t count = loader ? ksl_dat_loader_load(loader, context, rows) : -EIO;

	if (count >= 0)
		return count;
	restart_sched_events(stream);
	/* The whole of such a file may not fit. */
	if (loader && ksl_excerpt_of(stream, &excerpt))
		return count;
	drop_loader(stream);
	return host_load_entries(stream, context, rows);
}

static char *get_info(struct kshark_data_stream *stream, const struct kshark_entry *entry)
{
	const struct ksl_dat_loader *loader = loaders[stream->stream_id];

	return loader && ksl_dat_loader_saw_damage(loader) && entry->event_id >= 0
		       ? ksl_dat_loader_info(loader, entry)
		       : host_get_info(stream, entry);
}

void ksl_loading_attach(struct kshark_data_stream *stream)
{
	struct kshark_generic_stream_interface *methods = stream->interface;

	if (!kshark_is_tep(stream) || methods->load_entries == load_entries)
		return;
	drop_loader(stream); /* of a stream that was closed while the plugin was off */
	host_load_entries = methods->load_entries;
	host_get_info = methods->get_info;
	methods->load_entries = load_entries;
	methods->get_info = get_info;
}

void ksl_loading_detach(struct kshark_data_stream *stream)
{
	struct kshark_generic_stream_interface *methods = stream->interface;
	struct ksl_range excerpt;

	drop_loader(stream);
	if (methods->load_entries != load_entries || ksl_excerpt_of(stream, &excerpt))
		return;
	methods->load_entries = host_load_entries;
	methods->get_info = host_get_info;
}

void ksl_loading_seek_as(struct kshark_data_stream *stream, const struct ksl_trace *walked)
{
	struct ksl_dat_loader *loader = kshark_is_tep(stream) ? loader_of(stream) : NULL;

	if (loader)
		ksl_dat_loader_seek_as(loader, walked);
}

bool ksl_loading_find_excerpt(struct kshark_data_stream *stream, const struct ksl_summary *summary,
			      struct ksl_range wanted, struct ksl_range *excerpt)
{
	if (!kshark_is_tep(stream)) {
		*excerpt = ksl_excerpt_around(ksl_store_milestones(ksl_store_of(stream)), wanted);
		return true;
	}

	const struct ksl_dat_loader *loader = loader_of(stream);

	return loader && ksl_excerpt_search(ksl_dat_loader_trace(loader), summary, wanted, excerpt);
}
