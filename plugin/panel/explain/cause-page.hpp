// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "causes.hpp"
#include "plugin/panel/model/controller.hpp"

#include <QWidget>

#include <functional>

class QBoxLayout;
class QLabel;
class QTextBrowser;
class QToolButton;

namespace ksl {

class SegmentBar;

// What an explanation and blame share: a headline, a bar of causes, lines of which some can be
// clicked, and "Copy as text". All that it is given is plain text.
class CausePage : public QWidget {
protected:
	using Action = std::function<void()>;

	// Its parts are named "NAME-headline", "NAME-bar", "NAME-lines", "NAME-note", "NAME-copy".
	CausePage(Controller *source, const QString &name, QWidget *parent);

	// Fills the page, from begin() to end().
	virtual void write() = 0;
	void changeEvent(QEvent *event) override;

	void begin(const QString &headlineText, const QString &noteText = {},
		   const QString &textToCopy = {});
	// With `ofSamples`, each cause says in how many of them it occurs.
	void addCauses(const ksl_part *causes, size_t count, uint64_t ofSamples = 0);
	void addLine(const QString &text);
	void addLink(const QString &before, const QString &text, const QString &after,
		     Action action);
	void addFinding(const QString &text);
	void addAside(const QString &text);
	void addCode(const QString &text);
	void end();

	QToolButton *addButton(const QString &name, const QString &text, const Action &action);
	virtual void goTo(const Place &place);

	Controller *controller;
	Worker worker;

private:
	void follow(size_t link);
	QString linkTo(const QString &text, Action action);
	QString quiet(const QString &text) const;

	QLabel *headline, *note;
	SegmentBar *bar;
	QTextBrowser *lines;
	QBoxLayout *footer;
	QToolButton *copy = nullptr;
	QString html, copied;
	std::vector<Action> links; // those of the causes come first, in the bar's order
};

} // namespace ksl
