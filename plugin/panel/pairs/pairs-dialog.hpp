// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include "plugin/host.hpp"

#include <QDialog>

namespace ksl {

// Adds, edits and removes the host's pairs. Each change takes effect at once.
class PairsDialog : public QDialog {
	Q_OBJECT

public:
	// The recording, which may be null, gives the events and fields that are offered.
	PairsDialog(Host *host, RecordingPtr recording, QWidget *parent);

signals:
	// A pair was added or changed. Its metric exists once the host has analysed again.
	void pairChosen(const QString &name);

private:
	Host *host_;
	RecordingPtr recording_;
};

} // namespace ksl
