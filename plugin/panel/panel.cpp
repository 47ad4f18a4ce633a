// SPDX-License-Identifier: LGPL-2.1-only

#include "panel.hpp"

#include "compare/compare-page.hpp"
#include "model/controller.hpp"
#include "model/first-sample.hpp"
#include "run/run-page.hpp"
#include "widgets/banner.hpp"
#include "widgets/choice-bar.hpp"
#include "widgets/detail-pane.hpp"
#include "widgets/empty-page.hpp"
#include "widgets/notes-bar.hpp"
#include "widgets/progress-row.hpp"
#include "widgets/recording-chooser.hpp"
#include "widgets/row-table.hpp"

#include <QBoxLayout>
#include <QEvent>
#include <QFile>
#include <QSplitter>
#include <QTabWidget>
#include <QToolButton>

namespace ksl {

namespace {

constexpr int wholeShare = 10000; // sizes beyond a splitter's room act as shares

const char *shareKey(Qt::Orientation orientation)
{
	return orientation == Qt::Vertical ? "table-height" : "table-width";
}

} // namespace

Panel::Panel(Host *host, QWidget *parent)
	: QWidget(parent), controller(new Controller(host, this)),
	  setup(new SetupMenu(host, controller, this)), results(new QSplitter(this)),
	  comparison(new ComparePage(controller, setup->editPairs, this))
{
	results->setChildrenCollapsible(false);
	results->setHandleWidth(8);
	results->addWidget(makeOverview());
	results->addWidget(new DetailPane(controller, results));
	results->setOrientation(Qt::Vertical);
	results->widget(0)->installEventFilter(this);
	results->installEventFilter(this);

	auto *notice = new Banner("notice", this);
	auto *status = new Banner("status", this);
	auto *empty = new EmptyPage(host, controller, setup, this);
	auto *configStatus = new Banner("config-status", this);
	auto *pages = new QWidget(this);
	auto *pageLayout = new QVBoxLayout(pages);
	pageLayout->setContentsMargins(0, 0, 0, 0);
	pageLayout->setSpacing(4);
	pageLayout->addWidget(makeRecordingBar());
	pageLayout->addWidget(empty, 1);
	pageLayout->addWidget(results, 1);
	pageLayout->addWidget(comparison, 1);

	auto *layout = new QVBoxLayout(this);
	layout->setContentsMargins(6, 4, 6, 4);
	layout->setSpacing(4);
	layout->addWidget(notice);
	layout->addWidget(new ProgressRow(host, this));
	const int placeOfPages = layout->count();
	layout->addWidget(status);
	layout->addWidget(new ProgressRow(&controller->exports, this));
	layout->addWidget(configStatus);

	const auto showPage = [this, empty] {
		const bool measured = controller->subject().series != nullptr;
		QWidget *shown =
			setup->compare->isChecked() ? static_cast<QWidget *>(comparison) : results;
		if (!measured)
			shown = empty;
		// Two pages at once, even for a moment, would make the window grow.
		for (QWidget *page : std::initializer_list<QWidget *>{empty, results, comparison})
			if (page != shown)
				page->hide();
		shown->show();
	};
	showPage();
	connect(setup->compare, &QAction::toggled, this, showPage);
	connect(controller, &Controller::choicesChanged, this, showPage);
	connect(controller, &Controller::statusChanged, status, &Banner::setMessage);
	connect(host, &Host::noticeChanged, notice,
		[notice](const QString &text) { notice->setMessage(text, true); });
	connect(&controller->setup, &Setup::statusChanged, configStatus, &Banner::setMessage);
	connect(results, &QSplitter::splitterMoved, this, [this] {
		const QList<int> sizes = results->sizes();
		controller->savedState.set(shareKey(results->orientation()),
					   wholeShare * sizes[0] /
						   std::max(sizes[0] + sizes[1], 1));
	});
	controller->setup.start();

	auto *first = new FirstSample(host, controller);
	const QString summary = QFile::decodeName(qgetenv("KSLATENCY_RUN"));
	layout->insertWidget(placeOfPages,
			     summary.isEmpty() ? pages : makeRunTabs(summary, host, first, pages),
			     1);
}

// A watch's numbers and those of the loaded trace never share a tab.
QWidget *Panel::makeRunTabs(const QString &summary, Host *host, FirstSample *first, QWidget *trace)
{
	auto *follower = new RunFollower(summary, host, first, this);
	auto *tabs = new QTabWidget(this);
	tabs->setObjectName(QStringLiteral("run-tabs"));
	tabs->setDocumentMode(true);
	tabs->addTab(new RunPage(follower, tabs), tr("Whole run"));
	tabs->addTab(trace, QString());
	trace->layout()->setContentsMargins(0, 4, 0, 0);

	const auto nameTab = [tabs, follower] {
		const int rank = follower->loadedRank();
		tabs->setTabText(1, rank < 0 ? tr("Loaded trace only")
					     : tr("Clip %1 only").arg(rank + 1));
	};
	nameTab();
	connect(follower, &RunFollower::runChanged, tabs, nameTab);
	connect(follower, &RunFollower::loadedChanged, tabs, nameTab);
	return tabs;
}

// It shows only while several recordings are loaded.
QWidget *Panel::makeRecordingBar()
{
	auto *bar = new QWidget(this);
	auto *compare = new QToolButton(bar);
	compare->setDefaultAction(setup->compare);
	auto *layout = new QHBoxLayout(bar);
	layout->setContentsMargins(0, 0, 0, 0);
	layout->addWidget(new RecordingChooser(controller, bar), 1);
	layout->addWidget(compare);

	const auto showBar = [this, bar] { bar->setVisible(controller->recordings().size() > 1); };
	showBar();
	connect(controller, &Controller::choicesChanged, bar, showBar);
	return bar;
}

QWidget *Panel::makeOverview()
{
	auto *overview = new QWidget(results);
	auto *layout = new QVBoxLayout(overview);
	layout->setContentsMargins(0, 0, 0, 0);
	layout->setSpacing(4);
	layout->addWidget(new ChoiceBar(controller, setup, overview));
	layout->addWidget(new RowTable(controller, overview), 1);
	layout->addWidget(new NotesBar(controller, overview));
	return overview;
}

QSize Panel::sizeHint() const
{
	return QSize(33, 46) * fontMetrics().height();
}

// Above the details, the table takes its share or what its rows need, whichever is less.
void Panel::divide()
{
	const bool vertical = results->orientation() == Qt::Vertical;
	const int share = controller->savedState.choice(shareKey(results->orientation()),
							wholeShare, vertical ? 4700 : 4000);
	const int room = (vertical ? results->height() : results->width()) - results->handleWidth();
	int table = (room * share + wholeShare / 2) / wholeShare;
	if (vertical) {
		const QWidget *overview = results->widget(0);
		table = std::min(table, overview->hasHeightForWidth()
						? overview->heightForWidth(results->width())
						: overview->sizeHint().height());
	}
	results->setSizes({table, room - table});
}

bool Panel::eventFilter(QObject *watched, QEvent *event)
{
	if (event->type() == (watched == results ? QEvent::Resize : QEvent::LayoutRequest))
		divide();
	return false;
}

void Panel::resizeEvent(QResizeEvent *)
{
	const bool wide = width() > 58 * fontMetrics().height() && width() > height();
	const Qt::Orientation orientation = wide ? Qt::Horizontal : Qt::Vertical;
	if (orientation == results->orientation())
		return;
	results->setOrientation(orientation);
	comparison->setOrientation(orientation);
	divide();
}

} // namespace ksl
