// SPDX-License-Identifier: LGPL-2.1-only

#include "recording-chooser.hpp"

#include <QFileInfo>

namespace ksl {

RecordingChooser::RecordingChooser(Controller *source, QWidget *parent)
	: QComboBox(parent), controller(source)
{
	setObjectName(QStringLiteral("recording"));
	setAccessibleName(tr("Trace"));
	setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
	connect(this, qOverload<int>(&QComboBox::currentIndexChanged), this, [this](int chosen) {
		controller->setRecording(controller->recordings().at(static_cast<size_t>(chosen)));
	});
	connect(controller, &Controller::choicesChanged, this, &RecordingChooser::showRecordings);
	showRecordings();
}

void RecordingChooser::showRecordings()
{
	const QSignalBlocker blocker(this);
	clear();
	for (const RecordingPtr &recording : controller->recordings()) {
		const int last = count();
		// Files are often all called trace.dat.
		addItem(tr("Trace %1: %2")
				.arg(last + 1)
				.arg(QFileInfo(recording->path).fileName()));
		setItemData(last, plainTooltip(recording->path), Qt::ToolTipRole);
		if (recording == controller->subject().recording)
			setCurrentIndex(last);
	}
	setVisible(count() > 1);
}

} // namespace ksl
