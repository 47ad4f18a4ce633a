// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/window/dock.hpp"

#include "plugin/panel/icon.hpp"
#include "plugin/panel/panel.hpp"
#include "plugin/shark-host.hpp"

#include <QAction>
#include <QEvent>
#include <QMainWindow>
#include <QScreen>
#include <QSettings>

namespace ksl {

namespace {

constexpr int narrowest = 430, widest = 520;

struct DockPlace : QSettings {
	DockPlace() : QSettings(QStringLiteral("kslatency"), QStringLiteral("dock")) {}

	const QString area = QStringLiteral("area"), floating = QStringLiteral("floating"),
		      geometry = QStringLiteral("geometry");
};

// KernelShark starts in a window too small to hold a panel as well.
void makeRoom(QMainWindow *main)
{
	const QRect screen = main->screen()->availableGeometry();
	const QSize wanted = main->size().expandedTo(
		screen.size().boundedTo((screen.size() * 0.85).expandedTo({1366, 768})));

	if (main->isMaximized() || main->isFullScreen() || wanted == main->size())
		return;
	main->resize(wanted);
	main->move(screen.center() - main->rect().center());
}

} // namespace

Dock::Dock(QMainWindow *main, std::unique_ptr<SharkHost> host)
	: QDockWidget(QStringLiteral("Latency"), main), main_(main), host_(std::move(host))
{
	setObjectName(QStringLiteral("kslatency"));
	setWindowIcon(icon(QStringLiteral("kslatency")));
	setWidget(new Panel(host_.get(), this));

	QAction *toggle = toggleViewAction();
	toggle->setIcon(windowIcon());
	toggle->setShortcut(QKeySequence(QStringLiteral("Ctrl+L")));
	toggle->setShortcutContext(Qt::ApplicationShortcut);
	host_->window().addToToolsMenu(toggle);

	makeRoom(main);
	restorePlace();
	main->installEventFilter(this);
}

Dock::~Dock()
{
	delete widget(); // before the host that it uses
}

void Dock::restorePlace()
{
	const DockPlace place;
	auto area = static_cast<Qt::DockWidgetArea>(place.value(place.area).toInt() &
						    Qt::AllDockWidgetAreas);
	if (qPopulationCount(static_cast<unsigned int>(area)) != 1)
		area = Qt::RightDockWidgetArea;
	main_->addDockWidget(area, this);

	const QRect saved = place.value(place.geometry).toRect();
	if (place.value(place.floating).toBool()) {
		setFloating(true);
		if (saved.intersects(screen()->availableVirtualGeometry()))
			setGeometry(saved);
	} else if (area == Qt::TopDockWidgetArea || area == Qt::BottomDockWidgetArea) {
		main_->resizeDocks({this}, {saved.height()}, Qt::Vertical);
	} else {
		const int usual = qBound(narrowest, main_->width() / 3, widest);
		main_->resizeDocks({this}, {saved.isValid() ? saved.width() : usual},
				   Qt::Horizontal);
	}
	show();
}

void Dock::savePlace()
{
	DockPlace place;
	place.setValue(place.area, static_cast<int>(main_->dockWidgetArea(this)));
	place.setValue(place.floating, isFloating());
	place.setValue(place.geometry, geometry());
}

bool Dock::eventFilter(QObject *watched, QEvent *event)
{
	if (event->type() == QEvent::Close)
		savePlace();
	return QDockWidget::eventFilter(watched, event);
}

} // namespace ksl
