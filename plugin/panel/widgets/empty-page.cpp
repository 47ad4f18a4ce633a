// SPDX-License-Identifier: LGPL-2.1-only

#include "empty-page.hpp"

#include "look.hpp"
#include "plugin/panel/icon.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QLabel>
#include <QPushButton>

namespace ksl {

namespace {

QString recordCommand()
{
	// The first metric is wakeup, whose events supply the other scheduler metrics too.
	return QStringLiteral("trace-cmd record ") +
	       QString::fromUtf8(ksl_builtin_metric(0)->record);
}

} // namespace

EmptyPage::EmptyPage(Host *host, Controller *source, QWidget *parent)
	: QWidget(parent), controller(source), message(plainLabel(this, "message")),
	  command(plainLabel(this, "record-command")),
	  copy(new QPushButton(tr("Copy the command"), this)),
	  again(new QPushButton(tr("Analyse again"), this))
{
	auto *logo = new QLabel(this);
	logo->setPixmap(icon(QStringLiteral("kslatency")).pixmap(56));
	message->setAlignment(Qt::AlignCenter);
	message->setWordWrap(true);
	command->setText(recordCommand());
	command->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
	command->setTextInteractionFlags(Qt::TextSelectableByMouse);
	command->setWordWrap(true);
	command->setFrameShape(QFrame::StyledPanel);
	command->setBackgroundRole(QPalette::Base);
	command->setAutoFillBackground(true);
	command->setMargin(8);
	copy->setObjectName(QStringLiteral("copy-command"));
	again->setObjectName(QStringLiteral("analyse-again"));

	auto *layout = new QVBoxLayout(this);
	layout->setSpacing(12);
	layout->addStretch(2);
	layout->addWidget(logo, 0, Qt::AlignHCenter);
	layout->addWidget(message);
	layout->addWidget(command);
	layout->addWidget(copy, 0, Qt::AlignHCenter);
	layout->addWidget(again, 0, Qt::AlignHCenter);
	layout->addStretch(3);

	connect(copy, &QPushButton::clicked, this,
		[] { QGuiApplication::clipboard()->setText(recordCommand()); });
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
	if (subject.series)
		message->clear();
	else if (lacksEvents)
		message->setText(tr("This trace has no scheduler events, so there is no latency to "
				    "measure.\nRecord them with trace-cmd record:"));
	else if (analysing)
		message->setText(tr("Measuring latency…"));
	else
		message->setText(tr("No trace is analysed. Open one to see who waited longest."));
	command->setVisible(lacksEvents);
	copy->setVisible(lacksEvents);
	again->setVisible(!subject.recording && !analysing);
}

} // namespace ksl
