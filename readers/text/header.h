/* SPDX-License-Identifier: LGPL-2.1-only */

/* The lines that the kernel and trace-cmd print above the events. */
#ifndef KSL_TEXT_HEADER_H
#define KSL_TEXT_HEADER_H

#include "libcore/base/text.h"

/* In a clip, these begin the lines that tell what the kernel's text leaves out. */
#define KSL_TEXT_KERNEL_LABEL "# kslatency kernel: "
#define KSL_TEXT_ARCH_LABEL "# kslatency arch: "
#define KSL_TEXT_CLOCK_LABEL "# kslatency clock: "

#define KSL_SEVERAL_INPUTS                                                                         \
	"trace-cmd printed this from several files, as of a host and its guest, whose CPUs and "   \
	"tasks would be mixed up. Give kslatency one of the files"

/* Of all CPUs together. Both are 0 if they are unknown. */
struct ksl_entries {
	int64_t kept, written;
};

/* The kernel's first line, in a file or in its log, or trace-cmd's. */
bool ksl_text_begins_header(struct ksl_text line);
/* The first words of perf script --header. */
bool ksl_text_begins_script(struct ksl_text line);
/* "Dumping ftrace buffer:" */
bool ksl_text_begins_dump(struct ksl_text line);
/* "host.dat: cpus=4", which trace-cmd prints for each of several inputs. */
bool ksl_text_names_input(struct ksl_text line);

/* These two pass over the numbers that converters write into every header. */
bool ksl_text_read_entries(struct ksl_text line, struct ksl_entries *entries);
bool ksl_text_read_cpus(struct ksl_text line, int *cpus);

#endif
