/* SPDX-License-Identifier: LGPL-2.1-only */

/* Writes Perfetto traces from protobuf in a short text form. */
#ifndef KSL_TEST_PERFETTO_WRITER_H
#define KSL_TEST_PERFETTO_WRITER_H

#include "libcore/base/text.h"

/*
 * Each field is its number and then one of: =NUMBER, 'TEXT', [PACKED NUMBERS], {FIELDS}.
 * Packets within 50 and 133 are compressed, with zlib and zstd.
 */
struct ksl_buffer protobuf_of(const char *text);

/* The packet of a bundle, as the recorder's sequence 2 gives it. */
#define PF_BUNDLE(cpu, fields) "1{1{1=" #cpu " " fields "} 3=9 10=2} "
#define PF_EVENT(time, pid, message) " 2{1=" #time " 2=" #pid " " message "} "
#define PF_KERNEL(release) "1{45{1{3'" release "' 4'x86_64'}}} "

/* Packets with every form of event, and symbols and names. */
extern const char perfetto_of_all_forms[];

#endif
