// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include "plugin/analysis/analysis-job.hpp"
#include "plugin/host.hpp"
#include "plugin/rows.hpp"

#include <list>
#include <map>

namespace ksl {

// What KernelShark has of a file that is too large for it.
struct Excerpt {
	QString path;
	RecordingPtr recording; // null until it is analysed
	ksl_event_span loaded;
};

// The streams of one file, on their way to a Recording. Our reader starts on the file first. Its
// analysis is taken if the file still holds the recording that KernelShark loaded, in whole or in
// part; otherwise the loaded entries are analysed.
class LoadedFile {
public:
	LoadedFile(const char *path, QStringList pairs);

	void addStream(kshark_data_stream *stream);
	void removeStream(int id);
	void loadBegins(int id);
	void loadEnded(int id, ksl_event_span span);

	// Does a few milliseconds of the work that needs KernelShark's rows.
	void advance(Rows rows);
	void restart();
	void cancel();
	void setPairs(const QStringList &pairs);
	// For the next load. False if that would bring nothing else.
	bool moveExcerpt(TimeRange wanted);

	std::optional<Excerpt> excerpt() const;
	QString path() const;
	bool has(int id) const { return streams_.count(id) != 0; }
	std::vector<int> streamIds() const;
	int64_t offset(int id) const { return ksl_stream_offset(streams_.at(id).host); }
	const RecordingPtr &recording() const { return recording_; }
	// Empty once nothing is under way.
	std::optional<double> progress() const;
	const QString &problem() const { return problem_; }

private:
	enum class Stage { Reading, Confirming, Copying, AnalysingEntries, Done };

	struct Stream {
		kshark_data_stream *host;
		std::optional<ksl_event_span> span;
	};

	// A pass over the rows, in slices. It holds only while the rows and their order do.
	struct Scan {
		size_t next = 0, count = 0;
		std::map<int, int64_t> offsets;
		std::map<int, ksl_event_span> spans;
		TracePtr copy;
	};

	bool takeWhole(const AnalysisJob::Result &result, ksl_event_span loaded);
	void startIfWaiting();
	void dropJob();
	void releaseStreams();
	std::optional<ksl_event_span> span() const;
	Rows nextSlice(Rows rows);
	void tallyRows(Rows rows);
	void copyRows(Rows rows);
	bool hasEveryStream() const;
	bool confirmFile(const AnalysisJob::Result &result, ksl_event_span loaded);
	void takeResult(const AnalysisJob::Result &result, ksl_event_span loaded);
	void finish(const QString &problem);

	QByteArray path_;
	QStringList pairs_;
	std::map<int, Stream> streams_;
	Stage stage_ = Stage::Reading;
	Scan scan_;
	TracePtr header_;
	std::optional<ksl_range> excerptRange_; // of the last load
	TracePtr walked_;			// by which the loads of excerpts seek
	RecordingPtr recording_;
	ksl_event_span recorded_{}; // what was loaded when recording_ was taken
	QStringList recordedPairs_;
	QString problem_;
	std::unique_ptr<AnalysisJob> job_;
	std::list<std::unique_ptr<AnalysisJob>> cancelled_; // until they have ended
};

} // namespace ksl
