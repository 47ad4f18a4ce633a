// SPDX-License-Identifier: LGPL-2.1-only

// Works KernelShark's own window. It shares no code with the plugin, so that it can judge it.
#include "tests/gui/driver/scenario.hpp"

#include <libkshark.h>

#include <QtTest/QtTestWidgets>
#include <QtWidgets>

#include <dlfcn.h>

namespace gui {

namespace {

constexpr int graphMargin = 15;

QObject *byClass(const QObject *parent, const char *name)
{
	for (QObject *child : parent->findChildren<QObject *>())
		if (child->inherits(name))
			return child;
	fail(QString("KernelShark has no %1").arg(name));
}

QWidget *shownTopLevel(const char *className)
{
	for (QWidget *widget : QApplication::topLevelWidgets())
		if (widget->inherits(className) && widget->isVisible())
			return widget;
	return nullptr;
}

// Calls `act` with each such window that appears while the returned timer lives.
QTimer *whenShown(const char *className, const std::function<void(QWidget *)> &act)
{
	auto *timer = new QTimer(window());
	QObject::connect(timer, &QTimer::timeout, [=] {
		if (QWidget *widget = shownTopLevel(className))
			act(widget);
	});
	timer->start(10);
	return timer;
}

void applyCheckBoxes(const QString &action, int streamId, const QVector<int> &values)
{
	trigger(action);
	QWidget *dialog = shownTopLevel("KsWidgetsLib::KsCheckBoxDialog");
	EXPECT(dialog && QMetaObject::invokeMethod(dialog, "apply", Q_ARG(int, streamId),
						   Q_ARG(QVector<int>, values)));
	dialog->close();
}

QRect findGraph(int streamId, int cpu, int pid)
{
	using PlotInfo = bool(QWidget *, const QPoint &, int *, int *, int *);
	static auto *plotInfo = reinterpret_cast<PlotInfo *>(
		dlsym(RTLD_DEFAULT, "_ZN10KsGLWidget11getPlotInfoERK6QPointPiS3_S3_"));
	const QImage image = graphImage();
	QWidget *widget = graphs();
	QRect rows;

	for (int y = 0; y < widget->height(); y++) {
		int shown[3];
		if (plotInfo(widget, {0, y}, &shown[0], &shown[1], &shown[2]) &&
		    shown[0] == streamId && shown[1] == cpu && shown[2] == pid)
			rows |= QRect(0, y, widget->width() - graphMargin, 1);
	}
	if (rows.isNull())
		return rows;
	// The time axis starts above the graphs' first pixel.
	for (int x = 0; x < image.width() && !rows.left(); x++)
		if (qGray(image.pixel(x, 31)) < 200)
			rows.setLeft(x);
	return rows;
}

int columnCalled(const QString &title)
{
	const QAbstractItemModel *model = eventList()->model();
	for (int column = 0; column < model->columnCount(); column++)
		if (model->headerData(column, Qt::Horizontal) == title)
			return column;
	fail("the event list has no column " + title);
}

} // namespace

bool isLoading()
{
	return shownTopLevel("KsWidgetsLib::KsProgressBar");
}

void trigger(const QString &action)
{
	for (QAction *candidate : window()->findChildren<QAction *>()) {
		if (candidate->text() == action || candidate->objectName() == action) {
			EXPECT(candidate->isEnabled());
			candidate->trigger();
			return;
		}
	}
	press(action);
}

void chooseFile(const QString &action, const QString &path)
{
	bool chosen = false;
	const QTimer *timer = whenShown("QFileDialog", [&](QWidget *dialog) {
		dialog->findChild<QLineEdit *>("fileNameEdit")
			->setText(QFileInfo(path).absoluteFilePath());
		chosen = QMetaObject::invokeMethod(dialog, "accept");
	});
	trigger(action);
	EXPECT(chosen);
	delete timer;
}

const int &dismissErrors()
{
	static int count;
	whenShown("QErrorMessage", [](QWidget *box) { count += box->close(); });
	return count;
}

void reload()
{
	QMetaObject::invokeMethod(byClass(window(), "KsPluginManager"), "dataReload");
}

void setPluginOn(int streamId, bool on)
{
	kshark_context *context = nullptr;
	QVector<int> states;

	kshark_instance(&context);
	for (const kshark_dpi_list *plugin = context->stream[streamId]->plugins; plugin;
	     plugin = plugin->next)
		states << (plugin->interface->name == QString("kslatency") ? on : true);
	applyCheckBoxes("Manage Plotting plugins", streamId, states);
}

void showOnlyCpu(int streamId, int cpu)
{
	applyCheckBoxes("Show CPUs", streamId, {cpu});
}

void addTaskGraph(int pid)
{
	QMetaObject::invokeMethod(byClass(window(), "KsTraceViewer"), "addTaskPlot", Q_ARG(int, 0),
				  Q_ARG(int, pid));
	EXPECT(!taskGraph(pid).isNull());
}

void setTimeOffset(int streamId, double microseconds)
{
	trigger("Add Time Offset");
	QWidget *dialog = shownTopLevel("KsWidgetsLib::KsTimeOffsetDialog");
	EXPECT(dialog && QMetaObject::invokeMethod(dialog, "apply", Q_ARG(int, streamId),
						   Q_ARG(double, microseconds)));
	dialog->close();
}

QWidget *graphs()
{
	return static_cast<QWidget *>(byClass(window(), "KsGLWidget"));
}

QImage graphImage()
{
	return graphs()->grab().toImage();
}

QRect cpuGraph(int cpu, int streamId)
{
	return findGraph(streamId, cpu, -1);
}

QRect taskGraph(int pid, int streamId)
{
	return findGraph(streamId, -1, pid);
}

bool isInSight(const QRect &graph)
{
	const QRect sight = graphs()->visibleRegion().boundingRect();
	return !graph.isNull() && sight.top() <= graph.top() && graph.bottom() <= sight.bottom();
}

void click(QWidget *widget, QPoint point)
{
	QTest::mouseClick(widget, Qt::LeftButton, {}, point);
}

void hover(QWidget *widget, QPoint point)
{
	QMouseEvent move(QEvent::MouseMove, point, widget->mapToGlobal(point), Qt::NoButton,
			 Qt::NoButton, {});
	QCoreApplication::sendEvent(widget, &move);
}

void drag(QWidget *widget, QPoint from, QPoint to)
{
	QTest::mousePress(widget, Qt::LeftButton, {}, from);
	QTest::mouseRelease(widget, Qt::LeftButton, {}, to);
}

QString tooltip(QWidget *widget, QPoint point)
{
	// A hidden tooltip lingers, so a known one is shown first.
	const QString none = "none";
	QHelpEvent event(QEvent::ToolTip, point, widget->mapToGlobal(point));
	QToolTip::showText(event.globalPos(), none, widget);
	QApplication::sendEvent(widget, &event);
	return QToolTip::text() == none
		       ? QString()
		       : QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText();
}

QPoint findMarker(const QRect &graph, const QString &text)
{
	QWidget *widget = graphs();
	for (QPoint point = graph.topLeft(); point.x() <= graph.right(); point.rx() += 4)
		if (tooltip(widget, point).contains(text))
			return point;
	return {};
}

QAbstractItemView *eventList()
{
	return static_cast<QAbstractItemView *>(byClass(window(), "KsTableView"));
}

int markerRow(const QString &marker)
{
	for (QPushButton *button : window()->findChildren<QPushButton *>())
		if (button->text() == "Marker " + marker)
			button->click();
	return eventList()->selectionModel()->selectedRows().value(0).row();
}

qint64 markerDelta()
{
	// It is the only label with nine decimals.
	const QRegularExpression delta(R"(^\d+\.\d{3} \d{3} \d{3}$)");
	for (const QLabel *label : byClass(window(), "KsTraceGraph")->findChildren<QLabel *>())
		if (label->text().contains(delta))
			return label->text().remove(' ').remove('.').toLongLong();
	return -1;
}

QString eventCell(int row, const QString &column)
{
	return eventList()->model()->index(row, columnCalled(column)).data().toString();
}

QPoint eventPoint(int row)
{
	const QModelIndex index = eventList()->model()->index(row, columnCalled("Task"));
	eventList()->scrollTo(index, QAbstractItemView::PositionAtCenter);
	return eventList()->visualRect(index).center();
}

} // namespace gui
