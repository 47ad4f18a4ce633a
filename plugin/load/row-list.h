/* SPDX-License-Identifier: LGPL-2.1-only */

/* Entries that come nearly in order, put in KernelShark's: by time, and then by CPU. */
#ifndef KSL_ROW_LIST_H
#define KSL_ROW_LIST_H

#include "libcore/event/source.h"

#include <libkshark.h>

/* Start from zeros. */
struct ksl_row_list {
	KSL_ARRAY(struct kshark_entry *) rows;
	int64_t latest;
	size_t unsorted; /* how many of the last rows */
};

/* Takes the entry, and frees it on failure. */
bool ksl_row_list_add(struct ksl_row_list *list, struct kshark_entry *entry);
void ksl_row_list_sort(struct ksl_row_list *list);
/* With its entries. */
void ksl_row_list_release(struct ksl_row_list *list);

#endif
