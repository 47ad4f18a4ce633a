/* SPDX-License-Identifier: LGPL-2.1-only */

/* Opens traces with libbabeltrace2, and gives an iterator for each of their streams. */
#ifndef KSL_CTF_GRAPH_H
#define KSL_CTF_GRAPH_H

#include "libcore/base/text.h"
#include "readers/ctf/decoder/repair.h"

#include <babeltrace2/babeltrace.h>

struct port {
	const bt_port_output *output;
	bt_message_iterator *iterator;
};

/* The chunks of a rotated trace are one recording. */
struct recording {
	const char *name; /* its first folder, below the root */
	const char *group;
	bool is_ctf2;
	bt_value *folders;
	struct damaged_files damaged;
	KSL_ARRAY(struct port) ports;
};

struct graph {
	const char *root;
	KSL_ARRAY(struct folder) folders;
	KSL_ARRAY(struct recording) recordings;
};

void open_graph(struct graph *graph, char *const *folders, size_t count);

/* The folder of a stream's file, or NULL. */
struct folder *folder_of(const struct graph *graph, const char *path);
/* Why the last call to the library failed. */
struct ksl_error take_cause(void);

#endif
