// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include "plugin/markers/lane.hpp"
#include "plugin/rows.hpp"

#include <QPointer>
#include <QStringList>

#include <functional>

class QAbstractButton;
class QAction;
class QHelpEvent;
class QMainWindow;
class QMenu;
class QMouseEvent;
class QOpenGLWidget;
class QScrollArea;
class QTableView;
struct kshark_trace_histo;

namespace ksl {

// Every call that reaches into KernelShark's window. Its classes have no installed headers, so
// parts are found by class name and driven through their signals. A call whose part is missing does
// nothing, and missing() says so. Times are as KernelShark shows them.
class Window : public QObject {
	Q_OBJECT

public:
	// Null if this program is not KernelShark.
	static QMainWindow *find();
	explicit Window(QMainWindow *main);

	QStringList missing() const;
	void addToToolsMenu(QAction *action);
	void addToFileMenu(QAction *action);
	// Returns once the file is loaded. With nothing to append to, it is opened.
	// False, with nothing done, while KernelShark is loading or searching.
	bool load(const QString &path, bool append);

	// KernelShark handles events while another thread frees and builds its streams.
	bool isLoading() const;
	// None while it loads, and before the first paint.
	Rows rows() const;
	std::optional<TimeRange> visibleRange() const;
	std::optional<TimeRange> markedRange() const;
	// Under the active marker. Null if that is not set.
	const kshark_entry *markedEntry() const;

	// From the draw handler. Null if the graph is empty.
	std::shared_ptr<Lane> addLane(kshark_cpp_argv *argv, int streamId, int id, int action);

	void repaint();
	void fitNumbers();
	void zoomTo(TimeRange range);
	// Unlike repaint(), this is never put off. The next two go by the graphs of the last paint.
	void paintNow();
	// Adds the graph if none of the streams has it, to the one that is preferred.
	void showLane(const std::vector<int> &streamIds, int preferred, bool isTask, int id);
	void setMarkers(size_t rowA, size_t rowB);

	// Plain text for a point of the graphs or an entry of the list; empty for no tooltip.
	std::function<QString(const Lane &, const Marker &)> markerTip;
	std::function<QString(const kshark_entry *)> entryTip;

signals:
	// The graphs were drawn, or the event list was filled.
	void changed();
	void laneClicked(const ksl::Lane &lane, QPoint point);
	void entryClicked(const kshark_entry *entry);

protected:
	bool eventFilter(QObject *watched, QEvent *event) override;

private:
	using LanePtr = std::shared_ptr<const Lane>;

	LanePtr findLane(const std::function<bool(const Lane &)> &fits) const;
	LanePtr laneAt(QPoint point) const;
	const kshark_entry *entryAt(const QModelIndex &index) const;
	bool showTipAt(const QObject *watched, const QHelpEvent *event);
	void followMouse(const QMouseEvent *mouse);
	void reportEntry(const QModelIndex &index);
	void enlargeGraphs();
	void setMarker(QAbstractButton *button, size_t row);

	QMainWindow *main_;
	QPointer<QMenu> file_, tools_;
	QPointer<QWidget> graphArea_, listArea_, markers_;
	QPointer<QOpenGLWidget> graphs_;
	QPointer<QScrollArea> scroller_;
	QPointer<QTableView> list_;
	QPointer<QAbstractButton> buttonA_, buttonB_;
	const void *(*getMarker_)(void *markers, int which);
	void (*addCpuPlot_)(void *graphArea, int streamId, int cpu);
	void (*loadFile_)(void *main, const QString &path);
	void (*appendFile_)(void *main, const QString &path);

	kshark_trace_histo *histogram_ = nullptr;
	std::vector<std::weak_ptr<const Lane>> lanes_; // each lives as long as its shape
	std::optional<QPoint> pressed_;
};

} // namespace ksl
