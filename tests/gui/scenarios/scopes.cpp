// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so rt-before.dat
#include "tests/gui/driver/scenario.hpp"

#include <QJsonDocument>
#include <QJsonObject>

enum { wholeTrace, visibleRange, betweenMarkers };

SCENARIO()
{
	expectWorstWakeup();
	const auto all = rowNames().size();

	choose("scope", betweenMarkers);
	EXPECT_CONTAINS(text("detail-min"), "12,097,043 ns");
	EXPECT(rowNames().size() < all);

	// The export is the command line's for the same range, which is exactly that of the sample.
	const QByteArray json = exportJson();
	const QJsonObject wakeup =
		QJsonDocument::fromJson(json)["metrics"]["wakeup"]["all"].toObject();
	const QString to = wakeup["max_at"].toString();
	const QString from =
		QString::number(QString(to).remove('.').toLongLong() - 12097043).insert(2, '.');
	EXPECT(json == kslatency({"report", "--format", "json", "--from", from, "--to", to,
				  "rt-before.dat"}));

	choose("scope", wholeTrace);
	EXPECT_CONTAINS(text("detail-min"), "9,294 ns");

	choose("scope", visibleRange);
	EXPECT(text("detail-min") != "9,294 ns");
	EXPECT_CONTAINS(text("detail-max"), "12,097,043 ns");

	// The scope follows the view, here to a stretch before the sample's end.
	const QRect task = taskGraph(171);
	drag(graphs(), task.bottomLeft() + QPoint(5, -2), task.center());
	EXPECT(text("detail-max") != "12,097,043 ns");
}
