// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so planted/inversion.dat
// kernelshark -p ./plugin-kslatency.so planted/rpc.dat
// kernelshark -p ./plugin-kslatency.so planted/reclaim.dat
#include "tests/gui/driver/scenario.hpp"

#include <QAbstractButton>
#include <QComboBox>
#include <QLabel>
#include <QScrollBar>
#include <QTabWidget>
#include <QTextBrowser>

namespace {

// The texts of the panel's labels and buttons that lack room.
QString clippedTexts()
{
	const QWidget *panel = part("detail-tabs");
	while (!panel->inherits("ksl::Panel"))
		panel = panel->parentWidget();
	QStringList clipped;
	for (const QLabel *label : panel->findChildren<QLabel *>()) {
		const bool fits = label->wordWrap()
					  ? label->heightForWidth(label->width()) <= label->height()
					  : label->sizeHint().width() <= label->width();
		if (label->isVisible() && !fits)
			clipped << label->text();
	}
	for (const QAbstractButton *button : panel->findChildren<QAbstractButton *>())
		if (button->isVisible() && !button->text().isEmpty() &&
		    button->sizeHint().width() > button->width())
			clipped << button->text();
	return QStringLiteral("clipped: [%1]").arg(clipped.join("; "));
}

void look(const QString &name)
{
	screenshot(name);
	EXPECT_CONTAINS(clippedTexts(), "clipped: []");
}

bool showsWithoutScrolling(const char *page, const QString &words)
{
	const auto *lines = part<QTextBrowser>(page);
	const QTextCursor found = lines->document()->find(words);
	return !found.isNull() && lines->viewport()->rect().contains(lines->cursorRect(found));
}

} // namespace

SCENARIO()
{
	const struct {
		const char *name, *row, *cause;
	} problems[] = {{"inversion", "cycle", "video-144"},
			{"rpc", "request", "backup-142"},
			{"reclaim", "lookup", "cache-206 (nice 0) in page faults"}};
	const auto &problem = problems[run - 1];
	const QString name = problem.name;

	waitForTable();
	choose("metric", "marker");
	clickRow(problem.row);
	trigger("jump-worst");
	EXPECT_CONTAINS(text("why-headline"), problem.row);
	look("why-" + name);
	EXPECT(part("why-bar")->accessibleDescription().startsWith(problem.cause));
	EXPECT(showsWithoutScrolling("why-lines", "Critical path"));

	const QString sentence = text("why-headline");
	const qint64 duration = markerDelta();
	click(part("why-bar"), {20, 5});
	EXPECT(part("why-back")->isVisible());
	EXPECT(text("why-headline") == sentence && markerDelta() == duration);
	QScrollBar *scroll = part<QTextBrowser>("why-lines")->verticalScrollBar();
	scroll->setValue(scroll->pageStep());
	look("why-drilled-" + name);

	part<QTabWidget>("detail-tabs")->setCurrentIndex(3);
	EXPECT_CONTAINS(text("blame-headline"), " in all");
	EXPECT(part("blame-bar")->accessibleDescription().startsWith(problem.cause));
	look("blame-" + name);
	part<QAbstractButton>("blame-by-function")->click();
	EXPECT_CONTAINS(part<QTextBrowser>("blame-lines")->toPlainText(), "Root causes");
	look("blame-by-function-" + name);

	trigger("explain-span");
	EXPECT_CONTAINS(text("why-note"), "From ");
	EXPECT(part("why-bar")->accessibleDescription().startsWith(problem.cause));
	EXPECT(markerDelta() == duration);
	look("span-" + name);

	for (int metric = 0; run == 1 && metric < itemCount("metric"); metric++) {
		if (part<QComboBox>("metric")->itemText(metric).contains(' '))
			continue;
		choose("metric", metric);
		EXPECT_CONTAINS(clippedTexts(), "clipped: []");
	}
}
