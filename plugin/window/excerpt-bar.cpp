// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/window/excerpt-bar.hpp"

#include "plugin/panel/widgets/styling.hpp"

#include <QLabel>
#include <QMainWindow>

namespace ksl {

ExcerptBar::ExcerptBar(QMainWindow *main)
	: QToolBar(main), label_(plainLabel(this, "window-text")),
	  earlier_(addAction(tr("Earlier"))), later_(addAction(tr("Later")))
{
	setObjectName(QStringLiteral("window-bar"));
	setMovable(false);
	setStyleSheet(QStringLiteral("QToolBar { border: 0; background: rgba(91, 155, 213, 60) }"));
	toggleViewAction()->setVisible(false);
	label_->setIndent(label_->fontMetrics().height());
	label_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
	label_->setMinimumWidth(1); // a long text must not widen the window
	addWidget(label_);
	connect(earlier_, &QAction::triggered, this, [this] { emit stepAsked(false); });
	connect(later_, &QAction::triggered, this, [this] { emit stepAsked(true); });
	main->addToolBar(this);
	hide();
}

void ExcerptBar::present(const QString &text, bool hasEarlier, bool hasLater)
{
	label_->setText(text);
	earlier_->setEnabled(hasEarlier);
	later_->setEnabled(hasLater);
	setVisible(!text.isEmpty());
}

} // namespace ksl
