/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * A nameless, sparse, mapped file in which arrays can grow. A thread of its own hands the pages
 * that were touched back to the kernel's cache. Only one thread at a time may change it.
 */
#ifndef KSL_ARRAY_FILE_H
#define KSL_ARRAY_FILE_H

#include <stdbool.h>
#include <stddef.h>

struct ksl_array_file;

/* For large temporary files. */
const char *ksl_spool_folder(void);

/* On failure, those that give a pointer give NULL and set errno. */
struct ksl_array_file *ksl_array_file_open(void);
void ksl_array_file_close(struct ksl_array_file *file);
bool ksl_array_file_has(const struct ksl_array_file *file, const void *block);
/*
 * A block of `wanted` bytes, which the disk has promised. It is `block`, of `size` bytes or NULL,
 * if that has the room. Otherwise `block` is left as it is.
 */
void *ksl_array_file_reserve(struct ksl_array_file *file, void *block, size_t size, size_t wanted);
void ksl_array_file_release(struct ksl_array_file *file, void *block, size_t size);

/* Returns at once, unless readers have taken in pages much faster than they were handed back. */
void ksl_array_file_keep_level(struct ksl_array_file *file);

#endif
