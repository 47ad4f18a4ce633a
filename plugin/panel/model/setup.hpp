// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/host.hpp"
#include "plugin/panel/budgets/budgets.hpp"
#include "saved-state.hpp"
#include "worker.hpp"

#include <QMap>

namespace ksl {

// The user's pairs, thresholds and budgets, and where they are kept: in config files and between
// runs. The pairs themselves are the host's.
class Setup : public QObject {
	Q_OBJECT

public:
	struct Duration {
		int64_t value;
		ksl_unit unit;
	};
	using Thresholds = QMap<QString, Duration>; // by metric

	Setup(Host *kernelShark, SavedState &state);

	// Takes what was remembered, then $KSLATENCY_CONFIG, then $KSLATENCY_PAIRS.
	// What the two variables give is not saved for later runs.
	void start();

	// A threshold in another unit does not count.
	std::optional<int64_t> threshold(const QString &metric, ksl_unit unit) const;
	void setThreshold(const QString &metric, std::optional<Duration> duration);

	const Budgets &budgets() const { return currentBudgets; }
	void setBudgets(const Budgets &budgets);

	// What the file holds is added, and replaces what has the same name.
	void load(const QString &path);
	void save(const QString &path);
	// The path of the config file that was last loaded or saved, if any.
	const QString &path() const { return configPath; }

signals:
	void thresholdsChanged();
	void budgetsChanged();
	// The command line named this pair.
	void pairRequested(const QString &name);
	void statusChanged(const QString &status, bool failed);

private:
	struct File {
		QString path;
		std::shared_ptr<ksl_config> config; // empty after an error
		QString error;
	};

	struct Texts {
		QStringList pairs, thresholds, budgets;
	};

	static File read(const QString &path);
	void adopt(const File &file, QStringList &pairs);
	void restoreThresholds();
	Texts texts() const;
	void rememberChanges();
	void setPairs(const QStringList &pairs);

	Host *host;
	SavedState &savedState;
	Thresholds thresholds;
	QString configPath;
	Budgets currentBudgets;
	Texts unchanged; // as of the start, or of the last change that was remembered
	Worker worker{Worker::AtEnd::Finish}; // quitting must not lose a save
};

} // namespace ksl
