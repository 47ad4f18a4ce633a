// SPDX-License-Identifier: LGPL-2.1-only

// What the panel asks of the library. These functions may take long, and touch no widget.
#pragma once

#include "plugin/host.hpp"

#include <map>

namespace ksl {

using SelectionPtr = std::shared_ptr<ksl_selection>;

inline bool operator==(const TimeRange &a, const TimeRange &b)
{
	return a.from == b.from && a.to == b.to;
}

std::vector<const ksl_series *> seriesOf(const Recording &recording);
// Null if the recording has no such metric.
const ksl_series *findSeries(const Recording &recording, const QString &metric);
std::shared_ptr<ksl_table> newTable(const ksl_series *series, const SelectionPtr &selection,
				    ksl_grouping grouping);

// Which samples count, and how they are put into rows.
struct Subject {
	RecordingPtr recording;
	const ksl_series *series = nullptr;
	ksl_grouping grouping = KSL_BY_ROW;
	bool realtime = false;
	std::optional<TimeRange> range;

	// Empty if memory ran out, like the results of the queries below.
	SelectionPtr selection() const;
	Subject overWholeTrace() const;
};

struct Arrangement {
	QString filter;
	ksl_order order = KSL_SORT_MAX;
	bool reversed = false;
};

// Where outliers begin unless the user says otherwise: a percentile of the whole trace.
struct AutomaticThreshold {
	const char *name = "p99";
	int64_t value = 0;
};

// The table's rows as they are shown.
struct Listing {
	Subject subject;
	// Owns the names below. Only the worker may use it, since arranging it sorts it in place.
	std::shared_ptr<ksl_table> table;
	std::vector<ksl_row> rows;
	ksl_row all{};
	std::vector<ksl_open_wait> openWaits;
	size_t longOpenWaits = 0; // the first ones, which would be among the worst samples
	bool hasPriorities = false;
	AutomaticThreshold automaticThreshold;
};

using ListingPtr = std::shared_ptr<const Listing>;

// Whose details are shown: a row's, a task's, or with neither, those of all samples.
struct Focus {
	// Valid only under its grouping. The key of a metric's own row is valid only in that
	// series.
	struct RowKey {
		ksl_grouping grouping;
		uint32_t key;

		bool operator==(const RowKey &other) const
		{
			return grouping == other.grouping && key == other.key;
		}
		void narrow(ksl_selection *selection) const;
	};

	QByteArray name;
	int pid = KSL_NO_PID;
	std::optional<RowKey> rowKey;

	bool isEmpty() const { return pid == KSL_NO_PID && !rowKey; }
	bool matches(const ksl_row &row) const;
};

struct Details {
	Subject subject;
	Focus focus;
	std::shared_ptr<const ksl_selection> selection; // empty if there are no samples
	int prio = KSL_NO_PRIO;
	int64_t deadline = 0; // that all its samples have
	ksl_stats stats{};
	ksl_histogram histogram{};
	std::vector<ksl_sample> worst;
	std::map<size_t, ksl_sample> longestOfBucket; // only for the tail of a large histogram
	std::shared_ptr<const ksl_peaks> peaks;
};

using DetailsPtr = std::shared_ptr<const Details>;

// Pass the automatic threshold if it is known, so that it is not computed again.
ListingPtr queryListing(const Subject &subject, const Arrangement &arrangement,
			std::optional<AutomaticThreshold> automaticThreshold);
ListingPtr rearrange(const Listing &listing, const Arrangement &arrangement);
DetailsPtr queryDetails(const Listing &listing, const Focus &focus);
} // namespace ksl
