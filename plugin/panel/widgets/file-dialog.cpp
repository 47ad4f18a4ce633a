// SPDX-License-Identifier: LGPL-2.1-only

#include "file-dialog.hpp"

#include <QFileDialog>

namespace ksl {

void askForFile(QWidget *parent, Controller *controller, const FileQuestion &question,
		const std::function<void(const QString &path)> &use)
{
	QString folder = controller->savedState.value("folder").toString();
	const RecordingPtr &recording = controller->subject().recording;
	if (recording && !QFileInfo(folder).isDir())
		folder = QFileInfo(recording->path).absolutePath();

	auto *dialog = new QFileDialog(parent, question.title, folder,
				       QObject::tr("%1 (*.%2);;All files (*)")
					       .arg(question.suffix.toUpper(), question.suffix));
	dialog->setAttribute(Qt::WA_DeleteOnClose);
	if (question.proposal.isEmpty()) {
		dialog->setFileMode(QFileDialog::ExistingFile);
	} else {
		dialog->setAcceptMode(QFileDialog::AcceptSave);
		dialog->setDefaultSuffix(question.suffix);
		dialog->selectFile(question.proposal);
	}
	QObject::connect(dialog, &QFileDialog::fileSelected, controller,
			 [controller, use](const QString &path) {
				 controller->savedState.set("folder",
							    QFileInfo(path).absolutePath());
				 use(path);
			 });
	dialog->open();
}

} // namespace ksl
