// SPDX-License-Identifier: LGPL-2.1-only

#include "progress-row.hpp"

#include <QBoxLayout>
#include <QProgressBar>
#include <QPushButton>

namespace ksl {

ProgressRow::ProgressRow(Host *host, QWidget *parent) : QWidget(parent)
{
	auto *bar = new QProgressBar(this);
	bar->setObjectName(QStringLiteral("progress"));
	auto *cancel = new QPushButton(tr("Cancel"), this);
	cancel->setObjectName(QStringLiteral("cancel"));

	auto *layout = new QHBoxLayout(this);
	layout->setContentsMargins(0, 0, 0, 0);
	layout->addWidget(bar, 1);
	layout->addWidget(cancel);
	hide();

	connect(cancel, &QPushButton::clicked, host, &Host::cancelAnalysis);
	connect(host, &Host::progressChanged, this, [this, bar](double done) {
		setVisible(done >= 0);
		bar->setValue(qRound(std::max(done, 0.0) * bar->maximum()));
	});
}

} // namespace ksl
