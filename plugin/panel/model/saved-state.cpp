// SPDX-License-Identifier: LGPL-2.1-only

#include "saved-state.hpp"

#include <QCoreApplication>
#include <QSet>
#include <QSettings>

namespace ksl {

namespace {

struct PanelSettings : QSettings {
	PanelSettings() : QSettings(QStringLiteral("kslatency"), QStringLiteral("panel")) {}
};

} // namespace

SavedState::SavedState()
{
	const PanelSettings settings;
	for (const QString &key : settings.childKeys())
		values.insert(key, settings.value(key));
	delay.setSingleShot(true);
	delay.setInterval(1000);
	connect(&delay, &QTimer::timeout, this, &SavedState::write);
	connect(qApp, &QCoreApplication::aboutToQuit, this, &SavedState::write);
}

SavedState::~SavedState()
{
	write();
}

QVariant SavedState::value(const char *key, const QVariant &fallback) const
{
	return values.value(QString::fromUtf8(key), fallback);
}

int SavedState::choice(const char *key, int last, int fallback) const
{
	bool isNumber = false;
	const int choice = value(key).toInt(&isNumber);
	return isNumber && choice >= 0 && choice <= last ? choice : fallback;
}

void SavedState::set(const char *key, const QVariant &value)
{
	values.insert(QString::fromUtf8(key), value);
	unwritten.insert(QString::fromUtf8(key), value);
	delay.start();
}

void SavedState::amend(const char *key, const QStringList &before, const QStringList &after,
		       QString (*nameOf)(const QString &))
{
	QSet<QString> outdated;
	QStringList added, kept;
	for (const QString &item : before + after)
		if (before.contains(item) != after.contains(item))
			outdated.insert(nameOf(item));
	if (outdated.isEmpty())
		return;

	PanelSettings settings;
	for (const QString &item : settings.value(QString::fromUtf8(key)).toStringList())
		if (!outdated.contains(nameOf(item)))
			kept.append(item);
	for (const QString &item : after)
		if (outdated.contains(nameOf(item)))
			added.append(item);
	settings.setValue(QString::fromUtf8(key), kept + added);
}

void SavedState::write()
{
	if (unwritten.isEmpty())
		return;
	PanelSettings settings;
	for (auto each = unwritten.cbegin(); each != unwritten.cend(); ++each)
		settings.setValue(each.key(), each.value());
	unwritten.clear();
}

} // namespace ksl
