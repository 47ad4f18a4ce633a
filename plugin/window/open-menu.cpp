// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/window/open-menu.hpp"

#include "launch/names.h"
#include "plugin/analysis/analysis-job.hpp"
#include "plugin/window/window.hpp"
#include "readers/archive/members.h"

#include <QAction>
#include <QFileDialog>
#include <QGuiApplication>
#include <QInputDialog>
#include <QMessageBox>

namespace ksl {

namespace {

struct Checked {
	bool opens;
	QString text;	     // the name for KernelShark, or else why it does not open
	QStringList members; // of an archive that does not open
};

void addMember(const char *member, void *members)
{
	static_cast<QStringList *>(members)->append(QFile::decodeName(member));
}

Checked checkTrace(const QString &path)
{
	ksl_error error{};
	ksl_path name{};
	const TracePtr trace = own(ksl_trace_open(QFile::encodeName(path).constData(), &error));
	const bool opens = trace && ksl_name_for_kernelshark(trace.get(), "", &name, &error);
	QStringList members;
	if (!trace)
		ksl_list_members(QFile::encodeName(path).constData(), addMember, &members);
	return {opens, QString::fromUtf8(opens ? name.text : error.message), members};
}

} // namespace

OpenMenu::OpenMenu(Window &window, QWidget *parent) : window_(window), parent_(parent)
{
	add(tr("Open Any Trace…"), false, false);
	add(tr("Open Trace Folder…"), false, true);
	add(tr("Append Any Trace…"), true, false);
	add(tr("Append Trace Folder…"), true, true);
}

void OpenMenu::askForFile()
{
	ask(tr("Open Any Trace"), false, false);
}

bool OpenMenu::openIfIdle(const QString &path)
{
	if (checker_.isBusy() || window_.isBusy())
		return false;
	check(path, false);
	return true;
}

void OpenMenu::add(const QString &text, bool append, bool folder)
{
	auto *action = new QAction(QIcon::fromTheme(folder ? QStringLiteral("folder-open")
							   : QStringLiteral("document-open")),
				   text, parent_);
	action->setStatusTip(
		folder ? tr("An LTTng or other CTF trace")
		       : tr("A trace.dat, ftrace text, perf.data or CTF metadata file, packed or not"));
	connect(action, &QAction::triggered, this,
		[this, text, append, folder] { ask(text.chopped(1), append, folder); });
	window_.addToFileMenu(action);
}

void OpenMenu::ask(const QString &title, bool append, bool folder)
{
	if (checker_.isBusy() || window_.isLoading())
		return;

	auto *dialog = new QFileDialog(parent_->window(), title, folder_);
	dialog->setAttribute(Qt::WA_DeleteOnClose);
	dialog->setFileMode(folder ? QFileDialog::Directory : QFileDialog::ExistingFile);
	connect(dialog, &QFileDialog::fileSelected, this,
		[this, append](const QString &path) { check(path, append); });
	dialog->open();
}

void OpenMenu::askForMember(const QString &archive, const QStringList &members, bool append)
{
	auto *dialog = new QInputDialog(parent_->window());
	dialog->setObjectName(QStringLiteral("members"));
	dialog->setAttribute(Qt::WA_DeleteOnClose);
	dialog->setWindowTitle(QFileInfo(archive).fileName());
	dialog->setLabelText(tr("The archive holds several traces. Choose one:"));
	dialog->setOption(QInputDialog::UseListViewForComboBoxItems);
	dialog->setComboBoxItems(members);
	connect(dialog, &QInputDialog::textValueSelected, this,
		[this, archive, append](const QString &member) {
			check(archive + QLatin1Char('/') + member, append);
		});
	dialog->open();
}

// What is loaded stays until the new file is known to open.
void OpenMenu::check(const QString &path, bool append)
{
	if (checker_.isBusy())
		return;
	if (QFileInfo::exists(path))
		folder_ = QFileInfo(path).absolutePath();
	QGuiApplication::setOverrideCursor(Qt::BusyCursor);
	checker_.run(
		[path] { return checkTrace(path); },
		[this, path, append](const Checked &checked) {
			QGuiApplication::restoreOverrideCursor();
			if (checked.members.size() > 1)
				askForMember(path, checked.members, append);
			else if (!checked.opens)
				refuse(checked.text);
			else if (!window_.load(checked.text, append))
				refuse(tr(
					"KernelShark is searching or loading. Try again once it has finished."));
		});
}

void OpenMenu::refuse(const QString &why)
{
	auto *box = new QMessageBox(QMessageBox::Warning, tr("Cannot open the trace"), why,
				    QMessageBox::Ok, parent_->window());
	box->setObjectName(QStringLiteral("refusal"));
	box->setTextFormat(Qt::PlainText);
	box->setAttribute(Qt::WA_DeleteOnClose);
	box->open();
}

} // namespace ksl
