// SPDX-License-Identifier: LGPL-2.1-only

// All that a scenario needs. A scenario is a file in scenarios/ with a line "// kernelshark
// ARGUMENTS" for each start of the program (see run-scenario), and one SCENARIO() { ... } that acts
// as the user.
#pragma once

#include <QImage>
#include <QString>
#include <QWidget>

#include <functional>

class QAbstractItemView;

namespace gui {

bool addScenario(const char *file, void (*body)(int run));

// `run` counts the starts of the program from 1. The functions are numbered, since several
// scenarios are compiled together.
#define SCENARIO() GUI_NUMBERED_SCENARIO(__COUNTER__)
#define GUI_NUMBERED_SCENARIO(number) GUI_SCENARIO(number)
#define GUI_SCENARIO(number)                                                                       \
	static void scenario##number(int run);                                                     \
	static const bool added##number = gui::addScenario(__FILE__, scenario##number);            \
	static void scenario##number([[maybe_unused]] int run)

// Ends the program with a failure.
[[noreturn]] void fail(const QString &why);
// Handles events until the condition holds; false if that takes too long.
bool eventually(const std::function<bool()> &condition);
void expectText(const std::function<QString()> &actual, const QString &part, const char *where);

#define GUI_STRING(x) #x
#define GUI_WHERE(line) __FILE__ ":" GUI_STRING(line) ": "
// Both wait, since the panel and KernelShark answer in their own time.
#define EXPECT(...)                                                                                \
	(gui::eventually([&] { return bool(__VA_ARGS__); })                                        \
		 ? void()                                                                          \
		 : gui::fail(GUI_WHERE(__LINE__) #__VA_ARGS__))
#define EXPECT_CONTAINS(text, part) gui::expectText([&] { return text; }, part, GUI_WHERE(__LINE__))

// ---- Files, in the scenario's home ----

void writeFile(const QString &path, const QByteArray &content);
QByteArray readFile(const QString &path);
// What the command line prints.
QByteArray kslatency(const QStringList &arguments);
// Saved only if KSL_SCREENSHOTS names a folder.
void screenshot(const QString &name);

// ---- KernelShark ----

QWidget *window();
bool isLoading();
// An action by its text or objectName, or else a button of the panel. Returns once it is done.
void trigger(const QString &action);
// Triggers the action, and gives the file dialog that it opens this path.
void chooseFile(const QString &action, const QString &path);
// Closes each message box as it appears, for the rest of the run, and keeps count.
const int &dismissErrors();
void reload();
void setPluginOn(int streamId, bool on);
void showOnlyCpu(int streamId, int cpu);
// As the event list's context menu does.
void addTaskGraph(int pid);
void setTimeOffset(int streamId, double microseconds);

QWidget *graphs();
QImage graphImage();
// Where the graph is in graphs(), from its first pixel of time to its last. Null if not shown.
QRect cpuGraph(int cpu, int streamId = 0);
QRect taskGraph(int pid, int streamId = 0);
bool isInSight(const QRect &graph);
void click(QWidget *widget, QPoint point);
void hover(QWidget *widget, QPoint point);
void drag(QWidget *widget, QPoint from, QPoint to);
// As plain text. Empty if there is none.
QString tooltip(QWidget *widget, QPoint point);
// The first point above the graph whose tooltip has this text, or a null point.
QPoint findMarker(const QRect &graph, const QString &text);

QAbstractItemView *eventList();
// The row of the event list that marker "A" or "B" is on.
int markerRow(const QString &marker);
// What KernelShark shows as "A,B Delta", in nanoseconds; -1 for nothing.
qint64 markerDelta();
QString eventCell(int row, const QString &column);
// Scrolls the row into sight. For the list's viewport.
QPoint eventPoint(int row);

// ---- The panel, by objectName ----

QObject *findPart(const QString &name);

template <typename Widget = QWidget>
Widget *part(const QString &name)
{
	EXPECT(qobject_cast<Widget *>(findPart(name)));
	return qobject_cast<Widget *>(findPart(name));
}

// Until the table shows what is loaded now.
void waitForTable();
// Of a label; empty while it is hidden.
QString text(const QString &name);
void choose(const QString &comboBox, int index);
void choose(const QString &comboBox, const QString &item);
int itemCount(const QString &comboBox);
// Of the table's rows; none while it is hidden.
QStringList rowNames();
void clickRow(const QString &name);
QByteArray exportJson();

// Replaces the text of a field, key by key.
void type(const QString &field, const QString &keys);
void press(const QString &button);
// Through the pairs dialog, which is closed again. The panel then shows the pair.
void addPair(const QString &pair);
// Jumps to the worst sample of the table's first row, and returns its duration.
qint64 jumpToWorst();

// ---- What most scenarios end with ----

// With rt-before.dat in the panel: the main job works, from the table to markers A and B.
void expectWorstWakeup(int streamId = 0);
// With this file in the panel: its numbers are the command's, and A and B go to the worst sample.
void expectAsReported(const QString &file);

} // namespace gui

using namespace gui;
