// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include "plugin/analysis/loaded-file.hpp"

#include <QStringList>

#include <mutex>

namespace ksl {

// A recording, and the streams that show it.
struct Loaded {
	RecordingPtr recording;
	std::vector<int> streamIds;
};

// The files that the plugin is on for. KernelShark opens, loads and closes streams on a worker
// thread as well as on the GUI thread, so every call locks.
class OpenFiles {
public:
	struct Status {
		std::vector<Loaded> loaded;
		std::vector<Excerpt> excerpts;
		std::optional<double> progress;
		QStringList files, problems;
	};

	void open(kshark_data_stream *stream);
	// The reason stays among the problems until another stream is opened.
	void refuse(const QString &why);
	void close(int id);
	void loadBegins(int id);
	void loadEnded(int id, ksl_event_span span);

	// These three need KernelShark to be idle.
	void adoptAppendedStreams();
	void advance(Rows rows);
	bool moveExcerpt(int id, TimeRange wanted);

	void cancel();
	void restart();
	QStringList pairs() const;
	void setPairs(const QStringList &pairs);
	Status status() const;
	int64_t offset(int id) const;

private:
	LoadedFile *fileOf(int id) const;

	mutable std::recursive_mutex mutex_; // adoptAppendedStreams() comes back through open()
	std::map<int, std::unique_ptr<LoadedFile>> files_; // by top stream
	QStringList pairs_;
	QString refusal_;
	int firstAppended_ = 0; // the user chose the plugins of earlier streams
};

} // namespace ksl
