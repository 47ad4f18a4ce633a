// SPDX-License-Identifier: LGPL-2.1-only

// The plugin's one instance, and what the glue reports to it.
#include "plugin/glue/glue.h"
#include "plugin/shark-host.hpp"
#include "plugin/window/dock.hpp"

#include <QApplication>

namespace {

ksl::OpenFiles openFiles;
ksl::Deltas deltas;
QPointer<ksl::SharkHost> host; // GUI thread only

// A program may load plugins through libkshark alone. There is nothing to show then.
bool hasGui()
{
	return qobject_cast<QApplication *>(QCoreApplication::instance()) != nullptr;
}

// Turns a call from any thread into one on the GUI thread. The event carries nothing, so the
// threads share nothing through Qt's queue, which ThreadSanitizer cannot follow.
class Doorbell : public QObject {
public:
	Doorbell() { moveToThread(qApp->thread()); }

private:
	void customEvent(QEvent *) override { ksl_on_window(); }
};

// A restored session never calls the menu initializer, so this also attaches to the window.
void notifyGui()
{
	if (!hasGui())
		return;
	static auto *doorbell = new Doorbell;
	QCoreApplication::postEvent(doorbell, new QEvent(QEvent::User));
}

} // namespace

void ksl_on_window()
{
	if (host) {
		host->scheduleRefresh();
	} else if (QMainWindow *main = hasGui() ? ksl::Window::find() : nullptr) {
		auto created = std::make_unique<ksl::SharkHost>(main, openFiles, deltas);
		host = created.get();
		new ksl::Dock(main, std::move(created));
	}
}

void ksl_on_draw(kshark_cpp_argv *argv, int stream_id, int lane, int action)
{
	if (host)
		host->draw(argv, stream_id, lane, action);
}

void ksl_on_refusal(const char *why)
{
	openFiles.refuse(QString::fromUtf8(why));
	notifyGui();
}

void ksl_on_stream_open(kshark_data_stream *stream)
{
	if (hasGui())
		openFiles.open(stream);
	notifyGui();
}

void ksl_on_stream_close(kshark_data_stream *stream)
{
	openFiles.close(stream->stream_id);
	notifyGui();
}

void ksl_on_load_begin(kshark_data_stream *stream)
{
	openFiles.loadBegins(stream->stream_id);
}

void ksl_on_load_end(kshark_data_stream *stream, ksl_event_span span)
{
	openFiles.loadEnded(stream->stream_id, span);
	notifyGui();
}

char *ksl_on_info(kshark_data_stream *stream, const kshark_entry *entry, char *info)
{
	return deltas.prefix(stream, entry, info);
}
