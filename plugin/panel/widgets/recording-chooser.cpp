// SPDX-License-Identifier: LGPL-2.1-only

#include "recording-chooser.hpp"

#include <QFileInfo>

#include <algorithm>

namespace ksl {

void listRecordings(QComboBox *chooser, const std::vector<RecordingPtr> &recordings)
{
	chooser->clear();
	for (const RecordingPtr &recording : recordings) {
		const int last = chooser->count();
		// Files are often all called trace.dat.
		chooser->addItem(QObject::tr("Trace %1: %2")
					 .arg(last + 1)
					 .arg(QFileInfo(recording->path).fileName()));
		chooser->setItemData(last, plainTooltip(recording->path), Qt::ToolTipRole);
	}
}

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
	const std::vector<RecordingPtr> &loaded = controller->recordings();
	listRecordings(this, loaded);
	const auto current =
		std::find(loaded.begin(), loaded.end(), controller->subject().recording);
	setCurrentIndex(static_cast<int>(current - loaded.begin()));
}

} // namespace ksl
