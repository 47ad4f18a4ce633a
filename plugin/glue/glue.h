/* SPDX-License-Identifier: LGPL-2.1-only */

/* Between KernelShark's C interface and the rest of the plugin. */
#ifndef KSL_GLUE_H
#define KSL_GLUE_H

#include "plugin/entries/entries.h"

#ifdef __cplusplus
extern "C" {
#endif

#define KSL_EXPORTED __attribute__((visibility("default")))

/* Turns the plugin on for a stream that does not list it, as KernelShark leaves appended ones. */
void ksl_glue_adopt(struct kshark_data_stream *stream);

/* ---- What the glue reports. Only the first two are sure to come on the GUI thread. ---- */

void ksl_on_window(void);
void ksl_on_draw(struct kshark_cpp_argv *argv, int stream_id, int lane, int action);
/* The input plugin could not open a file. */
void ksl_on_refusal(const char *why);
void ksl_on_stream_open(struct kshark_data_stream *stream);
void ksl_on_stream_close(struct kshark_data_stream *stream);
void ksl_on_load_begin(struct kshark_data_stream *stream);
void ksl_on_load_end(struct kshark_data_stream *stream, struct ksl_event_span span);
/* Takes the entry's Info text, which may be NULL, and returns the one to show. Both are malloc'd.
 */
char *ksl_on_info(struct kshark_data_stream *stream, const struct kshark_entry *entry, char *info);

#ifdef __cplusplus
}
#endif

#endif
