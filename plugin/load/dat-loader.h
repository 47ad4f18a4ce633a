/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Loads the entries of a stream that KernelShark's own reader has opened, with ours. They are those
 * that its reader would give, so all else about the stream stays KernelShark's.
 */
#ifndef KSL_DAT_LOADER_H
#define KSL_DAT_LOADER_H

#include <kslatency.h>

#include <libkshark.h>

#ifdef __cplusplus
extern "C" {
#endif

struct ksl_dat_loader;

/* NULL if the file is one that the two readers see differently. */
struct ksl_dat_loader *ksl_dat_loader_new(struct kshark_data_stream *stream);
void ksl_dat_loader_free(struct ksl_dat_loader *loader);

/* As load_entries, for the stream's excerpt if it has or needs one. */
ssize_t ksl_dat_loader_load(struct ksl_dat_loader *loader, struct kshark_context *context,
			    struct kshark_entry ***rows);
struct ksl_trace *ksl_dat_loader_trace(const struct ksl_dat_loader *loader);
/*
 * Lets the loader's trace seek by what a whole walk of the same file has left in
 * `walked`. That must last until the next such call, or as long as the loader.
 */
void ksl_dat_loader_seek_as(struct ksl_dat_loader *loader, const struct ksl_trace *walked);

/* Whether a load has met damage. libtraceevent may then crash on printing a record. */
bool ksl_dat_loader_saw_damage(const struct ksl_dat_loader *loader);
/* As get_info, but by our own printer. */
char *ksl_dat_loader_info(const struct ksl_dat_loader *loader, const struct kshark_entry *entry);

#ifdef __cplusplus
}
#endif

#endif
