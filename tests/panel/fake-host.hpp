// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/host.hpp"

#include <QMap>

#include <functional>

// Stands in for KernelShark's window. The analyses are real.
class FakeHost : public ksl::Host {
public:
	using Range = std::optional<ksl::TimeRange>;

	void append(const QString &path);
	// See tests/support/script.h.
	void appendScript(const QByteArray &script);
	void closeAll();
	void scrollTo(ksl::TimeRange range);
	void mark(Range range);

	std::vector<ksl::RecordingPtr> recordings() const override { return loaded; }
	QStringList files() const override;
	void askForFile() override { timesAsked++; }
	bool openFile(const QString &) override { return false; }
	void cancelAnalysis() override { emit progressChanged(-1); }
	void analyseAgain() override { emit progressChanged(0); }
	QStringList pairs() const override { return pairTexts; }
	void setPairs(const QStringList &texts) override;
	Range visibleRange(const ksl::RecordingPtr &) const override { return visible; }
	Range markedRange(const ksl::RecordingPtr &) const override { return marked; }
	std::optional<int> markedTask(const ksl::RecordingPtr &) const override
	{
		return markedPid;
	}
	int64_t timeOffset(const ksl::RecordingPtr &) const override { return offset; }
	Range loadedRange(const ksl::RecordingPtr &) const override { return {}; }
	void moveLoadedRange(const ksl::RecordingPtr &, int64_t) override {}
	void showSample(const ksl::RecordingPtr &, const ksl_sample &sample) override;
	void showPlace(const ksl::RecordingPtr &, const ksl::Place &place) override;
	void setMarking(const ksl::RecordingPtr &recording, const ksl::Marking &wanted) override;
	void showPath(const ksl::RecordingPtr &, const ksl::ExplanationPtr &explanation) override
	{
		drawn = explanation;
	}

	std::vector<ksl::RecordingPtr> loaded;
	QStringList unanalysed;
	std::function<void()> duringJump; // once, as when KernelShark handles events

	QMap<QString, bool> isMarked; // by path
	int timesAsked = 0;
	Range visible, marked;
	std::optional<int> markedPid;
	ksl::ExplanationPtr drawn;
	int64_t offset = 0;
	std::vector<ksl_sample> shown;
	std::vector<ksl::Place> places;
	ksl::Marking marking;

private:
	struct Source {
		QString path;
		QByteArray script; // empty for a file
	};

	void add(const Source &source);
	ksl::RecordingPtr analyse(const Source &source) const;

	std::vector<Source> sources;
	QStringList pairTexts;
};
