/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * libbabeltrace2 takes every file beside the metadata for a stream, and refuses the whole trace if
 * one is not, or is cut. For such a folder it is shown a temporary one, with links to the sound
 * streams and copies of the readable parts of the others.
 */
#ifndef KSL_CTF_REPAIR_H
#define KSL_CTF_REPAIR_H

#include "libcore/base/array.h"

/*
 * With a tracer's version, libbabeltrace2 may decode the last packet as it opens a trace, and fail
 * on a cut one. So a repaired folder has this name for tracer_major.
 */
#define HIDDEN_MAJOR_VERSION "tracer_MAJOR"

struct damaged_file {
	const char *folder, *name, *problem;
	int cpu;
	bool has_stream; /* for the caller, which finds out what libbabeltrace2 made of it */
};

struct damaged_files {
	KSL_ARRAY(struct damaged_file) files;
};

struct folder {
	const char *name;     /* below the root, or "" */
	const char *readable; /* the path for libbabeltrace2 */
	bool is_ctf2;
};

/* NULL if no file of that name is damaged. */
struct damaged_file *find_damaged(const struct damaged_files *damaged, const char *name);
/*
 * `damaged` has those of the recording's earlier chunks, and gains this folder's. Their streams end
 * there: the library would go on into the next chunk, at times with no sign of what is missing.
 */
struct folder repair_folder(const char *path, const char *name, struct damaged_files *damaged);

#endif
