// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/window/window.hpp"

#include "plugin/markers/shape.hpp"
#include "plugin/panel/model/text.hpp"
#include "plugin/path/path-shape.hpp"

#include <KsPlugins.hpp>

#include <QAbstractButton>
#include <QAbstractProxyModel>
#include <QApplication>
#include <QHeaderView>
#include <QHelpEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenu>
#include <QOpenGLWidget>
#include <QScrollArea>
#include <QScrollBar>
#include <QSplitter>
#include <QTableView>
#include <QToolTip>

#include <algorithm>
#include <dlfcn.h>

namespace ksl {

namespace {

constexpr int dragDistance = 4; // KernelShark zooms from here on
constexpr int roomBelowGraph = 6;
constexpr int mostHiddenRows = 100000; // that are passed over to find one that the filters show

// How KsGraphMark begins in KernelShark's private KsDualMarker.hpp.
struct HostMarker {
	char base[sizeof(QObject)];
	bool isSet;
	int bin;
	int streamId;
	ssize_t row;
	int64_t time;
};

template <typename Part, typename Fits>
Part *findPart(const QObject *parent, Fits fits)
{
	if (parent)
		for (Part *part : parent->findChildren<Part *>())
			if (fits(part))
				return part;
	return nullptr;
}

template <typename Part>
Part *findByClass(const QObject *parent, const char *name)
{
	return findPart<Part>(parent, [name](const Part *part) { return part->inherits(name); });
}

QAbstractButton *findButton(const QObject *parent, const QString &text)
{
	return findPart<QAbstractButton>(
		parent, [&](const QAbstractButton *button) { return button->text() == text; });
}

QMenu *findMenu(const QObject *parent, const QString &title)
{
	return findPart<QMenu>(parent, [&](const QMenu *menu) { return menu->title() == title; });
}

QWidget *findTopLevel(const char *className)
{
	for (QWidget *widget : QApplication::topLevelWidgets())
		if (widget->inherits(className))
			return widget;
	return nullptr;
}

template <typename Function>
void findSymbol(Function *&function, const char *name)
{
	function = reinterpret_cast<Function *>(dlsym(RTLD_DEFAULT, name));
}

bool hasSignal(const QObject *object, const char *signature)
{
	return object && object->metaObject()->indexOfSignal(signature) >= 0;
}

const QAbstractProxyModel *proxyOf(const QTableView *list)
{
	return list ? qobject_cast<const QAbstractProxyModel *>(list->model()) : nullptr;
}

bool showTip(QWidget *widget, const QHelpEvent *event, const QString &text)
{
	if (text.isEmpty())
		QToolTip::hideText();
	else
		QToolTip::showText(event->globalPos(), plainTooltip(text), widget);
	return !text.isEmpty();
}

} // namespace

QMainWindow *Window::find()
{
	return qobject_cast<QMainWindow *>(findTopLevel("KsMainWindow"));
}

Window::Window(QMainWindow *main) : main_(main)
{
	file_ = findMenu(main, QStringLiteral("File"));
	tools_ = findMenu(main, QStringLiteral("Tools"));
	graphArea_ = findByClass<QWidget>(main, "KsTraceGraph");
	listArea_ = findByClass<QWidget>(main, "KsTraceViewer");
	markers_ = findByClass<QWidget>(main, "KsDualMarkerSM");
	plugins_ = findByClass<QObject>(main, "KsPluginManager");
	graphs_ = findByClass<QOpenGLWidget>(main, "KsGLWidget");
	scroller_ = findByClass<QScrollArea>(graphArea_, "QScrollArea");
	list_ = findByClass<QTableView>(listArea_, "QTableView");
	buttonA_ = findButton(main, QStringLiteral("Marker A"));
	buttonB_ = findButton(main, QStringLiteral("Marker B"));
	// KsDualMarkerSM::getMarker(DualMarkerState), KsTraceGraph::addCPUPlot(),
	// removeCPUPlot() and removeTaskPlot(int, int), KsGLWidget::freePluginShapes() and
	// loadColors(), and KsMainWindow::loadDataFile() and appendDataFile(const QString &).
	findSymbol(getMarker_, "_ZN14KsDualMarkerSM9getMarkerE15DualMarkerState");
	findSymbol(addCpuPlot_, "_ZN12KsTraceGraph10addCPUPlotEii");
	findSymbol(removeCpuPlot_, "_ZN12KsTraceGraph13removeCPUPlotEii");
	findSymbol(removeTaskPlot_, "_ZN12KsTraceGraph14removeTaskPlotEii");
	findSymbol(freeShapes_, "_ZN10KsGLWidget16freePluginShapesEv");
	findSymbol(loadColors_, "_ZN10KsGLWidget10loadColorsEv");
	findSymbol(loadFile_, "_ZN12KsMainWindow12loadDataFileERK7QString");
	findSymbol(appendFile_, "_ZN12KsMainWindow14appendDataFileERK7QString");

	// KernelShark puts task names into the labels of its Pointer line, which would guess
	// markup.
	for (QLabel *label : graphArea_ ? graphArea_->findChildren<QLabel *>() : QList<QLabel *>())
		label->setTextFormat(Qt::PlainText);
	if (graphs_)
		graphs_->installEventFilter(this);
	if (const QAbstractProxyModel *proxy = proxyOf(list_)) {
		list_->installEventFilter(this);
		list_->viewport()->installEventFilter(this);
		connect(list_, &QTableView::clicked, this, &Window::reportEntry);
		connect(proxy->sourceModel(), &QAbstractItemModel::modelReset, this,
			&Window::changed);
		connect(list_->horizontalHeader(), &QHeaderView::sectionResized, this,
			&Window::fitNumbers, Qt::QueuedConnection);
	}
}

QStringList Window::missing() const
{
	const std::pair<bool, const char *> features[] = {
		{file_ && loadFile_ && appendFile_, "the File menu entries"},
		{tools_, "the Tools menu entry"},
		{graphs_, "clicks on graphs and zooming"},
		{proxyOf(list_), "clicks and tooltips in the event list"},
		{graphArea_ && scroller_ && addCpuPlot_ &&
			 hasSignal(listArea_, "addTaskPlot(int,int)"),
		 "showing a sample's graph"},
		{removeCpuPlot_ && removeTaskPlot_, "removing the last sample's graphs"},
		{buttonA_ && buttonB_ && hasSignal(graphs_, "select(size_t)") &&
			 hasSignal(graphs_, "updateView(size_t,bool)"),
		 "setting markers A and B"},
		{markers_ && getMarker_, "the scope between A and B"},
		{hasSignal(plugins_, "dataReload()") && hasSignal(markers_, "deselectA()") &&
			 loadColors_,
		 "moving the window on a large trace"},
	};
	QStringList names;
	for (const auto &[present, name] : features)
		if (!present)
			names << QString::fromUtf8(name);
	return names;
}

void Window::addToToolsMenu(QAction *action)
{
	if (tools_)
		tools_->addAction(action);
}

// Below KernelShark's own entries that open files, which end at the Sessions submenu.
void Window::addToFileMenu(QAction *action)
{
	const QMenu *sessions = findMenu(file_, QStringLiteral("Sessions"));
	if (file_ && loadFile_ && appendFile_)
		file_->insertAction(sessions ? sessions->menuAction() : nullptr, action);
}

bool Window::isBusy() const
{
	// A search handles events while it reads the rows. It locks its field meanwhile.
	return isLoading() || findPart<QLineEdit>(listArea_, [](const QLineEdit *edit) {
		       return edit->isReadOnly();
	       });
}

bool Window::canReload() const
{
	return !isBusy() && rows().count && graphs_ && plugins_ && markers_ && loadColors_;
}

void Window::reload(TimeRange shown)
{
	kshark_context *context = nullptr;
	if (!canReload() || !kshark_instance(&context))
		return;

	// All of these hold row numbers, and KernelShark expects a reload to bring the same rows.
	QMetaObject::invokeMethod(markers_, "deselectA");
	QMetaObject::invokeMethod(markers_, "deselectB");
	kshark_free_collection_list(std::exchange(context->collections, nullptr));
	ksmodel_set_bining(histogram_, static_cast<size_t>(histogram_->n_bins), shown.from,
			   shown.to);

	QMetaObject::invokeMethod(plugins_, "dataReload");
	loadColors_(graphs_);
	fitNumbers();
}

bool Window::load(const QString &path, bool append)
{
	if (isBusy())
		return false;
	(append && streamById(0) ? appendFile_ : loadFile_)(main_, path);
	return true;
}

bool Window::isLoading() const
{
	return findTopLevel("KsWidgetsLib::KsProgressBar") != nullptr;
}

Rows Window::rows() const
{
	// The list is emptied before a load starts, whether or not we recognise the progress bar.
	const QAbstractProxyModel *proxy = proxyOf(list_);
	if (!histogram_ || isLoading() || !streamById(0) ||
	    (proxy && proxy->sourceModel()->rowCount() == 0))
		return {};
	return {histogram_->data, histogram_->data_size};
}

std::optional<TimeRange> Window::visibleRange() const
{
	if (!histogram_ || !histogram_->n_bins)
		return std::nullopt;
	return TimeRange{histogram_->min, histogram_->max};
}

std::optional<TimeRange> Window::markedRange() const
{
	if (!markers_ || !getMarker_)
		return std::nullopt;

	const auto *a = static_cast<const HostMarker *>(getMarker_(markers_, 0));
	const auto *b = static_cast<const HostMarker *>(getMarker_(markers_, 1));
	if (!a->isSet || !b->isSet)
		return std::nullopt;
	return TimeRange{std::min(a->time, b->time), std::max(a->time, b->time)};
}

const kshark_entry *Window::markedEntry() const
{
	if (!markers_ || !getMarker_ || !buttonB_)
		return nullptr;

	// Only the active marker's button is filled with its colour.
	const bool isB = buttonB_->styleSheet().contains(QLatin1String("background"));
	const auto *marker = static_cast<const HostMarker *>(getMarker_(markers_, isB ? 1 : 0));
	const Rows loaded = rows();
	const auto row = static_cast<size_t>(marker->row);
	return marker->isSet && row < loaded.count ? loaded.entries[row] : nullptr;
}

std::shared_ptr<Lane> Window::addLane(kshark_cpp_argv *argv, int streamId, int id, int action)
{
	const auto *drawing = reinterpret_cast<KsCppArgV *>(argv);
	const KsPlot::Graph *graph = drawing->_graph;

	histogram_ = drawing->_histo;
	emit changed();
	if (!graph || graph->size() <= 0 || histogram_->bin_size <= 0)
		return nullptr;

	const QRect area(graph->bin(0)._base.x(), graph->base() - graph->height(), graph->size(),
			 graph->height());
	auto lane = std::make_shared<Lane>(Lane{streamId,
						(action & KSHARK_TASK_DRAW) != 0,
						id,
						area,
						histogram_->min,
						histogram_->bin_size,
						{},
						{}});
	lanes_.erase(std::remove_if(lanes_.begin(), lanes_.end(),
				    [](const auto &drawn) { return drawn.expired(); }),
		     lanes_.end());
	lanes_.push_back(lane);
	drawing->_shapes->push_front(new LaneShape(lane));
	return lane;
}

std::shared_ptr<Scene> Window::addScene(kshark_cpp_argv *argv, std::shared_ptr<const Route> route)
{
	if (std::shared_ptr<Scene> begun = scene_.lock())
		return begun;

	auto scene = std::make_shared<Scene>(Scene{std::move(route), {}});
	scene_ = scene;
	// Shapes are drawn in their order, and all others are added at the front.
	KsPlot::PlotObjList &shapes = *reinterpret_cast<KsCppArgV *>(argv)->_shapes;
	shapes.insert_after(
		std::next(shapes.before_begin(), std::distance(shapes.begin(), shapes.end())),
		new PathShape(scene));
	return scene;
}

Window::LanePtr Window::findGraph(const std::vector<int> &streamIds, GraphKey graph) const
{
	return findLane([&](const Lane &lane) {
		return GraphKey{lane.isTask, lane.id} == graph &&
		       std::count(streamIds.begin(), streamIds.end(), lane.streamId);
	});
}

Window::LanePtr Window::findLane(const std::function<bool(const Lane &)> &fits) const
{
	for (const auto &drawn : lanes_)
		if (LanePtr lane = drawn.lock(); lane && fits(*lane))
			return lane;
	return nullptr;
}

Window::LanePtr Window::laneAt(QPoint point) const
{
	if (!rows().count)
		return nullptr;
	return findLane([point](const Lane &lane) {
		QRect area = lane.graph.united(lane.strip());
		area.setLeft(0); // with its name
		return area.contains(point);
	});
}

void Window::repaint()
{
	if (graphs_)
		graphs_->update();
	if (list_)
		list_->viewport()->update();
}

void Window::dropShapes()
{
	if (graphs_ && freeShapes_)
		freeShapes_(graphs_);
}

void Window::paintNow()
{
	if (graphs_)
		graphs_->grabFramebuffer();
}

void Window::zoomTo(TimeRange range)
{
	// KernelShark aborts on a range outside its entries. It handles events in some of the calls
	// that we make, so another file may have been opened since the range was worked out.
	const Rows loaded = rows();
	if (!graphs_ || !loaded.count || range.from > loaded.entries[loaded.count - 1]->ts ||
	    range.to < loaded.entries[0]->ts)
		return;
	ksmodel_set_bining(histogram_, static_cast<size_t>(histogram_->n_bins), range.from,
			   range.to);
	ksmodel_fill(histogram_, histogram_->data, histogram_->data_size);
	graphs_->update();
}

// To fit them all, as far as that leaves the event list usable.
void Window::enlargeGraphs()
{
	auto *splitter = qobject_cast<QSplitter *>(graphArea_->parentWidget());
	if (!splitter || splitter->count() != 2)
		return;

	const int room = splitter->sizes()[0] + splitter->sizes()[1];
	const int wanted = std::min(graphArea_->maximumHeight(), room * 3 / 5);
	if (wanted > splitter->sizes()[0])
		splitter->setSizes({wanted, room - wanted});
}

// New graphs, and the room that their names take, exist only after a paint.
void Window::refitGraphs()
{
	paintNow();
	QResizeEvent refit(graphArea_->size(), graphArea_->size());
	QCoreApplication::sendEvent(graphArea_, &refit);
	QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
}

void Window::scrollToGraphs(const std::vector<int> &streamIds, const std::vector<GraphKey> &graphs)
{
	const int room = scroller_->viewport()->height();
	QRect wanted;

	for (const GraphKey graph : graphs) {
		const LanePtr lane = findGraph(streamIds, graph);
		if (!lane)
			continue;
		const QRect area = lane->strip() | lane->graph.adjusted(0, 0, 0, roomBelowGraph);
		if (wanted.isNull() || (wanted | area).height() <= room)
			wanted |= area;
	}
	if (wanted.isNull())
		return;
	QScrollBar *bar = scroller_->verticalScrollBar();
	bar->setValue(std::min(std::max(bar->value(), wanted.bottom() + 1 - room), wanted.top()));
}

void Window::showGraphs(const std::vector<int> &streamIds, int preferred,
			const std::vector<GraphKey> &graphs)
{
	if (!graphs_ || !graphArea_ || !scroller_)
		return;

	const size_t before = added_.size();
	for (const GraphKey graph : graphs) {
		// Asked for a graph that it already shows, KernelShark stays busy and ignores the
		// mouse.
		if (findGraph(streamIds, graph))
			continue;
		if (graph.isTask && hasSignal(listArea_, "addTaskPlot(int,int)"))
			QMetaObject::invokeMethod(listArea_, "addTaskPlot", Q_ARG(int, preferred),
						  Q_ARG(int, graph.id));
		else if (!graph.isTask && addCpuPlot_)
			addCpuPlot_(graphArea_, preferred, graph.id);
		added_.push_back({preferred, graph});
	}
	if (added_.size() > before) {
		refitGraphs();
		enlargeGraphs();
	}
	scrollToGraphs(streamIds, graphs);
}

void Window::forgetClosedGraphs()
{
	const auto isClosed = [this](const AddedGraph &added) {
		return isLoading() || !findGraph({added.streamId}, added.graph);
	};
	added_.erase(std::remove_if(added_.begin(), added_.end(), isClosed), added_.end());
}

void Window::removeAddedGraphs(const std::vector<int> &streamIds, const std::vector<GraphKey> &kept)
{
	if (!graphArea_ || !removeCpuPlot_ || !removeTaskPlot_)
		return;

	// KernelShark also stays busy when it is to remove a graph that it does not show.
	forgetClosedGraphs();
	const std::vector<AddedGraph> before = std::exchange(added_, {});
	for (const AddedGraph &added : before) {
		if (std::count(streamIds.begin(), streamIds.end(), added.streamId) &&
		    std::count(kept.begin(), kept.end(), added.graph))
			added_.push_back(added);
		else
			(added.graph.isTask ? removeTaskPlot_ : removeCpuPlot_)(
				graphArea_, added.streamId, added.graph.id);
	}
	if (added_.size() < before.size())
		refitGraphs();
}

void Window::scrollListTo(size_t row)
{
	const QAbstractProxyModel *proxy = proxyOf(list_);
	for (int hidden = 0; proxy && hidden < mostHiddenRows; hidden++) {
		const QModelIndex source =
			proxy->sourceModel()->index(static_cast<int>(row) + hidden, 0);
		if (!source.isValid())
			return;
		if (const QModelIndex shown = proxy->mapFromSource(source); shown.isValid()) {
			list_->scrollTo(shown.siblingAtColumn(std::max(list_->columnAt(0), 0)),
					QAbstractItemView::PositionAtTop);
			return;
		}
	}
}

void Window::setMarker(QAbstractButton *button, size_t row)
{
	button->click();
	QMetaObject::invokeMethod(graphs_, "select", Q_ARG(size_t, row));
	QMetaObject::invokeMethod(graphs_, "updateView", Q_ARG(size_t, row), Q_ARG(bool, true));
}

void Window::setMarkers(size_t rowA, size_t rowB)
{
	if (!graphs_ || !buttonA_ || !buttonB_)
		return;
	setMarker(buttonA_, rowA);
	setMarker(buttonB_, rowB);
}

// Whenever KernelShark sizes its columns, it leaves these too narrow for large numbers.
void Window::fitNumbers()
{
	const QAbstractProxyModel *proxy = proxyOf(list_);
	const Rows loaded = rows();
	for (int column = 0; proxy && column < proxy->columnCount(); column++) {
		const QVariant title = proxy->headerData(column, Qt::Horizontal);
		QString widest;
		if (title == QStringLiteral("#"))
			widest = QString::number(proxy->sourceModel()->rowCount());
		else if (title == QStringLiteral("Time Stamp") && loaded.count)
			widest = QString::fromUtf8(
				ksl_format_time(loaded.entries[loaded.count - 1]->ts, KSL_UNIT_NS,
						KSL_MICROSECONDS)
					.text);
		if (!widest.isEmpty())
			list_->setColumnWidth(column,
					      std::max(list_->columnWidth(column),
						       list_->fontMetrics().horizontalAdvance(
							       widest + QStringLiteral("00"))));
	}
}

const kshark_entry *Window::entryAt(const QModelIndex &index) const
{
	const Rows loaded = rows();
	const auto row = static_cast<size_t>(proxyOf(list_)->mapToSource(index).row());
	return row < loaded.count ? loaded.entries[row] : nullptr;
}

void Window::reportEntry(const QModelIndex &index)
{
	if (const kshark_entry *entry = entryAt(index))
		emit entryClicked(entry);
}

bool Window::showTipAt(const QObject *watched, const QHelpEvent *event)
{
	if (watched == graphs_) {
		const LanePtr lane = laneAt(event->pos());
		return showTip(graphs_, event, lane ? laneTip(*lane, event->pos()) : QString());
	}
	const kshark_entry *entry =
		watched == list_->viewport() ? entryAt(list_->indexAt(event->pos())) : nullptr;
	return showTip(list_->viewport(), event, entry ? entryTip(entry) : QString());
}

void Window::followMouse(const QMouseEvent *mouse)
{
	const std::optional<QPoint> pressed = std::exchange(pressed_, std::nullopt);

	if (mouse->button() != Qt::LeftButton)
		return;
	if (mouse->type() == QEvent::MouseButtonPress)
		pressed_ = mouse->pos();
	else if (pressed && std::abs(pressed->x() - mouse->pos().x()) < dragDistance)
		if (const LanePtr lane = laneAt(*pressed))
			emit laneClicked(*lane, *pressed);
}

// Only the user's own events are looked at: others also reach widgets that are half destroyed.
bool Window::eventFilter(QObject *watched, QEvent *event)
{
	switch (event->type()) {
	case QEvent::ToolTip:
		return showTipAt(watched, static_cast<QHelpEvent *>(event));
	case QEvent::MouseButtonPress:
	case QEvent::MouseButtonRelease:
		if (watched == graphs_)
			followMouse(static_cast<QMouseEvent *>(event));
		return false;
	case QEvent::KeyRelease:
		if (const int key = static_cast<QKeyEvent *>(event)->key();
		    watched == list_ && (key == Qt::Key_Up || key == Qt::Key_Down))
			reportEntry(list_->currentIndex());
		return false;
	default:
		return false;
	}
}

} // namespace ksl
