/* SPDX-License-Identifier: LGPL-2.1-only */

/* Finds the cuts for which libbabeltrace2 refuses a trace, or which it passes over in silence. */
#ifndef KSL_CTF_CUTS_H
#define KSL_CTF_CUTS_H

#include "readers/ctf/decoder/layout.h"

/* The readable part of a stream's file. */
struct extent {
	const char *problem; /* NULL if the file is whole */
	uint64_t size;
	uint64_t whole_size; /* without a last packet that is cut */
	int cpu;
};

/* `layout` is NULL if it is not known. The file may be missing. */
struct extent measure_stream(int folder, const char *name, const struct layout *layout);
/* Makes the sizes in the header of the cut packet those of what is left. False sets errno. */
bool shorten_last_packet(int file, const struct extent *extent, const struct layout *layout);

#endif
