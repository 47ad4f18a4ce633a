// SPDX-License-Identifier: LGPL-2.1-only

#include "threshold-edit.hpp"

namespace ksl {

ThresholdEdit::ThresholdEdit(Controller *source, QWidget *parent)
	: QLineEdit(parent), controller(source)
{
	setObjectName(QStringLiteral("threshold"));
	setToolTip(
		plainTooltip(tr("Samples are amber from this duration, and red from ten times it.\n"
				"Type one such as 200us, or nothing to leave it automatic.")));

	connect(this, &QLineEdit::editingFinished, this, &ThresholdEdit::takeText);
	connect(controller, &Controller::thresholdChanged, this, &ThresholdEdit::showThreshold);
}

void ThresholdEdit::showThreshold()
{
	const QString shown = controller->units().duration(
		controller->userThreshold().value_or(controller->threshold()));
	const bool automatic = !controller->userThreshold();
	const ListingPtr &listing = controller->listing();
	const QString name =
		listing ? QString::fromUtf8(listing->automaticThreshold.name) : QString();
	const bool hasValue = listing && listing->automaticThreshold.value > 0;
	setPlaceholderText(automatic && hasValue ? tr("%1: %2").arg(name, shown) : name);
	shownText = automatic ? QString() : shown;
	setText(shownText);
	const QString widest = controller->units().unit == KSL_UNIT_NS ? tr("888.8 ms") : shown;
	setFixedWidth(fontMetrics().horizontalAdvance(tr("%1: %2").arg(name, widest)) + 16);
}

void ThresholdEdit::takeText()
{
	// What is shown is rounded, and must not replace what was typed.
	if (text() != shownText)
		controller->setThreshold(text());
}

} // namespace ksl
