// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include "plugin/markers/lane.hpp"
#include "plugin/path/scene.hpp"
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
	bool isBusy() const;
	bool canReload() const;
	// Loads other entries of the same files, and so takes the markers away. The range that it
	// shows must meet them.
	void reload(TimeRange shown);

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
	// From the draw handler: this paint's one scene, to which the caller adds the lanes.
	std::shared_ptr<Scene> addScene(kshark_cpp_argv *argv, std::shared_ptr<const Route> route);
	// Of the last paint. Null if that had no path.
	std::shared_ptr<const Scene> scene() const { return scene_.lock(); }

	void repaint();
	// KernelShark keeps them until its next paint, and with them the analysis that they show.
	void dropShapes();
	void fitNumbers();
	void zoomTo(TimeRange range);
	// Unlike repaint(), this is never put off. The next three go by the graphs of the last
	// paint.
	void paintNow();
	// Adds each graph that none of the streams has, to the one that is preferred, and brings as
	// many into sight as fit, the first for certain.
	void showGraphs(const std::vector<int> &streamIds, int preferred,
			const std::vector<GraphKey> &graphs);
	// Removes what showGraphs() added, but for these graphs of these streams.
	void removeAddedGraphs(const std::vector<int> &streamIds,
			       const std::vector<GraphKey> &kept);
	void setMarkers(size_t rowA, size_t rowB);
	// Puts the row at the top of the event list, and leaves the markers where they are.
	void scrollListTo(size_t row);
	// An added graph that has gone is no longer ours: if it comes back, the user asked for it.
	void forgetClosedGraphs();

	// Plain text for a point of the graphs or an entry of the list; empty for no tooltip.
	std::function<QString(const Lane &, QPoint)> laneTip;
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

	struct AddedGraph {
		int streamId;
		GraphKey graph;
	};

	LanePtr findGraph(const std::vector<int> &streamIds, GraphKey graph) const;
	LanePtr findLane(const std::function<bool(const Lane &)> &fits) const;
	LanePtr laneAt(QPoint point) const;
	const kshark_entry *entryAt(const QModelIndex &index) const;
	bool showTipAt(const QObject *watched, const QHelpEvent *event);
	void followMouse(const QMouseEvent *mouse);
	void reportEntry(const QModelIndex &index);
	void refitGraphs();
	void enlargeGraphs();
	void scrollToGraphs(const std::vector<int> &streamIds, const std::vector<GraphKey> &graphs);
	void setMarker(QAbstractButton *button, size_t row);

	QMainWindow *main_;
	QPointer<QMenu> file_, tools_;
	QPointer<QWidget> graphArea_, listArea_, markers_;
	QPointer<QObject> plugins_;
	QPointer<QOpenGLWidget> graphs_;
	QPointer<QScrollArea> scroller_;
	QPointer<QTableView> list_;
	QPointer<QAbstractButton> buttonA_, buttonB_;
	const void *(*getMarker_)(void *markers, int which);
	void (*addCpuPlot_)(void *graphArea, int streamId, int cpu);
	void (*removeCpuPlot_)(void *graphArea, int streamId, int cpu);
	void (*removeTaskPlot_)(void *graphArea, int streamId, int pid);
	void (*freeShapes_)(void *graphs);
	void (*loadColors_)(void *graphs);
	void (*loadFile_)(void *main, const QString &path);
	void (*appendFile_)(void *main, const QString &path);

	kshark_trace_histo *histogram_ = nullptr;
	std::vector<std::weak_ptr<const Lane>> lanes_; // each lives as long as its shape
	std::weak_ptr<Scene> scene_;		       // the same
	std::vector<AddedGraph> added_;
	std::optional<QPoint> pressed_;
};

} // namespace ksl
