// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/ctf/decoder/graph.h"

#include "readers/ctf/decoder/output.h"

static const char *below_root(const struct graph *graph, const char *path)
{
	size_t length = strlen(graph->root);

	return strncmp(path, graph->root, length) ? path : path + length + (path[length] == '/');
}

struct folder *folder_of(const struct graph *graph, const char *path)
{
	const char *slash = strrchr(path, '/');

	for (size_t i = 0; slash && i < graph->folders.count; i++) {
		if (ksl_text_equals((struct ksl_text){path, (size_t)(slash - path)},
				    graph->folders.items[i].readable))
			return &graph->folders.items[i];
	}
	return NULL;
}

/* A message reads "What happened: name=value, ...", and the values are mostly addresses. */
static int sentence_length(const char *message)
{
	size_t length = strcspn(message, "=\n");
	const char *colon = message[length] == '=' ? memrchr(message, ':', length) : NULL;

	length = colon ? (size_t)(colon - message) : length;
	return (int)(length - (length && message[length - 1] == '.'));
}

static bool name_stream_file(struct ksl_error *text, const bt_error *error)
{
	static const char clue[] = "stream file `";

	for (uint64_t i = 0; i < bt_error_get_cause_count(error); i++) {
		const char *path = strstr(
			bt_error_cause_get_message(bt_error_borrow_cause_by_index(error, i)), clue);

		if (path) {
			path += strlen(clue);

			size_t length = strcspn(path, "`");
			const char *slash = memrchr(path, '/', length);
			const char *name = slash ? slash + 1 : path;

			ksl_error_set(text, "stream %.*s is cut, damaged or unreadable: ",
				      (int)(path + length - name), name);
			return true;
		}
	}
	return false;
}

/* `preface` stands before a cause that names no stream. */
static struct ksl_error take_cause_after(const char *preface)
{
	const bt_error *error = bt_current_thread_take_error();
	struct ksl_error text = {0};

	if (!error || !bt_error_get_cause_count(error)) {
		ksl_error_set(&text, "%slibbabeltrace2 gives no reason", preface);
		return text;
	}

	const char *first = bt_error_cause_get_message(bt_error_borrow_cause_by_index(error, 0));

	if (!name_stream_file(&text, error))
		ksl_error_set(&text, "%s", preface);
	ksl_error_append(&text, "libbabeltrace2 says \"%.*s\"", sentence_length(first), first);
	bt_error_release(error);
	return text;
}

struct ksl_error take_cause(void)
{
	return take_cause_after("");
}

static void check(int status)
{
	if (status != 0)
		fail("%s", take_cause().message);
}

/* By its path, since a search by name would load every plugin there is. */
static const bt_component_class_source *load_source_class(void)
{
	const bt_plugin_set *plugins = NULL;
	const bt_component_class_source *class = NULL;

	if (bt_plugin_find_all_from_file(CTF_PLUGIN, BT_TRUE, &plugins) ==
	    BT_PLUGIN_FIND_ALL_FROM_FILE_STATUS_OK)
		class = bt_plugin_borrow_source_component_class_by_name_const(
			bt_plugin_set_borrow_plugin_by_index_const(plugins, 0), "fs");
	if (!class)
		fail("cannot load %s", CTF_PLUGIN);
	return class;
}

/* What the chunks of one trace have in common, or else the folder itself. */
static const char *group_of(const bt_component_class_source *class, const char *folder)
{
	bt_value *question = bt_value_map_create();
	const bt_value *answer = NULL, *group = NULL;

	need_memory(question);
	check(bt_value_map_insert_string_entry(question, "type", "directory"));
	check(bt_value_map_insert_string_entry(question, "input", folder));

	bt_query_executor *query =
		bt_query_executor_create(bt_component_class_source_as_component_class_const(class),
					 "babeltrace.support-info", question);

	need_memory(query);
	if (bt_query_executor_query(query, &answer) == BT_QUERY_EXECUTOR_QUERY_STATUS_OK &&
	    bt_value_is_map(answer))
		group = bt_value_map_borrow_entry_value_const(answer, "group");
	bt_current_thread_clear_error();
	bt_query_executor_put_ref(query);
	bt_value_put_ref(question);
	return group && bt_value_is_string(group) ? bt_value_string_get(group) : folder;
}

static struct recording *recording_of(struct graph *graph, const char *name, const char *group)
{
	for (size_t i = 0; i < graph->recordings.count; i++) {
		if (strcmp(graph->recordings.items[i].group, group) == 0)
			return &graph->recordings.items[i];
	}
	if (graph->recordings.count == KSL_MAX_BUFFERS)
		fail("it holds more than %d traces", KSL_MAX_BUFFERS);

	struct recording recording = {
		.name = name, .group = group, .folders = bt_value_array_create()};

	need_memory(recording.folders && KSL_PUSH(graph->recordings, recording));
	return &graph->recordings.items[graph->recordings.count - 1];
}

static bt_graph_simple_sink_component_initialize_func_status
keep_iterator(bt_message_iterator *iterator, void *port)
{
	((struct port *)port)->iterator = iterator;
	return BT_GRAPH_SIMPLE_SINK_COMPONENT_INITIALIZE_FUNC_STATUS_OK;
}

/* The reader decides which stream moves on, not the graph. */
static bt_graph_simple_sink_component_consume_func_status
consume_nothing(bt_message_iterator *iterator, void *port)
{
	(void)iterator;
	(void)port;
	return BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_OK;
}

static const char *name_of(const struct port *port)
{
	return bt_port_get_name(bt_port_output_as_port_const(port->output));
}

static int by_name(const void *a, const void *b)
{
	return strverscmp(name_of(a), name_of(b));
}

static void add_source(bt_graph *pipeline, const bt_component_class_source *class,
		       struct recording *recording)
{
	bt_value *parameters = bt_value_map_create();
	const bt_component_source *source;

	need_memory(parameters);
	check(bt_value_map_insert_entry(parameters, "inputs", recording->folders));
	if (bt_graph_add_source_component(pipeline, class, "source", parameters,
					  BT_LOGGING_LEVEL_NONE, &source) != 0)
		fail_in(recording->name, "%s",
			take_cause_after("the metadata or a stream's header cannot be read: ")
				.message);
	for (uint64_t i = 0; i < bt_component_source_get_output_port_count(source); i++) {
		struct port port = {
			.output = bt_component_source_borrow_output_port_by_index_const(source, i)};

		need_memory(KSL_PUSH(recording->ports, port));
	}
	ksl_sort(recording->ports.items, recording->ports.count, sizeof(struct port), by_name);
}

static void open_recording(const bt_component_class_source *class, struct recording *recording)
{
	/* CTF 2 needs version 1 of the library's messages, and only libraries that read it have
	 * that. */
	bt_graph *pipeline = bt_graph_create(recording->is_ctf2 ? 1 : 0);

	need_memory(pipeline);
	add_source(pipeline, class, recording);
	for (size_t i = 0; i < recording->ports.count; i++) {
		struct port *port = &recording->ports.items[i];
		const bt_component_sink *sink;

		check(bt_graph_add_simple_sink_component(pipeline, name_of(port), keep_iterator,
							 consume_nothing, NULL, port, &sink));
		check(bt_graph_connect_ports(
			pipeline, port->output,
			bt_component_sink_borrow_input_port_by_index_const(sink, 0), NULL));
	}
	if (recording->ports.count)
		check(bt_graph_run_once(pipeline));
}

void open_graph(struct graph *graph, char *const *folders, size_t count)
{
	const bt_component_class_source *class = load_source_class();

	for (size_t i = 0; i < count; i++) {
		const char *name = below_root(graph, folders[i]);
		struct recording *recording = recording_of(
			graph, name, count > 1 ? group_of(class, folders[i]) : folders[i]);
		struct folder folder = repair_folder(folders[i], name, &recording->damaged);

		need_memory(KSL_PUSH(graph->folders, folder));
		recording->is_ctf2 |= folder.is_ctf2;
		check(bt_value_array_append_string_element(recording->folders, folder.readable));
	}
	for (size_t i = 0; i < graph->recordings.count; i++)
		open_recording(class, &graph->recordings.items[i]);
}
