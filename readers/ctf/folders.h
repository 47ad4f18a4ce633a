/* SPDX-License-Identifier: LGPL-2.1-only */

/* Finds the CTF traces that a path stands for. */
#ifndef KSL_CTF_FOLDERS_H
#define KSL_CTF_FOLDERS_H

#include "libcore/base/string-list.h"
#include "libcore/base/text.h"

struct ksl_ctf_folders {
	char *root;		   /* absolute */
	struct ksl_strings traces; /* the root, or folders below it, by name */
	uint64_t bytes;		   /* of the files beside their metadata */
	/* Named from the root on. Empty streams that an index accounts for are not listed. */
	struct ksl_strings without_metadata, empty_files;
};

/* `path` is a folder or a metadata file. Release the folders after a failure too. */
bool ksl_ctf_folders_find(struct ksl_ctf_folders *folders, const char *path, bool is_folder,
			  struct ksl_error *error);
void ksl_ctf_folders_release(struct ksl_ctf_folders *folders);

#endif
