/* SPDX-License-Identifier: LGPL-2.1-only */

/* The traces in an archive. ARCHIVE/MEMBER names one, as if the archive were a folder. */
#ifndef KSL_ARCHIVE_MEMBERS_H
#define KSL_ARCHIVE_MEMBERS_H

#include "readers/scratch.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * What `path` names inside a file, from the slash on. It is empty unless a file stands where a
 * folder should. `file` becomes what precedes it.
 */
const char *ksl_split_member(const char *path, struct ksl_path *file);
/*
 * Moves `path` from an unpacked folder to the one trace in it. An error shows the folder as
 * `shown`. Any other path stays, and so does a CTF folder that the user has named.
 */
bool ksl_choose_member(struct ksl_path *path, bool is_named, const char *shown,
		       struct ksl_error *error);

typedef void ksl_member_visitor(const char *member, void *context);
/* The traces in an archive, without the first slash. Any other file has none. */
void ksl_list_members(const char *path, ksl_member_visitor *visit, void *context);

#ifdef __cplusplus
}
#endif

#endif
