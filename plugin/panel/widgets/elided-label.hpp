// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include <QLabel>

namespace ksl {

// One quiet line of plain text, cut to the room that there is.
class ElidedLabel : public QLabel {
public:
	ElidedLabel(const char *name, QWidget *parent);

protected:
	void paintEvent(QPaintEvent *event) override;
};

} // namespace ksl
