// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "causes.hpp"
#include "plugin/panel/model/controller.hpp"
#include "plugin/panel/widgets/segment-bar.hpp"

#include <QWidget>

#include <functional>

class QBoxLayout;
class QLabel;
class QTextBrowser;
class QToolButton;

namespace ksl {

// What an explanation and blame share: a headline, a bar of causes, lines of which some can be
// clicked, and "Copy as text". All that it is given is plain text.
class CausePage : public QWidget {
protected:
	using Action = std::function<void()>;

	// Parts of some time, largest first. With `ofSamples`, each says in how many it occurs.
	struct Ranking {
		const ksl_part *parts;
		size_t count;
		uint64_t ofSamples = 0;

		// How many of the first are worth reading before all else.
		size_t notable() const;
		bool readsAs(const Ranking &other) const;
	};

	// Its parts are named "NAME-headline", "NAME-bar", "NAME-lines", "NAME-note", "NAME-copy".
	CausePage(Controller *source, const QString &name, QWidget *parent);

	// Fills the page, from begin() to end().
	virtual void write() = 0;
	void changeEvent(QEvent *event) override;

	void begin(const QString &headlineText, const QString &noteText = {},
		   const QString &textToCopy = {});
	// Fills the bar, and lists the notable causes.
	void addMainCauses(const Ranking &causes);
	// Lists what addMainCauses() left out.
	void addSmallCauses(const Ranking &causes);
	// The notable parts, and the sum of the others.
	void addRanking(const QString &title, const Ranking &ranking);
	// The steps at these places of the path.
	void addSteps(const ksl_explanation &explanation, const std::vector<size_t> &places);
	void addHeading(const QString &text);
	void addLine(const QString &text);
	void addLink(const QString &before, const QString &text, const QString &after,
		     Action action);
	void addFinding(const QString &text);
	void addAside(const QString &text);
	void addCode(const QString &text);
	void end();

	QToolButton *addButton(const QString &name, const QString &text, const Action &action);
	Action goingTo(const Place &place);

	Controller *controller;
	Worker worker;

private:
	enum class Rest { LeftOut, Summed };

	// Lists the parts from `first` up to `named`.
	void addParts(const Ranking &ranking, size_t first, size_t named, Rest rest);
	SegmentBar::Segment segmentOf(const ksl_part &part) const;
	SegmentBar::Segment restOf(const Ranking &ranking, size_t first) const;
	QString linkTo(const QString &text, Action action);
	QString quiet(const QString &text) const;

	QLabel *headline, *note;
	SegmentBar *bar;
	QTextBrowser *lines;
	QBoxLayout *footer;
	QToolButton *copy = nullptr;
	QString html, copied;
	std::vector<Action> links, segmentActions;
};

} // namespace ksl
