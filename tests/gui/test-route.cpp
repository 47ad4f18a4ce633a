// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/path/band.hpp"

#include <QElapsedTimer>
#include <QTest>

using namespace ksl;

namespace {

constexpr int own = 1;

// The path of task `own`, from time 0.
class Path {
public:
	Path &runs(int pid, unsigned int depth, int64_t length, size_t cause = 1)
	{
		return add(KSL_PART_RAN, task(pid), pid, depth, length, cause);
	}

	Path &behind(const ksl_actor &holder, int pid, unsigned int depth, int64_t length)
	{
		return add(KSL_PART_HELD, holder, pid, depth, length, 0);
	}

	Path &add(ksl_part_kind kind, const ksl_actor &actor, int pid, unsigned int depth,
		  int64_t length, size_t cause)
	{
		const int64_t start = steps_.empty() ? 0 : steps_.back().end;
		steps_.push_back({kind, actor, task(pid), "", nullptr, start, start + length, 3,
				  depth, cause});
		return *this;
	}

	Route route() const
	{
		auto explanation = std::make_shared<ksl_explanation>();
		explanation->sample.pid = own;
		explanation->sample.end = steps_.back().end;
		explanation->path = steps_.data();
		explanation->step_count = steps_.size();
		return {nullptr, explanation};
	}

	static ksl_actor task(int pid) { return {KSL_ACTOR_TASK, "", pid, KSL_NO_PRIO}; }

private:
	std::vector<ksl_path_step> steps_;
};

const ksl_actor interrupt{KSL_ACTOR_IRQ, "", KSL_NO_PID, KSL_NO_PRIO};

const Track &trackOf(const Route &route, int pid)
{
	return route.tracks.at({true, pid});
}

// "0-10 path, 10-30 waits for 2, woken by 2 at 30"
QString summary(const Track &track)
{
	QStringList words;
	for (const Stretch &stretch : track.stretches) {
		const QString roles[] = {"path", "holds",
					 QString("waits for %1").arg(stretch.step->on.pid)};
		words << QString("%1-%2 ").arg(stretch.start).arg(stretch.end) +
				 roles[static_cast<int>(stretch.role)];
	}
	for (const Link &wake : track.wakes)
		words << QString("woken by %1 at %2")
				 .arg(wake.from ? wake.from->id : 0)
				 .arg(wake.time);
	return words.join(", ");
}

QString graphsOf(const Route &route)
{
	QStringList names;
	for (const GraphKey graph : route.graphs)
		names << (graph.isTask ? "" : "CPU") + QString::number(graph.id);
	return names.join(' ');
}

} // namespace

class TestRoute : public QObject {
	Q_OBJECT

private slots:
	void eachSleeperOfAChainWaitsForItsWaker()
	{
		Path path;
		path.runs(own, 0, 10).behind(Path::task(9), 3, 2, 50).runs(3, 2, 5);
		const Route route = path.runs(2, 1, 5).runs(own, 0, 10).route();

		QCOMPARE(summary(trackOf(route, own)),
			 "0-10 path, 10-70 waits for 2, 70-80 path, woken by 2 at 70");
		QCOMPARE(summary(trackOf(route, 2)),
			 "10-65 waits for 3, 65-70 path, woken by 3 at 65");
		QCOMPARE(summary(trackOf(route, 3)), "10-60 path, 60-65 path");
		QCOMPARE(summary(trackOf(route, 9)), "10-60 holds");
		QCOMPARE(graphsOf(route), "1 9 2 3");
	}

	void aWakeByAnInterruptComesFromNoGraph()
	{
		Path path;
		const Route route = path.add(KSL_PART_AWAITED, interrupt, own, 0, 40, 0)
					    .runs(own, 0, 2)
					    .route();
		QCOMPARE(summary(trackOf(route, own)), "0-40 path, 40-42 path, woken by 0 at 40");
		QCOMPARE(graphsOf(route), "1");
	}

	void anInterruptThatIsTheCauseShowsOnItsCpu()
	{
		Path path;
		QCOMPARE(graphsOf(path.behind(interrupt, own, 0, 40).route()), "1 CPU3");
	}

	void aCrowdShowsItsLongestFew()
	{
		Path path;
		for (int pid = 100; pid < 200; pid++)
			path.behind(Path::task(pid), own, 0, pid);
		QCOMPARE(graphsOf(path.route()), "1 199 198 197");
	}

	void aDeepChainKeepsTheCauseAmongItsGraphs()
	{
		Path path;
		path.behind(Path::task(999999), 100001, 100000, 5);
		for (unsigned int depth = 100000; depth-- > 0;)
			path.runs(own + static_cast<int>(depth), depth, 1);
		QCOMPARE(graphsOf(path.route()), "1 999999 2 3 4 5");
	}

	void sliversDoNotSplitAName()
	{
		Path path;
		for (int tick = 0; tick < 5; tick++)
			path.runs(own, 0, 98).behind(interrupt, own, 0, 2);
		const Route route = path.runs(own, 0, 100, 2).route();
		const std::vector<Piece> runs =
			namedRuns(piecesOf(trackOf(route, own), {0, 1, 700}));

		QCOMPARE(runs.size(), size_t{3});
		QVERIFY(runs[0].left == 0 && runs[0].right == 497 && !runs[0].isAlone);
		QVERIFY(runs[2].left == 500 && runs[2].right == 599 && runs[2].isAlone);
	}

	void aCrowdSharesOneName()
	{
		Path path;
		for (int pid = 100; pid < 150; pid++)
			path.behind(Path::task(pid), own, 0, 10);
		const Route route = path.route();
		const std::vector<Piece> runs =
			namedRuns(piecesOf(trackOf(route, own), {0, 1, 700}));
		QVERIFY(runs.size() == 1 && runs[0].width() == 500 && runs[0].isCrowd);
	}

	void aStepWithinOnePixelStillShows()
	{
		Path path;
		const Route route = path.runs(own, 0, 1010).runs(2, 1, 1).runs(own, 0, 900).route();
		const std::vector<Piece> pieces = piecesOf(trackOf(route, 2), {0, 100, 20});
		QVERIFY(pieces.size() == 1 && pieces[0].left == 10 && pieces[0].right == 10);
	}

	void aMillionStepsCostOnlyTheirPixels()
	{
		Path path;
		for (int turn = 0; turn < 500000; turn++)
			path.runs(2, 1, 7).runs(own, 0, 3);
		const Route route = path.route();
		const Track &track = trackOf(route, own);
		const Scale scale{0, 5000, 1000};
		QCOMPARE(track.stretches.size(), size_t{1000000});
		QCOMPARE(piecesOf(track, scale).size(), size_t{1000});
		QCOMPARE(placeLinks(track.wakes, scale).size(), size_t{100});

		// Against a mere look at each stretch, so that a slow machine does not matter.
		const auto fastest = [](const auto &work) {
			qint64 least = INT64_MAX;
			for (int round = 0; round < 10; round++) {
				QElapsedTimer timer;
				timer.start();
				volatile size_t result = work();
				Q_UNUSED(result)
				least = std::min(least, timer.nsecsElapsed());
			}
			return least;
		};
		const qint64 layout = fastest([&] {
			return namedRuns(piecesOf(track, scale)).size() +
			       placeLinks(track.wakes, scale).size();
		});
		const qint64 scan = fastest([&] {
			size_t causes = 0;
			for (const Stretch &stretch : track.stretches)
				causes += stretch.step->cause;
			return causes;
		});
		qInfo("layout: %lld ns; one scan: %lld ns", layout, scan);
		QVERIFY(layout < scan / 2);
	}
};

QTEST_APPLESS_MAIN(TestRoute)
#include "test-route.moc"
