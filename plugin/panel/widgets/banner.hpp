// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include <QWidget>

class QLabel;

namespace ksl {

// A tinted message that the user can dismiss. It takes no room while it has none.
class Banner : public QWidget {
public:
	Banner(const char *labelName, QWidget *parent);

	void setMessage(const QString &message, bool warning);

protected:
	void paintEvent(QPaintEvent *event) override;

private:
	QLabel *label;
	QColor tint;
};

} // namespace ksl
