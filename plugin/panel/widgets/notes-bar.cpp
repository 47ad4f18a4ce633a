// SPDX-License-Identifier: LGPL-2.1-only

#include "notes-bar.hpp"

#include "plugin/panel/icon.hpp"
#include "plugin/panel/model/notes.hpp"
#include "styling.hpp"
#include "threshold-edit.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QPlainTextEdit>
#include <QToolButton>

#include <utility>

namespace ksl {

NotesBar::NotesBar(Controller *source, QWidget *parent)
	: QWidget(parent), controller(source), headline(new QToolButton(this)),
	  fullText(new QPlainTextEdit(this))
{
	headline->setObjectName(QStringLiteral("notes"));

	headline->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
	headline->setAutoRaise(true);
	headline->setCheckable(true);
	headline->setMinimumWidth(1); // a long text must not widen the dock
	fullText->setObjectName(QStringLiteral("notes-text"));
	fullText->setReadOnly(true);
	fullText->setMaximumHeight(6 * fontMetrics().height());

	threshold = new ThresholdEdit(controller, this);
	caption = quietLabel(this);
	caption->setText(tr("Threshold"));
	caption->setBuddy(threshold);

	auto *line = new QHBoxLayout;
	line->addWidget(headline);
	line->addStretch();
	line->addWidget(caption);
	line->addWidget(threshold);
	auto *layout = new QVBoxLayout(this);
	layout->setContentsMargins(0, 0, 0, 0);
	layout->setSpacing(4);
	layout->addLayout(line);
	layout->addWidget(fullText);
	setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);

	connect(headline, &QToolButton::toggled, this, &NotesBar::showNotes);
	connect(controller, &Controller::listingChanged, this, &NotesBar::followListing);
	connect(&controller->setup, &Setup::budgetsChanged, this, &NotesBar::checkBudgets);
	showNotes();
}

// Sorting and filtering keep the table, and change no verdict.
void NotesBar::followListing()
{
	const ListingPtr &listing = controller->listing();
	if (!listing || listing->table != checkedTable.lock())
		checkBudgets();
	showNotes();
}

void NotesBar::checkBudgets()
{
	const ListingPtr &listing = controller->listing();
	worker.cancel();
	if (!listing) {
		verdicts = {};
		return;
	}
	checkedTable = listing->table;
	worker.run([budgets = controller->setup.budgets(),
		    subject = listing->subject](Job &job) { return budgets.check(subject, job); },
		   [this](const Verdicts &found) {
			   verdicts = found;
			   showNotes();
		   });
}

void NotesBar::showNotes()
{
	const ListingPtr &listing = controller->listing();
	const Notes notes = listing ? notesOn(*listing, controller->units(), verdicts) : Notes{};
	const bool any = !notes.headlines.isEmpty();
	headline->setVisible(any);
	headlines = notes.headlines;
	wrapHeadline();
	headline->setToolTip(tr("Click for the details"));
	headline->setIcon(icon(notes.serious ? QStringLiteral("warning") : QStringLiteral("note")));
	fullText->setVisible(any && headline->isChecked());
	fullText->setPlainText(notes.lines.join(QLatin1Char('\n')));
}

// A button does not wrap its text, and would cut it.
void NotesBar::wrapHeadline()
{
	const int iconAndMargins = 3 * fontMetrics().height();
	const int room =
		width() - caption->sizeHint().width() - threshold->width() - iconAndMargins;
	QStringList lines;
	for (const QString &next : std::as_const(headlines)) {
		const QString joined =
			lines.isEmpty() ? next : tr("%1 · %2").arg(lines.last(), next);
		if (!lines.isEmpty() && fontMetrics().horizontalAdvance(joined) <= room)
			lines.last() = joined;
		else
			lines.append(next);
	}
	headline->setText(lines.join(QLatin1Char('\n')));
}

void NotesBar::resizeEvent(QResizeEvent *)
{
	wrapHeadline();
}

} // namespace ksl
