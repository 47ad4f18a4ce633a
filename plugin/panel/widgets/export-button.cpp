// SPDX-License-Identifier: LGPL-2.1-only

#include "export-button.hpp"

#include "plugin/panel/icon.hpp"

#include <QFileDialog>
#include <QMenu>

namespace ksl {

ExportButton::ExportButton(Controller *source, QWidget *parent)
	: QToolButton(parent), controller(source)
{
	setText(tr("Export"));
	setIcon(ksl::icon(QStringLiteral("export")));
	setToolTip(tr("Save the statistics of every metric, for the current scope"));
	setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
	setPopupMode(InstantPopup);
	setMenu(new QMenu(this));
	addFormat(KSL_FORMAT_JSON, QStringLiteral("json"));
	addFormat(KSL_FORMAT_CSV, QStringLiteral("csv"));
}

void ExportButton::addFormat(ksl_format format, const QString &suffix)
{
	QAction *action = menu()->addAction(tr("As %1…").arg(suffix.toUpper()));
	action->setObjectName(QStringLiteral("export-") + suffix);
	connect(action, &QAction::triggered, this,
		[this, format, suffix] { askForFile(format, suffix); });
}

void ExportButton::askForFile(ksl_format format, const QString &suffix)
{
	const RecordingPtr &recording = controller->subject().recording;
	if (!recording)
		return;
	const QFileInfo trace(recording->path);
	auto *dialog =
		new QFileDialog(this, tr("Export as %1").arg(suffix.toUpper()),
				folder.isEmpty() ? trace.absolutePath() : folder,
				tr("%1 (*.%2);;All files (*)").arg(suffix.toUpper(), suffix));
	dialog->setAttribute(Qt::WA_DeleteOnClose);
	dialog->setAcceptMode(QFileDialog::AcceptSave);
	dialog->setDefaultSuffix(suffix);
	dialog->selectFile(trace.completeBaseName() + QStringLiteral("-latency.") + suffix);
	connect(dialog, &QFileDialog::fileSelected, this, [this, format](const QString &path) {
		folder = QFileInfo(path).absolutePath();
		controller->exportReport(format, path);
	});
	dialog->open();
}

} // namespace ksl
