// SPDX-License-Identifier: LGPL-2.1-only
#include "word-edit.hpp"

#include "plugin/panel/widgets/styling.hpp"

#include <QAction>
#include <QCompleter>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QStandardItemModel>
#include <QTableView>

namespace ksl {

namespace {

constexpr int shownOffers = 12;

bool isInWord(QChar character)
{
	return character.isLetterOrNumber() || character == QLatin1Char('_') ||
	       character == QLatin1Char(':');
}

QIcon arrowIcon(const QPalette &palette)
{
	QPixmap picture(32, 32);
	picture.fill(Qt::transparent);
	QPainter painter(&picture);
	painter.setRenderHint(QPainter::Antialiasing);
	painter.setPen(Qt::NoPen);
	painter.setBrush(fadedText(palette, 68));
	painter.drawPolygon(QPolygon({QPoint(8, 12), QPoint(24, 12), QPoint(16, 21)}));
	painter.end();
	return picture;
}

} // namespace

WordEdit::WordEdit(Offers offers, QWidget *parent)
	: QLineEdit(parent), offers_(std::move(offers)), model_(new QStandardItemModel(0, 2, this)),
	  completer_(new QCompleter(model_, this))
{
	auto *list = new QTableView;
	completer_->setPopup(list);
	completer_->setWidget(this);
	completer_->setCompletionMode(QCompleter::UnfilteredPopupCompletion);
	completer_->setMaxVisibleItems(shownOffers);
	styleAsList(list);
	list->horizontalHeader()->hide();
	list->horizontalHeader()->setStretchLastSection(false);
	list->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
	list->setColumnWidth(1, fontMetrics().horizontalAdvance(QStringLiteral("888,888,888")));

	QAction *arrow = addAction(arrowIcon(palette()), TrailingPosition);
	arrow->setToolTip(tr("Show the choices"));
	connect(arrow, &QAction::triggered, this, [this] {
		setFocus();
		offer({});
	});
	connect(this, &QLineEdit::textEdited, this, &WordEdit::follow);
	connect(completer_, qOverload<const QString &>(&QCompleter::activated), this,
		&WordEdit::take);
}

// The start and length of the word at the cursor.
std::pair<int, int> WordEdit::wordAtCursor() const
{
	const QString line = text();
	int from = cursorPosition(), to = from;
	while (from > 0 && isInWord(line[from - 1]))
		from--;
	while (to < line.size() && isInWord(line[to]))
		to++;
	return {from, to - from};
}

void WordEdit::offer(const QString &part)
{
	std::vector<Completion> found = offers_();
	found.erase(std::remove_if(found.begin(), found.end(),
				   [&](const Completion &one) {
					   return !one.word.contains(part, Qt::CaseInsensitive);
				   }),
		    found.end());
	if (found.empty() || (found.size() == 1 && found[0].word == part)) {
		completer_->popup()->hide();
		return;
	}

	// The completer would look through the whole model again for each cell.
	const QSignalBlocker quiet(model_);
	int exact = 0;
	model_->setRowCount(0);
	for (const Completion &one : found) {
		auto *word = new QStandardItem(one.word), *remark = new QStandardItem(one.remark);
		word->setForeground(fadedText(palette(), one.faded ? 50 : 100));
		remark->setForeground(fadedText(palette(), one.faded ? 50 : 68));
		remark->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
		if (one.word == part)
			exact = model_->rowCount();
		model_->appendRow({word, remark});
	}
	completer_->setCompletionPrefix({});
	// The completer sizes its list by the rows' hint, not by their height.
	auto *list = static_cast<QTableView *>(completer_->popup());
	list->verticalHeader()->setDefaultSectionSize(completer_->popup()->sizeHintForRow(0));
	completer_->complete();
	list->setCurrentIndex(completer_->completionModel()->index(exact, 0));
}

void WordEdit::follow()
{
	const auto [from, length] = wordAtCursor();
	if (length)
		offer(text().mid(from, length));
	else
		completer_->popup()->hide();
	emit edited();
}

void WordEdit::take(const QString &word)
{
	const auto [from, length] = wordAtCursor();
	setText(text().replace(from, length, word));
	setCursorPosition(from + static_cast<int>(word.size()));
	emit edited();
}

void WordEdit::keyPressEvent(QKeyEvent *event)
{
	const int key = event->key();
	const bool choosing = completer_->popup()->isVisible();

	if (choosing && (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Escape))
		event->ignore(); // the completer acts on these
	else if (!choosing && key == Qt::Key_Down)
		offer({});
	else
		QLineEdit::keyPressEvent(event);
}

} // namespace ksl
