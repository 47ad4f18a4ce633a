// SPDX-License-Identifier: LGPL-2.1-only

#include "styling.hpp"

#include <QEvent>
#include <QHeaderView>
#include <QLabel>
#include <QTableView>

namespace ksl {

namespace {

class QuietLabel : public QLabel {
public:
	explicit QuietLabel(QWidget *parent) : QLabel(parent) { fade(); }

private:
	void changeEvent(QEvent *event) override
	{
		if (event->type() == QEvent::PaletteChange)
			fade();
		QLabel::changeEvent(event);
	}

	void fade()
	{
		QPalette faded;
		faded.setColor(QPalette::WindowText, fadedText(palette(), 68));
		setPalette(faded);
	}
};

QLabel *makePlain(QLabel *label, const char *objectName)
{
	label->setObjectName(QString::fromUtf8(objectName));
	label->setTextFormat(Qt::PlainText);
	return label;
}

} // namespace

QColor fadedText(const QPalette &palette, int percent)
{
	QColor color = palette.color(QPalette::Text);
	color.setAlpha(255 * percent / 100);
	return color;
}

QLabel *plainLabel(QWidget *parent, const char *objectName)
{
	return makePlain(new QLabel(parent), objectName);
}

QLabel *quietLabel(QWidget *parent, const char *objectName)
{
	return makePlain(new QuietLabel(parent), objectName);
}

void embolden(QWidget *widget, double scale)
{
	QFont font = widget->font();
	font.setBold(true);
	font.setPointSizeF(QFontInfo(font).pointSizeF() * scale);
	widget->setFont(font);
}

void styleAsList(QTableView *view)
{
	const int line = view->fontMetrics().height();
	view->setSelectionBehavior(QAbstractItemView::SelectRows);
	view->setSelectionMode(QAbstractItemView::SingleSelection);
	view->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
	view->setTabKeyNavigation(false);
	view->setAlternatingRowColors(true);
	view->setShowGrid(false);
	view->setWordWrap(false);
	view->setTextElideMode(Qt::ElideMiddle); // keeps the pid
	view->horizontalHeader()->setHighlightSections(false);
	view->horizontalHeader()->setStretchLastSection(true);
	view->verticalHeader()->hide();
	view->verticalHeader()->setMinimumSectionSize(line);
	view->verticalHeader()->setDefaultSectionSize(line + 6);
}

int widestCell(const QTableView *view, int column)
{
	const QAbstractItemModel *model = view->model();
	int widest = 0;
	for (int row = 0; row < std::min(model->rowCount(), 100); row++)
		widest = std::max(widest, view->fontMetrics().horizontalAdvance(
						  model->index(row, column).data().toString()));
	return widest;
}

} // namespace ksl
