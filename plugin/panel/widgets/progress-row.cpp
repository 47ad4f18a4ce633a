// SPDX-License-Identifier: LGPL-2.1-only

#include "progress-row.hpp"

#include <QBoxLayout>
#include <QProgressBar>
#include <QPushButton>
#include <QTimer>

namespace ksl {

ProgressRow::ProgressRow(const QString &prefix, QWidget *parent)
	: QWidget(parent), bar(new QProgressBar(this)), cancel(new QPushButton(tr("Cancel"), this))
{
	bar->setObjectName(prefix + QStringLiteral("progress"));
	cancel->setObjectName(prefix + QStringLiteral("cancel"));

	auto *layout = new QHBoxLayout(this);
	layout->setContentsMargins(0, 0, 0, 0);
	layout->addWidget(bar, 1);
	layout->addWidget(cancel);
	hide();
}

ProgressRow::ProgressRow(Host *host, QWidget *parent) : ProgressRow(QString(), parent)
{
	connect(cancel, &QPushButton::clicked, host, &Host::cancelAnalysis);
	connect(host, &Host::progressChanged, this, &ProgressRow::setShare);
}

ProgressRow::ProgressRow(Exports *exports, QWidget *parent)
	: ProgressRow(QStringLiteral("export-"), parent)
{
	auto *timer = new QTimer(this);
	timer->setInterval(100);
	connect(timer, &QTimer::timeout, this, [this, exports] { setShare(exports->progress()); });
	connect(cancel, &QPushButton::clicked, exports, &Exports::cancel);
	// Most exports end before the first tick, so the panel does not flicker.
	connect(exports, &Exports::busyChanged, this, [this, exports, timer] {
		if (exports->isBusy()) {
			timer->start();
		} else {
			timer->stop();
			hide();
		}
	});
}

void ProgressRow::setShare(double done)
{
	setVisible(done >= 0);
	bar->setValue(qRound(std::max(done, 0.0) * bar->maximum()));
}

} // namespace ksl
