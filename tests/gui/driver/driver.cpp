// SPDX-License-Identifier: LGPL-2.1-only

// A menu-only plugin that runs one scenario inside KernelShark, and then closes the window.
#include "tests/gui/driver/scenario.hpp"

#include <QApplication>
#include <QFileInfo>
#include <QProcess>
#include <QScreen>
#include <QTest>
#include <QThread>
#include <QTimer>

#include <map>

namespace gui {

namespace {

constexpr int patienceMilliseconds = 30000;

QWidget *mainWindow;

std::map<QString, void (*)(int)> &scenarios()
{
	static std::map<QString, void (*)(int)> all;
	return all;
}

void runScenario()
{
	// KernelShark handles events while it loads the files of its command line, too.
	if (QThread::currentThread()->loopLevel() == 0 || isLoading()) {
		QTimer::singleShot(10, runScenario);
		return;
	}
	const int run = qEnvironmentVariableIntValue("KSL_RUN");
	scenarios().at(qEnvironmentVariable("KSL_SCENARIO"))(run);
	writeFile(QString("passed-%1").arg(run), {});
	mainWindow->close();
	QApplication::quit();
}

} // namespace

bool addScenario(const char *file, void (*body)(int))
{
	return scenarios().emplace(QFileInfo(file).fileName(), body).second;
}

QWidget *window()
{
	return mainWindow;
}

void fail(const QString &why)
{
	qCritical().noquote() << "FAILED:" << why;
	screenshot("failed-" + qEnvironmentVariable("KSL_SCENARIO"));
	std::_Exit(EXIT_FAILURE);
}

bool eventually(const std::function<bool()> &condition)
{
	return QTest::qWaitFor(condition, patienceMilliseconds);
}

void expectText(const std::function<QString()> &actual, const QString &part, const char *where)
{
	if (!eventually([&] { return actual().contains(part); }))
		fail(QString("%1\"%2\" lacks \"%3\"").arg(where, actual(), part));
}

void writeFile(const QString &path, const QByteArray &content)
{
	QFile file(path);
	if (!file.open(QFile::WriteOnly) || file.write(content) != content.size())
		fail("cannot write " + path);
}

QByteArray readFile(const QString &path)
{
	QFile file(path);
	if (!file.open(QFile::ReadOnly))
		fail("cannot read " + path);
	return file.readAll();
}

QByteArray kslatency(const QStringList &arguments)
{
	QProcess command;
	command.start("./kslatency", arguments);
	if (!command.waitForFinished() || command.exitCode() != 0)
		fail("kslatency failed: " + QString::fromUtf8(command.readAllStandardError()));
	return command.readAllStandardOutput();
}

void screenshot(const QString &name)
{
	const QString folder = qEnvironmentVariable("KSL_SCREENSHOTS");
	if (folder.isEmpty())
		return;
	QTest::qWait(400); // for the plots and the markers, which are built on other threads
	QScreen *screen = QApplication::primaryScreen();
	screen->grabWindow(findPart("pairs-dialog") ? 0 : mainWindow->winId())
		.save(QString("%1/%2-%3.png").arg(folder, name).arg(screen->size().width()));
}

} // namespace gui

extern "C" Q_DECL_EXPORT void *kshark_plugin_menu_initializer(void *window)
{
	if (!gui::mainWindow) {
		gui::mainWindow = static_cast<QWidget *>(window);
		QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
		QTimer::singleShot(0, gui::runScenario);
	}
	return nullptr;
}
