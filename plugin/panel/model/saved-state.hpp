// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include <QTimer>
#include <QVariant>

namespace ksl {

// What the panel remembers between runs. It writes a moment after the last change, so that
// dragging a splitter does not wait for the disk at each step.
class SavedState : public QObject {
public:
	SavedState();
	~SavedState() override;

	QVariant value(const char *key, const QVariant &fallback = {}) const;
	// The file may have been edited: any number outside 0 to `last` gives the fallback.
	int choice(const char *key, int last, int fallback = 0) const;
	void set(const char *key, const QVariant &value);
	// Applies the difference between two lists to the one that is stored now, at once. A new
	// item replaces those with its name.
	static void amend(const char *key, const QStringList &before, const QStringList &after,
			  QString (*nameOf)(const QString &));

private:
	void write();

	QVariantMap values, unwritten;
	QTimer delay;
};

} // namespace ksl
