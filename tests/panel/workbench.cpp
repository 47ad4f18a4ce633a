// SPDX-License-Identifier: LGPL-2.1-only

#include "workbench.hpp"

#include "plugin/panel/model/controller.hpp"

#include <QAbstractItemModelTester>
#include <QFileDialog>
#include <QGuiApplication>
#include <QSettings>
#include <QTemporaryDir>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace {

QString settingsFolder()
{
	static const QTemporaryDir folder;
	if (!folder.isValid())
		qFatal("there is no temporary folder for the settings");
	return folder.filePath("settings");
}

void leaveTheUserAlone()
{
	QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settingsFolder());
	qunsetenv("KSLATENCY_CONFIG");
	qunsetenv("KSLATENCY_PAIRS");
	QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
}

Q_COREAPP_STARTUP_FUNCTION(leaveTheUserAlone)

ksl::Host *prepared(ksl::Host *host, Workbench::Run run)
{
	if (run == Workbench::FirstRun)
		QSettings("kslatency", "panel").clear();
	return host;
}

} // namespace

QByteArray contents(const QString &path)
{
	QFile file(path);
	return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

Workbench::Workbench(const QString &trace, Run run) : panel(prepared(&host, run))
{
#ifdef __SANITIZE_ADDRESS__
	// Qt's offscreen platform never frees its screen.
	__lsan_ignore_object(QGuiApplication::primaryScreen());
#endif
	for (const QTableView *view : panel.findChildren<QTableView *>())
		new QAbstractItemModelTester(view->model(), &panel);
	panel.resize(450, 680);
	panel.show();
	if (!trace.isEmpty())
		host.append(trace);
	settle();
}

void Workbench::settle() const
{
	const auto *controller = panel.findChild<ksl::Controller *>();
	QCoreApplication::processEvents();
	while (controller->isBusy())
		QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
	QCoreApplication::processEvents();
}

void Workbench::choose(const char *chooser, const QString &item) const
{
	auto *box = find<QComboBox>(chooser);
	box->setCurrentText(item);
	QCOMPARE(box->currentText(), item);
	settle();
}

void Workbench::type(const char *field, const QString &text) const
{
	auto *edit = find<QLineEdit>(field);
	edit->clear();
	QTest::keyClicks(edit, text);
	QTest::keyClick(edit, Qt::Key_Return);
	settle();
}

void Workbench::trigger(const char *action) const
{
	find<QAction>(action)->trigger();
	settle();
}

void Workbench::chooseFile(const char *action, const QString &path) const
{
	trigger(action);
	auto *dialog = qobject_cast<QFileDialog *>(QApplication::activeModalWidget());
	QVERIFY(dialog);
	dialog->setOption(QFileDialog::DontConfirmOverwrite);
	dialog->findChild<QLineEdit *>("fileNameEdit")->setText(path);
	static_cast<QDialog *>(dialog)->accept();
}

void Workbench::clickRow(const char *view, int row) const
{
	auto *table = find<QTableView>(view);
	const QModelIndex index = table->model()->index(row, 0);
	table->scrollTo(index);
	QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->visualRect(index).center());
	settle();
}

void Workbench::clickTask(int pid)
{
	emit host.taskClicked(host.loaded.front(), pid, worstEnd);
	settle();
}

QString Workbench::text(const char *label) const
{
	return find<QLabel>(label)->text();
}

QStringList Workbench::column(const char *view, const QString &title) const
{
	const QAbstractItemModel *model = find<QTableView>(view)->model();
	QStringList cells;
	for (int section = 0; section < model->columnCount(); section++)
		if (model->headerData(section, Qt::Horizontal) == title)
			for (int row = 0; row < model->rowCount(); row++)
				cells.append(model->index(row, section).data().toString());
	return cells;
}

QString Workbench::selectedName() const
{
	return find<QTableView>("table")
		->selectionModel()
		->selectedRows()
		.value(0)
		.data()
		.toString();
}
