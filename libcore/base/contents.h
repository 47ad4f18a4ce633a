/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * An object lists what it owns once, in a function that takes a struct ksl_contents. That one list
 * both frees the object and turns a byte-for-byte copy of it into an independent one.
 */
#ifndef KSL_CONTENTS_H
#define KSL_CONTENTS_H

#include "libcore/base/names.h"
#include "libcore/base/storage.h"
#include "libcore/base/text.h"

struct ksl_contents {
	bool duplicates;	     /* else it frees */
	bool failed;		     /* memory ran out; the copy is then fit only to be freed */
	struct ksl_storage *storage; /* of the copy, or of what is freed */
};

typedef void ksl_contents_list(void *object, struct ksl_contents *contents);

/* `block` is the address of a pointer, which may be NULL. */
void ksl_own_block(struct ksl_contents *contents, void *block, size_t size);
/* For one of `room` bytes from ksl_sparse_new(). Only the first `size` are copied. */
void ksl_own_sparse(struct ksl_contents *contents, void *block, size_t size, size_t room);
/* `list` may be NULL, or names what each item owns. */
void ksl_own_array(struct ksl_contents *contents, void *items, size_t *count, size_t *capacity,
		   size_t item_size, ksl_contents_list *list);

#define KSL_OWN_NESTED(contents, array, list)                                                      \
	ksl_own_array(contents, &(array).items, &(array).count, &(array).capacity,                 \
		      sizeof(*(array).items), list)
#define KSL_OWN_ARRAY(contents, array) KSL_OWN_NESTED(contents, array, NULL)

/* For arrays that are filled by KSL_STORE(). */
void ksl_own_stored(struct ksl_contents *contents, void *items, size_t *count, size_t *capacity,
		    size_t item_size);

#define KSL_OWN_STORED(contents, array)                                                            \
	ksl_own_stored(contents, &(array).items, &(array).count, &(array).capacity,                \
		       sizeof(*(array).items))

void ksl_own_map(struct ksl_contents *contents, struct ksl_map *map);
void ksl_own_strings(struct ksl_contents *contents, struct ksl_strings *strings);
void ksl_own_names(struct ksl_contents *contents, struct ksl_names *names);

#endif
