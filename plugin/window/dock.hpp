// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include <QDockWidget>

#include <memory>

class QMainWindow;

namespace ksl {

class SharkHost;

// The "Latency" dock. It belongs to the window, owns the host and the panel, and remembers its
// place.
class Dock : public QDockWidget {
public:
	Dock(QMainWindow *main, std::unique_ptr<SharkHost> host);
	~Dock() override;

protected:
	bool eventFilter(QObject *watched, QEvent *event) override;

private:
	void restorePlace();
	void savePlace();

	QMainWindow *main_;
	std::unique_ptr<SharkHost> host_;
};

} // namespace ksl
