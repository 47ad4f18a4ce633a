/* SPDX-License-Identifier: LGPL-2.1-only */

/* Events and their fields as printable text. */
#ifndef KSL_DESCRIBE_H
#define KSL_DESCRIBE_H

#include "libcore/event/source.h"

/* A KSL_SHOW_DEVICE number is major << KSL_DEVICE_MINOR_BITS | minor. */
#define KSL_DEVICE_MINOR_BITS 20

/* "name=value name=value ..." */
void ksl_describe_event(struct ksl_trace *trace, const struct ksl_event *event,
			struct ksl_buffer *line);
/* As the kernel prints it, if the source can; else as above. */
void ksl_print_event(struct ksl_trace *trace, const struct ksl_event *event,
		     struct ksl_buffer *line);
void ksl_describe_field(struct ksl_trace *trace, const struct ksl_event *event,
			const struct ksl_field *field, struct ksl_buffer *line);
/* A stack's frames, one on each line. `text` must be empty. */
void ksl_describe_frames(struct ksl_trace *trace, const struct ksl_event *event,
			 const struct ksl_field *field, struct ksl_buffer *text);
/* "function", "function+0x1c", or the address if it has no symbol. */
void ksl_describe_address(struct ksl_trace *trace, uint64_t address, struct ksl_buffer *line);

/* Without the newline that ends a marker. */
struct ksl_text ksl_event_line(const struct ksl_event *event, const struct ksl_field *field);
/* What has kept the source from printing events or naming values so far, or NULL. */
const char *ksl_print_warning(const struct ksl_trace *trace);

#endif
