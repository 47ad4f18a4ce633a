// SPDX-License-Identifier: LGPL-2.1-only

// Between KernelShark's entries and our samples.
#pragma once

#include "plugin/rows.hpp"

#include <optional>
#include <vector>

namespace ksl {

// The row of an event of one of these streams. `type` may be null. If no entry fits, the
// nearest one of that CPU within `slack`, or else of any. Empty if the streams have no entries.
std::optional<size_t> findRow(Rows rows, const std::vector<int> &streamIds, int cpu, int64_t time,
			      const ksl_event_type *type, uint16_t rank = 0, int64_t slack = 0);

// The task that a CPU ran at a time, as KernelShark shows it; if that is idle, the nearest one that
// ran within `slack`.
std::optional<int> taskOnCpu(Rows rows, int streamId, int cpu, int64_t shownTime, int64_t slack);

std::optional<ksl_sample> sampleEndingAt(const ksl_series *series, const kshark_data_stream *stream,
					 const kshark_entry *entry);

} // namespace ksl
