// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "fake-host.hpp"
#include "plugin/panel/panel.hpp"

#include <QAction>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QTableView>
#include <QTest>
#include <QToolButton>

constexpr const char *rtBefore = EXAMPLE_TRACES "/rt-before.dat";
constexpr const char *ioMix = TEST_TRACES "/io-mix.dat";
// In rt-before.dat: the end of the worst wakeup of cyclictest-171, and a second that holds it.
constexpr int64_t worstEnd = 14211838347;
constexpr ksl::TimeRange secondOfWorst{14000000000, 15000000000};

QByteArray contents(const QString &path);

// A panel on a fake host, used through its widgets. Each action waits for its results.
class Workbench {
public:
	// Settings are kept in a temporary folder, which only NextRun leaves as it was.
	enum Run { FirstRun, NextRun };

	explicit Workbench(const QString &trace = rtBefore, Run run = FirstRun);

	template <typename Type>
	Type *find(const char *name) const
	{
		auto *found = panel.findChild<Type *>(name);
		if (!found)
			qFatal("the panel has no %s", name);
		return found;
	}

	void settle() const;
	void choose(const char *chooser, const QString &item) const;
	void type(const char *field, const QString &text) const;
	void trigger(const char *action) const;
	// Triggers the action, and gives the file dialog that it opens this path.
	void chooseFile(const char *action, const QString &path) const;
	void clickRow(const char *view, int row) const;
	void clickTask(int pid);
	QString text(const char *label) const;
	QStringList column(const char *view, const QString &title) const;
	QString selectedName() const;

	FakeHost host;
	ksl::Panel panel;
};
