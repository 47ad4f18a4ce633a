// SPDX-License-Identifier: LGPL-2.1-only

#include "export-button.hpp"

#include "file-dialog.hpp"
#include "plugin/panel/icon.hpp"

#include <QClipboard>
#include <QDir>
#include <QFileInfo>
#include <QGuiApplication>
#include <QMenu>

namespace ksl {

ExportButton::ExportButton(Controller *source, QWidget *parent, ComparedRuns runs)
	: QToolButton(parent), controller(source), comparedRuns(std::move(runs))
{
	setText(tr("Export"));
	setIcon(ksl::icon(QStringLiteral("export")));
	setToolTip(comparedRuns ? tr("Save the comparison of every metric")
				: tr("Save the statistics of every metric, for the current scope"));
	setToolButtonStyle(comparedRuns ? Qt::ToolButtonIconOnly : Qt::ToolButtonTextBesideIcon);
	setPopupMode(InstantPopup);
	setMenu(new QMenu(this));
	addFormat(KSL_FORMAT_HTML, tr("HTML"), QStringLiteral("html"));
	addFormat(KSL_FORMAT_JSON, tr("JSON"), QStringLiteral("json"));
	addFormat(KSL_FORMAT_CSV, tr("CSV"), QStringLiteral("csv"));
	addFormat(KSL_FORMAT_JUNIT, tr("JUnit"), QStringLiteral("xml"));
	if (comparedRuns)
		return;
	addClip();
	addCommand();
}

void ExportButton::addClip()
{
	menu()->addSeparator();
	QAction *action = menu()->addAction(tr("Save a clip of this sample…"));
	action->setObjectName(QStringLiteral("export-clip"));
	action->setEnabled(false);
	connect(controller, &Controller::chosenSampleChanged, action,
		[this, action] { action->setEnabled(controller->chosenSample().has_value()); });
	connect(action, &QAction::triggered, this, [this] {
		const RecordingPtr &recording = controller->subject().recording;
		if (!recording)
			return;
		const QString suffix =
			ksl_clip_is_text(ksl_analysis_trace(recording->analysis.get()))
				? QStringLiteral("txt")
				: QStringLiteral("dat");
		const QString name = QFileInfo(recording->path).completeBaseName() +
				     QStringLiteral("-clip.") + suffix;
		askForFile(this, controller, {tr("Save a clip"), suffix, name},
			   [this](const QString &path) { controller->exportClip(path); });
	});
}

void ExportButton::addCommand()
{
	QAction *action = menu()->addAction(tr("Copy the command that opens this sample"));
	action->setObjectName(QStringLiteral("copy-command"));
	action->setEnabled(false);
	connect(controller, &Controller::chosenSampleChanged, action, [this, action] {
		action->setEnabled(controller->chosenSample() && !controller->chosenIsSpan());
	});
	connect(action, &QAction::triggered, this, &ExportButton::copyCommand);
}

// It names the trace without its folder, which a colleague does not have.
void ExportButton::copyCommand()
{
	const std::optional<ksl_sample> &sample = controller->chosenSample();
	if (!sample)
		return;
	const QFileInfo trace(QDir::cleanPath(controller->subject().recording->path));
	const std::unique_ptr<char, void (*)(void *)> command(
		ksl_view_command(QFile::encodeName(trace.fileName()).constData(), &*sample), free);
	if (!command)
		return;
	const QString text = QString::fromUtf8(command.get());
	QGuiApplication::clipboard()->setText(text);
	emit controller->statusChanged(tr("Copied: %1").arg(text), false);
}

void ExportButton::addFormat(ksl_format format, const QString &title, const QString &suffix)
{
	QAction *action = menu()->addAction(tr("As %1…").arg(title));
	action->setObjectName(
		(comparedRuns ? QStringLiteral("compare-export-") : QStringLiteral("export-")) +
		suffix);
	connect(action, &QAction::triggered, this,
		[this, format, title, suffix] { exportAs(format, title, suffix); });
	if (format != KSL_FORMAT_JUNIT)
		return;
	const auto followBudgets = [this, action, title] {
		action->setEnabled(!controller->setup.budgets().rules().isEmpty());
		action->setText((action->isEnabled() ? tr("As %1…") : tr("As %1 (needs a budget)"))
					.arg(title));
	};
	connect(&controller->setup, &Setup::budgetsChanged, action, followBudgets);
	followBudgets();
}

void ExportButton::exportAs(ksl_format format, const QString &title, const QString &suffix)
{
	const RecordingPtr recording =
		comparedRuns ? comparedRuns()[1] : controller->subject().recording;
	if (!recording)
		return;
	const QString name =
		QFileInfo(recording->path).completeBaseName() +
		(comparedRuns ? QStringLiteral("-changes.") : QStringLiteral("-latency.")) + suffix;
	askForFile(this, controller, {tr("Export as %1").arg(title), suffix, name},
		   [this, format](const QString &path) {
			   if (!comparedRuns)
				   controller->exportReport(format, path);
			   else if (const auto [before, after] = comparedRuns(); before && after)
				   controller->exportComparison(before, after, format, path);
		   });
}

} // namespace ksl
