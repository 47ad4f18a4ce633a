// SPDX-License-Identifier: LGPL-2.1-only

#include "empty-page.hpp"

#include "plugin/panel/icon.hpp"
#include "plugin/panel/model/notes.hpp"
#include "styling.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>

namespace ksl {

namespace {

QString recordCommand()
{
	// The first metric is wakeup, whose events supply the other scheduler metrics too.
	return QString::fromUtf8(ksl_builtin_metric(0)->record);
}

QPushButton *buttonFor(QAction *action, QWidget *parent)
{
	auto *button = new QPushButton(action->text(), parent);
	button->setObjectName(action->objectName() + QStringLiteral("-button"));
	QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
	return button;
}

QString notesOnPairs(const Recording &recording)
{
	QStringList lines;
	for (const ksl_series *series : seriesOf(recording))
		if (const char *note = ksl_series_note(series))
			lines.append(QStringLiteral("%1: %2").arg(metricName(series),
								  QString::fromUtf8(note)));
	constexpr int mostLines = 4;
	return lines.mid(0, mostLines).join(QLatin1Char('\n'));
}

} // namespace

EmptyPage::EmptyPage(Host *kernelShark, Controller *source, const SetupMenu *setup, QWidget *parent)
	: QWidget(parent), host(kernelShark), controller(source),
	  message(plainLabel(this, "message")), command(plainLabel(this, "record-command")),
	  pairNotes(quietLabel(this, "pair-notes")), traceNotes(new QPlainTextEdit(this)),
	  copy(new QPushButton(tr("Copy the command"), this)),
	  open(new QPushButton(tr("Open a trace…"), this)),
	  again(new QPushButton(tr("Analyse again"), this)),
	  pairs(buttonFor(setup->editPairs, this)), config(buttonFor(setup->loadConfig, this))
{
	auto *logo = new QLabel(this);
	logo->setPixmap(icon(QStringLiteral("kslatency")).pixmap(56));
	message->setAlignment(Qt::AlignCenter);
	message->setWordWrap(true);
	pairNotes->setWordWrap(true);
	command->setText(recordCommand());
	command->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
	command->setTextInteractionFlags(Qt::TextSelectableByMouse);
	command->setWordWrap(true);
	command->setFrameShape(QFrame::StyledPanel);
	command->setBackgroundRole(QPalette::Base);
	command->setAutoFillBackground(true);
	command->setMargin(8);
	traceNotes->setObjectName(QStringLiteral("trace-notes"));
	traceNotes->setReadOnly(true);
	copy->setObjectName(QStringLiteral("copy-command"));
	open->setObjectName(QStringLiteral("open-trace"));
	again->setObjectName(QStringLiteral("analyse-again"));

	auto *layout = new QVBoxLayout(this);
	layout->setSpacing(12);
	layout->addStretch(2);
	layout->addWidget(logo, 0, Qt::AlignHCenter);
	layout->addWidget(message);
	layout->addWidget(command);
	layout->addWidget(copy, 0, Qt::AlignHCenter);
	layout->addWidget(again, 0, Qt::AlignHCenter);
	layout->addWidget(open, 0, Qt::AlignHCenter);
	layout->addSpacing(12);
	layout->addWidget(pairs, 0, Qt::AlignHCenter);
	layout->addWidget(config, 0, Qt::AlignHCenter);
	layout->addWidget(pairNotes);
	layout->addWidget(traceNotes, 6);
	layout->addStretch(3);

	connect(copy, &QPushButton::clicked, this,
		[] { QGuiApplication::clipboard()->setText(recordCommand()); });
	connect(open, &QPushButton::clicked, host, &Host::askForFile);
	connect(host, &Host::noticeChanged, this, &EmptyPage::showState);
	connect(again, &QPushButton::clicked, host, &Host::analyseAgain);
	connect(host, &Host::progressChanged, this, [this](double done) {
		analysing = done >= 0;
		showState();
	});
	connect(controller, &Controller::choicesChanged, this, &EmptyPage::showState);
	showState();
}

void EmptyPage::showState()
{
	const Subject &subject = controller->subject();
	const bool lacksEvents = subject.recording && !subject.series;
	const bool isCoreSight = lacksEvents && coreSightOf(*subject.recording);
	const Notes notes = lacksEvents ? notesOn(*subject.recording) : Notes{};
	if (subject.series)
		message->clear();
	else if (isCoreSight)
		message->setText(tr("This CoreSight capture has no durations to measure."));
	else if (lacksEvents)
		message->setText(tr(
			"This trace has no scheduler events, nor those of any other built-in metric. You can still measure the time between any two of its events, or record again:"));
	else if (analysing)
		message->setText(tr("Measuring latency…"));
	else if (!host->files().isEmpty())
		message->setText(tr("This trace is not analysed."));
	else
		message->setText(tr("Open a trace to see who waited longest."));
	traceNotes->setPlainText(notes.lines.join(QLatin1Char('\n')));
	traceNotes->setVisible(!notes.lines.isEmpty());
	command->setVisible(lacksEvents && !isCoreSight);
	copy->setVisible(lacksEvents && !isCoreSight);
	pairs->setVisible(lacksEvents);
	config->setVisible(lacksEvents);
	pairNotes->setText(lacksEvents ? notesOnPairs(*subject.recording) : QString());
	again->setVisible(!subject.recording && !analysing && !host->files().isEmpty());
	open->setVisible(!subject.recording && !analysing);
}

} // namespace ksl
