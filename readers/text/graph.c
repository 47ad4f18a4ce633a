// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/text/graph.h"

#include "readers/text/place.h"
#include "readers/text/tokens.h"

struct call_key {
	int32_t pid, cpu;
	int64_t depth;
};

void ksl_graph_release(struct ksl_graph *graph)
{
	ksl_map_release(&graph->functions);
	ksl_map_release(&graph->open_calls);
}

void ksl_graph_tell(const struct ksl_graph *graph, struct ksl_buffer *place)
{
	KSL_PLACE_ADD(place, graph->in_leaf);
	KSL_PLACE_ADD(place, graph->leaf);
	KSL_PLACE_ADD(place, graph->clock);
	ksl_place_add_map(place, &graph->functions);
	ksl_place_add_map(place, &graph->open_calls);
}

bool ksl_graph_resume(struct ksl_graph *graph, struct ksl_text *place)
{
	KSL_PLACE_TAKE(place, graph->in_leaf);
	KSL_PLACE_TAKE(place, graph->leaf);
	KSL_PLACE_TAKE(place, graph->clock);
	return ksl_place_take_map(place, &graph->functions) &&
	       ksl_place_take_map(place, &graph->open_calls);
}

void ksl_graph_forget(struct ksl_graph *graph)
{
	ksl_map_release(&graph->open_calls);
}

/* Calls follow their task. Idle tasks, and those not yet named, are told apart by their CPU. */
static struct call_key key_of(int32_t pid, int cpu, int64_t depth)
{
	return (struct call_key){pid, pid > 0 ? KSL_NO_CPU : cpu, depth};
}

static int64_t later_by(int64_t time, int64_t duration)
{
	return time + KSL_MIN(KSL_MAX(duration, 0), INT64_MAX - 1 - time);
}

static bool give_event(struct ksl_graph *graph, struct ksl_decoder *decoder, const char *name,
		       struct ksl_call call)
{
	struct ksl_value *values = decoder->values.items;
	const void *function = ksl_map_value(&graph->functions, call.function);

	if (!function) {
		decoder->problem = "out of memory";
		return false;
	}
	values[0] = (struct ksl_value){ksl_text_of("func"), KSL_AS_FUNCTION,
				       .text = ksl_map_key_of(function)};
	values[1] = (struct ksl_value){ksl_text_of("depth"), KSL_AS_SIGNED, .number = call.depth};
	values[2] = (struct ksl_value){ksl_text_of("calltime"), KSL_AS_SIGNED,
				       .number = call.time - call.duration};
	values[3] = (struct ksl_value){ksl_text_of("rettime"), KSL_AS_SIGNED, .number = call.time};
	decoder->values.count = call.duration == KSL_NO_DURATION ? 2 : 4;
	decoder->event->time = graph->clock = call.time;
	return ksl_decode_values(decoder, name);
}

static uint32_t function_number(struct ksl_graph *graph, struct ksl_text name)
{
	return ksl_map_add(&graph->functions, name.bytes, name.length);
}

static bool enter(struct ksl_graph *graph, struct ksl_decoder *decoder, struct ksl_text body,
		  struct ksl_call call)
{
	struct ksl_text name = ksl_take_until(&body, '(');
	struct call_key key = key_of(decoder->event->pid, decoder->event->cpu, call.depth);
	bool is_leaf = ksl_contains(body, ");");

	if (!name.length || (!is_leaf && !ksl_contains(body, ") {")))
		return false;
	call.function = function_number(graph, name);
	graph->open_calls.value_size = sizeof(call);
	if (is_leaf) {
		graph->in_leaf = true;
		graph->leaf = call;
	} else {
		struct ksl_call *open = ksl_map_put(&graph->open_calls, &key, sizeof(key));

		if (open)
			*open = call;
	}
	call.duration = KSL_NO_DURATION;
	return give_event(graph, decoder, "funcgraph_entry", call);
}

bool ksl_graph_end_leaf(struct ksl_graph *graph, struct ksl_decoder *decoder)
{
	graph->in_leaf = false;
	graph->leaf.time = later_by(graph->leaf.time, graph->leaf.duration);
	return give_event(graph, decoder, "funcgraph_exit", graph->leaf);
}

static bool take_open_call(struct ksl_graph *graph, struct call_key key, struct ksl_call *call)
{
	uint32_t entry = ksl_map_find(&graph->open_calls, &key, sizeof(key));

	if (entry == KSL_MAP_NONE)
		return false;
	*call = *(const struct ksl_call *)ksl_map_value(&graph->open_calls, entry);
	ksl_map_remove(&graph->open_calls, entry);
	return true;
}

/* `comment` follows the brace. It may hold the function's name, its result, or both. */
static bool leave(struct ksl_graph *graph, struct ksl_decoder *decoder, struct ksl_text comment,
		  struct ksl_call call, bool untimed)
{
	const struct ksl_event *event = decoder->event;
	struct ksl_call entry = {0};
	bool entered = take_open_call(graph, key_of(event->pid, event->cpu, call.depth), &entry) ||
		       take_open_call(graph, key_of(KSL_NO_PID, event->cpu, call.depth), &entry);

	ksl_take_through(&comment, "/* ");

	struct ksl_text name = ksl_take_token(&comment);

	if (name.length && !ksl_contains(name, "="))
		call.function = function_number(graph, name);
	else
		call.function =
			entered ? entry.function : function_number(graph, ksl_text_of("(unknown)"));
	if (untimed)
		call.time = KSL_MAX(call.time, later_by(entry.time, call.duration));
	return give_event(graph, decoder, "funcgraph_exit", call);
}

bool ksl_graph_decode(struct ksl_graph *graph, struct ksl_decoder *decoder,
		      const struct ksl_columns *columns)
{
	struct ksl_text body = columns->body;
	bool untimed = columns->clock == KSL_TEXT_UNTIMED;
	int64_t levels = (int64_t)ksl_skip_blanks(&body) / 2;
	struct ksl_call call = {
		.depth = KSL_MAX(levels - 1, 0),
		.time = untimed ? graph->clock : columns->time,
		.duration = columns->duration,
	};

	return ksl_take_char(&body, '}') ? leave(graph, decoder, body, call, untimed)
					 : enter(graph, decoder, body, call);
}
