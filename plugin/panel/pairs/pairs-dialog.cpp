// SPDX-License-Identifier: LGPL-2.1-only
#include "pairs-dialog.hpp"

namespace ksl {

PairsDialog::PairsDialog(Host *host, RecordingPtr recording, QWidget *parent)
	: QDialog(parent), host_(host), recording_(std::move(recording))
{
	setObjectName(QStringLiteral("pairs-dialog"));
	setWindowTitle(QStringLiteral("Pairs of Events"));
}

} // namespace ksl
