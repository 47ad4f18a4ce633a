// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include "plugin/host.hpp"

#include <QDialog>

class QLabel;
class QListWidget;

namespace ksl {

class PairForm;

// Adds, edits and removes the host's pairs. Each change takes effect at once.
class PairsDialog : public QDialog {
	Q_OBJECT

public:
	// The recording, which may be null, gives the events and fields that are offered.
	PairsDialog(Host *host, RecordingPtr recording, QWidget *parent);

signals:
	// A pair was added or changed. Its metric exists once the host has analysed again.
	void pairChosen(const QString &name);

private:
	QPushButton *addButton(const char *name, const QString &text);
	void arrange();
	void followRecordings();
	void listPairs();
	void listOffers();
	const ksl_series *seriesOf(const QString &pair) const;
	void showResults();
	void edit(const QString &pair);
	void editOffer(const QString &pair);
	void apply();
	void remove();

	Host *host_;
	RecordingPtr recording_;
	QString edited_; // as the host has it; empty for a new pair
	bool measuring_ = false;

	QLabel *offersTitle_;
	QListWidget *offers_, *list_;
	QPushButton *new_, *remove_;
	PairForm *form_;
	QLabel *note_;
	QPushButton *apply_, *close_;
};

} // namespace ksl
