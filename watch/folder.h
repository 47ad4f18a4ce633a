/* SPDX-License-Identifier: LGPL-2.1-only */

/* A run's folder. All work goes through its descriptor, and follows no link inside it. */
#ifndef KSL_WATCH_FOLDER_H
#define KSL_WATCH_FOLDER_H

#include <kslatency.h>

struct ksl_folder;

/* Makes the folder, or takes an empty one. */
struct ksl_folder *ksl_folder_open(const struct ksl_watch_settings *settings,
				   struct ksl_error *error);
/* Removes a folder that it made, if that is still empty. */
void ksl_folder_close(struct ksl_folder *folder);

/* A new file that only the owner can read. */
FILE *ksl_folder_create(struct ksl_folder *folder, const char *name, struct ksl_error *error);
/* Closes such a file, and removes it unless it `is_whole` and all of it could be written. */
bool ksl_folder_end_file(struct ksl_folder *folder, const char *name, FILE *stream, bool is_whole,
			 struct ksl_error *error);
bool ksl_folder_rename(struct ksl_folder *folder, const char *from, const char *to,
		       struct ksl_error *error);
void ksl_folder_remove(struct ksl_folder *folder, const char *name);

#endif
