// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/analysis/loaded-file.hpp"

#include "plugin/glue/loading.h"

#include <QFile>
#include <QFileInfo>
#include <QThread>

namespace ksl {

namespace {

constexpr size_t rowsPerSlice = 250000;
// A load keeps these busy. If there are no more, the analysis waits until KernelShark indexes the
// entries, for which it uses one.
constexpr int coresOfALoad = 2;

bool operator==(ksl_event_span a, ksl_event_span b)
{
	return a.events == b.events && (!a.events || (a.start == b.start && a.end == b.end));
}

ksl_event_span spanOf(const ksl_analysis *analysis)
{
	const ksl_summary *summary = ksl_analysis_summary(analysis);
	return {summary->events, summary->start, summary->end};
}

// The file still holds the loaded recording if one of its events has the exact time of the first or
// last loaded event.
TracePtr openIfSameRecording(const QByteArray &path, ksl_event_span loaded, ksl_error *error)
{
	const TracePtr trace = own(ksl_trace_open(path.constData(), error));
	ksl_cursor *cursor = trace ? ksl_cursor_open(trace.get(), error) : nullptr;
	bool found = !loaded.events;

	for (const ksl_event *event; cursor && !found && (event = ksl_cursor_next(cursor));)
		found = event->time == loaded.start || event->time == loaded.end;
	ksl_cursor_close(cursor);
	return found ? trace : nullptr;
}

} // namespace

LoadedFile::LoadedFile(const char *path, QStringList pairs) : path_(path), pairs_(std::move(pairs))
{
	if (QThread::idealThreadCount() > coresOfALoad)
		restart();
}

void LoadedFile::startIfWaiting()
{
	if (stage_ == Stage::Reading && !job_)
		restart();
}

QString LoadedFile::path() const
{
	return QFile::decodeName(path_);
}

// Our reader borrows nothing from KernelShark, so the window need not wait for it to stop.
void LoadedFile::dropJob()
{
	if (job_ && stage_ != Stage::AnalysingEntries && !job_->result()) {
		job_->cancel();
		cancelled_.push_back(std::move(job_));
	}
	job_.reset();
}

void LoadedFile::restart()
{
	dropJob();
	stage_ = Stage::Reading;
	scan_ = {};
	problem_.clear();
	job_ = std::make_unique<AnalysisJob>(pairs_, [path = path_](ksl_error *error) {
		return own(ksl_trace_open(path.constData(), error));
	});
}

void LoadedFile::setPairs(const QStringList &pairs)
{
	pairs_ = pairs;
	restart();
}

void LoadedFile::cancel()
{
	if (stage_ == Stage::Done)
		return;
	finish(QStringLiteral("the analysis was cancelled"));
	// If a pair was changed or removed, drop the old results, which would be taken for new
	// ones.
	for (const QString &pair : recordedPairs_)
		if (!pairs_.contains(pair))
			recording_.reset();
}

void LoadedFile::finish(const QString &problem)
{
	dropJob();
	stage_ = Stage::Done;
	scan_ = {};
	header_.reset();
	if (!problem.isEmpty())
		problem_ = QStringLiteral("%1: %2.").arg(QFileInfo(path()).fileName(), problem);
}

// Ends all use of the streams and their rows, which are about to change.
void LoadedFile::releaseStreams()
{
	scan_ = {};
	if (stage_ == Stage::AnalysingEntries) {
		job_.reset();
		stage_ = Stage::Copying;
	}
}

void LoadedFile::addStream(kshark_data_stream *stream)
{
	releaseStreams();
	streams_[stream->stream_id] = {stream, std::nullopt};
}

void LoadedFile::removeStream(int id)
{
	releaseStreams();
	streams_.erase(id);
}

void LoadedFile::loadBegins(int id)
{
	releaseStreams();
	streams_.at(id).span.reset();
}

void LoadedFile::loadEnded(int id, ksl_event_span span)
{
	ksl_range range{};
	startIfWaiting();
	streams_.at(id).span = span;
	excerptRange_ =
		ksl_excerpt_of(streams_.at(id).host, &range) ? std::optional(range) : std::nullopt;
}

std::vector<int> LoadedFile::streamIds() const
{
	std::vector<int> ids;
	ids.reserve(streams_.size());
	for (const auto &stream : streams_)
		ids.push_back(stream.first);
	return ids;
}

std::optional<double> LoadedFile::progress() const
{
	if (stage_ == Stage::Done && span())
		return std::nullopt;
	return job_ ? job_->progress() : 0;
}

std::optional<ksl_event_span> LoadedFile::span() const
{
	ksl_event_span sum{};
	for (const auto &[id, stream] : streams_) {
		if (!stream.span)
			return std::nullopt;
		ksl_event_span_add(&sum, *stream.span);
	}
	return sum;
}

std::optional<Excerpt> LoadedFile::excerpt() const
{
	const std::optional<ksl_event_span> loaded = span();
	if (!loaded || !excerptRange_)
		return std::nullopt;
	return Excerpt{path(), recording_, *loaded};
}

bool LoadedFile::moveExcerpt(TimeRange wanted)
{
	const std::optional<ksl_range> now = excerptRange_;
	if (!now || !recording_)
		return false;

	kshark_data_stream *stream = streams_.begin()->second.host;
	ksl_range next{};
	return ksl_loading_find_excerpt(stream, ksl_analysis_summary(recording_->analysis.get()),
					{wanted.from, wanted.to}, &next) &&
	       (next.from != now->from || next.to != now->to) && ksl_excerpt_set(stream, next);
}

Rows LoadedFile::nextSlice(Rows rows)
{
	// Appending adds rows, and a new offset sorts them again.
	std::map<int, int64_t> offsets;
	for (int id = 0; const kshark_data_stream *stream = streamById(id); id++)
		offsets[id] = ksl_stream_offset(stream);
	if (scan_.count != rows.count || scan_.offsets != offsets)
		scan_ = {0, rows.count, offsets, {}, {}};

	const Rows slice{rows.entries + scan_.next,
			 std::min(rowsPerSlice, rows.count - scan_.next)};
	scan_.next += slice.count;
	return slice;
}

// For streams whose load we did not see.
void LoadedFile::tallyRows(Rows rows)
{
	const Rows slice = nextSlice(rows);
	for (const auto &[id, stream] : streams_) {
		ksl_event_span &counted = scan_.spans[id];
		for (size_t row = 0; row < slice.count; row++)
			if (slice.entries[row]->stream_id == id)
				ksl_event_span_add_entry(&counted, stream.host, slice.entries[row]);
	}
	if (scan_.next < rows.count)
		return;
	for (auto &[id, stream] : streams_)
		stream.span = scan_.spans[id];
	scan_ = {};
}

void LoadedFile::copyRows(Rows rows)
{
	const Rows slice = nextSlice(rows);
	bool ok = true;

	if (!scan_.copy) {
		scan_.copy = own(ksl_entries_new(path_.constData(), header_.get()));
		ok = scan_.copy != nullptr;
		for (const auto &[id, stream] : streams_)
			ok = ok && ksl_entries_add_stream(scan_.copy.get(), stream.host);
	}
	if (!ok || !ksl_entries_add_rows(scan_.copy.get(), slice.entries, slice.count)) {
		finish(QStringLiteral("out of memory"));
	} else if (scan_.next == rows.count) {
		job_ = std::make_unique<AnalysisJob>(
			pairs_, [copy = scan_.copy](ksl_error *) { return copy; },
			[copy = scan_.copy] { ksl_entries_abandon(copy.get()); });
		stage_ = Stage::AnalysingEntries;
		scan_ = {};
	}
}

// False if the user has switched the plugin off for one of the file's buffers.
bool LoadedFile::hasEveryStream() const
{
	for (int id = 0; kshark_data_stream *stream = streamById(id); id++) {
		const int top = ksl_stream_top(stream);
		for (const auto &own : streams_)
			if (!has(id) && ksl_stream_top(own.second.host) == top)
				return false;
	}
	return true;
}

// KernelShark's reader may miss events, or show some that cannot be measured, and does not say so.
bool LoadedFile::confirmFile(const AnalysisJob::Result &result, ksl_event_span loaded)
{
	const ksl_summary *summary =
		result.analysis ? ksl_analysis_summary(result.analysis.get()) : nullptr;

	if (!summary ||
	    !(summary->events > loaded.events || summary->damaged || summary->missing) ||
	    !hasEveryStream())
		return false;
	stage_ = Stage::Confirming;
	job_ = std::make_unique<AnalysisJob>(pairs_, [path = path_, loaded](ksl_error *error) {
		return openIfSameRecording(path, loaded, error);
	});
	return true;
}

// The entries of an excerpt cannot stand in for the file. False if that no longer holds them.
bool LoadedFile::takeWhole(const AnalysisJob::Result &result, ksl_event_span loaded)
{
	const ksl_event_span whole = spanOf(result.analysis.get());
	if (whole.events < loaded.events || whole.start > loaded.start || whole.end < loaded.end)
		return false;
	for (const auto &[id, stream] : streams_)
		ksl_loading_seek_as(stream.host, result.trace.get());
	walked_ = result.trace;
	return true;
}

void LoadedFile::takeResult(const AnalysisJob::Result &result, ksl_event_span loaded)
{
	const bool isExcerpt = excerptRange_.has_value();
	const bool differs = stage_ == Stage::Reading && !isExcerpt &&
			     !(result.analysis && spanOf(result.analysis.get()) == loaded);

	if (isExcerpt && result.analysis && !takeWhole(result, loaded)) {
		finish(QStringLiteral("the file has changed since it was opened"));
		return;
	}
	if (differs) {
		header_ = result.trace;
		if (confirmFile(result, loaded))
			return;
	}
	if (differs || (stage_ == Stage::Confirming && !result.analysis)) {
		stage_ = Stage::Copying;
		job_.reset();
		return;
	}
	if (result.analysis) {
		recording_ = std::make_shared<const Recording>(Recording{path(), result.analysis});
		recorded_ = loaded;
		recordedPairs_ = pairs_;
	}
	finish(QString(result.error));
}

void LoadedFile::advance(Rows rows)
{
	const std::optional<ksl_event_span> loaded = span();

	startIfWaiting();
	cancelled_.remove_if([](const auto &job) { return job->result() != nullptr; });
	if (!loaded) {
		if (rows.count)
			tallyRows(rows);
	} else if (recording_ && !(recorded_ == *loaded) && !excerptRange_) {
		recording_.reset();
		restart();
	} else if (stage_ == Stage::Copying) {
		if (rows.count)
			copyRows(rows);
	} else if (job_ && job_->result()) {
		takeResult(*job_->result(), *loaded);
	}
}

} // namespace ksl
