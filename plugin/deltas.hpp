// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include "plugin/host.hpp"
#include "plugin/rows.hpp"

#include <map>
#include <mutex>

namespace ksl {

// Puts each entry's delta at the start of its Info text. KernelShark's search asks for that text
// from other threads.
class Deltas {
public:
	struct Shown {
		RecordingPtr recording;
		const ksl_series *series;
	};

	void show(std::map<int, Shown> byStream);
	// See ksl_on_info().
	char *prefix(const kshark_data_stream *stream, const kshark_entry *entry, char *info) const;

private:
	mutable std::mutex mutex_;
	std::map<int, Shown> byStream_;
};

} // namespace ksl
