// SPDX-License-Identifier: LGPL-2.1-only

#include "run-follower.hpp"

#include <QTimer>

namespace ksl {

namespace {

constexpr int summaryPollMilliseconds = 1000;
constexpr int busyHostMilliseconds = 100;

} // namespace

RunFollower::RunFollower(QString summaryPath, Host *kernelShark, FirstSample *firstSample,
			 QObject *parent)
	: QObject(parent), summary(std::move(summaryPath)), host(kernelShark), first(firstSample)
{
	auto *timer = new QTimer(this);
	connect(timer, &QTimer::timeout, this, [this] {
		if (!worker.isBusy() && (!current || stampOf(summary) != current->stamp))
			read();
	});
	timer->start(summaryPollMilliseconds);
	connect(host, &Host::recordingsChanged, this, &RunFollower::loadedChanged);
	read();
}

void RunFollower::read()
{
	worker.cancel();
	worker.run([path = summary] { return readRun(path); },
		   [this](const RunPtr &run) { take(run); });
}

// What was read before stays if the summary has gone, or is damaged.
void RunFollower::take(const RunPtr &run)
{
	if (!run->summary) {
		auto kept = std::make_shared<Run>(current ? *current : *run);
		kept->stamp = run->stamp;
		kept->problem = run->problem;
		current = kept;
	} else {
		current = run;
	}
	emit runChanged();
	if (chosen)
		openChosen();
	else if (!opened && host->files().isEmpty())
		openWorst();
}

void RunFollower::openWorst()
{
	for (const Clip &clip : current->clips) {
		if (!clip.path.isEmpty()) {
			chosen = clip;
			openChosen();
			return;
		}
	}
}

// The watch may have renamed its clips since they were listed, so the summary is read first.
void RunFollower::choose(int rank)
{
	chosen = current->clips.at(static_cast<size_t>(rank));
	read();
}

int RunFollower::loadedRank() const
{
	return opened && host->files().contains(opened->path) ? current->find(*opened) : -1;
}

bool RunFollower::isLoaded(const Clip &clip) const
{
	if (!opened || !opened->isOfSameSample(clip) || opened->range.to != clip.range.to)
		return false;
	// The name may have gone to another clip just as it was opened.
	for (const RecordingPtr &recording : host->recordings()) {
		const ksl_summary &trace = *ksl_analysis_summary(recording->analysis.get());
		if (recording->path == opened->path)
			return trace.start <= clip.range.to && clip.range.from <= trace.end;
	}
	return host->files().contains(opened->path);
}

void RunFollower::openChosen()
{
	const int rank = current->find(*chosen);
	const Clip clip = rank < 0 ? *chosen : current->clips[static_cast<size_t>(rank)];
	QString problem;

	if (isLoaded(clip)) {
		first->openOn(clip.sample(), opened->path, FirstSample::AsLoaded);
	} else if (rank < 0) {
		problem = tr("The watch has replaced that clip with a worse one.");
	} else if (clip.path.isEmpty()) {
		problem = tr("Cannot open the clip: %1.").arg(clip.problem);
	} else if (host->openFile(clip.path)) {
		opened = clip;
		first->openOn(clip.sample(), clip.path, FirstSample::NextLoaded);
	} else {
		QTimer::singleShot(busyHostMilliseconds, this, &RunFollower::read);
		return;
	}
	chosen.reset();
	emit problemChanged(problem);
	emit loadedChanged();
}

} // namespace ksl
